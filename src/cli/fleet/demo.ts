// `cosm fleet demo`: a mission on a copy of the example, whose runner and workers are killed half-way.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "smol-toml";
import { FLEET_FOLDER, moleculeIdsIn, readSummary } from "../../fleet/folder.ts";
import { endWorker } from "../../fleet/processes.ts";
import { groupBy } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import type { MoleculeSummary } from "../../model/molecules/shapes.ts";
import { plural, shellWord } from "../../model/text.ts";
import { runProgram } from "../child-process.ts";
import { copyExample } from "../demo/example.ts";
import { SUITES } from "../demo/story.ts";
import { colours, columns } from "../terminal.ts";

const MISSION = "mission/mission.toml";
const TALLY = "steps.log";
/** The steps that are in hand at the kill. */
const SLOW = ["groups.test", "fortnight.test"];

export interface FleetDemo {
  /** Where the copy is. It is kept. */
  folder: string;
  killed: { runner?: number; workers: number[] };
  /** How often each step's program started, by its own count. */
  runs: Record<string, number>;
  molecules: Pick<MoleculeSummary, "molecule" | "title" | "landed">[];
  /** Why the gate could not run on this machine, if it could not. */
  unverified: string | null;
}

interface Stage {
  folder: string;
  print(text: string): void;
}

const resolveOwn = createRequire(import.meta.url).resolve;

const narrate = ({ print }: Stage, text: string): void => print(`\n${colours.bold(text)}\n`);

/** Its output is shown as it comes. `ended` gives its status. */
function start(
  { folder, print }: Stage,
  args: string[],
  more: NodeJS.ProcessEnv = {},
): { pid?: number; kill(): void; ended: Promise<number | null> } {
  print(`${colours.dim("$")} ${colours.cyan(["cosm", ...args].join(" "))}\n`);
  const env = {
    ...process.env,
    // The steps run `node`.
    PATH: [process.env.PATH, dirname(process.execPath)].filter(Boolean).join(delimiter),
    FORCE_COLOR: colours.isColorSupported ? "1" : "0",
    MISSION_TALLY: join(folder, TALLY),
    ...more,
  };
  const child = spawn(process.execPath, [resolveOwn("#dist/cosm.js"), ...args], {
    cwd: folder,
    env,
    windowsHide: true,
  });
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", print);
  return { pid: child.pid, kill: () => child.kill("SIGKILL"), ended: once(child, "close").then(([status]) => status) };
}

function stopped({ folder }: Stage, args: string[], status: number | null): CosmError {
  const message = `The demo stopped: cosm ${args.join(" ")} ended with status ${status}`;
  return new CosmError("internal", message, `Run it again in ${folder} to see why.`);
}

async function play(stage: Stage, ...args: string[]): Promise<void> {
  const status = await start(stage, args).ended;
  if (status !== 0) throw stopped(stage, args, status);
}

const tallyOf = ({ folder }: Stage): string[] => readFileSync(join(folder, TALLY), "utf8").split("\n").filter(Boolean);

function moleculesOf({ folder }: Stage): MoleculeSummary[] {
  const fleet = join(folder, FLEET_FOLDER);
  return moleculeIdsIn(fleet).flatMap((id) => readSummary(fleet, id) ?? []);
}

/** The mission changes only the pricing service. Its tests alone are the gate, as they need no download. */
async function setGate({ folder }: Stage): Promise<string | null> {
  const suite = SUITES.find(({ name }) => name === "pricing") as (typeof SUITES)[number];
  const write = (gates: object): void => writeFileSync(join(folder, "cosm-gates.toml"), stringify(gates));
  for (const program of suite.programs) {
    if ((await runProgram(program, suite.probe, { cwd: folder })).status !== 0) continue;
    write({ gate: [{ name: suite.name, run: [program, ...suite.args], covers: ["pricing/"] }] });
    return null;
  }
  write({ discover: false });
  return `${suite.needs} or later is not installed`;
}

/** Gives why no result will be verified, if none will. */
async function prepare(stage: Stage): Promise<string | null> {
  const { folder } = stage;
  cpSync(join(dirname(resolveOwn("#package")), "examples", "mission"), join(folder, "mission"), { recursive: true });
  appendFileSync(join(folder, ".gitignore"), `${TALLY}\n`);
  writeFileSync(join(folder, TALLY), "");
  const lack = await setGate(stage);
  narrate(stage, "The mission changes the pricing service, so that service's tests are the gate for each landing.");
  await play(stage, "init");
  if (lack) return lack;
  return (await start(stage, ["verify"]).ended) === 0 ? null : "the gate cannot run here, as cosm verify said above";
}

async function killHalfWay(stage: Stage, args: string[]): Promise<FleetDemo["killed"]> {
  const runner = start(stage, args, { MISSION_SLOW: SLOW.join(" ") });
  while (!SLOW.every((step) => tallyOf(stage).includes(step))) {
    const status = await Promise.race([runner.ended, sleep(250)]);
    if (status !== undefined) throw stopped(stage, args, status);
  }
  runner.kill();
  await runner.ended;
  const workers = moleculesOf(stage).flatMap(({ state, worker }) => (state === "running" && worker) || []);
  for (const worker of workers) endWorker(worker);
  return { runner: runner.pid, workers: workers.flatMap(({ pid }) => pid ?? []) };
}

/** `print` is given the text as it comes, line ends included. */
export async function runFleetDemo(options: { folder?: string; print(text: string): void }): Promise<FleetDemo> {
  const stage = { ...options, folder: copyExample(options.folder) };
  const { folder, print } = stage;
  print(`A mission of four molecules, on a copy of a campsite-booking app in ${folder}\n`);
  print("It uses no model and no key: each step is a command that makes a fixed change. All the rest is real.\n");
  const unverified = await prepare(stage);
  if (unverified) print(colours.yellow(`Nothing will be verified: ${unverified}.\n`));

  narrate(stage, "Molecules whose symbols depend on each other are ordered. The rest run together.");
  await play(stage, "fleet", "run", MISSION, "--dry-run");
  const run = ["fleet", "run", MISSION, unverified ? "--allow-unverified" : "--require-verified"];
  narrate(stage, "Each worker is a process of its own, in a workspace of its own.");
  const killed = await killHalfWay(stage, run);
  narrate(stage, `Half-way, the runner and its ${plural(killed.workers.length, "worker")} are killed with SIGKILL.`);
  await play(stage, "fleet", "ensemble");
  narrate(stage, "The same command goes on from the last recorded steps.");
  await play(stage, ...run);
  narrate(stage, "Each molecule's events and claims can be checked.");
  await play(stage, "fleet", "verify");

  narrate(stage, `The steps counted their own runs, in ${TALLY}.`);
  const counts = [...groupBy(tallyOf(stage), (step) => step)].map(([step, { length }]) => [step, length] as const);
  const rows = counts.map(([step, count]) => [
    step,
    plural(count, "run"),
    SLOW.includes(step) ? "killed before it was recorded" : "",
  ]);
  print(`${columns(rows).join("\n")}\n`);
  const molecules = moleculesOf(stage).map(({ molecule, title, landed }) => ({ molecule, title, landed }));
  const verified = molecules.filter(({ landed }) => landed?.verified).length;
  narrate(
    stage,
    `All ${molecules.length} have landed, and ${unverified ? `none is verified: ${unverified}` : `${verified} are verified`}.`,
  );
  print(`The copy is yours to try more on:\n  cd ${shellWord(folder)}\n  cosm fleet peek\n  cosm why nightly_rate\n`);
  return { folder, killed, runs: Object.fromEntries(counts), molecules, unverified };
}
