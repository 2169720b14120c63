import { namesAddress } from "../../graph/lookup.ts";
import { addressOf, leafOf } from "../../model/code.ts";
import { groupBy } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import type { Change, Revision } from "../../model/shapes.ts";
import { ancestors } from "../../store/ancestry.ts";
import type { StoredRevision } from "../../store/revisions.ts";
import { forLists } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { fileId } from "../identity.ts";
import type { Position } from "../position.ts";
import type { RevisionFilter } from "../requests.ts";
import { sightingsOf } from "../sightings.ts";
import { type ChangeRow, changesTo } from "./changes.ts";

export interface LogEntry {
  revision: StoredRevision;
  /** What it did to the symbol or file in question; none for the first revision, which brought everything. */
  rows: ChangeRow[];
}

export async function describeRevisions(db: Db, revisions: readonly StoredRevision[]): Promise<Revision[]> {
  const rows = await forLists(
    revisions.map(({ hash }) => hash),
    (some) => db.selectFrom("prompts").selectAll().where("revision", "in", some).execute(),
  );
  const prompts = new Map(rows.map(({ revision, prompt }) => [revision, prompt]));
  return revisions.map(({ hash, parents, agent, intent, time, operation, lineage }) => ({
    revision: hash,
    parents,
    agent_id: agent,
    intent,
    time,
    operation,
    ...lineage,
    prompt: prompts.get(hash),
  }));
}

export async function matcherOf(db: Db, filter: RevisionFilter = {}): Promise<(revision: StoredRevision) => boolean> {
  const words = filter.prompt?.toLowerCase();
  const prompts = words === undefined ? [] : await db.selectFrom("prompts").selectAll().execute();
  const prompted = new Set(
    prompts.filter(({ prompt }) => prompt.toLowerCase().includes(words ?? "")).map(({ revision }) => revision),
  );
  const is = (wanted: string | undefined, actual: string | undefined): boolean =>
    wanted === undefined || wanted === actual;
  const atLeast = (least: number | undefined, actual = Number.NEGATIVE_INFINITY): boolean =>
    least === undefined || actual >= least;
  return ({ hash, agent, lineage }) =>
    is(filter.by, agent) &&
    is(filter.model, lineage.model) &&
    is(filter.run, lineage.run_id) &&
    is(filter.trace, lineage.trace_id) &&
    atLeast(filter.minTokens, lineage.tokens) &&
    atLeast(filter.minCost, lineage.cost_usd) &&
    (words === undefined || prompted.has(hash));
}

/** The revisions behind the position that changed these ids, newest first. The first id is the one that was born. */
export async function* historyOf(
  { snapshot: { db }, revision: head }: Position,
  ids: readonly string[],
  isRecorded: boolean,
): AsyncGenerator<LogEntry> {
  const bySequence = groupBy(await changesTo(db, ids), ({ sequence }) => sequence);
  let earliest: ChangeRow | undefined;
  for await (const revision of ancestors(db, head)) {
    const rows = bySequence.get(revision.sequence) ?? [];
    earliest = rows.find(({ symbol_id }) => symbol_id === ids[0]) ?? earliest;
    const wasThereFromTheStart = revision.parents.length === 0 && (earliest ? earliest.op !== "added" : isRecorded);
    if (rows.length > 0 || wasThereFromTheStart) yield { revision, rows };
  }
}

/** The id of a file or symbol, then those of its members. A symbol that is gone is found by its last name. */
async function idsOf(
  { snapshot, disk, recorded }: Position,
  query: string,
): Promise<{ ids: string[]; isRecorded: boolean }> {
  try {
    const place = await disk.findPlace(query);
    const located = place.name === "" ? undefined : await disk.at(place);
    if (!located) return { ids: [fileId(place.path)], isRecorded: await snapshot.trees.has(recorded.tree, place.path) };
    return {
      ids: (await sightingsOf(disk, located)).map(({ id }) => id),
      isRecorded: (await recorded.at(place)) !== undefined,
    };
  } catch (error) {
    if (!(error instanceof CosmError) || error.code !== "not_found") throw error;
    const ending = `%${leafOf(query).split("#").at(-1)}`;
    const removed = await snapshot.db
      .selectFrom("changes")
      .selectAll()
      .where("op", "=", "removed")
      .where((row) => row("name", "like", ending).or("name", "=", ""))
      .orderBy("sequence", "desc")
      .execute();
    const row = removed.find((one) => namesAddress(query, addressOf(one)));
    if (!row) throw error;
    return { ids: [row.symbol_id], isRecorded: true };
  }
}

function describeRow(row: ChangeRow): Change {
  const op = (row.op === "renumbered" ? "modified" : row.op) as Change["op"];
  const from = row.old_path === null ? undefined : addressOf({ path: row.old_path, name: row.old_name ?? "" });
  return { op, path: row.path, address: row.name === "" ? undefined : addressOf(row), from };
}

export async function log(
  position: Position,
  { target, filter, limit = Number.POSITIVE_INFINITY }: { target?: string; filter?: RevisionFilter; limit?: number },
): Promise<(Revision & { changes?: Change[] })[]> {
  const { db } = position.snapshot;
  const matches = await matcherOf(db, filter);
  const subject = target === undefined ? undefined : await idsOf(position, target);
  const entries: { revision: StoredRevision; rows?: ChangeRow[] }[] = [];
  for await (const found of subject
    ? historyOf(position, subject.ids, subject.isRecorded)
    : ancestors(db, position.revision)) {
    const entry = "rows" in found ? found : { revision: found };
    const isRenumbering = "rows" in entry && entry.rows.length > 0 && entry.rows.every(({ op }) => op === "renumbered");
    if (matches(entry.revision) && !isRenumbering) entries.push(entry);
    if (entries.length >= limit) break;
  }
  const described = await describeRevisions(
    db,
    entries.map(({ revision }) => revision),
  );
  return described.map((revision, at) => ({ ...revision, changes: entries[at]?.rows?.map(describeRow) }));
}
