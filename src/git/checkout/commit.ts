// Adding commits to a branch of git's. The user's staged work stays staged, and no working file is touched.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { mergeFile } from "../../merge/merge-file.ts";
import { remember } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { someOf } from "../../model/text.ts";
import { git, tryGit } from "../program.ts";
import { type Blob, readIndex, withScratchIndex } from "./index-file.ts";
import { askGit, pathFromGit, runGit } from "./run.ts";

export interface NewCommit {
  tree: string;
  message: string;
  /** Its other parents. */
  merged: string[];
}

const textOf = (output: Buffer): string => output.toString().trim();

/** Makes the commits one on the other, as the user that git knows, and gives their hashes. No ref moves. */
export async function makeCommits(top: string, start: string | undefined, commits: NewCommit[]): Promise<string[]> {
  // Unlike `git commit`, `commit-tree` does not read this setting itself.
  const signing = askGit(top, ["config", "--type=bool", "commit.gpgSign"])?.trim() === "true" ? ["-S"] : [];
  const hashes: string[] = [];
  for (const { tree, message, merged } of commits) {
    const parents = [hashes.at(-1) ?? start, ...merged].flatMap((parent) => (parent ? ["-p", parent] : []));
    const args = ["-c", "i18n.commitEncoding=UTF-8", "commit-tree", ...signing, ...parents, tree];
    const { status, stdout, stderr } = await tryGit(top, args, { input: message });
    if (status !== 0)
      throw new CosmError(
        "io",
        `git could not make a commit: ${stderr.trim()}`,
        "Nothing was changed. Put that right, and try again.",
      );
    hashes.push(textOf(stdout));
  }
  return hashes;
}

function blobsIn(top: string, tree: string | undefined): Map<string, Blob> {
  const listing = tree ? runGit(top, ["ls-tree", "-r", "-z", "--full-tree", tree]).toString("latin1") : "";
  const entries = [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)];
  return new Map(entries.map(([, mode, hash, name = ""]) => [pathFromGit(name), `${mode} ${hash}`]));
}

/** Two trees of only the entries of the index that are to change: as they are, and as they are to be. */
export interface Staging {
  before: string;
  after: string;
}

/** Works out the index for a HEAD that goes from `old` to `tip`, or refuses if something staged is in the way.
 * `earlier` are the trees of the revisions on the way there: a file that is staged as one of them has it holds no other work. */
export async function planStaging(
  top: string,
  old: string | undefined,
  tip: string,
  earlier: readonly string[],
): Promise<Staging> {
  const { blobs: staged, unmerged } = readIndex(top);
  if (unmerged.length > 0)
    throw new CosmError("conflict", `git has conflicts in ${someOf(unmerged)}`, "Settle them and git add them first.");
  const [olds, news] = [blobsIn(top, old), blobsIn(top, tip)];
  assertNonePrivate(top, (path) => olds.get(path) !== news.get(path));
  const listings = new Map<string, Map<string, Blob>>();
  const [before, after] = [new Map<string, Blob>(), new Map<string, Blob>()];
  for (const path of new Set([...olds.keys(), ...news.keys()])) {
    const [base, ours, theirs] = [olds.get(path), staged.get(path), news.get(path)];
    if (base === theirs || ours === theirs) continue;
    const isOlder =
      ours === base || earlier.some((tree) => remember(listings, tree, () => blobsIn(top, tree)).get(path) === ours);
    const next = isOlder ? theirs : await mergedBlob(top, path, { base, ours, theirs });
    if (ours) before.set(path, ours);
    if (next) after.set(path, next);
  }
  const treeOf = (blobs: Map<string, Blob>): string =>
    withScratchIndex(top, undefined, (index) => {
      index.put(blobs);
      return textOf(index.git(["write-tree"]));
    });
  return { before: treeOf(before), after: treeOf(after) };
}

/** People mark a file so to keep their own settings out of commits. One that a sparse checkout left out is not on disk. */
function assertNonePrivate(top: string, isChanged: (path: string) => boolean): void {
  const listing = runGit(top, ["ls-files", "-z", "-v"]).toString("latin1");
  const marked = listing.split("\0").flatMap((line) => (/^[Sa-z] /.test(line) ? [pathFromGit(line.slice(2))] : []));
  const paths = marked.filter((path) => isChanged(path) && existsSync(join(top, path)));
  if (paths.length === 0) return;
  const message = `The revisions change ${someOf(paths)}, which git is told to skip (skip-worktree or assume-unchanged)`;
  const hint =
    "Nothing was changed. Use git commit -a, which leaves that out, or take the mark off with git update-index.";
  throw new CosmError("invalid", message, hint, { paths });
}

async function mergedBlob(
  top: string,
  path: string,
  sides: Partial<Record<"base" | "ours" | "theirs", Blob>>,
): Promise<Blob> {
  const read = (blob: Blob | undefined): Buffer =>
    blob ? runGit(top, ["cat-file", "blob", blob.split(" ")[1] ?? ""]) : Buffer.alloc(0);
  const modeOf = (blob: Blob | undefined): string | undefined => blob?.split(" ")[0];
  const { base, ours, theirs } = sides;
  const areFiles = [base ?? ours, ours, theirs].every((blob) => blob?.startsWith("10"));
  const merged = areFiles && (await mergeFile({ path, base: read(base), ours: read(ours), theirs: read(theirs) }));
  if (!merged || merged.conflicts.length > 0) {
    const hint = "Nothing was changed. Commit what is staged with git first, or take it back: git restore --staged";
    throw new CosmError("conflict", `What is staged in ${path} conflicts with the revisions`, hint, { path });
  }
  const hash = textOf(runGit(top, ["hash-object", "-w", "--no-filters", "--stdin"], { input: merged.bytes }));
  return `${modeOf(ours) === modeOf(base) ? modeOf(theirs) : modeOf(ours)} ${hash}`;
}

/**
 * Moves the index, then the ref. Git does each under its own lock, and only from the state that was planned for, so a
 * git that runs meanwhile wins and nothing of its work is lost. A kill in between leaves the revisions staged.
 */
export async function advance(
  top: string,
  { ref, old, tip, staging }: { ref: string; old?: string; tip: string; staging?: Staging },
): Promise<void> {
  const stage = (from: string, to: string): ReturnType<typeof tryGit> =>
    tryGit(top, ["read-tree", "-m", "-i", "--no-sparse-checkout", from, to]);
  let outcome = staging && (await stage(staging.before, staging.after));
  if (!outcome?.status) {
    outcome = await tryGit(top, ["update-ref", "-m", "commit: cosm git commit", ref, tip, old ?? ""]);
    const now = outcome.status !== 0 && askGit(top, ["rev-parse", "--quiet", "--verify", ref])?.trim();
    // If another commit got in, it has what was staged, and the index is right as it is.
    if (staging && outcome.status !== 0 && now === old) await stage(staging.after, staging.before);
  }
  if (outcome.status !== 0)
    throw new CosmError(
      "conflict",
      `git refused: ${outcome.stderr.trim()}`,
      "No commit was added. Try again once other git commands have ended.",
    );
  // Only so that git need not read the files again; it does no harm if another git has the lock.
  if (staging) await tryGit(top, ["update-index", "-q", "--refresh"]);
}

export function hasStaged(top: string): boolean {
  return askGit(top, ["diff", "--cached", "--quiet"]) === undefined;
}

export async function isCheckedOut(top: string, ref: string): Promise<boolean> {
  return (await git(top, ["worktree", "list", "--porcelain"])).toString().includes(`\nbranch ${ref}\n`);
}
