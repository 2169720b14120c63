// Reading a molecule and moving it on. The universe decides; the folder follows, or is imported where it is ahead.
import { CosmError } from "../model/errors.ts";
import { seal } from "../model/molecules/chain.ts";
import { applyEvent, fold } from "../model/molecules/fold.ts";
import { MOLECULE_ID } from "../model/molecules/names.ts";
import type { Molecule, Move } from "../model/molecules/shapes.ts";
import { plural } from "../model/text.ts";
import { eventsProblem, readEventsFile } from "./files/events-file.ts";
import { type Known, writeThrough } from "./files/write-through.ts";
import type { Fleet } from "./fleet.ts";
import { FLEET_FOLDER, moleculeIdsIn, pickId } from "./folder.ts";

export const hasCode = (error: unknown, ...codes: CosmError["code"][]): error is CosmError =>
  error instanceof CosmError && codes.includes(error.code);

/** For `.catch`: what is not there is undefined. */
export const unlessMissing = (error: unknown): undefined => {
  if (!hasCode(error, "not_found")) throw error;
};

/** `name` is an id or the start of one. In a worker's workspace it may be left out. */
export async function idOf(fleet: Fleet, name = fleet.post?.molecule): Promise<string> {
  if (name === undefined) throw new CosmError("usage", "Name the molecule", "List them: cosm fleet ensemble");
  if (MOLECULE_ID.test(name)) return name;
  const known = (await fleet.universe.molecules({})).map(({ molecule }) => molecule);
  return pickId([...known, ...moleculeIdsIn(fleet.folder)], name);
}

export const knownMolecule = ({ universe }: Fleet, id: string): Promise<Known | undefined> =>
  universe.molecule({ molecule: id }).catch(unlessMissing);

export type Found = Known & {
  /** Its folder has events that the universe has not taken in. */
  isCopy: boolean;
};

/** It imports nothing, so that looking at a stranger's folder never gives it to a worker. */
export async function look(fleet: Fleet, name?: string): Promise<Found> {
  const id = await idOf(fleet, name);
  const file = readEventsFile(fleet.folder, id);
  const known = await knownMolecule(fleet, id);
  const problem = eventsProblem(file, known?.events ?? []);
  if (!problem && file.events.length > (known?.events.length ?? 0))
    return { molecule: fold(file.events), events: file.events, silent_ms: null, waiting_on: [], isCopy: true };
  if (known) return { ...(await writeThrough(fleet, id)), isCopy: false };
  if (!problem) throw new CosmError("not_found", `No molecule named ${id}`, "List them: cosm fleet ensemble");
  throw new CosmError("damaged", `${FLEET_FOLDER}/${id}/${problem}`, "Take the folder again from where it came.");
}

/** The molecule as the universe has it, once that has all that its folder has. */
export async function load(fleet: Fleet, name?: string): Promise<Known> {
  const found = await look(fleet, name);
  if (!found.isCopy) return found;
  const { events, molecule } = await fleet.universe.importMolecule({ agent: fleet.agent, events: found.events });
  fleet.notices.push(`Took in ${plural(events.length, "event")} of ${molecule.molecule} from its folder`);
  return writeThrough(fleet, molecule.molecule);
}

/** Asks the state machine, before anything is done for the move's sake. */
export function assertLegal(molecule: Molecule, move: Move): void {
  applyEvent(molecule, seal(molecule, move, "", molecule.updated_at));
}

/** All of the moves or none. Gives the molecule as they left it. With `after`, only if that is still its last event. */
export async function append(fleet: Fleet, id: string, moves: Move[], after?: string): Promise<Molecule> {
  const { molecule } = await fleet.universe.appendMoves({ agent: fleet.agent, molecule: id, moves, after });
  await writeThrough(fleet, id);
  return molecule;
}
