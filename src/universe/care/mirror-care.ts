// What `gc` and `fsck` must know of the tables that mirror git.
import { chunksOf } from "../../model/collections.ts";
import type { Problem } from "../../model/shapes.ts";
import { brief } from "../../model/text.ts";
import {
  allGitNames,
  deleteGitNames,
  type GitName,
  readGitNames,
  readKeptObjects,
  revisionsOfCommits,
} from "../../store/git-names.ts";
import { newestFirst, type StoredRevision } from "../../store/revisions.ts";
import { forLists } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { formatOf, type GitObject, gitHashOf, headerValues, parseCommit, parseTree } from "../mirror/git-objects.ts";
import { ID_ANCHOR } from "../mirror/symbol-history.ts";

export async function mirrorRoots(db: Db): Promise<string[]> {
  const tags = await db.selectFrom("tags").select("revision").execute();
  const absorbed = await db.selectFrom("absorptions").select("revision").execute();
  const anchor = await db.selectFrom("meta").select("value").where("key", "=", ID_ANCHOR).execute();
  return [...[...tags, ...absorbed].map(({ revision }) => revision), ...anchor.map(({ value }) => value)];
}

/** The odd trees of these commits, and what those hold, some of which is in no folder. */
export async function heldByOddTrees(db: Db, commits: readonly string[]): Promise<GitName[]> {
  const held = new Map<string, GitName>();
  if (!(await db.selectFrom("git_objects").select("git_hash").where("type", "=", "tree").executeTakeFirst())) return [];
  for (const some of chunksOf(commits, 500)) {
    let level = [...(await readKeptObjects(db, some)).values()].flatMap(({ bytes }) => headerValues(bytes, "tree"));
    while (level.length > 0) {
      const names = [
        ...(
          await readGitNames(
            db,
            level.filter((gitHash) => !held.has(gitHash)),
          )
        ).values(),
      ];
      for (const name of names) held.set(name.gitHash, name);
      const odd = await readKeptObjects(
        db,
        names.filter(({ type }) => type === "odd").map(({ gitHash }) => gitHash),
      );
      level = [...odd].flatMap(([gitHash, { bytes }]) => parseTree(formatOf(gitHash), bytes).map(({ hash }) => hash));
    }
  }
  return [...held.values()];
}

/** Forgets git's names for what has been collected, so that a later import brings it again. */
export async function sweepMirror(
  db: Db,
  deadRevisions: readonly string[],
  isLive: (name: GitName) => boolean,
): Promise<void> {
  for (const table of ["absent_parents", "former_ids"] as const)
    await forLists(deadRevisions, (some) => db.deleteFrom(table).where("revision", "in", some).execute());
  const dead = (await allGitNames(db)).filter((name) => !isLive(name)).map(({ gitHash }) => gitHash);
  await deleteGitNames(db, dead);
  await forLists(dead, (some) => db.deleteFrom("git_objects").where("git_hash", "in", some).execute());
}

const damage = (message: string): Problem => ({ kind: "revision", message, repairable: false });

export async function mirrorProblems(db: Db): Promise<Problem[]> {
  const problems: Problem[] = [];
  const kept = new Set<string>();
  for (const { git_hash, ...object } of await db.selectFrom("git_objects").selectAll().execute()) {
    kept.add(git_hash);
    if (gitHashOf(formatOf(git_hash), object as GitObject) !== git_hash)
      problems.push(damage(`Git's ${object.type} ${brief(git_hash)} does not match its hash`));
  }
  const tags = await db.selectFrom("tags").selectAll().execute();
  const tagged = await revisionsOfCommits(
    db,
    tags.map(({ git_hash }) => git_hash),
  );
  const needed = [
    ...tags.filter(({ git_hash }) => !tagged.has(git_hash)).map(({ git_hash }) => git_hash),
    ...(await allGitNames(db)).filter(({ type }) => type === "odd" || type === "commit").map(({ gitHash }) => gitHash),
  ];
  for (const gitHash of needed)
    if (!kept.has(gitHash)) problems.push(damage(`Git's object ${brief(gitHash)} is missing`));
  const mirrors: StoredRevision[] = [];
  for await (const revision of newestFirst(db)) if (revision.gitHash) mirrors.push(revision);
  for (const some of chunksOf(mirrors, 500)) problems.push(...(await commitProblems(db, some)));
  return problems;
}

/** A mirror's name does not cover its tree and parents, so they are checked against its commit. */
async function commitProblems(db: Db, mirrors: readonly StoredRevision[]): Promise<Problem[]> {
  const objects = await readKeptObjects(
    db,
    mirrors.map(({ gitHash = "" }) => gitHash),
  );
  const commits = new Map([...objects].map(([gitHash, { bytes }]) => [gitHash, { ...parseCommit(bytes), bytes }]));
  const trees = await readGitNames(
    db,
    [...commits.values()].map(({ tree }) => tree),
  );
  const revisions = await revisionsOfCommits(
    db,
    [...commits.values()].flatMap(({ parents }) => parents),
  );
  return mirrors.flatMap(({ hash, gitHash = "", tree, parents }) => {
    const commit = commits.get(gitHash);
    const isSound =
      commit &&
      gitHashOf(formatOf(gitHash), { type: "commit", bytes: commit.bytes }) === gitHash &&
      trees.get(commit.tree)?.hash === tree &&
      commit.parents.flatMap((parent) => revisions.get(parent) ?? []).join() === parents.join();
    return isSound ? [] : [damage(`Revision ${brief(hash)} does not match its git commit ${brief(gitHash)}`)];
  });
}
