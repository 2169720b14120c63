import { CosmError } from "../../model/errors.ts";
import { summaryOf } from "../../model/molecules/fold.ts";
import { MOLECULE_ID } from "../../model/molecules/names.ts";
import type { Molecule, MoleculeEvent, MoleculeSummary } from "../../model/molecules/shapes.ts";
import { isFinished } from "../../model/molecules/states.ts";
import { someOf } from "../../model/text.ts";
import { forLists } from "../../store/rows.ts";
import type { Db, Tables } from "../../store/schema.ts";

export function noMoleculeError(id: string): CosmError {
  return new CosmError("not_found", `No molecule ${id}`, "List them: cosm fleet ensemble");
}

export async function resolveId(db: Db, given: string): Promise<string> {
  if (MOLECULE_ID.test(given)) return given;
  const start = /^(?:mol-)?([0-9a-f]+)$/.exec(given)?.[1];
  const rows = start
    ? await db.selectFrom("molecules").select("id").where("id", "like", `mol-${start}%`).orderBy("id").execute()
    : [];
  const ids = rows.map(({ id }) => id);
  if (ids.length > 1) throw new CosmError("ambiguous", `${given} could be ${someOf(ids)}`, "Give more of the id.");
  if (ids[0] === undefined) throw noMoleculeError(given);
  return ids[0];
}

export async function findMolecule(db: Db, id: string): Promise<{ molecule: Molecule; heardAt: number } | undefined> {
  const row = await db.selectFrom("molecules").select(["folded", "heard_at"]).where("id", "=", id).executeTakeFirst();
  return row && { molecule: JSON.parse(row.folded), heardAt: row.heard_at };
}

export async function summariesOf(db: Db, ids: readonly string[]): Promise<Map<string, MoleculeSummary>> {
  const rows = await forLists(ids, (some) =>
    db.selectFrom("molecules").select(["id", "summary"]).where("id", "in", some).execute(),
  );
  return new Map(rows.map(({ id, summary }) => [id, JSON.parse(summary)]));
}

export async function eventsOf(db: Db, id: string, after = 0, requestId?: string): Promise<MoleculeEvent[]> {
  let query = db.selectFrom("molecule_events").select("event").where("molecule", "=", id).where("seq", ">", after);
  if (requestId !== undefined) query = query.where("request_id", "=", requestId);
  return (await query.orderBy("seq").execute()).map(({ event }) => JSON.parse(event));
}

export function rowOf(molecule: Molecule, heardAt: number): Tables["molecules"] {
  return {
    id: molecule.molecule,
    state: molecule.state,
    finished: Number(isFinished(molecule)),
    heard_at: heardAt,
    summary: JSON.stringify(summaryOf(molecule)),
    folded: JSON.stringify(molecule),
  };
}
