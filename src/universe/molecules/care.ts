// What `gc` and `fsck` need to know of molecules.
import { isDeepStrictEqual } from "node:util";
import { unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { assertChain, emptyTip } from "../../model/molecules/chain.ts";
import { fold } from "../../model/molecules/fold.ts";
import { type Citation, type Molecule, type MoleculeEvent, moleculeEventSchema } from "../../model/molecules/shapes.ts";
import { isFinished } from "../../model/molecules/states.ts";
import type { Problem } from "../../model/shapes.ts";
import { insertRows } from "../../store/rows.ts";
import type { Db, Tables } from "../../store/schema.ts";
import { eventsOf, rowOf } from "./rows.ts";

async function allIds(db: Db): Promise<string[]> {
  const recorded = await db.selectFrom("molecule_events").select("molecule as id").distinct().execute();
  const folded = await db.selectFrom("molecules").select("id").execute();
  return unique([...recorded, ...folded].map(({ id }) => id));
}

/** Throws `damaged` unless its events are whole, and legal. */
async function refold(db: Db, id: string): Promise<{ molecule: Molecule; events: MoleculeEvent[] }> {
  try {
    const events = await eventsOf(db, id);
    if (!events.every((event) => moleculeEventSchema.safeParse(event).success)) throw new SyntaxError();
    assertChain(events, emptyTip(id));
    return { molecule: fold(events), events };
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof CosmError)) throw error;
    const why = error instanceof CosmError ? error.message : "An event is malformed";
    throw new CosmError(
      "damaged",
      `The molecule ${id} is damaged. ${why}`,
      "Restore a backup: cosm init --from BACKUP",
    );
  }
}

function citationsIn(event: MoleculeEvent): Citation[] {
  if (event.event === "step_recorded") return event.claims.flatMap(({ citations }) => citations);
  return (event.event === "completed" && event.citations) || [];
}

/** The revisions and contents that work would resume from, and those that any claim has cited, refused or not. */
export async function moleculeRoots(db: Db): Promise<string[]> {
  const roots = new Set<string | null>();
  for (const id of await allIds(db)) {
    const { molecule, events } = await refold(db, id);
    for (const citation of events.flatMap(citationsIn)) {
      roots.add(citation.revision);
      if (citation.kind === "file") roots.add(citation.hash);
    }
    const { checkpoint, landed } = molecule;
    if (landed) roots.add(landed.revision);
    if (!checkpoint || isFinished(molecule)) continue;
    roots.add(checkpoint.base).add(checkpoint.revision);
    for (const { before, after } of checkpoint.files) roots.add(before).add(after);
  }
  return [...roots].filter((root) => root !== null);
}

/** What is wrong with a molecule, and the row that would put it right, if one can. */
async function examine(db: Db, id: string): Promise<{ message: string; row?: Tables["molecules"] } | undefined> {
  const stored = await db.selectFrom("molecules").selectAll().where("id", "=", id).executeTakeFirst();
  let molecule: Molecule;
  try {
    ({ molecule } = await refold(db, id));
  } catch (error) {
    if (error instanceof CosmError) return { message: error.message };
    throw error;
  }
  const row = rowOf(molecule, stored?.heard_at ?? 0);
  if (isDeepStrictEqual({ ...stored }, row)) return undefined;
  // A chain cannot show that its end is gone, and a rebuild would forget the only sign of it.
  if (Number(/"seq":(\d+),"hash"/.exec(stored?.summary ?? "")?.[1]) > molecule.seq)
    return { message: `The molecule ${id} has lost its events after ${molecule.seq}` };
  return { message: `What is kept of the molecule ${id} is not what its events give`, row };
}

export async function moleculeProblems(db: Db): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const id of await allIds(db)) {
    const found = await examine(db, id);
    if (found) problems.push({ kind: "database", message: found.message, repairable: found.row !== undefined });
  }
  return problems;
}

export async function refoldMolecules(db: Db): Promise<void> {
  for (const id of await allIds(db)) {
    const row = (await examine(db, id))?.row;
    if (row) await insertRows(db, "molecules", [row], "replace");
  }
}
