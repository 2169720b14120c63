// Missions through `cosm fleet run`: killed at random instants, and eight molecules against one.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "smol-toml";
import { scratchFolder } from "./support/folders.mjs";
import { cosm, run } from "./support/programs.mjs";
import { seededSample } from "./support/sample.mjs";

const range = (count) => Array.from({ length: count }, (_, at) => at);
const linesOf = (file) => (existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : []);

/** A project, with a mission whose molecules all do `steps`. Each has its id as the variable NAME. */
function missionOf(molecules, steps, files = {}) {
  const [project, outside] = [scratchFolder(), scratchFolder()];
  const env = { XDG_STATE_HOME: outside, COSM_FLEET_TMUX: "0", TALLY: join(outside, "tally") };
  const command = (...words) => ({ ...cosm(project, ...words), env });
  for (const [name, text] of Object.entries({ "README.md": "A project\n", ...files }))
    writeFileSync(join(project, name), text);
  const entries = molecules.map((one) => ({ ...one, formula: "./task.toml", variables: { name: one.id } }));
  writeFileSync(join(outside, "task.toml"), stringify({ name: "task", variables: { name: {} }, steps }));
  writeFileSync(join(outside, "mission.toml"), stringify({ name: "bench", molecules: entries }));
  run(command("init"));
  return {
    project,
    env,
    command,
    runner: (...flags) => command("fleet", "run", join(outside, "mission.toml"), ...flags),
  };
}

export function fleetParallel({ quick }) {
  const steps = [{ id: "wait", command: ["sh", "-c", `sleep ${quick ? 1 : 10}; echo done > "$COSM_VAR_NAME.txt"`] }];
  const secondsFor = (count) => {
    const { runner } = missionOf(
      range(count).map((at) => ({ id: `m${at}` })),
      steps,
    );
    const start = performance.now();
    run(runner("--parallel", "8"));
    return (performance.now() - start) / 1000;
  };
  return [
    {
      label: "eight molecules, to landed",
      unit: "s",
      value: secondsFor(8),
      against: ["one", secondsFor(1)],
      atMost: 1.5,
    },
  ];
}

const STEPS = ["s1", "s2", "s3", "s4"];
const MOLECULES = [
  { id: "a", symbols: ["shared.txt"] },
  { id: "b", symbols: ["shared.txt"] },
  { id: "c" },
  { id: "d" },
  { id: "e", needs: ["c"] },
];
/** It counts its runs outside the project. Inside, it adds a line that would be there twice if it were applied twice. */
const SCRIPT = `echo "$COSM_VAR_NAME $COSM_STEP $COSM_AGENT" >> "$TALLY"
case $COSM_VAR_NAME in a|b) file=shared.txt;; *) file=$COSM_VAR_NAME.txt;; esac
echo "$COSM_VAR_NAME $COSM_STEP" >> $file; sleep 0.1`;
const GATES = stringify({ gate: [{ name: "readme", run: ["grep", "-q", "project", "README.md"] }] });
const VICTIMS = ["runner", "worker", "all"];
const LONGEST_PAUSE_MS = 1500;

function start({ argv: [program, ...args], cwd, env }) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "ignore"] });
  let output = "";
  child.stdout.on("data", (text) => (output += text));
  return { child, ended: once(child, "close").then(([status]) => ({ status, output })) };
}

/** A dead worker's pid may by now be another program's. */
const isWorker = (pid, molecule) =>
  spawnSync("ps", ["-ww", "-o", "args=", "-p", pid]).stdout.includes(`fleet worker ${molecule}`);

function workersIn(project) {
  const fleet = join(project, ".fleet");
  return (existsSync(fleet) ? readdirSync(fleet) : [])
    .map((id) => join(fleet, id, "state.json"))
    .filter((file) => existsSync(file))
    .map((file) => JSON.parse(readFileSync(file, "utf8")))
    .flatMap(({ molecule, state, worker }) =>
      state === "running" && isWorker(worker.pid, molecule) ? worker.pid : [],
    );
}

function kill(pid) {
  try {
    return process.kill(pid, "SIGKILL");
  } catch {
    return false;
  }
}

