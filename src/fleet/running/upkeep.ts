// Looking after workers: burying the dead, giving up on those that keep dying, and letting go when time is up.
import type { Move } from "../../model/molecules/shapes.ts";
import { plural } from "../../model/text.ts";
import { append, hasCode } from "../events.ts";
import type { Known } from "../files/write-through.ts";
import type { Fleet } from "../fleet.ts";
import { dismiss, isOwn, LET_GO, presenceOf } from "../presence.ts";
import { noticeDeath } from "../wait.ts";

const unlessStale = (error: unknown): void => {
  if (!hasCode(error, "stale")) throw error;
};

/** Why each worker was lost since the molecule last got any further, or a person gave it another chance. */
function lossesOf({ events }: Known): string[] {
  const since = events.findLastIndex(({ event }) => ["step_recorded", "completed", "thawed"].includes(event));
  return events
    .slice(since + 1)
    .flatMap((event) => (event.event === "worker_lost" && !event.reason.startsWith(LET_GO) ? event.reason : []));
}

/** True if the molecule needed it, and so is no longer as it was read. */
export async function lookAfter(fleet: Fleet, known: Known, mostRestarts: number): Promise<boolean> {
  const { molecule, silent_ms } = known;
  const presence = presenceOf(fleet, molecule, silent_ms);
  if (presence === "stopped") dismiss(fleet, molecule);
  if (presence === "dead") return noticeDeath(fleet, molecule, silent_ms);
  const losses = molecule.state === "queued" ? lossesOf(known) : [];
  if (losses.length <= mostRestarts) return false;
  const reason = `It lost ${plural(losses.length, "worker")} with no step recorded. The last: ${losses.at(-1)}`;
  await append(fleet, molecule.molecule, [{ event: "stuck", reason }], molecule.hash).catch(unlessStale);
  return true;
}

/** Ends this machine's worker on it. What that has not recorded is kept when the next one starts. */
export async function letGo(fleet: Fleet, { molecule }: Known, why: string): Promise<void> {
  if (molecule.state !== "running" || molecule.worker?.by_hand || !isOwn(fleet, molecule)) return;
  const move: Move = { event: "worker_lost", epoch: molecule.epoch, reason: `${LET_GO}. ${why}` };
  await append(fleet, molecule.molecule, [move]).then(() => dismiss(fleet, molecule), unlessStale);
}
