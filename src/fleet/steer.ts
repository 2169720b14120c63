// What a person does to a molecule from outside: freeze, thaw, collapse, call it stuck, refuse a claim.
import { randomUUID } from "node:crypto";
import { asCosmError, CosmError } from "../model/errors.ts";
import { assertWorker, illegalMove } from "../model/molecules/refusals.ts";
import type { Molecule, Move } from "../model/molecules/shapes.ts";
import { dropLandingBranches } from "./clearing.ts";
import { clearAway } from "./done.ts";
import { append, assertLegal, idOf, load } from "./events.ts";
import { branchOf, type Fleet } from "./fleet.ts";
import { inDecidingTurn, noteLanding } from "./landing.ts";
import { dismiss, presenceOf } from "./presence.ts";
import { WORKER_MARK } from "./processes.ts";
import { restoreBranch, targetOf } from "./restore.ts";
import { inTurn, type Patience } from "./turns.ts";

export interface SteerOptions extends Patience {
  /** It may be left out inside the molecule's workspace. */
  molecule?: string;
  reason?: string;
}

/** Makes a move that fences the worker, and ends it. It also stops a landing that is still at its gates. */
async function halt(fleet: Fleet, options: SteerOptions, move: Move): Promise<Molecule> {
  const id = await idOf(fleet, options.molecule);
  return inDecidingTurn(fleet, id, options, async () => {
    const { molecule: before, silent_ms } = await load(fleet, id);
    const inside = fleet.post?.molecule === id ? fleet.post : undefined;
    if (inside && inside.epoch !== before.epoch) assertWorker(before, inside.epoch);
    // One that is suspended may hold the universe's lock.
    if (presenceOf(fleet, before, silent_ms) === "stopped") dismiss(fleet, before);
    // First, so that neither the landing queue nor another machine can land it once it is found not to have landed.
    if (before.state === "completed") await dropLandingBranches(fleet, id);
    await noteLanding(fleet, before);
    const molecule = await append(fleet, id, [move]);
    // From inside a step this would end the caller. The worker finds out by itself.
    if (!inside) dismiss(fleet, molecule);
    return molecule;
  });
}

export function freeze(fleet: Fleet, options: SteerOptions): Promise<Molecule> {
  return halt(fleet, options, { event: "frozen", reason: options.reason ?? `Frozen by ${fleet.agent}` });
}

export function stuck(fleet: Fleet, options: SteerOptions): Promise<Molecule> {
  return halt(fleet, options, { event: "stuck", reason: options.reason ?? `${fleet.agent} says that it is stuck` });
}

export async function thaw(fleet: Fleet, options: SteerOptions): Promise<Molecule> {
  return append(fleet, (await load(fleet, options.molecule)).molecule.molecule, [{ event: "thawed" }]);
}

/** Reopens the claim's step, and those that need it. Their work stays in the files, for the next worker to correct. */
export async function refuse(
  fleet: Fleet,
  options: SteerOptions & { claim: string; reason: string },
): Promise<Molecule> {
  const { molecule } = await load(fleet, options.molecule);
  const move: Move = { event: "claim_refused", claim: options.claim, reason: options.reason };
  // A mistyped claim should not cost a landing its branch.
  assertLegal(molecule, move);
  const reopen = (): Promise<Molecule> => halt(fleet, options, move);
  // `done` may still be clearing away the folder in which the next worker will start.
  return molecule.landed ? inTurn(fleet, molecule.molecule, options, reopen) : reopen();
}

async function keepOnBranch(fleet: Fleet, molecule: Molecule): Promise<string | undefined> {
  if (!molecule.checkpoint?.files.length) return undefined;
  const branch = `collapsed/${molecule.molecule}`;
  try {
    const { universe, agent } = fleet;
    const earlier = (await universe.branches()).find((one) => one.branch === branch);
    if (earlier?.ahead) return branch;
    // A kill came before the work was put on it.
    if (earlier) await universe.deleteBranch({ agent, requestId: randomUUID(), name: branch });
    const { troubles } = await restoreBranch(fleet, molecule, branch, await targetOf(fleet, molecule));
    fleet.notices.push(...troubles.map((trouble) => `On ${branch}, ${trouble}`));
    return branch;
  } catch (error) {
    fleet.notices.push(`Its work is not on a branch, only in its folder: ${asCosmError(error).message}`);
    return undefined;
  }
}

/** Gives it up for good. Its recorded work stays in its folder and on `branch`, and the rest in its folder. */
export async function collapse(fleet: Fleet, options: SteerOptions): Promise<{ molecule: Molecule; branch?: string }> {
  const { molecule: before } = await load(fleet, options.molecule);
  const { molecule: id, epoch, state, worker } = before;
  // Clearing up would end this very process.
  if (worker && process.env[WORKER_MARK] === worker.path)
    throw new CosmError("invalid", `A step cannot collapse ${id}`, "Leave it to a person: cosm fleet stuck -m WHY");
  // The worker's branch goes last, so it shows that an earlier try was killed.
  if (
    state === "collapsed" &&
    !(await fleet.universe.branches()).some(({ branch }) => branch === branchOf(id, epoch))
  ) {
    await clearAway(fleet, before);
    throw illegalMove(before, "be collapsed");
  }
  const reason = options.reason ?? `Collapsed by ${fleet.agent}`;
  const molecule = state === "collapsed" ? before : await halt(fleet, options, { event: "collapsed", reason });
  const branch = await keepOnBranch(fleet, molecule);
  await clearAway(fleet, molecule);
  return { molecule, branch };
}
