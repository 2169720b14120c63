import { unique } from "../../model/collections.ts";
import { splitNeed } from "../../model/molecules/names.ts";
import type { MoleculeSummary } from "../../model/molecules/shapes.ts";
import { isFinished } from "../../model/molecules/states.ts";
import { forLists } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import type { Store } from "../../store/store.ts";
import type { Appended, Circumstances, ListedMolecule, MoleculeFilter } from "./index.ts";
import { eventsOf, findMolecule, noMoleculeError, resolveId, summariesOf } from "./rows.ts";

const needsOf = (molecule: MoleculeSummary): string[] => (isFinished(molecule) ? [] : molecule.needs);

/** A need in a linked universe is `unknown` here. A server fills it in for those who may read that one. */
async function circumstances(
  store: Store,
  db: Db,
  molecules: readonly MoleculeSummary[],
): Promise<(molecule: MoleculeSummary, heardAt: number) => Circumstances> {
  const needed = await summariesOf(db, unique(molecules.flatMap(needsOf)));
  const now = await store.now(db);
  return (molecule, heardAt) => ({
    silent_ms: molecule.state === "running" && !molecule.worker?.by_hand ? Math.max(0, now - heardAt) : null,
    waiting_on: needsOf(molecule)
      .filter((need) => !needed.get(need)?.landed)
      .map((need) => ({ need, molecule: splitNeed(need).molecule, state: needed.get(need)?.state ?? "unknown" })),
  });
}

export function listMolecules(store: Store, { states, ids, unfinished }: MoleculeFilter): Promise<ListedMolecule[]> {
  if (states?.length === 0 || ids?.length === 0) return Promise.resolve([]);
  return store.read(async (db) => {
    let query = db.selectFrom("molecules").select(["summary", "heard_at"]);
    if (states) query = query.where("state", "in", unique(states));
    if (unfinished) query = query.where("finished", "=", 0);
    const rows = await (ids
      ? forLists(unique(ids), (some) => query.where("id", "in", some).execute())
      : query.execute());
    const summaries = rows.map(({ summary }): MoleculeSummary => JSON.parse(summary));
    const around = await circumstances(store, db, summaries);
    const age = ({ created_at, molecule }: MoleculeSummary): string => created_at + molecule;
    return summaries
      .map((summary, at) => ({ ...summary, ...around(summary, rows[at]?.heard_at ?? 0) }))
      .sort((left, right) => (age(left) < age(right) ? -1 : 1));
  });
}

export function readMolecule(
  store: Store,
  input: { molecule: string; eventsAfter?: number },
): Promise<Appended & Circumstances> {
  return store.read(async (db) => {
    const found = await findMolecule(db, await resolveId(db, input.molecule));
    if (!found) throw noMoleculeError(input.molecule);
    const { molecule, heardAt } = found;
    const events = await eventsOf(db, molecule.molecule, Math.min(input.eventsAfter ?? 0, molecule.seq));
    return { molecule, events, ...(await circumstances(store, db, [molecule]))(molecule, heardAt) };
  });
}