/** Strikes with each of `blows` in turn, taking those that hit, until the mission ends. Gives the last runner's account. */
async function runUnder({ project, runner }, blows, kills) {
  const again = () => start(runner("--max-restarts", "1000"));
  for (let now = again(); ; ) {
    const [blow] = blows;
    const end = await Promise.race([now.ended, ...(blow ? [sleep(blow.pauseMs)] : [])]);
    if (end) {
      if (end.status !== 0) throw new Error(`A mission did not finish: ${end.output}`);
      return JSON.parse(end.output);
    }
    const { victim, pauseMs } = blow;
    const workers = victim === "runner" ? [] : workersIn(project);
    const doomed = workers.filter((_, at) => victim === "all" || at === pauseMs % workers.length);
    const hit = doomed.filter(kill).length;
    // One that is meant for a worker comes again, until there is one.
    if (victim !== "runner" && hit === 0) continue;
    kills.workers += hit;
    if (victim !== "worker" && now.child.kill("SIGKILL")) {
      await now.ended;
      kills.runners++;
      now = again();
    } else if (hit === 0) continue;
    blows.shift();
  }
}

function faultsOf({ project, env, command }, { molecules }) {
  const faults = { lost: 0, repeated: 0, unsound: 0, left: 0 };
  const landed = readdirSync(project).flatMap((name) => (name.endsWith(".txt") ? linesOf(join(project, name)) : []));
  const { revisions } = JSON.parse(run(command("log")));
  for (const { name, molecule, landed: landing } of molecules) {
    const runs = linesOf(env.TALLY)
      .map((line) => line.split(" "))
      .filter(([whose]) => whose === name);
    const events = linesOf(join(project, ".fleet", molecule, "events.jsonl")).map((line) => JSON.parse(line));
    for (const step of STEPS) {
      const times = landed.filter((line) => line === `${name} ${step}`).length;
      const records = events.filter((one) => one.event === "step_recorded" && one.step === step);
      const epochs = runs.filter((one) => one[1] === step).map(([, , agent]) => Number(agent.split("/")[1]));
      if (times === 0 || records.length === 0) faults.lost++;
      if (times > 1 || records.length > 1 || epochs.filter((epoch) => epoch >= records[0]?.epoch).length > 1)
        faults.repeated++;
    }
    // With no word of cosm's: once a step has begun, the one before it was recorded.
    faults.repeated += runs.filter(([, step], at) => step < runs[at - 1]?.[1]).length;
    const landings = revisions.filter(({ intent }) => intent.includes(`Lands ${molecule}`));
    if (landings.length !== 1 || !landing.verified) faults.unsound++;
  }
  for (const check of [["fleet", "verify"], ["fsck"]]) run(command(...check));
  const { branches } = JSON.parse(run(command("branch")));
  faults.left = branches.length - 1 + readdirSync(join(env.XDG_STATE_HOME, "cosm", "fleet")).length;
  return faults;
}

export async function fleetKills({ quick }) {
  const count = quick ? 6 : 200;
  const blows = seededSample(range(LONGEST_PAUSE_MS), count).map((pauseMs, at) => ({
    pauseMs,
    victim: VICTIMS[at % 3],
  }));
  const steps = STEPS.map((id) => ({ id, command: ["sh", "-c", SCRIPT] }));
  const [kills, all] = [{ runners: 0, workers: 0 }, []];
  while (blows.length > 0) {
    const mission = missionOf(MOLECULES, steps, { "cosm-gates.toml": GATES });
    // Every other mission lands through the queue.
    if (all.length % 2 === 1) run(mission.command("config", "trunk.verified", "true"));
    all.push(faultsOf(mission, await runUnder(mission, blows, kills)));
  }
  const sum = (key) => all.reduce((total, faults) => total + faults[key], 0);
  return [
    { label: `instants of a kill, over ${all.length} missions`, value: count },
    { label: "runners killed", value: kills.runners },
    { label: "workers killed", value: kills.workers },
    { label: `steps lost, of ${all.length * MOLECULES.length * STEPS.length}`, value: sum("lost"), atMost: 0 },
    { label: "recorded steps run again", value: sum("repeated"), atMost: 0 },
    { label: "molecules not landed once and verified", value: sum("unsound"), atMost: 0 },
    { label: "branches and workspaces left behind", value: sum("left"), atMost: 0 },
  ];
}
