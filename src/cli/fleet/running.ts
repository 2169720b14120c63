// `fleet run` and `fleet work`, from flags to what is printed.
import { load, look } from "../../fleet/events.ts";
import type { Fleet } from "../../fleet/fleet.ts";
import { moleculeIdsIn, readSummary } from "../../fleet/folder.ts";
import { forecast } from "../../fleet/running/forecast.ts";
import { makeMembers, membersOf } from "../../fleet/running/mission.ts";
import { type Mission, readMission } from "../../fleet/running/mission-file.ts";
import { type RunOptions, run } from "../../fleet/running/run.ts";
import { CosmError } from "../../model/errors.ts";
import type { Molecule } from "../../model/molecules/shapes.ts";
import { isFinished } from "../../model/molecules/states.ts";
import { useOptimiser } from "../../model/optimiser.ts";
import type { Invocation, Outcome } from "../command.ts";
import { stopSignal } from "../stop-signal.ts";
import { colours, columns, plain } from "../terminal.ts";
import { givenIn, inFleet, tellNotices, told } from "./invoking.ts";
import { accountLines, forecastLines } from "./run-text.ts";

type Counts = Partial<Record<"parallel" | "depth" | "maxRestarts" | "maxTokens" | "maxCost" | "maxMinutes", number>>;
type Switches = Partial<
  Record<
    | "dryRun"
    | "queue"
    | "follow"
    | "tmux"
    | "allowSecrets"
    | "allowUnverified"
    | "requireVerified"
    | "allowTestChanges",
    boolean
  >
>;
type Given = Counts & Switches & { molecules?: string[] };
type Chosen = Pick<RunOptions, "scope" | "names"> & { mission?: Mission; drafts?: Molecule[] };

function checkCounts(given: Given): void {
  const check = (flag: string, value: number | undefined, isSound: (value: number) => boolean, hint: string): void => {
    if (value !== undefined && !isSound(value)) throw new CosmError("usage", `--${flag} cannot be ${value}`, hint);
  };
  const wholeFrom =
    (least: number) =>
    (value: number): boolean =>
      Number.isInteger(value) && value >= least;
  check("parallel", given.parallel, wholeFrom(1), "Give a whole number, from 1.");
  for (const [flag, value] of [
    ["depth", given.depth],
    ["max-restarts", given.maxRestarts],
  ] as const)
    check(flag, value, wholeFrom(0), "Give a whole number, from 0.");
  for (const [flag, value] of [
    ["tokens", given.maxTokens],
    ["cost", given.maxCost],
    ["minutes", given.maxMinutes],
  ] as const)
    check(`max-${flag}`, value, (amount) => amount > 0, "Give more than 0, or leave it out for no limit.");
}

/** A flag beats the mission's own figure. */
function optionsOf(given: Given, { scope, names, mission }: Chosen): RunOptions {
  const { follow, depth, allowUnverified, requireVerified, allowTestChanges } = given;
  const minutes = given.maxMinutes ?? mission?.max_minutes;
  return {
    ...{ scope, names, follow, depth, allowUnverified, requireVerified, allowTestChanges },
    parallel: given.parallel ?? mission?.parallel,
    restarts: given.maxRestarts,
    limits: { tokens: given.maxTokens ?? mission?.max_tokens, cost_usd: given.maxCost ?? mission?.max_cost },
    seconds: minutes && minutes * 60,
    tmux: given.tmux ? undefined : false,
  };
}

async function runChosen(invocation: Invocation, fleet: Fleet, chosen: Chosen): Promise<Outcome> {
  const given = givenIn<Given>(invocation);
  const options = optionsOf(given, chosen);
  if (given.dryRun) return told({ molecules: await forecast(fleet, options, chosen.drafts) }, forecastLines);
  useOptimiser();
  const said = new Set<string>();
  tellNotices(fleet, said);
  const width = Math.max(0, ...[...(chosen.names?.values() ?? [])].map(({ length }) => length));
  const onNews: RunOptions["onNews"] = ({ name, text }) => {
    const time = new Date().toTimeString().slice(0, 8);
    if (!invocation.json)
      process.stdout.write(`${colours.dim(time)}  ${colours.cyan(name.padEnd(width))}  ${plain(text)}\n`);
    tellNotices(fleet, said);
  };
  const account = await run(fleet, { ...options, onNews, signal: stopSignal() });
  return told(account, accountLines, account.ok ? 0 : 1);
}

async function runMission(invocation: Invocation, fleet: Fleet, mission: Mission): Promise<Outcome> {
  const given = givenIn<Given>(invocation);
  const members = await membersOf(fleet, mission, given.allowSecrets);
  const names = new Map(members.map(({ molecule, name }) => [molecule.molecule, name]));
  if (given.dryRun) {
    const made = new Set((await fleet.universe.molecules({ ids: [...names.keys()] })).map(({ molecule }) => molecule));
    const drafts = members.flatMap(({ molecule }) => (made.has(molecule.molecule) ? [] : molecule));
    return runChosen(invocation, fleet, { scope: [...made], names, mission, drafts });
  }
  await makeMembers(fleet, members, given);
  if (!given.queue) return runChosen(invocation, fleet, { scope: [...names.keys()], names, mission });
  const listed = await fleet.universe.molecules({ ids: [...names.keys()] });
  const molecules = listed.map(({ molecule, state }) => ({ molecule, name: names.get(molecule) ?? molecule, state }));
  return told({ molecules }, (value) => [
    ...columns(value.molecules.map(({ molecule, name, state }) => [state, colours.cyan(molecule), name])),
    colours.dim("Next, on each machine: cosm fleet work"),
  ]);
}

async function namedMolecules(fleet: Fleet, { molecules = [], dryRun }: Given): Promise<Chosen> {
  if (molecules.length === 0) {
    const known = new Set((await fleet.universe.molecules({})).map(({ molecule }) => molecule));
    const isOpen = (id: string): boolean => {
      const summary = readSummary(fleet.folder, id);
      return !summary || !isFinished(summary);
    };
    for (const id of moleculeIdsIn(fleet.folder).filter((one) => !known.has(one) && isOpen(one)))
      fleet.notices.push(`${id} came from another clone, so it is run only by name: cosm fleet run ${id}`);
    return { scope: "all" };
  }
  const [scope, drafts]: [string[], Molecule[]] = [[], []];
  for (const name of molecules) {
    const { molecule, isCopy } = dryRun ? await look(fleet, name) : { ...(await load(fleet, name)), isCopy: false };
    if (isCopy) drafts.push(molecule);
    else scope.push(molecule.molecule);
  }
  return { scope, drafts };
}

export async function runMolecules(invocation: Invocation): Promise<Outcome> {
  const given = givenIn<Given>(invocation);
  checkCounts(given);
  const file = given.molecules?.find((name) => /[\\/.]/.test(name));
  if (file !== undefined && given.molecules?.length !== 1)
    throw new CosmError("usage", "A mission file is run alone", "Give one file, or the ids of molecules.");
  if (file === undefined && given.queue)
    throw new CosmError("usage", "--queue is for a mission file", "To offer molecules: cosm fleet queue MOLECULE");
  const mission = file === undefined ? undefined : readMission(file, invocation.cwd);
  return inFleet(invocation, async (fleet) =>
    mission ? runMission(invocation, fleet, mission) : runChosen(invocation, fleet, await namedMolecules(fleet, given)),
  );
}

export async function workMolecules(invocation: Invocation): Promise<Outcome> {
  checkCounts(givenIn(invocation));
  return inFleet(invocation, (fleet) => runChosen(invocation, fleet, { scope: "offered" }));
}
