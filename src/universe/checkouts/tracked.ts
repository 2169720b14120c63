// The branches that stand for git's, and the revisions that are pending on them.
import type { FileChange } from "../../model/files.ts";
import { revisionsSince } from "../../store/ancestry.ts";
import { readRevision, type StoredRevision } from "../../store/revisions.ts";
import type { Db, Tables } from "../../store/schema.ts";
import { EMPTY_TREE } from "../../store/trees.ts";
import type { Snapshot } from "../snapshot.ts";

export type TrackedBranch = Tables["git_branches"];

/** A revision, and those of its changes that are in question. */
export interface Work {
  revision: StoredRevision;
  changes: FileChange[];
}

export function allTracked(db: Db): Promise<TrackedBranch[]> {
  return db.selectFrom("git_branches").selectAll().orderBy("branch").execute();
}

export function findTracked(db: Db, branch: string): Promise<TrackedBranch | undefined> {
  return db.selectFrom("git_branches").selectAll().where("branch", "=", branch).executeTakeFirst();
}

export async function putTracked(db: Db, row: TrackedBranch): Promise<void> {
  await db.deleteFrom("git_branches").where("branch", "=", row.branch).execute();
  await db.insertInto("git_branches").values(row).execute();
}

export async function parentOf(db: Db, { parents: [parent] }: StoredRevision): Promise<StoredRevision | undefined> {
  return parent === undefined ? undefined : readRevision(db, parent);
}

/** The line of first parents from `head` back to what one of `commits` has, oldest first. */
export async function pendingUpTo(
  db: Db,
  head: StoredRevision,
  commits: readonly (string | null | undefined)[],
): Promise<StoredRevision[]> {
  const line: StoredRevision[] = [];
  let lacking: Set<string>[] | undefined;
  for (let at: StoredRevision | undefined = head; at && !commits.includes(at.hash); at = await parentOf(db, at)) {
    const { hash, gitHash, parents } = at;
    // Only an import or a push puts a commit on the line, so the walk that tells whose it is is seldom needed.
    if (gitHash) {
      lacking ??= await lackedBy(db, commits, at);
      if (parents.length === 0 || !lacking.every((hashes) => hashes.has(hash))) break;
    }
    line.push(at);
  }
  return line.reverse();
}

async function lackedBy(
  db: Db,
  commits: readonly (string | null | undefined)[],
  head: StoredRevision,
): Promise<Set<string>[]> {
  const sets: Set<string>[] = [];
  for (const commit of commits) {
    const lacked = commit && (await revisionsSince(db, await readRevision(db, commit), head));
    if (lacked) sets.push(new Set(lacked.map(({ hash }) => hash)));
  }
  return sets;
}

export async function workOf({ db, trees }: Snapshot, revision: StoredRevision, paths?: Set<string>): Promise<Work> {
  const changes = await trees.diff((await parentOf(db, revision))?.tree ?? EMPTY_TREE, revision.tree);
  return { revision, changes: paths ? changes.filter(({ path }) => paths.has(path)) : changes };
}

export async function worksOf(snapshot: Snapshot, revisions: readonly StoredRevision[]): Promise<Work[]> {
  const works: Work[] = [];
  for (const revision of revisions) works.push(await workOf(snapshot, revision));
  return works;
}

/** What `gc` must keep, though no branch may lead to it. */
export async function checkoutRoots(db: Db): Promise<string[]> {
  const shelved = await db.selectFrom("shelves").select("revision").execute();
  const commits = (await allTracked(db)).flatMap(({ mirror }) => mirror ?? []);
  return [...shelved.map(({ revision }) => revision), ...commits];
}

/** Oldest first. */
export async function shelfRows(db: Db): Promise<{ revision: StoredRevision; branch: string; paths: string[] }[]> {
  const rows: Awaited<ReturnType<typeof shelfRows>> = [];
  for (const { revision, branch, paths } of await db.selectFrom("shelves").selectAll().execute())
    rows.push({ revision: await readRevision(db, revision), branch, paths: JSON.parse(paths) });
  return rows.sort((left, right) => left.revision.sequence - right.revision.sequence);
}
