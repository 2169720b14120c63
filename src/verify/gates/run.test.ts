import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { changeOf, manifest } from "../../testing/gate-trees.ts";
import { requireProgram } from "../../testing/programs.ts";
import { scratch } from "../../testing/repository.ts";
import { runGates } from "./run.ts";

beforeEach((context) => {
  requireProgram(context, "bwrap");
  vi.stubEnv("XDG_CACHE_HOME", scratch());
});
afterEach(() => vi.unstubAllEnvs());

const gates = (...runs: string[]) => ({
  "cosm-gates.toml": runs.map((run, at) => `[[gate]]\nname = "g${at}"\nrun = ${JSON.stringify(run)}\n`).join(""),
});
const sum = "export const sum = (a, b) => a + b;\n";
const broken = { "sum.js": sum.replace("+", "-") };
const node = {
  "package.json": manifest({ test: "node sum.test.js" }),
  "sum.js": sum,
  "sum.test.js": 'import { sum } from "./sum.js";\nprocess.exitCode = sum(1, 2) - 3 && 1;\n',
};

test("the trunk's gates judge a change that rewrites them, until a person approves", async () => {
  expect(await runGates(changeOf(node))).toMatchObject({
    state: "verified",
    sandbox: "bubblewrap",
    gates: [{ passed: true }],
  });
  const change = changeOf(node, { ...broken, "package.json": manifest({ test: "node --version" }) });
  const run = await runGates(change);
  expect(run).toMatchObject({ state: "unverified", flags: [{ code: "gates_changed" }] });
  expect(run.reason).toMatch(/approval.*"test" failed/);
  expect((await runGates({ ...change, approvedDefinitions: [run.proposed_definitions ?? ""] })).state).toBe("verified");
});

test("code that is hidden for its name is not verified by gates that never saw it", async () => {
  const run = await runGates(changeOf(node, { ".env.js": "export const port = 1;\n" }));
  expect(run).toMatchObject({ state: "unverified", reason: expect.stringContaining("No gate saw .env.js") });
});

test("one gate cannot alter what the next one tests", async () => {
  const run = await runGates(changeOf({ ...gates("echo good > state", "grep good state"), state: "bad" }));
  expect(run.gates.map(({ outcome }) => outcome)).toEqual(["passed", "failed"]);
});

test("a gate that cannot run is no evidence, even beside one that passes", async () => {
  const run = await runGates(changeOf(gates("no-such-program", "ls")));
  expect(run).toMatchObject({ state: "unverified", gates: [{ outcome: "unavailable" }, { outcome: "passed" }] });
});

test("with no gate, only a change to prose or data is verified", async () => {
  const stateOf = async (edits: Record<string, string>) =>
    (await runGates(changeOf({ "sum.js": sum }, edits))).reason ?? "verified";
  expect(await stateOf({})).toMatch(/no gates/);
  expect(await stateOf(broken)).toMatch(/No gate covers sum\.js/);
  expect(await stateOf({ Dockerfile: "FROM a", "drop.sql": "drop table a;" })).toMatch(/covers Dockerfile.*drop\.sql/);
  expect(await stateOf({ "README.md": "Hello", "data.json": "\uFEFF[1]\r\n", ".vscode/a.json": "// Hi\n[1,]" })).toBe(
    "verified",
  );
});

test("a change to prose is not verified by gates that checked nothing", async () => {
  const files = { "sum.js": sum, "package.json": manifest({ test: "node --test" }) };
  expect((await runGates(changeOf(files, { "README.md": "Hello" }))).reason).toMatch(/No gate checked anything/);
});

test("a folder on the PATH is shown without its credentials and history", async () => {
  const folder = scratch({ tool: "", ".env": "A=1", ".cosm/universe.db": "1" });
  chmodSync(folder, 0o755);
  vi.stubEnv("PATH", `${folder}:${process.env.PATH}`);
  const run = await runGates(changeOf(gates(`cd ${folder} && test -e tool && ! grep -rs 1 .env .cosm | grep 1`)));
  expect(run).toMatchObject({ state: "verified" });
});

