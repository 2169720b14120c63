// A repository's branches and tags.
import { CosmError } from "../model/errors.ts";
import { headerValues } from "../universe/mirror/git-objects.ts";
import { git, gitLines, tryGit } from "./program.ts";
import { findObjects, type Repository, readObjects } from "./repository.ts";

export const HEADS = "refs/heads/";
export const TAGS = "refs/tags/";

/** Goes before a branch's name where that is taken, or where git's side of it must wait to be merged. */
export const ASIDE = "git/";

export interface Ref {
  /** In full, as `refs/heads/main`. */
  name: string;
  hash: string;
  /** What it leads to through any tag objects; undefined where that is no commit. */
  commit?: string;
}

export async function listRefs(repository: Repository): Promise<Ref[]> {
  const lines = await gitLines(repository.folder, ["for-each-ref", "--format=%(objectname) %(refname)", HEADS, TAGS]);
  const refs = lines.map((line) => ({
    hash: line.slice(0, line.indexOf(" ")),
    name: line.slice(line.indexOf(" ") + 1),
  }));
  const commits = await findObjects(
    repository,
    refs.map(({ hash }) => `${hash}^{commit}`),
  );
  return refs.map((ref) => ({ ...ref, commit: commits.get(`${ref.hash}^{commit}`)?.hash }));
}

/** What a user's words name. `name` is empty unless that is a ref; for a HEAD on a branch it is the branch. */
export async function findRef(repository: Repository, words: string): Promise<Ref | undefined> {
  if (/^-|\p{Cc}/u.test(words))
    throw new CosmError("usage", `${JSON.stringify(words)} is not a ref`, "Give a branch, a tag or a commit's hash.");
  const found = await findObjects(repository, [words, `${words}^{commit}`]);
  const hash = found.get(words)?.hash;
  if (!hash) return undefined;
  const { stdout } = await tryGit(repository.folder, [
    "rev-parse",
    "--verify",
    "--symbolic-full-name",
    "--end-of-options",
    words,
  ]);
  const name = stdout.toString().trim();
  return { name: name.startsWith("refs/") ? name : "", hash, commit: found.get(`${words}^{commit}`)?.hash };
}

/** The objects of annotated tags, with those of the tags that they tag. */
export async function readTagObjects(repository: Repository, tags: readonly Ref[]): Promise<Buffer[]> {
  const objects: Buffer[] = [];
  for (let hashes = tags.filter(({ hash, commit }) => hash !== commit).map(({ hash }) => hash); hashes.length > 0; ) {
    const read = [...(await readObjects(repository, hashes)).values()];
    objects.push(...read);
    hashes = read.filter((tag) => headerValues(tag, "type")[0] === "tag").flatMap((tag) => headerValues(tag, "object"));
  }
  return objects;
}

export interface RefUpdate {
  name: string;
  /** Undefined for a ref that must not exist yet. */
  from?: string;
  to: string;
}

/** All or none, and only from where each is said to be. */
export async function updateRefs({ folder }: Repository, updates: readonly RefUpdate[], reason: string): Promise<void> {
  const input = updates.map(({ name, from, to }) =>
    from ? `update ${name}\0${to}\0${from}\0` : `create ${name}\0${to}\0`,
  );
  if (input.length > 0) await git(folder, ["update-ref", "-m", reason, "-z", "--stdin"], { input: input.join("") });
}

/** Whether git would take this for a ref's name. A branch that stands for a detached HEAD has one that it would not. */
export function isRefName(name: string): boolean {
  return !/[\p{Cc} ~^:?*[\\]|@\{|\.\.|(^|\/)[./]|\.lock(\/|$)|[./]$/u.test(name);
}
