// Bringing git's commits into a universe, in batches that are each stored whole or not at all.
import { batchesBySize, chunksOf, unique } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import { useOptimiser } from "../model/optimiser.ts";
import { plural } from "../model/text.ts";
import { headerValues, parseTree } from "../universe/mirror/git-objects.ts";
import type { Universe } from "../universe/universe.ts";
import { afterWhatTheyNeed } from "./order.ts";
import { git, gitLines } from "./program.ts";
import { asLines, findObjects, lostObjectError, openRepository, type Repository, readObjects } from "./repository.ts";

export type Progress = (stage: string, done: number, total: number) => void;

export interface MirrorOptions {
  /** Commits, by their full hashes. The files of the first are expected to be indexed next. */
  tips: string[];
  /** With more new commits than this, only the tips are taken. Without it, the past of known commits is taken too. */
  most?: number;
  /** A revision much like the tips, whose symbol ids and recorded renames they keep. */
  near?: string;
  onProgress?: Progress;
}

/** More would start git less often, and keep other writers waiting for the lock longer. */
const COMMITS_PER_BATCH = 200;
/** Remembering an object only saves asking the universe about it. */
const MOST_REMEMBERED_OBJECTS = 500_000;
/** One being stored, one being parsed, and one ready for the threads that finish early. */
const BATCHES_IN_FLIGHT = 3;

/** Stores a revision for each commit that the universe lacks, and moves no branch. `revisionOf` has the tips. */
export async function mirrorCommits(
  universe: Universe,
  folder: string,
  options: MirrorOptions,
): Promise<{ revisions: number; revisionOf: Map<string, string> }> {
  const { tips, most } = options;
  const wanted = await (most === undefined
    ? allMissing(universe, folder, tips)
    : fewMissing(universe, folder, tips, most));
  const revisions =
    wanted.length === 0 ? 0 : await storeCommits(universe, await openRepository(folder), wanted, options);
  return { revisions, revisionOf: new Map(Object.entries(await universe.knownGitObjects({ hashes: tips }))) };
}

async function unknownOf(universe: Universe, hashes: string[]): Promise<string[]> {
  const known = hashes.length === 0 ? {} : await universe.knownGitObjects({ hashes });
  return hashes.filter((hash) => !known[hash]);
}

async function allMissing(universe: Universe, folder: string, tips: string[]): Promise<string[]> {
  const listed = await gitLines(folder, ["rev-list", "--date-order", "--reverse", "--stdin"], { input: asLines(tips) });
  return unknownOf(universe, listed);
}

/** Walks back from the tips to commits that are known, and so takes no longer in a long history. Parents come first. */
async function fewMissing(universe: Universe, folder: string, tips: string[], most: number): Promise<string[]> {
  const newTips = await unknownOf(universe, unique(tips));
  const parentsOf = new Map<string, string[]>();
  const [missing, known] = [new Set(newTips), new Set<string>()];
  for (const hash of missing) {
    if (missing.size > most) return newTips;
    if (!parentsOf.has(hash)) {
      const lines = await gitLines(folder, ["rev-list", "--parents", `--max-count=${most}`, "--stdin"], {
        input: asLines([hash]),
      });
      const listed = lines.map((line) => line.split(" "));
      for (const [commit = "", ...parents] of listed) parentsOf.set(commit, parents);
      for (const one of Object.keys(await universe.knownGitObjects({ hashes: unique(listed.flat()) }))) known.add(one);
    }
    for (const parent of parentsOf.get(hash) ?? []) if (!known.has(parent)) missing.add(parent);
  }
  return afterWhatTheyNeed(newTips, (hash) => parentsOf.get(hash)?.filter((parent) => missing.has(parent)) ?? []);
}

interface Batch {
  commits: Buffer[];
  trees: Buffer[];
  /** A path for each new blob. */
  blobs: Map<string, string>;
}