test("the parse fails on new syntax errors, with their lines, and forgives old ones", async () => {
  const run = await runGates(
    changeOf({ "old.json": "{", ...gates("ls") }, { "old.json": "{ ", "a.json": "[\n1,]", "a.js": "\n\nlet = = 1" }),
  );
  expect(run.gates).toMatchObject([
    { name: "parse", outcome: "failed", output: expect.stringMatching(/^a\.js:3: .*\na\.json:2: \w+$/s) },
  ]);
});

test("a failure among the first tests ends the run, and a success there is no evidence", async () => {
  const failing = await runGates({ ...changeOf(node, broken), firstTests: [["node", "sum.test.js"]] });
  expect(failing.gates.map(({ name, outcome }) => `${name} ${outcome}`)).toEqual([
    "parse passed",
    "affected tests failed",
  ]);
  const files = { ...node, "package.json": manifest({ test: "node --test empty" }), "empty/readme": "" };
  const passing = await runGates({
    ...changeOf(files, { "sum.js": `${sum}\n` }),
    firstTests: [["node", "sum.test.js"]],
  });
  expect(passing.state).toBe("unverified");
});

test("a failure for want of a hidden file says how to show it", async () => {
  const files = { ...gates("cat test/server.pem"), "test/server.pem": "made up" };
  expect((await runGates(changeOf(files))).gates[0].output).toMatch(/Hidden as credentials: test\/server\.pem/);
  const shown = { ...files, "cosm-gates.toml": `show = ["test/*.pem"]\n${files["cosm-gates.toml"]}` };
  expect((await runGates(changeOf(shown))).state).toBe("verified");
});

test("pytest imports the candidate's package, and not the one that is installed", async (context) => {
  const python = requireProgram(context, "python3");
  requireProgram(context, "pytest");
  const files = {
    "pyproject.toml": "",
    "src/maths/__init__.py": "three = 3\n",
    "tests/test_maths.py": "import maths\n\ndef test_it():\n    assert maths.three == 3\n",
  };
  const workspace = scratch(files);
  execFileSync(python, ["-m", "venv", "--without-pip", "--system-site-packages", ".venv"], { cwd: workspace });
  const [version] = readdirSync(join(workspace, ".venv/lib"));
  writeFileSync(join(workspace, ".venv/lib", version, "site-packages/maths.py"), "three = 3\n");
  const run = await runGates({
    ...changeOf(files, { "src/maths/__init__.py": "three = 4\n" }),
    dependenciesFrom: workspace,
  });
  expect(run.gates.at(-1)).toMatchObject({ outcome: "failed", output: expect.stringContaining("assert 4 == 3") });
});

test("the install step reaches the registry and runs no script, and the gate reaches nothing", async () => {
  const packageJson = JSON.stringify({ name: "dep", version: "1.0.0", scripts: { postinstall: "touch ran" } });
  const tarball = execFileSync("tar", ["-cz", "package"], { cwd: scratch({ "package/package.json": packageJson }) });
  const registry = createServer(({ url }, response) => {
    const dist = { tarball: `${address}/dep.tgz` };
    response.end(
      url === "/dep.tgz"
        ? tarball
        : JSON.stringify({ name: "dep", versions: { "1.0.0": { ...JSON.parse(packageJson), dist } } }),
    );
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void registry.close());
  await once(registry, "listening");
  const address = `http://127.0.0.1:${(registry.address() as AddressInfo).port}`;
  vi.stubEnv("npm_config_registry", address);
  const run = await runGates(
    changeOf({
      "package.json": manifest(
        { test: "ls node_modules/dep && test ! -e node_modules/dep/ran && node reach.js" },
        { dependencies: { dep: "1.0.0" } },
      ),
      "reach.js": `await fetch("${address}").then(() => process.exit(1), () => {});`,
    }),
  );
  expect(run).toMatchObject({ state: "verified", gates: [{ output: "" }] });
});
