// Following git rewrites a branch. A private branch that forked before then still has the old revisions behind it.
import { type Divergence, divergence, revisionsSince } from "../../store/ancestry.ts";
import { readRevision, type StoredRevision } from "../../store/revisions.ts";
import { forLists } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { findTracked } from "./tracked.ts";

export async function supersededAmong(db: Db, hashes: readonly string[]): Promise<Set<string>> {
  const rows = await forLists(hashes, (some) =>
    db.selectFrom("superseded").select("revision").where("revision", "in", some).execute(),
  );
  return new Set(rows.map(({ revision }) => revision));
}

/**
 * Like `divergence`, with `ours` a revision of `branch`. If that is private, the two meet where it forked, as with
 * git's `--fork-point`: landing it must neither repeat what git has committed nor bring back what git has reset.
 */
export async function divergenceOf(
  db: Db,
  branch: string,
  ours: StoredRevision,
  theirs: StoredRevision,
): Promise<Divergence> {
  const plain = await divergence(db, ours, theirs);
  const superseded = await supersededAmong(
    db,
    plain.onlyOurs.map(({ hash }) => hash),
  );
  const fork = plain.onlyOurs.find(({ hash }) => superseded.has(hash));
  if (!fork || (await findTracked(db, branch))) return plain;
  const own = new Set((await revisionsSince(db, fork, ours)).map(({ hash }) => hash));
  const hasSynced = plain.bases.some(({ sequence }) => sequence > fork.sequence);
  return {
    onlyOurs: plain.onlyOurs.filter(({ hash }) => own.has(hash) && !superseded.has(hash)),
    onlyTheirs: plain.onlyTheirs,
    bases: hasSynced ? plain.bases : [fork],
  };
}

/** These revisions, and those that the commits among them have absorbed. One with a part on the shelf is not whole. */
async function withAbsorbed(db: Db, revisions: readonly StoredRevision[]): Promise<Map<string, StoredRevision>> {
  const all = new Map(revisions.map((revision) => [revision.hash, revision]));
  const rows = await forLists(
    revisions.flatMap(({ hash, gitHash }) => (gitHash ? [hash] : [])),
    (some) =>
      db
        .selectFrom("absorptions")
        .select("revision")
        .where("mirror", "in", some)
        .where("revision", "not in", db.selectFrom("shelves").select("revision"))
        .orderBy("mirror")
        .orderBy("revision")
        .execute(),
  );
  for (const { revision } of rows) all.set(revision, await readRevision(db, revision));
  return all;
}

/** A plain `git commit` of a landing or a sync has one parent. The sides have met there all the same. */
export async function basesOf(db: Db, { onlyOurs, onlyTheirs, bases }: Divergence): Promise<StoredRevision[]> {
  const [ours, theirs] = [await withAbsorbed(db, onlyOurs), await withAbsorbed(db, onlyTheirs)];
  const mergedFrom = (side: typeof ours, other: typeof ours): StoredRevision[] =>
    [...side.values()].flatMap(({ parents: [, merged = ""] }) => other.get(merged) ?? []);
  const [newest] = [...mergedFrom(ours, theirs), ...mergedFrom(theirs, ours)].sort(
    (left, right) => right.sequence - left.sequence,
  );
  return newest && bases.every(({ sequence }) => sequence < newest.sequence) ? [newest] : bases;
}
