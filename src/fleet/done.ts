// Verifying and landing a completed molecule, and clearing up after it. It can be run again after a kill at any point.
import { CosmError } from "../model/errors.ts";
import { workerName } from "../model/molecules/names.ts";
import { illegalMove } from "../model/molecules/refusals.ts";
import type { Molecule } from "../model/molecules/shapes.ts";
import { followBranch } from "../workspace/follow.ts";
import { sendingBack } from "./added-steps.ts";
import { clearEpochs, dropLandingBranches } from "./clearing.ts";
import { append, idOf, load } from "./events.ts";
import { clearPartialFiles } from "./files/plain-files.ts";
import type { Fleet } from "./fleet.ts";
import { inDecidingTurn, type LandingOptions, landWork } from "./landing.ts";
import { dismiss, tellOfStrayWork } from "./presence.ts";
import { targetOf } from "./restore.ts";
import { inTurn } from "./turns.ts";

export interface DoneOptions extends LandingOptions {
  molecule?: string;
}

export interface Done {
  molecule: Molecule;
  /** Why it did not land. It is then queued with a further step, or stuck. */
  sentBack?: CosmError;
}

/** A git checkout takes in what has landed only when it asks to. */
function bringUpToDate({ origin, notices }: Fleet, target: string): Promise<void> {
  return origin.current(async (ledger) => {
    const { branch } = ledger.facts;
    if (branch !== target) {
      notices.push(`The work is on ${target}, and this workspace is on ${branch}. To see it, run there: cosm sync`);
      return;
    }
    ledger.facts.takesIn = true;
    await followBranch(ledger, origin.universe);
    for (const [path, reason] of ledger.obstacles)
      notices.push(`${path} is not updated on disk: ${reason}. Next: cosm sync`);
  });
}

export async function clearAway(fleet: Fleet, molecule: Molecule): Promise<void> {
  dismiss(fleet, molecule);
  tellOfStrayWork(fleet, molecule);
  await dropLandingBranches(fleet, molecule.molecule);
  await clearEpochs(fleet, molecule, molecule.epoch);
  clearPartialFiles(fleet.folder);
}

async function land(fleet: Fleet, before: Molecule, target: string, options: DoneOptions): Promise<Done> {
  const { molecule: id, epoch } = before;
  const asWorker = { ...fleet, agent: workerName(id, epoch) };
  const landing = await landWork({ ...options, fleet: asWorker, molecule: before, target });
  if (!("remedy" in landing))
    return inDecidingTurn(fleet, id, {}, async () => {
      // A halt that came too late has noted it.
      const { molecule: now } = await load(fleet, id);
      return { molecule: now.landed ? now : await append(fleet, id, [{ event: "landed", epoch, ...landing }]) };
    });
  const { remedy, error, needsPerson } = landing;
  const molecule = await append(fleet, id, sendingBack(before, remedy, error.message, needsPerson), before.hash);
  await dropLandingBranches(fleet, id);
  const hint = molecule.is_stuck
    ? `It is stuck. To settle it yourself: cosm fleet thaw ${id}, then cosm fleet tackle ${id} --by-hand`
    : `It has gone back as the step ${molecule.step}: cosm fleet tackle ${id}`;
  const details = { molecule: id, state: molecule.state, step: molecule.step };
  return { molecule, sentBack: new CosmError(error.code, `${id} did not land. ${error.message}`, hint, details) };
}

/** It throws where no worker could help, as when the gates cannot run; the molecule then stays completed. */
export async function done(fleet: Fleet, options: DoneOptions): Promise<Done> {
  const id = await idOf(fleet, options.molecule);
  return inTurn(fleet, id, options, async () => {
    const { molecule } = await load(fleet, id);
    if (molecule.state !== "completed") throw illegalMove(molecule, "land");
    const target = await targetOf(fleet, molecule);
    const result = molecule.landed ? { molecule } : await land(fleet, molecule, target, options);
    if (result.sentBack) return result;
    await bringUpToDate(fleet, target);
    await clearAway(fleet, result.molecule);
    return result;
  });
}
