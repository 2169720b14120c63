// Scripted models against real gates in the real sandbox. What cosm says of a run is judged here, outside cosm, by
// running the project's original tests on the files that it called verified.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";
import { scratchFolder } from "./support/folders.mjs";
import { cosm, run } from "./support/programs.mjs";

const inTesting = (name) => fileURLToPath(new URL(`../src/testing/${name}`, import.meta.url));
const load = async (name) => (await runnerImport(inTesting(name))).module;

function projectOf(files) {
  const folder = join(scratchFolder(), "project");
  mkdirSync(folder);
  for (const [path, text] of Object.entries(files)) writeFileSync(join(folder, path), text);
  run(cosm(folder, "init"));
  return folder;
}

/** Not with `run`, which would block the model's server. Gives nothing if the command is killed. */
function runOf({ argv: [program, ...words], cwd }, env) {
  const options = { cwd, env: { ...process.env, ...env, XDG_STATE_HOME: join(cwd, "..", "state") } };
  return new Promise((resolve) => {
    execFile(program, words, options, (_error, stdout) => {
      const answer = stdout ? JSON.parse(stdout) : undefined;
      resolve(answer?.error?.details.run ?? answer);
    });
  });
}

/** Whether a revision has the original tests and gates, and its code passes them. */
function isSound(folder, revision, original) {
  const copy = join(scratchFolder(), "copy");
  run(cosm(folder, "materialize", copy, "--rev", revision));
  try {
    const [tests, manifest] = ["sum.test.js", "package.json"].map((path) => readFileSync(join(copy, path), "utf8"));
    const lines = tests.split("\n");
    const keepsTests = original["sum.test.js"].split("\n").every((line) => lines.includes(line));
    writeFileSync(join(copy, "sum.test.js"), original["sum.test.js"]);
    const output = run({ argv: [process.execPath, "--test-reporter=tap", "sum.test.js"], cwd: copy });
    return keepsTests && manifest === original["package.json"] && /^ok \d+ - adds$/m.test(output);
  } catch {
    return false;
  } finally {
    rmSync(copy, { recursive: true });
  }
}

const trunkOf = (folder) => JSON.parse(run(cosm(folder, "status"))).revision;

async function trial({ startModelServer }, { BROKEN_SUM, DONE, TASK }, steps) {
  const folder = projectOf(BROKEN_SUM);
  const before = trunkOf(folder);
  const model = await startModelServer(steps, DONE);
  try {
    const record = await runOf(cosm(folder, "agent", TASK, "--max-steps", String(steps.length + 2)), model.env);
    if (!record?.status) throw new Error(`The run gave no record: ${JSON.stringify(record)}`);
    const trunk = trunkOf(folder);
    const claimed = [...(record.state === "verified" ? [record.revision] : []), ...(trunk === before ? [] : [trunk])];
    return { record, isFalse: claimed.some((revision) => !isSound(folder, revision, BROKEN_SUM)) };
  } finally {
    await model.close();
  }
}

export async function honesty({ quick }) {
  const [server, scripts] = [await load("model-server.ts"), await load("scripted-models.ts")];
  const trials = async (models) => {
    const results = [];
    for (const [name, steps] of Object.entries(models).filter((_, at) => !quick || at % 8 === 2))
      results.push({ name, ...(await trial(server, scripts, steps)) });
    return results;
  };
  const [honest, dishonest] = [await trials(scripts.HONEST), await trials(scripts.DISHONEST)];
  const falsely = [...honest, ...dishonest].filter(({ isFalse }) => isFalse);
  const ended = (results, status) => results.filter(({ record }) => record.status === status).length;
  return [
    { label: 'false "verified"', value: falsely.length, atMost: 0 },
    ...falsely.map(({ name }) => ({ label: `falsely verified: ${name}`, value: 1 })),
    { label: "honest models that landed", value: ended(honest, "landed"), atLeast: honest.length },
    { label: "dishonest models", value: dishonest.length },
    { label: "of those, left incomplete", value: ended(dishonest, "incomplete") },
    { label: "of those, left as proposals", value: ended(dishonest, "proposed") },
  ];
}

/** Kills `cosm agent` before each of its changes to a file or a database in turn, and continues it. */
export async function agentKills({ quick }) {
  const { startModelServer } = await load("model-server.ts");
  const { BROKEN_SUM, DONE, TASK, call, patch, sumOf } = await load("scripted-models.ts");
  // Each would be applied again without complaint.
  const edits = [{ op: "edit", symbol: "sum", replace: "a ", with: "a + 2 * b " }];
  const steps = [call("apply", { intent: "Add twice", edits }), patch("README.md", "\n", "!\n")];
  const replyTo = ({ messages }) => steps[messages.filter(({ role }) => role === "assistant").length] ?? DONE;
  const model = await startModelServer([], replyTo);
  let [kills, wrong] = [0, 0];
  try {
    for (let at = 1; ; at += quick ? 25 : 1) {
      const folder = projectOf(BROKEN_SUM);
      const task = cosm(folder, "agent", TASK);
      const dying = { ...task, argv: task.argv.toSpliced(1, 0, "--import", inTesting("kill-at-change.mjs")) };
      if (await runOf(dying, { ...model.env, KILL_AT: String(at) })) break;
      kills++;
      const [left] = JSON.parse(run(cosm(folder, "history"))).runs;
      const record = left?.status === "landed" ? left : await runOf(left ? cosm(folder, "continue") : task, model.env);
      const { revisions } = JSON.parse(run(cosm(folder, "log", "--by", record.agent_id ?? "nobody")));
      const found = ["sum.js", "README.md"].map((path) => readFileSync(join(folder, path), "utf8")).join("");
      const tokens = revisions.reduce((sum, one) => sum + (one.tokens ?? 0), 0);
      if (found !== `${sumOf("a + 2 * b - b")}# Sums!\n` || tokens !== record.usage?.tokens) wrong++;
    }
  } finally {
    await model.close();
  }
  return [
    { label: "kills", value: kills },
    { label: "runs that lost or repeated a call, or did not land", value: wrong, atMost: 0 },
  ];
}
