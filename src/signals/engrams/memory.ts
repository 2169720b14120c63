// An engram that lasts as long as its process.
import { remember } from "../../model/collections.ts";
import type { Entry } from "./entries.ts";
import { type Note, type Shelf, storeOver } from "./journalled-store.ts";
import type { EngramStore } from "./store.ts";

/** As a database would give it back: sharing nothing with the caller, and with no undefined field. */
const copyOf = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

export function openMemoryStore(): Promise<EngramStore> {
  const rows = new Map<string, { entry: Entry; place: number }>();
  const idsByKey = new Map<string | undefined, Set<string>>();
  const notes = new Map<string, Note>();
  const unsettled = new Map<string, Note[]>();
  let places = 0;

  function* scan(mergeKey?: string): Generator<Entry> {
    const ids = mergeKey === undefined ? rows.keys() : (idsByKey.get(mergeKey) ?? []);
    const found = [...ids].flatMap((id) => rows.get(id) ?? []);
    for (const { entry } of found.sort((left, right) => right.place - left.place)) yield copyOf(entry);
  }

  const shelf: Shelf = {
    // Nothing here can fail half-way.
    transaction: (work) => work(),
    scan,
    byId: async (id) => rows.get(id)?.entry,
    byKey: async (mergeKey) => scan(mergeKey).next().value,
    put: async (entry, place) => {
      rows.set(entry.id, { entry: copyOf(entry), place: place ?? rows.get(entry.id)?.place ?? ++places });
      remember(idsByKey, entry.merge_key, () => new Set<string>()).add(entry.id);
    },
    remove: async (id) => {
      const row = rows.get(id);
      const ids = idsByKey.get(row?.entry.merge_key);
      rows.delete(id);
      if (ids?.delete(id) && ids.size === 0) idsByKey.delete(row?.entry.merge_key);
      return row?.place;
    },
    note: async (given) => {
      const note = copyOf(given);
      notes.set(note.imprintId, note);
      remember(unsettled, note.traceId, (): Note[] => []).push(note);
    },
    receiptOf: async (imprintId) => notes.get(imprintId)?.receipt,
    settle: async (traceId) => {
      const found = unsettled.get(traceId) ?? [];
      unsettled.delete(traceId);
      return found.map(({ undo }) => undo).reverse();
    },
    prune: async (keep) => {
      for (const oldest of notes.values()) {
        if (notes.size <= keep) break;
        notes.delete(oldest.imprintId);
        const ofTrace = unsettled.get(oldest.traceId);
        if (ofTrace?.[0] === oldest) ofTrace.shift();
        if (ofTrace?.length === 0) unsettled.delete(oldest.traceId);
      }
      return [...unsettled.keys()];
    },
    close: async () => {},
  };
  return storeOver(shelf);
}
