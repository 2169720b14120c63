// Where a molecule stands in a run, and whether it is worth waiting for.
import { splitNeed, waitText } from "../../model/molecules/names.ts";
import type { Molecule } from "../../model/molecules/shapes.ts";
import { isAway } from "../../model/molecules/states.ts";
import type { Wait } from "../../universe/molecules/index.ts";
import type { Known } from "../files/write-through.ts";
import type { Fleet } from "../fleet.ts";
import { isOwn, presenceOf } from "../presence.ts";
import { unmetWaits } from "../tackle.ts";
import { isTaken } from "../turns.ts";

/** How long a completed molecule is left to whoever ran its worker. A second lander would only waste a run of the gates. */
const LANDING_GRACE_MS = { here: 3000, elsewhere: 300_000 };

export type Outcome = "landed" | "running" | "held" | "unlanded" | "stuck" | "frozen" | "collapsed";

export interface Standing {
  outcome: Outcome;
  why?: string;
  /** It will move on with no person's help. */
  isMoving?: boolean;
}

const ageOf = ({ updated_at }: Molecule): number => Date.now() - Date.parse(updated_at);
const isElsewhere = (fleet: Fleet, molecule: Molecule): boolean => !!fleet.origin.attachment && !isOwn(fleet, molecule);

export const isAnothersToLand = (fleet: Fleet, molecule: Molecule): boolean =>
  isElsewhere(fleet, molecule) && ageOf(molecule) < LANDING_GRACE_MS.elsewhere;

/** Of a molecule outside the run: whether its work is on its way to landing. One that nobody attends to holds nothing. */
export async function isUnderWay(fleet: Fleet, { molecule, silent_ms }: Known): Promise<boolean> {
  if (molecule.state !== "completed") {
    const presence = presenceOf(fleet, molecule, silent_ms);
    return presence === "alive" || presence === "by_hand";
  }
  if (isElsewhere(fleet, molecule)) return isAnothersToLand(fleet, molecule);
  return ageOf(molecule) < LANDING_GRACE_MS.here || isTaken(fleet, molecule.molecule);
}

function needsStanding(waits: readonly Wait[], nameOf: (id: string) => string): Standing {
  const isLinked = ({ need }: Wait): boolean => splitNeed(need).universe !== undefined;
  const texts = waits.map((wait) =>
    isLinked(wait) || wait.state === "unknown" ? waitText(wait) : nameOf(wait.molecule),
  );
  const isMoving = waits.some((wait) => isLinked(wait) && ["queued", "running", "completed"].includes(wait.state));
  return { outcome: "held", why: `Needs ${texts.join(", ")}`, isMoving };
}

/** What follows from the molecule alone. Undefined if it is ready for a worker. */
export function standingOf(
  known: Pick<Known, "molecule" | "waiting_on">,
  nameOf: (id: string) => string,
): Standing | undefined {
  const { molecule } = known;
  const { state, landed, worker, is_stuck } = molecule;
  const why = molecule.reason ?? undefined;
  if (landed) return { outcome: "landed" };
  if (isAway(molecule))
    return { outcome: "held", why: "Is with a linked universe", isMoving: molecule.handed?.outcome === "accepted" };
  if (state === "collapsed" || state === "frozen") return { outcome: is_stuck ? "stuck" : state, why };
  if (state === "completed") return { outcome: "unlanded", isMoving: true };
  if (state === "running")
    return worker?.by_hand
      ? { outcome: "held", why: `Is being done by hand in ${worker.path}` }
      : { outcome: "running", isMoving: true };
  const waits = unmetWaits(known);
  return waits.length > 0 ? needsStanding(waits, nameOf) : undefined;
}
