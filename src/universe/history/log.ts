import { namesAddress } from "../../graph/lookup.ts";
import { addressOf, leafOf } from "../../model/code.ts";
import { CosmError } from "../../model/errors.ts";
import type { Change, Revision } from "../../model/shapes.ts";
import type { StoredRevision } from "../../store/revisions.ts";
import { forLists } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { fileId } from "../identity.ts";
import type { Position } from "../position.ts";
import type { RevisionFilter } from "../requests.ts";
import { sightingsOf } from "../sightings.ts";
import { statesOf } from "../verification/states.ts";
import type { ChangeRow } from "./changes.ts";
import { type SymbolVisit, story, storyOf, type Visit } from "./walk.ts";

/** Without its prompt. */
export function describeRevision({ hash, parents, agent, intent, time, operation, lineage }: StoredRevision): Revision {
  return { revision: hash, parents, agent_id: agent, intent, time, operation, ...lineage };
}

export async function describeRevisions(db: Db, revisions: readonly StoredRevision[]): Promise<Revision[]> {
  const rows = await forLists(
    revisions.map(({ hash }) => hash),
    (some) => db.selectFrom("prompts").selectAll().where("revision", "in", some).execute(),
  );
  const prompts = new Map(rows.map(({ revision, prompt }) => [revision, prompt]));
  const stateOf = await statesOf(
    db,
    revisions.map(({ tree }) => tree),
  );
  return revisions.map((one) => ({ ...describeRevision(one), ...stateOf(one.tree), prompt: prompts.get(one.hash) }));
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

/** The id of a file or symbol, then those of its members. */
interface Subject {
  ids: string[];
  /** Its file, if it is or ever was recorded. */
  path?: string;
}

/** The revisions behind the position that changed the subject, newest first. A first revision has no rows. */
async function* historyOf(
  { snapshot: { db, trees }, revision: head }: Position,
  subject: Subject,
): AsyncGenerator<SymbolVisit> {
  let { path } = subject;
  for await (const visit of storyOf(db, head, subject.ids)) {
    const { revision, rows, absorbed, absorbedBy } = visit;
    const own = rows.find(({ symbol_id }) => symbol_id === subject.ids[0]);
    if (own && !absorbedBy) path = own.op === "added" ? undefined : (own.old_path ?? own.path);
    // A history from git may have several beginnings.
    const wasThereFromTheStart =
      revision.parents.length === 0 && path !== undefined && (await trees.has(revision.tree, path));
    if (!wasThereFromTheStart && rows.every(({ op }) => op === "renumbered")) continue;
    // A commit that was made of revisions repeats their intents and their costs, and they come next.
    const { tokens: _tokens, cost_usd: _cost, ...lineage } = revision.lineage;
    if (absorbed.length === 0) yield visit;
    else if (!absorbed.some((one) => isTwin(one, revision))) yield { ...visit, revision: { ...revision, lineage } };
  }
}

const isTwin = (left: StoredRevision, right: StoredRevision): boolean =>
  left.agent === right.agent && left.intent.trim() === right.intent.trim();

/** A symbol that is gone is found by its last name. */
async function subjectOf({ snapshot, disk, recorded }: Position, query: string): Promise<Subject> {
  try {
    const place = await disk.findPlace(query);
    const located = place.name === "" ? undefined : await disk.at(place);
    if (!located) return { ids: [fileId(place.path)], path: place.path };
    const ids = (await sightingsOf(disk, located)).map(({ id }) => id);
    return { ids, path: (await recorded.at(place)) && place.path };
  } catch (error) {
    if (!(error instanceof CosmError) || error.code !== "not_found") throw error;
    // The engines read a backslash in a pattern differently, so it stands for any character.
    const ending = `%${leafOf(query).split("#").at(-1)?.replaceAll("\\", "_")}`;
    const removed = await snapshot.db
      .selectFrom("changes")
      .selectAll()
      .where("op", "=", "removed")
      .where((row) => row("name", "like", ending).or("name", "=", ""))
      .orderBy("sequence", "desc")
      .orderBy("symbol_id")
      .execute();
    const row = removed.find((one) => namesAddress(query, addressOf(one)));
    if (!row) throw error;
    return { ids: [row.symbol_id], path: row.path };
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
  const visits: AsyncIterable<Visit & { rows?: ChangeRow[] }> =
    target === undefined ? story(db, position.revision) : historyOf(position, await subjectOf(position, target));
  const entries: { revision: StoredRevision; rows?: ChangeRow[] }[] = [];
  for await (const visit of visits) {
    const { revision, absorbedBy } = visit;
    const isRepeat = absorbedBy && matches(absorbedBy) && target === undefined && isTwin(revision, absorbedBy);
    if (matches(revision) && !isRepeat) entries.push(visit);
    if (entries.length >= limit) break;
  }
  const described = await describeRevisions(
    db,
    entries.map(({ revision }) => revision),
  );
  return described.map((revision, at) => ({ ...revision, changes: entries[at]?.rows?.map(describeRow) }));
}
