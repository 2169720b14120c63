// Has a real agent do a molecule against a scripted model, with the network denied, and lands it. Its first attempt
// fails the step's gate, so it also shows that the second is told why. Linux only.
// Usage: node scripts/hosts/fleet.mjs claude|codex|gemini|aider [--programs DIR] [--cosm FILE]
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { isolated } from "./isolation.mjs";
import { startModelServer } from "./model-server.mjs";
import { PROGRAMS } from "./programs.mjs";
import { PRICES, writeFiles } from "./stage.mjs";

const AIDER = {
  package: "aider-chat==0.86.2",
  isPython: true,
  model: "openai/gpt-4o",
  env: (url) => ({ OPENAI_API_BASE: `${url}/v1`, OPENAI_API_KEY: "dummy", LITELLM_LOCAL_MODEL_COST_MAP: "True" }),
  home: () => ({}),
};
const { host, program, binary, cosmFile } = isolated({ ...PROGRAMS, aider: AIDER }).cast;

const CLAIM = "The tax is a fifth";
const FORMULA = `name = "rate"
egress = "deny"

[[steps]]
id = "raise"
prompt = "Raise the tax in prices.py to a fifth. [script:first]"
gates = [["python3", "-B", "-m", "unittest"]]
`;
const TEST = `import unittest
from prices import tax


class Tax(unittest.TestCase):
    def test_fifth(self):
        self.assertEqual(tax(100), 20, "[script:" + "second]")
`;

const folder = realpathSync(mkdtempSync(join(tmpdir(), "cosm-fleet-host-")));
const project = join(folder, "shop");
writeFiles(project, { "prices.py": PRICES, "test_prices.py": TEST, "formulas/rate.toml": FORMULA });

async function* changeRate(from, to) {
  const lines = [`    return amount // ${from}`, `    return amount // ${to}`];
  const claim = `CLAIM: ${CLAIM} [prices.py#tax]`;
  if (host === "aider") {
    const block = ["<<<<<<< SEARCH", lines[0], "=======", lines[1], ">>>>>>> REPLACE"];
    return { text: ["prices.py", "```python", ...block, "```", claim].join("\n") };
  }
  const file = join((await cosm("fleet", "show", molecule)).worker.path, "prices.py");
  yield program.read(file);
  yield program.edit(file, ...lines);
  return { text: claim };
}

const server = await startModelServer({ first: () => changeRate(10, 4), second: () => changeRate(4, 5) });
const env = {
  PATH: `${folder}/bin:${process.env.PATH}`,
  HOME: join(folder, "home"),
  COSM_FLEET_OPEN_PORTS: new URL(server.url).port,
  ...program.env(server.url),
};
writeFiles(folder, { "home/.keep": "", "bin/.keep": "" });
writeFiles(env.HOME, program.home(server.url, project));
symlinkSync(binary, join(folder, "bin", host));

async function cosm(...args) {
  const { stdout } = await promisify(execFile)(process.execPath, [cosmFile, "--json", ...args], { cwd: project, env });
  return JSON.parse(stdout);
}

console.log(`In ${folder}, which is kept if this fails`);
await cosm("init");
const { molecule } = await cosm("fleet", "nucleate", "rate", "--adapter", host, "--model", program.model);
await cosm("fleet", "tackle", molecule);
await cosm("fleet", "wait", molecule, "--timeout", "300");
server.close();
assert.deepEqual([server.failures, [...server.finished]], [[], ["first", "second"]]);

const { landed, usage } = await cosm("fleet", "done", molecule);
assert.equal(landed.verified, true);
assert.equal(readFileSync(join(project, "prices.py"), "utf8"), PRICES.replace("// 10", "// 5"));
assert.deepEqual(readdirSync(project).sort(), [".cosm", ".fleet", "formulas", "prices.py", "test_prices.py"]);
assert.ok(usage.input_tokens > 0 && usage.output_tokens > 0);
assert.equal(usage.cost_usd > 0, host === "claude" || host === "aider");
const { claims } = await cosm("fleet", "verify", molecule);
assert.equal(claims.find(({ text }) => text === CLAIM).verdict, "holds");
console.log(`ok      ${host}: landed and verified, for ${JSON.stringify(usage)}`);
rmSync(folder, { recursive: true });