async function storeCommits(
  universe: Universe,
  repository: Repository,
  wanted: string[],
  { tips, near, onProgress }: MirrorOptions,
): Promise<number> {
  const format = (await universe.gitFormat()) ?? repository.format;
  if (format !== repository.format) {
    const message = `The universe has commits with ${format} hashes, and ${repository.folder} uses ${repository.format}`;
    throw new CosmError("invalid", message, "Import it in an empty folder, as a universe of its own.");
  }
  if (wanted.length > COMMITS_PER_BATCH) useOptimiser();
  const isOne = wanted.length === 1;
  const current = isOne ? undefined : await blobsOf(repository, tips[0] ?? "");
  const seen = new Set<string>();
  let [done, revisions] = [0, 0];
  const store = async ({ trees, commits }: Batch): Promise<void> => {
    const isLast = done + commits.length === wanted.length;
    const count = await universe.storeGitCommits({ format, trees, commits, near, isLast });
    revisions += count;
    done += commits.length;
    if (!isOne) onProgress?.("Importing commits", done, wanted.length);
  };
  // The threads parse the next batches' files while this thread works out what a batch did to its symbols.
  const started: Promise<unknown>[] = [];
  const stored: Promise<void>[] = [];
  try {
    for (const hashes of chunksOf(wanted, COMMITS_PER_BATCH)) {
      await stored.at(-BATCHES_IN_FLIGHT);
      if (seen.size > MOST_REMEMBERED_OBJECTS) seen.clear();
      const batch = await readBatch(universe, repository, hashes, seen);
      const parsing = storeBlobs(universe, repository, batch.blobs, current, isOne ? onProgress : undefined);
      const storing = Promise.all([parsing, stored.at(-1)]).then(() => store(batch));
      stored.push(storing);
      started.push(Promise.allSettled([parsing, storing]));
    }
    await stored.at(-1);
  } finally {
    await Promise.all(started);
  }
  return revisions;
}

async function blobsOf({ folder }: Repository, commit: string): Promise<Set<string>> {
  const listing = await git(folder, ["ls-tree", "-r", "-z", "--full-tree", commit]);
  return new Set(
    listing
      .toString("latin1")
      .split("\0")
      .map((line) => line.split(/[ \t]/, 3)[2] ?? ""),
  );
}

/** Reads commits and their new trees, one level of folders at a time. `seen` has the objects of earlier batches. */
async function readBatch(
  universe: Universe,
  repository: Repository,
  hashes: string[],
  seen: Set<string>,
): Promise<Batch> {
  const commits = [...(await readObjects(repository, hashes)).values()];
  const trees = new Map<string, { bytes: Buffer; folders: string[] }>();
  const blobs = new Map<string, string>();
  const isUnseen = (hash: string): boolean => !seen.has(hash) && Boolean(seen.add(hash));
  const roots = commits.flatMap((commit) => headerValues(commit, "tree")).filter(isUnseen);
  for (let level = new Map(roots.map((hash) => [hash, ""])); level.size > 0; ) {
    const next = new Map<string, string>();
    for (const [tree, bytes] of await readObjects(repository, await unknownOf(universe, [...level.keys()]))) {
      const entries = parseTree(repository.format, bytes).filter(({ kind }) => kind !== "submodule");
      trees.set(tree, { bytes, folders: entries.filter(({ kind }) => kind === "folder").map(({ hash }) => hash) });
      for (const { name, kind, hash } of entries.filter((entry) => isUnseen(entry.hash))) {
        if (kind === "folder") next.set(hash, `${level.get(tree)}${name}/`);
        else blobs.set(hash, level.get(tree) + name);
      }
    }
    level = next;
  }
  const ordered = afterWhatTheyNeed(trees.keys(), (hash) => trees.get(hash)?.folders ?? []);
  return { commits, trees: ordered.flatMap((hash) => trees.get(hash)?.bytes ?? []), blobs };
}

async function storeBlobs(
  universe: Universe,
  repository: Repository,
  paths: ReadonlyMap<string, string>,
  current: ReadonlySet<string> | undefined,
  onProgress: Progress | undefined,
): Promise<void> {
  const hashes = await unknownOf(universe, [...paths.keys()]);
  const found = await findObjects(repository, hashes);
  const limit = (await universe.info()).settings["limits.file_bytes"];
  for (const hash of hashes) {
    const { size, type } = found.get(hash) ?? {};
    if (size === undefined || type !== "blob") throw lostObjectError(repository, hash);
    if (size > limit) throw tooLargeInGit(paths.get(hash) ?? "", size, limit);
  }
  const batches = batchesBySize(hashes, (hash) => found.get(hash)?.size ?? 0);
  let done = 0;
  const storeBatches = async (): Promise<void> => {
    for (const batch of batches) {
      const blobs = [...(await readObjects(repository, batch))].map(([hash, bytes]) => ({
        path: paths.get(hash) ?? "",
        bytes,
        isCurrent: current?.has(hash) ?? true,
      }));
      await universe.storeGitBlobs({ format: repository.format, blobs });
      done += batch.length;
      onProgress?.("Parsing", done, hashes.length);
    }
  };
  const outcomes = await Promise.allSettled(Array.from({ length: BATCHES_IN_FLIGHT }, storeBatches));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}

function tooLargeInGit(path: string, size: number, limit: number): CosmError {
  const hint = `Raise the limit with cosm config limits.file_bytes ${size} or, for a new universe, cosm init --set limits.file_bytes=${size}`;
  return new CosmError("too_large", `${path} in git is over the limit of ${plural(limit, "byte")} for a file`, hint, {
    path,
  });
}
