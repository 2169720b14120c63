// What git calls the things that a universe holds.
import { unique } from "../model/collections.ts";
import { mirrorName } from "./revisions.ts";
import { forLists, insertRows } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";

/**
 * A `blob` stands for a content and a `tree` for the tree that gives it back. An `odd` tree is not what its own tree
 * would give, and a `commit` was exported from a revision; the bytes of both are kept.
 */
export type NameType = "blob" | "tree" | "odd" | "commit";

export interface GitName {
  gitHash: string;
  type: NameType;
  hash: string;
}

const binary = (hash: string): Buffer => Buffer.from(hash, "hex");
const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");

function fromRow({ git_hash, type, hash }: Tables["git_names"]): GitName {
  return { gitHash: hex(git_hash), type: type as NameType, hash: hex(hash) };
}

async function namesBy(db: Db, column: "git_hash" | "hash", hashes: readonly string[]): Promise<GitName[]> {
  const rows = await forLists(unique(hashes).map(binary), (some) =>
    db.selectFrom("git_names").selectAll().where(column, "in", some).orderBy(column).orderBy("git_hash").execute(),
  );
  return rows.map(fromRow);
}

export async function readGitNames(db: Db, gitHashes: readonly string[]): Promise<Map<string, GitName>> {
  return new Map((await namesBy(db, "git_hash", gitHashes)).map((name) => [name.gitHash, name]));
}

/** By the universe's hash, git's hashes of one type and length. */
export async function gitHashesOf(
  db: Db,
  type: NameType,
  digits: number,
  hashes: readonly string[],
): Promise<Map<string, string>> {
  const names = (await namesBy(db, "hash", hashes)).filter((one) => one.type === type && one.gitHash.length === digits);
  return new Map(names.map(({ hash, gitHash }) => [hash, gitHash]));
}

export async function allGitNames(db: Db): Promise<GitName[]> {
  return (await db.selectFrom("git_names").selectAll().execute()).map(fromRow);
}

export function storeGitNames(db: Db, names: readonly GitName[]): Promise<void> {
  const rows = names.map(({ gitHash, type, hash }) => ({ git_hash: binary(gitHash), type, hash: binary(hash) }));
  return insertRows(db, "git_names", rows, "skip");
}

export async function deleteGitNames(db: Db, gitHashes: readonly string[]): Promise<void> {
  await forLists(gitHashes.map(binary), (some) => db.deleteFrom("git_names").where("git_hash", "in", some).execute());
}

/** By git's hash, the revisions that mirror these commits or that they were exported from. */
export async function revisionsOfCommits(db: Db, gitHashes: readonly string[]): Promise<Map<string, string>> {
  const mirrors = await forLists(unique(gitHashes).map(mirrorName), (some) =>
    db.selectFrom("revisions").select(["hash", "git_hash"]).where("hash", "in", some).execute(),
  );
  const found = new Map(mirrors.map(({ hash, git_hash }) => [git_hash ?? "", hash]));
  const others = gitHashes.filter((gitHash) => !found.has(gitHash));
  for (const { gitHash, type, hash } of await namesBy(db, "git_hash", others))
    if (type === "commit") found.set(gitHash, hash);
  return found;
}

/** The commits, tags and odd trees that are kept byte for byte. */
export async function readKeptObjects(
  db: Db,
  gitHashes: readonly string[],
): Promise<Map<string, Omit<Tables["git_objects"], "git_hash">>> {
  const kept = await forLists(unique(gitHashes), (some) =>
    db.selectFrom("git_objects").selectAll().where("git_hash", "in", some).execute(),
  );
  const mirrors = await forLists(unique(gitHashes).map(mirrorName), (some) =>
    db.selectFrom("revisions").select(["git_hash", "git_commit"]).where("hash", "in", some).execute(),
  );
  const objects = new Map(kept.map(({ git_hash, ...object }) => [git_hash, object]));
  for (const { git_hash, git_commit } of mirrors)
    if (git_hash && git_commit) objects.set(git_hash, { type: "commit", bytes: git_commit });
  return objects;
}
