// Which molecules start now. One is held only by another that is under way, or is ready and ahead of it. Neither of
// those waits for a need, and the order is total, so holds never go round in a circle.
import { compareText } from "../../model/collections.ts";
import type { Molecule } from "../../model/molecules/shapes.ts";
import type { Footprints } from "./footprints.ts";

export interface Hold {
  by: Molecule;
  /** Names the symbol. */
  overlap: string;
}

export interface Choice {
  starts: Molecule[];
  /** A ready molecule that is in neither only lacks a free worker. */
  holds: Map<string, Hold>;
}

/** Those that have begun, then the oldest. Every machine sees the same order, and so holds back the same molecules. */
export function byPrecedence(left: Molecule, right: Molecule): number {
  const key = ({ epoch, created_at, molecule }: Molecule): string => `${epoch > 0 ? 0 : 1}${created_at}${molecule}`;
  return compareText(key(left), key(right));
}

async function holdOn(
  molecule: Molecule,
  ahead: readonly Molecule[],
  footprints: Footprints,
): Promise<Hold | undefined> {
  for (const by of ahead) {
    const overlap = await footprints.overlap(molecule, by);
    if (overlap) return { by, overlap };
  }
  return undefined;
}

export const holdText = ({ by, overlap }: Hold, nameOf: (id: string) => string): string =>
  `Waits for ${nameOf(by.molecule)}: ${overlap}`;

/** `ready` is in order of precedence. */
export async function choose(
  footprints: Footprints,
  { ready, underWay, room }: { ready: readonly Molecule[]; underWay: readonly Molecule[]; room: number },
): Promise<Choice> {
  footprints.refresh();
  const choice: Choice = { starts: [], holds: new Map() };
  const ahead = [...underWay];
  for (const molecule of ready) {
    if (choice.starts.length >= room) break;
    const hold = await holdOn(molecule, ahead, footprints);
    if (hold) choice.holds.set(molecule.molecule, hold);
    else choice.starts.push(molecule);
    // One that is held keeps its place, or a stream of small tasks could hold a wide one back for ever.
    ahead.push(molecule);
  }
  return choice;
}
