// What is asked of each host's real program. Every scene has a project of its own.
import assert from "node:assert/strict";
import { createInterface } from "node:readline";

const holders = ({ cosm }) => cosm("lease", "list").leases.map(({ address, agent_id }) => `${address} ${agent_id}`);
const revisions = ({ cosm }) =>
  cosm("log")
    .revisions.filter(({ intent }) => intent !== "Begin")
    .reverse();
const rate = (from, to) => [`    return amount // ${from}`, `    return amount // ${to}`];

/** Changes `tax` three times: by the host's own tool, through MCP, and in the shell. */
async function* threeWays({ program, file }, from) {
  yield program.read(file);
  yield program.edit(file, ...rate(from, from + 1));
  yield program.mcp("show", { symbol: "tax" });
  yield program.mcp("edit", { symbol: "tax", source: `def tax(amount):\n${rate(from + 2)[0]}\n`, intent: "By MCP" });
  const reply = yield program.shell(`cosm edit tax --replace ${from + 2} --with ${from + 3} -m 'By shell'`);
  assert.match(reply, /Recorded/);
}

function assertSettled(stage) {
  assert.deepEqual(holders(stage), []);
  assert.deepEqual(stage.cosm("status").changes, []);
}

async function blockedThenRecorded(stage) {
  const { host, program, cosm, file } = stage;
  cosm("lease", "acquire", "tax", "--agent", "alice", "--ttl", "600", "-m", "Lower the rate");
  const edit = program.edit(file, "def tax(amount):", "def tax(amount, rate):");
  async function* main() {
    yield program.read(file);
    assert.match(yield edit, /Symbol tax locked by alice until .*Lower the rate/);
    assert.doesNotMatch(stage.text(), /rate/);
    yield program.edit(file, "    return 0", "    return 1");
    cosm("lease", "release", "--agent", "alice");
    assert.match(yield edit, /signature of prices.py#tax changed.*prices.py#total/);
    assert.match(holders(stage).join(), new RegExp(`^prices.py#discount (${host}-\\w+),prices.py#tax \\1$`));
    yield program.shell("sed -i 's/tax(sum(items))/tax(sum(items), 2)/' prices.py");
    yield program.write(file.replace("prices", "fees"), "def fee():\n    return 3\n");
  }
  await stage.session({ main });
  const made = revisions(stage);
  assert.equal(made.length, 4);
  for (const { agent_id, run_id, model, prompt } of made) {
    assert.deepEqual([agent_id, run_id], [made[0].agent_id, made[0].run_id]);
    assert.deepEqual([model, prompt], [program.model, "Tidy the prices\n[script:main]"]);
  }
  assert.match(stage.text(), /^def tax\(amount, rate\):\r\n/);
  assertSettled(stage);
}

async function oneNameEach(stage) {
  const { program } = stage;
  async function* main() {
    yield* threeWays(stage, 10);
    const reply = yield program.delegate("Help [script:helper]");
    if (program.awaitHelper) yield program.awaitHelper(reply);
    assert.deepEqual(holders(stage), [`prices.py#tax ${revisions(stage)[0].agent_id}`]);
  }
  async function* helper() {
    yield* threeWays(stage, 13);
    return program.handBack;
  }
  await stage.session({ main, helper });
  const made = revisions(stage);
  const [parent, sub] = [made[0].agent_id, made[3].agent_id];
  assert.deepEqual(
    made.map(({ agent_id }) => agent_id),
    [parent, parent, parent, sub, sub, sub],
  );
  assert.match(sub, new RegExp(program.namesSubAgents ? `^${parent}/\\w+$` : `^${parent}$`));
  for (const { run_id, model } of made) assert.deepEqual([run_id, model], [made[0].run_id, program.model]);
  assertSettled(stage);
}

async function sessionsApart(stage) {
  const { program, file } = stage;
  await stage.session({ first: () => threeWays(stage, 10) });
  async function* second() {
    yield program.read(file);
    assert.match(yield program.edit(file, ...rate(16, 99)), /locked by/);
    assert.match(yield program.mcp("lease", { symbols: ["tax"] }), /locked by/);
    assert.match(yield program.shell("cosm lease acquire tax"), /locked by/);
  }
  async function* resumed() {
    yield* threeWays(stage, 13);
    await stage.session({ second });
  }
  await stage.session({ resumed }, { resumes: true });
  const made = revisions(stage);
  assert.equal(new Set(made.map(({ agent_id }) => agent_id)).size, 1);
  assert.equal(new Set(made.map(({ run_id }) => run_id)).size, 2);
}

async function oldReading(stage) {
  const { program, cosm, file } = stage;
  async function* main() {
    yield program.read(file);
    const old = stage.text().replaceAll("\r", "");
    cosm("edit", "discount", "--replace", "0", "--with", "5", "-m", "Give five", "--agent", "alice");
    assert.match(yield program.write(file, old.replace("// 10", "// 2")), /by alice|modified since read/);
  }
  await stage.session({ main });
  assert.match(stage.text(), /\/\/ 10.*return 5/s);
}

const oneEdit = ({ program, file }) =>
  async function* () {
    yield program.read(file);
    yield program.edit(file, ...rate(10, 11));
  };

async function declined(stage) {
  await stage.session({ main: oneEdit(stage) }, { declines: true });
  assert.deepEqual(revisions(stage), []);
  assertSettled(stage);
}

async function withoutCosm(stage) {
  await stage.session({ main: oneEdit(stage) }, { hasCosm: false });
  assert.match(stage.text(), /\/\/ 11/);
}

/** Its MCP server outlives the session that it was started in. */
async function cleared(stage) {
  const prompts = ["[script:before]", "/clear", "[script:after]"];
  async function converse({ stdin, stdout }) {
    const say = () =>
      stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content: prompts.shift() } })}\n`);
    say();
    for await (const line of createInterface({ input: stdout }))
      if (JSON.parse(line).type === "result") prompts.length > 0 ? say() : stdin.end();
  }
  const args = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
  await stage.session(
    { before: () => threeWays(stage, 10), after: () => threeWays(stage, 13) },
    { args: [...args, ...stage.program.args({}).filter(Boolean)], converse },
  );
  const names = revisions(stage).map(({ agent_id }) => agent_id);
  assert.deepEqual(names, [...Array(3).fill(names[0]), ...Array(3).fill(names[3])]);
  assert.notEqual(names[0], names[3]);
}

export const scenesFor = (host) => ({
  "blocked by a lease, then recorded with its lineage": blockedThenRecorded,
  "one name by hook, MCP and shell, and one for a sub-agent": oneNameEach,
  "a resumed session keeps its name, and a second session is another agent": sessionsApart,
  "a whole file from an old reading is stopped": oldReading,
  "an edit that is not permitted is not recorded": declined,
  "nothing is blocked where cosm is not installed": withoutCosm,
  ...(host === "claude" && { "after /clear it is a new agent": cleared }),
});
