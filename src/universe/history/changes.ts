// What each revision did to each symbol and file: the rows that history by symbol is read from.
import { addressOf, type Place } from "../../model/code.ts";
import { groupBy, unique } from "../../model/collections.ts";
import type { Overlap } from "../../model/shapes.ts";
import type { StoredRevision } from "../../store/revisions.ts";
import { compiledOnce, forLists, padded } from "../../store/rows.ts";
import type { Db, Tables } from "../../store/schema.ts";
import { type Difference, fileOp, type Rename } from "../difference.ts";
import { fileId } from "../identity.ts";

export type ChangeRow = Tables["changes"];

export function changeRows({ files, symbols }: Difference, refactored: boolean): Omit<ChangeRow, "sequence">[] {
  const ofFiles = files.map((file) => ({
    symbol_id: fileId(file.path),
    op: fileOp(file),
    path: file.path,
    name: "",
    old_path: null,
    old_name: null,
    old_version: file.before?.hash ?? null,
    new_version: file.after?.hash ?? null,
    refactored: 0,
  }));
  const ofSymbols = symbols.map(({ id, op, place, before, after }) => {
    const origin = before && after && op !== "modified" ? before : undefined;
    return {
      symbol_id: id,
      op,
      path: place.path,
      name: place.name,
      old_path: origin?.document.path ?? null,
      old_name: origin?.symbol.qualifiedName ?? null,
      old_version: before?.symbol.version ?? null,
      new_version: after?.symbol.version ?? null,
      refactored: Number(refactored && origin !== undefined),
    };
  });
  return [...ofFiles, ...ofSymbols];
}

const rowsOfRevisions = compiledOnce((db, sequences: number[]) =>
  db.selectFrom("changes").selectAll().where("sequence", "in", sequences).orderBy("sequence").orderBy("symbol_id"),
);

/** Oldest first. */
export async function changesIn(db: Db, revisions: readonly { sequence: number }[]): Promise<ChangeRow[]> {
  const rows = await forLists(
    revisions.map(({ sequence }) => sequence),
    (some) => rowsOfRevisions(db, padded(some)),
  );
  return rows.sort((left, right) => left.sequence - right.sequence);
}

/** On any branch, newest first. */
export async function changesTo(db: Db, ids: readonly string[]): Promise<ChangeRow[]> {
  const rows = await forLists(unique(ids), (some) =>
    db
      .selectFrom("changes")
      .selectAll()
      .where("symbol_id", "in", some)
      .orderBy("symbol_id")
      .orderBy("sequence")
      .execute(),
  );
  return rows.sort((left, right) => right.sequence - left.sequence);
}

export interface RecordedRename extends Rename {
  /** Made by `rename` or `move`, so that its uses were updated with it. */
  refactored: boolean;
}

/** Where symbols went over all of `revisions`: a symbol that was renamed twice gives one rename. */
export async function renamesIn(db: Db, revisions: readonly StoredRevision[]): Promise<RecordedRename[]> {
  const rows = (await changesIn(db, revisions)).filter(({ op }) => op === "renamed" || op === "moved");
  return [...groupBy(rows, ({ symbol_id }) => symbol_id).values()].flatMap((steps) => {
    const [first, last] = [steps[0], steps.at(-1)];
    if (!first || !last) return [];
    const from = { path: first.old_path ?? "", name: first.old_name ?? "" };
    const to = { path: last.path, name: last.name };
    return addressOf(from) === addressOf(to)
      ? []
      : [{ from, to, refactored: steps.every(({ refactored }) => refactored === 1) }];
  });
}

/** The newest of `revisions` that changed `place`, or failing that its file. */
export async function lastToChange(
  db: Db,
  revisions: readonly StoredRevision[],
  place: Place,
): Promise<StoredRevision | undefined> {
  const inFile = (await changesIn(db, revisions)).filter(
    ({ path, old_path }) => path === place.path || old_path === place.path,
  );
  const row = inFile.findLast(({ name, old_name }) => name === place.name || old_name === place.name) ?? inFile.at(-1);
  return revisions.find(({ sequence }) => sequence === row?.sequence);
}

const unlandedRows = compiledOnce((db, [branch, ...ids]: [string, ...string[]]) =>
  db
    .selectFrom("unlanded")
    .innerJoin("changes", "changes.sequence", "unlanded.sequence")
    .innerJoin("revisions", "revisions.sequence", "unlanded.sequence")
    .innerJoin("branches", "branches.name", "unlanded.branch")
    .select(["unlanded.sequence", "symbol_id", "path", "changes.name", "branch", "revisions.agent_id", "intent"])
    .where("branch", "!=", branch)
    .where("symbol_id", "in", ids)
    .orderBy("unlanded.sequence")
    .orderBy("symbol_id"),
);

/** Changes to these ids that wait on other branches, the newest of each per branch, but for those in `known`. */
export async function unlandedChanges(
  db: Db,
  ids: readonly string[],
  branch: string,
  known: readonly StoredRevision[] = [],
): Promise<Overlap[]> {
  const rows = await forLists(unique(ids), (some) => unlandedRows(db, [branch, ...padded(some)]));
  const skipped = new Set(known.map(({ sequence }) => sequence));
  const newest = new Map(
    rows.filter(({ sequence }) => !skipped.has(sequence)).map((row) => [`${row.symbol_id} ${row.branch}`, row]),
  );
  return [...newest.values()].map((row) => ({
    address: addressOf(row),
    state: "unlanded",
    agent_id: row.agent_id,
    branch: row.branch,
    intent: row.intent,
  }));
}
