// Installs cosm as users do, outside the checkout, and runs the main job with each installation.
// Usage: node scripts/check-package.mjs [tarball] [git]. The git installation is of HEAD, so commit first.
// COSM_TARBALL names one that is already packed, since packing builds the checkout again.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";

const checkout = fileURLToPath(new URL("..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "cosm-package-"));
const isWindows = process.platform === "win32";

/** Gives standard output, and fails unless the exit status is `status`. */
function run(program, args, { cwd, env, input, status = 0 }) {
  const options = { cwd, input, env: { ...process.env, ...env }, encoding: "utf8", maxBuffer: 2 ** 26 };
  // On Windows npm and the programs that it installs are batch files, which only a shell can start.
  const result = program.endsWith(".cmd")
    ? spawnSync([program, ...args.map((word) => `"${word}"`)].join(" "), { ...options, shell: true })
    : spawnSync(program, args, options);
  const output = result.error?.message ?? result.stdout + result.stderr;
  assert.equal(result.status, status, `${program} ${args.join(" ")} ended with ${result.status}:\n${output}`);
  return result.stdout;
}

const npm = (args, options) => run(isWindows ? "npm.cmd" : "npm", args, options);

/**
 * Where better-sqlite3 cannot download its binary it compiles for minutes, and these installations would do so three
 * times. So its install script is offered the checkout's binary, in the form that it downloads. It takes that only for
 * the same version, Node and platform, and otherwise does as it always does.
 */
function offerSqliteBinary() {
  const installed = join(checkout, "node_modules", "better-sqlite3");
  const { version } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  const binary = "build/Release/better_sqlite3.node";
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  const folder = join(scratch, "prebuilds");
  cpSync(join(installed, binary), join(folder, binary));
  run("tar", ["-czf", name, binary], { cwd: folder });
  return { npm_config_better_sqlite3_local_prebuilds: folder };
}

/** Each gives what to pass to `npm install`. */
const SOURCES = {
  tarball() {
    if (process.env.COSM_TARBALL) return process.env.COSM_TARBALL;
    npm(["pack", "--pack-destination", scratch], { cwd: checkout });
    const tarball = readdirSync(scratch).find((name) => name.endsWith(".tgz"));
    return join(scratch, tarball);
  },
  git() {
    const head = run("git", ["rev-parse", "HEAD"], { cwd: checkout }).trim();
    return `git+${pathToFileURL(join(checkout, ".git"))}#${head}`;
  },
};

/** Go is needed in CI; elsewhere its absence is only told. */
function goIsExpected() {
  if (process.env.CI || spawnSync("go", ["version"]).status === 0) return true;
  console.log("  Go is not installed, so the edited example is not built");
  return false;
}

function checkMainJob(cosm, project) {
  const app = join(project, "camping");
  cpSync(join(project, "node_modules", "cosm", "examples", "camping"), app, { recursive: true });
  const ask = (args, status) => JSON.parse(cosm(["-C", app, "--json", ...args], status));

  assert.ok(ask(["init"]).edges > 0);
  const { impact, tokens } = ask(["universe", "inspect", "--symbol", "Router.Dispatch", "--blast-radius"]);
  const callers = impact.filter(({ depth }) => depth === 1).map((symbol) => symbol.qualified_name);
  assert.deepEqual(callers.sort(), ["Gateway.HandleRequest", "ShardWorker.SyncTick"]);
  assert.ok(tokens.saved_percent > 0);
  // Each language's parser is loaded in its own way, so each can be missing from a package.
  for (const symbol of ["quote_stay", "bookAnySite"]) assert.ok(ask(["show", symbol]).dependencies.length > 0, symbol);

  // These load files and libraries that nothing else does.
  assert.ok(ask(["search", "weekend", "price"]).results.length > 0);
  assert.match(cosm(["-C", app, "visualize", "--format", "html"]), /^<!doctype html>/i);
  assert.ok(ask(["impact", "bookings.total_cents"]).impact.some(({ path }) => path.startsWith("web/")));

  ask(["lease", "acquire", "Router.Dispatch", "--agent", "alice"]);
  assert.equal(ask(["lease", "acquire", "Router.Dispatch", "--agent", "bob"], 3).error.code, "leased");
  const guard = '\tif req.Path == "" {\n\t\treturn Fail(http.StatusBadRequest, "the path is empty")\n\t}\n';
  const file = join(project, "new.go");
  writeFileSync(file, ask(["show", "Router.Dispatch", "--agent", "alice"]).source.replace("{\n", `{\n${guard}`));
  ask(["edit", "Router.Dispatch", "--file", file, "-m", "Reject empty paths", "--agent", "alice"]);
  assert.ok(readFileSync(join(app, "route", "router.go"), "utf8").includes(guard));
  assert.equal(ask(["fsck"]).ok, true);
  if (goIsExpected()) run("go", ["test", "./..."], { cwd: app });
}

const exampleIn = (page) => /```ts\n(.*?)```/s.exec(readFileSync(join(checkout, "docs", page), "utf8"))[1];

/** Compiles the manual's examples against the installed types, and runs them. */
function checkLibrary(project) {
  const mistake = '// @ts-expect-error\nexport const wrong = () => cosm.run("show", { name: "x" });\n';
  writeFileSync(join(project, "library.mts"), exampleIn("library.md") + mistake);
  writeFileSync(join(project, "signals.mts"), exampleIn("signals.md"));
  const modules = join(checkout, "node_modules");
  const options = ["--strict", "--module", "nodenext", "--types", "node", "--typeRoots", join(modules, "@types")];
  const tsc = join(modules, "typescript", "bin", "tsc");
  run(process.execPath, [tsc, ...options, "library.mts", "signals.mts"], { cwd: project });
  assert.match(run(process.execPath, ["signals.mjs"], { cwd: project }), /Hello, Ada/);
  const app = join(project, "camping");
  assert.match(run(process.execPath, ["../library.mjs"], { cwd: app }), /^[0-9a-f]{64}\n$/);
  assert.doesNotMatch(readFileSync(join(app, "route", "router.go"), "utf8"), /StatusNotFound/);
}

/** A brain project finds the installed library with no install of its own, and a worker starts the installed program. */
function checkBrainAndFleet(cosm, project) {
  cosm(["brain", "init", "brain"]);
  assert.match(cosm(["brain", "run", "brain", "--url", "memory://", "--once", "wait"]), /Hello/);

  const fleet = (...args) => JSON.parse(cosm(["-C", join(project, "camping"), "--json", "fleet", ...args]));
  assert.match(JSON.stringify(fleet("formulas")), /bugfix/);
  const formula = join(project, "version.toml");
  writeFileSync(formula, 'name = "version"\n[[steps]]\nid = "ask"\ncommand = ["git", "--version"]\n');
  assert.equal(fleet("run", fleet("nucleate", formula).molecule).ok, true);
}

/** The servers load libraries and built pages that no short command does. */
async function checkServers(project) {
  const [cosm, topocosm] = ["cosm", "topocosm"].map((name) =>
    join(project, "node_modules", "cosm", "dist", `${name}.js`),
  );
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "status", arguments: {} } };
  const app = join(project, "camping");
  assert.match(run(process.execPath, [cosm, "mcp"], { cwd: app, input: `${JSON.stringify(call)}\n` }), /You are /);

  const token = randomUUID();
  const server = spawn(process.execPath, [topocosm, "serve", "--port", "0", "--data", join(project, "data")], {
    env: { ...process.env, TOPOCOSM_ADMIN_TOKEN: token },
  });
  try {
    let url;
    for await (const line of createInterface({ input: server.stdout })) {
      url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
      if (url) break;
    }
    run(process.execPath, [cosm, "push", `${url}/camping`], { cwd: app, env: { COSM_TOKEN: token } });
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(`${url}/camping`)).text());
    assert.equal((await fetch(new URL(script, url))).status, 200);
  } finally {
    server.kill();
  }
}

async function checkInstallation(name, env) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "private": true }\n');
  console.log(`${name}: installing`);
  npm(["install", "--no-audit", "--no-fund", SOURCES[name]()], { cwd: project, env });
  const bin = join("node_modules", ".bin", isWindows ? "cosm.cmd" : "cosm");
  const cosm = (args, status) => run(bin, args, { cwd: project, status });

  checkMainJob(cosm, project);
  checkLibrary(project);
  checkBrainAndFleet(cosm, project);
  await checkServers(project);
  const { tests } = JSON.parse(cosm(["demo", "demo", "--json"]));
  const skipped = tests.filter(({ state }) => state !== "passed");
  if (process.env.CI) assert.deepEqual(skipped, []);
  console.log(`${name}: the main job, the libraries, the fleet, the servers and the demo work`);
}

try {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SOURCES);
  for (const name of names) assert.ok(Object.hasOwn(SOURCES, name), `${name} is not "tarball" or "git"`);
  process.env.XDG_STATE_HOME = join(scratch, "state");
  const env = offerSqliteBinary();
  for (const name of names) await checkInstallation(name, env);
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
