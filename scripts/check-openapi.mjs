// Runs Schemathesis against a real topocosm, and fails on a server error or an answer that the document does not allow.
// Usage: npm run build && node scripts/check-openapi.mjs [--postgres] [--examples N] [-- SCHEMATHESIS FLAGS]
// It needs `schemathesis` on the PATH (pip install schemathesis).
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { startCluster } from "./postgres-cluster.mjs";

const { values, positionals } = parseArgs({
  options: { postgres: { type: "boolean" }, examples: { type: "string", default: "15" } },
  allowPositionals: true,
});
const inCheckout = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "cosm-openapi-"));
const secret = randomUUID();
const universe = "camping";
const logFile = join(scratch, "server.log");

const CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance";
const SYMBOLS = ["Router.Dispatch", "Gateway.HandleRequest", "pricing/quote.py"];
/** Random text names nothing, so few requests get past the first look-up. A second run uses these. */
const KNOWN = {
  ...Object.fromEntries(["symbol", "symbols", "target", "targets", "before", "after"].map((name) => [name, SYMBOLS])),
  path: ["pricing/quote.py", "route/router.go", "web/src/client.ts"],
  rev: ["main", "work"],
  branch: ["work"],
  proposal: ["1"],
  wait: [0, 0.1],
};

async function startServer(database) {
  const storage = database ? ["--database", database] : ["--data", join(scratch, "data")];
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

/** The document with its names narrowed to those that this universe has. */
function narrowed(document) {
  for (const { post } of Object.values(document.paths)) {
    const body = post?.requestBody?.content["application/json"].schema;
    for (const [name, schema] of Object.entries(body?.properties ?? {})) {
      if (!KNOWN[name]) continue;
      body.properties[name] = schema.items ? { ...schema, items: { enum: KNOWN[name] } } : { enum: KNOWN[name] };
      if (name === "proposal") body.required = [name];
    }
  }
  return document;
}

function schemathesis(url, document, ...more) {
  writeFileSync(join(scratch, "openapi.json"), JSON.stringify(document));
  writeFileSync(
    join(scratch, "schemathesis.toml"),
    `warnings = false\n[parameters]\n"path.universe" = "${universe}"\n`,
  );
  const flags = [
    ...["--url", url, "--header", `Authorization: Bearer ${secret}`, "--checks", CHECKS],
    ...["--max-examples", values.examples, "--suppress-health-check", "all"],
    // A stream never ends.
    ...["--exclude-path-regex", "/events$"],
  ];
  const options = { cwd: scratch, stdio: "inherit" };
  const { error, status } = spawnSync(
    "schemathesis",
    ["run", "openapi.json", ...flags, ...more, ...positionals],
    options,
  );
  if (error) throw new Error("Schemathesis is not installed: pip install schemathesis");
  return status === 0;
}

const cluster = values.postgres ? await startCluster() : undefined;
process.on("exit", () => {
  cluster?.stop();
  rmSync(scratch, { recursive: true, force: true });
});
const { child, url } = await startServer(cluster?.url);
try {
  seed(url);
  const document = await (await fetch(`${url}/openapi.json`)).json();
  const passed = [
    schemathesis(url, document, "--phases", "coverage,fuzzing"),
    schemathesis(url, narrowed(document), "--phases", "fuzzing", "--mode", "positive", "--include-tag", "operations"),
  ];
  const requests = readFileSync(logFile, "utf8")
    .match(/^\{.*"status":.*$/gm)
    .map(JSON.parse);
  const faults = requests.filter(({ status }) => status >= 500);
  for (const fault of new Set(faults.map(({ action, err }) => `${action}: ${err?.stack}`))) console.log(fault);
  const done = requests.filter(({ status }) => status === 200).length;
  console.log(`${requests.length} requests: ${done} done, ${faults.length} server errors`);
  process.exitCode = faults.length > 0 || passed.includes(false) ? 1 : 0;
} finally {
  child.kill();
  await once(child, "exit");
}
