// Runs Schemathesis against a real topocosm, and fails on a server error or an answer that the document does not allow.
// Usage: npm run build && node scripts/check-openapi.mjs [--database URL] [--examples N] [-- SCHEMATHESIS FLAGS]
// It needs `schemathesis` on the PATH (pip install schemathesis). The database must be a scratch one.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({
  options: { database: { type: "string" }, examples: { type: "string", default: "25" } },
  allowPositionals: true,
});
const inCheckout = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "cosm-openapi-"));
const secret = randomUUID();
const universe = `camping-${randomUUID().slice(0, 8)}`;
const logFile = join(scratch, "server.log");

const CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance";
const SYMBOLS = ["Router.Dispatch", "Gateway.HandleRequest", "pricing/quote.py"];
/** Random text names nothing, so without these few requests would get past the first look-up. */
const KNOWN = {
  ...Object.fromEntries(["symbol", "symbols", "target", "targets", "before", "after"].map((name) => [name, SYMBOLS])),
  path: ["pricing/quote.py", "route/router.go", "web/src/client.ts"],
  rev: ["main", "work"],
  branch: ["work"],
  proposal: ["1"],
};

async function startServer() {
  const storage = values.database ? ["--database", values.database] : ["--data", join(scratch, "data")];
  const child = spawn(
    process.execPath,
    [inCheckout("dist/topocosm.js"), "serve", "--port", "0", "--json", ...storage],
    {
      env: { ...process.env, TOPOCOSM_ADMIN_TOKEN: secret },
      stdio: ["ignore", "pipe", openSync(logFile, "w")],
    },
  );
  const { url, error } = JSON.parse((await once(child.stdout, "data"))[0]);
  if (error) throw new Error(error.message);
  return { child, url };
}

/** The example project, with a branch and a proposal. */
function seed(url) {
  const cwd = join(scratch, "camping");
  cpSync(inCheckout("examples/camping"), cwd, { recursive: true });
  const env = { ...process.env, COSM_TOKEN: secret, COSM_AGENT: "alice" };
  const cosm = (...args) => execFileSync(process.execPath, [inCheckout("dist/cosm.js"), ...args], { cwd, env });
  cosm("init");
  cosm("switch", "--create", "work");
  writeFileSync(join(cwd, "notes.py"), "def note():\n    return 1\n");
  cosm("commit", "-m", "Add a note");
  cosm("proposal", "create");
  cosm("push", `${url}/${universe}`);
}

/** The server's own document, with examples for the names that this universe has. */
async function documentWithExamples(url) {
  const document = await (await fetch(`${url}/openapi.json`)).json();
  for (const { post } of Object.values(document.paths)) {
    const properties = post?.requestBody?.content["application/json"].schema.properties ?? {};
    for (const [name, schema] of Object.entries(properties)) {
      if (!KNOWN[name]) continue;
      const known = { type: "string", enum: KNOWN[name] };
      if (schema.items) schema.items = { anyOf: [known, schema.items] };
      else properties[name] = { anyOf: [known, schema] };
    }
  }
  return JSON.stringify(document);
}

const { child, url } = await startServer();
try {
  seed(url);
  writeFileSync(join(scratch, "openapi.json"), await documentWithExamples(url));
  writeFileSync(join(scratch, "schemathesis.toml"), `[parameters]\n"path.universe" = "${universe}"\n`);
  const flags = [
    ...["--url", url, "--header", `Authorization: Bearer ${secret}`, "--checks", CHECKS],
    ...["--phases", "coverage,fuzzing", "--max-examples", values.examples, "--suppress-health-check", "all"],
    // A stream never ends.
    ...["--exclude-path-regex", "/events$"],
  ];
  const run = spawnSync("schemathesis", ["run", "openapi.json", ...flags, ...positionals], {
    cwd: scratch,
    stdio: "inherit",
  });
  if (run.error) throw new Error("Schemathesis is not installed: pip install schemathesis");
  const requests = readFileSync(logFile, "utf8")
    .match(/^\{.*"status":.*$/gm)
    .map(JSON.parse);
  const faults = requests.filter(({ status }) => status >= 500);
  for (const fault of new Set(faults.map(({ action, err }) => `${action}: ${err?.stack}`))) console.log(fault);
  const done = requests.filter(({ status }) => status === 200).length;
  console.log(`${requests.length} requests: ${done} done, ${faults.length} server errors`);
  process.exitCode = faults.length > 0 ? 1 : run.status;
} finally {
  child.kill();
  await once(child, "exit");
  rmSync(scratch, { recursive: true, force: true });
}
