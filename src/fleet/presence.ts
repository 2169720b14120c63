// Whether a running molecule still has its worker, and taking it away from one.
import type { MoleculeSummary } from "../model/molecules/shapes.ts";
import { SILENCE_MS } from "../model/molecules/states.ts";
import { type Fleet, workspacePath } from "./fleet.ts";
import { postAt } from "./folder.ts";
import { removeTerminal } from "./launch.ts";
import { endWorker, livenessOf, thisMachine } from "./processes.ts";

/** Starts the reason of a `worker_lost` that was no mishap, and so does not count against the molecule. */
export const LET_GO = "Its worker was let go";

export type Presence = "alive" | "stopped" | "dead" | "by_hand";

/** A copy of a molecule's folder names the original's worker, which is not this fleet's to end. */
export const isOwn = (fleet: Fleet, { molecule, epoch, worker }: MoleculeSummary): boolean =>
  worker?.machine === thisMachine() && worker.path === workspacePath(fleet, molecule, epoch);

/** Undefined unless it is running. */
export function presenceOf(fleet: Fleet, molecule: MoleculeSummary, silentMs: number | null): Presence | undefined {
  const { worker, state } = molecule;
  if (state !== "running" || !worker) return undefined;
  const liveness = livenessOf(worker);
  if (liveness === "elsewhere") return silentMs !== null && silentMs < SILENCE_MS ? "alive" : "dead";
  if (liveness !== "by_hand") return liveness;
  // Its workspace was never finished; or the folder is a copy, and the person is in the original.
  const isGone = isOwn(fleet, molecule) ? !postAt(worker.path) : !fleet.origin.attachment && !postAt(worker.path);
  return isGone ? "dead" : "by_hand";
}

/** Ends the molecule's latest worker, if it is on this machine, and what that has started. */
export function dismiss(fleet: Fleet, molecule: MoleculeSummary): void {
  if (!molecule.worker || !isOwn(fleet, molecule)) return;
  endWorker(molecule.worker);
  removeTerminal(molecule.worker.terminal);
}

/** The project has been moved or copied since, so that workspace is not this fleet's to clear. */
export function tellOfStrayWork(fleet: Fleet, molecule: MoleculeSummary): void {
  const { worker } = molecule;
  if (worker?.machine === thisMachine() && !isOwn(fleet, molecule) && postAt(worker.path))
    fleet.notices.push(`Whatever ${worker.name} had not recorded stays in ${worker.path}`);
}
