// Walking back through history, with the revisions that git's commits absorbed and through changes of id.
import { groupBy } from "../../model/collections.ts";
import { ancestors } from "../../store/ancestry.ts";
import { readRevision, type StoredRevision } from "../../store/revisions.ts";
import { forLists } from "../../store/rows.ts";
import type { Db, Tables } from "../../store/schema.ts";
import { type ChangeRow, changesTo } from "./changes.ts";

export interface Visit {
  revision: StoredRevision;
  /** The revisions whose work went into this commit, newest first. Those not yet visited come next. */
  absorbed: StoredRevision[];
  /** The commit that this revision's work went into. */
  absorbedBy?: StoredRevision;
}

/** `head` and all that is behind it, each once. */
export async function* story(db: Db, head: StoredRevision): AsyncGenerator<Visit> {
  const absorptions = groupBy(await db.selectFrom("absorptions").selectAll().execute(), ({ mirror }) => mirror);
  const told = new Set<string>();
  for await (const revision of ancestors(db, head)) {
    const rows = absorptions.get(revision.hash) ?? [];
    const absorbed = await Promise.all(rows.map((row) => readRevision(db, row.revision)));
    absorbed.sort((left, right) => right.sequence - left.sequence);
    if (!told.has(revision.hash)) yield { revision, absorbed };
    for (const one of absorbed.filter(({ hash }) => !told.has(hash))) {
      told.add(one.hash);
      yield { revision: one, absorbed: [], absorbedBy: revision };
    }
  }
}

export interface SymbolVisit extends Visit {
  /** What it did to the symbols in question, under the ids that they have at the head. */
  rows: ChangeRow[];
}

/** By the id that a symbol has in some revision, the one that it has at the head. */
type Ids = ReadonlyMap<string, string>;
type FormerId = Tables["former_ids"];

async function formerIdsOf(db: Db, ids: readonly string[]): Promise<FormerId[]> {
  const known = new Set(ids);
  const found: FormerId[][] = [];
  for (let fresh = [...known]; fresh.length > 0; ) {
    const rows = await forLists(fresh, (some) =>
      db
        .selectFrom("former_ids")
        .selectAll()
        .where("symbol_id", "in", some)
        .orderBy("symbol_id")
        .orderBy("revision")
        .orderBy("parent")
        .execute(),
    );
    found.push(rows);
    fresh = rows.map(({ former_id }) => former_id).filter((id) => !known.has(id) && known.add(id));
  }
  return found.flat();
}

function inParent(ids: Ids, formerIds: readonly FormerId[], fromOtherChildren: Ids | undefined): Ids {
  const former = new Map(formerIds.map(({ symbol_id, former_id }) => [symbol_id, former_id]));
  if (former.size === 0 && (fromOtherChildren ?? ids) === ids) return ids;
  const entries = [...ids];
  return new Map([
    ...entries.filter(([id]) => !former.has(id)),
    ...(fromOtherChildren ?? []),
    ...entries.filter(([id]) => former.has(id)).map(([id, current]) => [former.get(id) ?? id, current] as const),
  ]);
}

/** The story of `head`, with what each revision did to the symbols and files that have these ids there. */
export async function* storyOf(db: Db, head: StoredRevision, ids: readonly string[]): AsyncGenerator<SymbolVisit> {
  const formerIds = await formerIdsOf(db, ids);
  const byStep = groupBy(formerIds, ({ revision, parent }) => `${revision} ${parent}`);
  const changes = await changesTo(db, [...ids, ...formerIds.map(({ former_id }) => former_id)]);
  const bySequence = groupBy(changes, ({ sequence }) => sequence);
  const atHead: Ids = new Map(ids.map((id) => [id, id]));
  const idsAt = new Map<string, Ids>();
  for await (const visit of story(db, head)) {
    const { hash, parents, sequence } = visit.revision;
    const here = idsAt.get(visit.absorbedBy?.hash ?? hash) ?? atHead;
    for (const parent of visit.absorbedBy || formerIds.length === 0 ? [] : parents)
      idsAt.set(parent, inParent(here, byStep.get(`${hash} ${parent}`) ?? [], idsAt.get(parent)));
    const rows = (bySequence.get(sequence) ?? []).flatMap((row) => {
      const id = here.get(row.symbol_id);
      return id ? [{ ...row, symbol_id: id }] : [];
    });
    yield { ...visit, rows };
  }
}
