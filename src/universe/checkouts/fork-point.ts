// Following git rewrites a branch. A private branch that forked before then still has the old revisions behind it.
import { type Divergence, divergence, revisionsSince } from "../../store/ancestry.ts";
import type { StoredRevision } from "../../store/revisions.ts";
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
