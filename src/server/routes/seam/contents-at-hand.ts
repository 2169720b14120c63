// Finding the contents that a request names by their hashes.
import { sha256 } from "../../../model/hash.ts";
import { readContents, storedContents } from "../../../store/contents.ts";
import type { Store } from "../../../store/store.ts";
import type { Query } from "../../../universe/requests.ts";
import { MOST_REQUEST_BYTES } from "./messages.ts";
import { overLimitError } from "./uploads.ts";

const MOST_KEPT_BYTES = 64_000_000;
const LEAST_FILE_BYTES = 4096;
const MOST_FILE_BYTES = 8_000_000;

// Unrecorded files come with every query until they are recorded. They are kept in memory alone, oldest first: they
// may hold secrets, and their owner has not asked for them to be stored.
const kept = new Map<string, Uint8Array>();
let keptBytes = 0;

const keyOf = (universe: string, hash: string): string => `${hash} ${universe}`;

function keep(key: string, bytes: Uint8Array): void {
  if (!kept.delete(key)) keptBytes += bytes.length;
  kept.set(key, bytes);
  for (const [oldest, { length }] of kept) {
    if (keptBytes <= MOST_KEPT_BYTES) return;
    kept.delete(oldest);
    keptBytes -= length;
  }
}

export function keepUnrecorded(universe: string, { at }: Partial<Query>): void {
  for (const { bytes, entry } of at?.files ?? []) {
    if (!bytes || !entry || bytes.length < LEAST_FILE_BYTES || bytes.length > MOST_FILE_BYTES) continue;
    const key = keyOf(universe, entry.hash);
    // A copy, or it would hold on to the whole request.
    const own = kept.get(key) ?? (sha256(bytes) === entry.hash ? Buffer.from(bytes) : undefined);
    if (own) keep(key, own);
  }
}

/** All of these contents, or the hashes of those that are neither stored nor kept. */
export async function contentsAtHand(
  { name, store }: { name: string; store: Store },
  hashes: readonly string[],
): Promise<Map<string, Uint8Array> | string[]> {
  const found = new Map<string, Uint8Array>();
  for (const hash of hashes) {
    const bytes = kept.get(keyOf(name, hash));
    if (bytes) found.set(hash, bytes);
  }
  const others = hashes.filter((hash) => !found.has(hash));
  if (others.length === 0) return found;
  return store.read(async (db) => {
    const sizes = await storedContents(db, others);
    if (sizes.size < others.length) return others.filter((hash) => !sizes.has(hash));
    if ([...sizes.values()].reduce((sum, size) => sum + size) > MOST_REQUEST_BYTES)
      throw overLimitError(MOST_REQUEST_BYTES);
    return new Map([...found, ...(await readContents(db, others))]);
  });
}
