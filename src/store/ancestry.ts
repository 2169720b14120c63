import { newestFirst, type StoredRevision } from "./revisions.ts";
import type { Db } from "./schema.ts";

/** `head` and all that it descends from, children before parents. */
export async function* ancestors(db: Db, head: StoredRevision): AsyncGenerator<StoredRevision> {
  const wanted = new Set([head.hash]);
  for await (const revision of newestFirst(db, head.sequence)) {
    if (!wanted.delete(revision.hash)) continue;
    for (const parent of revision.parents) wanted.add(parent);
    yield revision;
    if (wanted.size === 0) return;
  }
}

export async function descendsFrom(db: Db, revision: StoredRevision, older: StoredRevision): Promise<boolean> {
  for await (const { hash, sequence } of ancestors(db, revision))
    if (sequence <= older.sequence) return hash === older.hash;
  return false;
}

/** Each list is newest first. */
export interface Divergence {
  onlyOurs: StoredRevision[];
  onlyTheirs: StoredRevision[];
  /** The common ancestors from which no other common ancestor descends. */
  bases: StoredRevision[];
}

const OURS = 1;
const THEIRS = 2;
const BELOW_A_BASE = 4;

/** Walks back only as far as the two sides differ. */
export async function divergence(db: Db, ours: StoredRevision, theirs: StoredRevision): Promise<Divergence> {
  const result: Divergence = { onlyOurs: [], onlyTheirs: [], bases: [] };
  const pending = new Map<string, number>();
  const mark = (hash: string, flags: number): void => void pending.set(hash, (pending.get(hash) ?? 0) | flags);
  mark(ours.hash, OURS);
  mark(theirs.hash, THEIRS);
  for await (const revision of newestFirst(db, Math.max(ours.sequence, theirs.sequence))) {
    const flags = pending.get(revision.hash);
    if (flags === undefined) continue;
    pending.delete(revision.hash);
    const isCommon = (flags & OURS) > 0 && (flags & THEIRS) > 0;
    if (flags === OURS) result.onlyOurs.push(revision);
    else if (flags === THEIRS) result.onlyTheirs.push(revision);
    else if (!(flags & BELOW_A_BASE)) result.bases.push(revision);
    for (const parent of revision.parents) mark(parent, isCommon ? flags | BELOW_A_BASE : flags);
    if ([...pending.values()].every((one) => one & BELOW_A_BASE)) break;
  }
  return result;
}

/** What `head` has that `base` lacks, newest first. */
export async function revisionsSince(db: Db, base: StoredRevision, head: StoredRevision): Promise<StoredRevision[]> {
  return (await divergence(db, head, base)).onlyOurs;
}
