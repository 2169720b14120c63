// An EngramStore over any shelf: each write is noted in a journal, in the same transaction, so that it can be undone.
import { isDeepStrictEqual } from "node:util";
import type { Receipt } from "../participants/context.ts";
import { type Hit, numberIn, textIn } from "../participants/payloads.ts";
import { type Change, changeFor, type Entry, type Finder, scorerOf } from "./entries.ts";
import type { EngramStore, Imprint, Recall } from "./store.ts";

/** `place` is where an entry stands in the order of age, to which a rollback returns it. */
export type Undo = Change & { place?: number };

export interface Note {
  imprintId: string;
  traceId: string;
  receipt: Receipt;
  undo: Undo;
}

export interface Shelf extends Finder {
  /** All or nothing, and one at a time among all who share the shelf. */
  transaction<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Newest first. */
  scan(mergeKey?: string): AsyncIterable<Entry> | Iterable<Entry>;
  put(entry: Entry, place?: number): Promise<void>;
  /** Gives the place that it had. */
  remove(id: string): Promise<number | undefined>;
  note(note: Note): Promise<void>;
  receiptOf(imprintId: string): Promise<Receipt | undefined>;
  /** Gives what would undo a trace's writes, newest first, and keeps only their receipts. */
  settle(traceId: string): Promise<Undo[]>;
  /** Keeps the newest notes, and gives the traces that they can still undo. */
  prune(keep: number): Promise<string[]>;
  close(): Promise<void>;
}

/** A trace that never ends would keep its notes for ever, so only this many writes can be undone. */
const KEPT_NOTES = 10_000;
const PRUNE_EVERY = 1000;
const DEFAULT_HITS = 50;
const MOST_HITS = 1000;

async function search(shelf: Shelf, recall: Recall): Promise<Hit[]> {
  const most = Math.max(0, Math.min(numberIn(recall.query.top_k) ?? DEFAULT_HITS, MOST_HITS));
  const scoreOf = scorerOf(recall);
  const best = (hits: Hit[]): Hit[] => hits.sort((left, right) => right.score - left.score).slice(0, most);
  let hits: Hit[] = [];
  for await (const entry of shelf.scan(textIn(recall.query.merge_key))) {
    const score = scoreOf(entry);
    if (score !== undefined) hits.push({ id: entry.id, entry, score });
    // Without text all score the same, so older entries cannot do better.
    if (hits.length >= most && !recall.query.text) break;
    if (hits.length > 2 * MOST_HITS) hits = best(hits);
  }
  return best(hits);
}

async function write(shelf: Shelf, imprint: Imprint): Promise<Receipt> {
  const known = await shelf.receiptOf(imprint.id);
  if (known) return known;
  const undo: Undo = await changeFor(imprint, shelf);
  const { before, after } = undo;
  if (after) await shelf.put(after);
  else if (before) undo.place = await shelf.remove(before.id);
  const receipt = after ? { id: after.id, version: after.version } : { ...(before && { id: before.id }) };
  await shelf.note({ imprintId: imprint.id, traceId: imprint.traceId, receipt, undo });
  return receipt;
}

/** An entry that has changed since is left alone: undoing would lose another trace's write. */
async function revert(shelf: Shelf, { before, after, place }: Undo): Promise<boolean> {
  const id = (after ?? before)?.id;
  if (id === undefined || !isDeepStrictEqual(await shelf.byId(id), after)) return false;
  await (before ? shelf.put(before, place) : shelf.remove(id));
  return true;
}

export async function storeOver(shelf: Shelf): Promise<EngramStore> {
  const prune = async (): Promise<Set<string>> => new Set(await shelf.transaction(() => shelf.prune(KEPT_NOTES)));
  // Most traces on a bus write nothing here, and their FINALs should not cost a query each.
  let unsettled = await prune();
  let writes = 0;
  return {
    recall: (recall) => search(shelf, recall),
    imprint: async (imprint) => {
      if (++writes % PRUNE_EVERY === 0) unsettled = await prune();
      unsettled.add(imprint.traceId);
      return shelf.transaction(() => write(shelf, imprint));
    },
    commit: async (traceId) => {
      if (!unsettled.has(traceId)) return;
      await shelf.transaction(() => shelf.settle(traceId));
      unsettled.delete(traceId);
    },
    rollback: (traceId) =>
      shelf.transaction(async () => {
        let undone = 0;
        for (const undo of await shelf.settle(traceId)) undone += Number(await revert(shelf, undo));
        return undone;
      }),
    close: () => shelf.close(),
  };
}
