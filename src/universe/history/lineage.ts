// Questions and changes that go by who made revisions, and with what.
import { addressOf, type Place } from "../../model/code.ts";
import type { CodeSymbol } from "../../model/shapes.ts";
import { queueEvent } from "../../store/events.ts";
import { newestFirst } from "../../store/revisions.ts";
import { forLists } from "../../store/rows.ts";
import type { Position } from "../position.ts";
import { describeRadius, radiusOf } from "../queries.ts";
import { findRevision } from "../refs.ts";
import type { RevisionFilter } from "../requests.ts";
import type { ImpactAnswer } from "../universe.ts";
import { changesIn, changesTo } from "./changes.ts";
import { matcherOf } from "./log.ts";
import { story } from "./walk.ts";

export async function impactOfChanges(
  position: Position,
  { filter, depth }: { filter: RevisionFilter; depth?: number },
  now: number,
): Promise<Omit<ImpactAnswer, "symbol"> & { symbols: CodeSymbol[] }> {
  const { snapshot, disk } = position;
  const matches = await matcherOf(snapshot.db, filter);
  const revisions = [];
  for await (const { revision } of story(snapshot.db, position.revision))
    if (matches(revision)) revisions.push(revision);
  const written = (await changesIn(snapshot.db, revisions)).filter(
    ({ name, op }) => name !== "" && op !== "renumbered",
  );
  const ids = new Set(written.map(({ symbol_id }) => symbol_id));
  // Others may have renamed or moved them since.
  const places = new Map<string, Place>((await changesTo(snapshot.db, [...ids])).map((row) => [addressOf(row), row]));
  const described = await Promise.all(
    (await (await disk.view()).symbolsAt([...places.values()])).map((symbol) => disk.describe(symbol)),
  );
  const symbols = described.filter(({ symbol_id }) => ids.has(symbol_id));
  const origins = symbols.map(({ path, qualified_name }) => ({ path, name: qualified_name }));
  return { symbols, ...(await describeRadius(position, origins, await radiusOf(disk, origins, depth), now)) };
}

/** A prompt is outside its revision's hash and is copied nowhere else, so deleting its row is all there is to do. */
export async function erasePrompts(
  { snapshot: { db }, branch }: Position,
  { agent, revisions, filter }: { agent: string; revisions: string[]; filter?: RevisionFilter },
): Promise<string[]> {
  const hashes: string[] = [];
  for (const spec of revisions) hashes.push((await findRevision(db, spec, branch)).hash);
  if (filter) {
    const matches = await matcherOf(db, filter);
    for await (const revision of newestFirst(db)) if (matches(revision)) hashes.push(revision.hash);
  }
  const rows = await forLists(hashes, (some) =>
    db.deleteFrom("prompts").where("revision", "in", some).returning("revision").execute(),
  );
  const erased = rows.map(({ revision }) => revision);
  if (erased.length > 0) await queueEvent(db, "prompts.erased", agent, { revisions: erased });
  return erased;
}
