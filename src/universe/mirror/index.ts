// The requests through which git's history comes in and goes out. They carry git's objects as they are, and the
// universe works out every hash for itself.
import type { Warning } from "../../model/shapes.ts";
import type { Tables } from "../../store/schema.ts";
import type { WriteOptions } from "../requests.ts";
import type { Transactions } from "../transactions.ts";
import type { Acting, Census } from "../universe.ts";
import type { GitObject, ObjectFormat } from "./git-objects.ts";

export interface GitBlob {
  /** One of its paths, which tells how to parse it. */
  path: string;
  bytes: Uint8Array;
  /** It is about to be indexed, so its whole analysis is worth making and keeping. */
  isCurrent: boolean;
}

export interface CommitBatch {
  format: ObjectFormat;
  /** Each after the trees that it holds, and with its blobs stored. */
  trees: Uint8Array[];
  /** Parents first. A parent that the universe lacks is noted, and joined when it comes. */
  commits: Uint8Array[];
  /** A revision much like these commits, whose symbol ids and recorded renames they are to keep. */
  near?: string;
  isLast: boolean;
}

export interface ExportRequest {
  format: ObjectFormat;
  revisions: string[];
  prompts?: boolean;
  /** Commits that an earlier export left in the target. They stand, whether or not they have prompts. */
  exported?: Uint8Array[];
}

export interface PlannedCommit {
  revision: string;
  gitHash: string;
  /** For a commit that the universe does not keep. */
  bytes?: Uint8Array;
}

export type Tag = Tables["tags"];

export interface AdvanceRequest extends Acting {
  operation: string;
  branch: string;
  revision: string;
  /** A record of what has happened is only warned about. A proposal may be refused. */
  mode: "record" | "proposal";
  options?: WriteOptions;
}

export interface Advance {
  /** A branch that has the revision already, or that has revisions which it lacks, stays where it is. */
  outcome: "created" | "moved" | "contained" | "diverged";
  warnings: Warning[];
}

export interface MirrorRequests {
  /** By git's hash, the revision, tree or content that stands for each object that the universe has. */
  knownGitObjects(input: { hashes: string[] }): Promise<Record<string, string>>;
  /** That of the commits that it mirrors, if there are any. */
  gitFormat(): Promise<ObjectFormat | undefined>;
  storeGitBlobs(input: { format: ObjectFormat; blobs: GitBlob[] }): Promise<void>;
  /** Gives how many revisions are new. It moves no branch. */
  storeGitCommits(input: CommitBatch): Promise<number>;
  /** `objects` are those of annotated tags. Gives the names that are taken by other tags, which stay. */
  storeTags(input: { tags: Tag[]; objects: Uint8Array[] }): Promise<string[]>;
  tags(): Promise<Tag[]>;
  /** Gives a universe that has no trunk yet one at a stored revision. */
  createFromRevision(
    input: Acting & { name: string; trunk: string; revision: string },
    onProgress?: (done: number, total: number) => void,
  ): Promise<Census>;
  /** Makes a branch at a stored revision, or moves it forward to one. */
  advanceBranch(input: AdvanceRequest): Promise<Advance>;
  /** The commits for some revisions and all before them, parents first. */
  planGitCommits(input: ExportRequest): Promise<PlannedCommit[]>;
  gitTreeOf(input: { format: ObjectFormat; revision: string }): Promise<string>;
  /** The first of these objects, as many as make a large answer. */
  readGitObjects(input: { hashes: string[] }): Promise<GitObject[]>;
}

export function mirrorRequests(run: Transactions): MirrorRequests {
  let loading: Promise<MirrorRequests> | undefined;
  const loaded = (): Promise<MirrorRequests> => {
    loading ??= import("./handlers.ts").then(({ mirrorHandlers }) => mirrorHandlers(run));
    return loading;
  };
  return {
    knownGitObjects: async (input) => (await loaded()).knownGitObjects(input),
    gitFormat: async () => (await loaded()).gitFormat(),
    storeGitBlobs: async (input) => (await loaded()).storeGitBlobs(input),
    storeGitCommits: async (input) => (await loaded()).storeGitCommits(input),
    storeTags: async (input) => (await loaded()).storeTags(input),
    tags: async () => (await loaded()).tags(),
    createFromRevision: async (input, onProgress) => (await loaded()).createFromRevision(input, onProgress),
    advanceBranch: async (input) => (await loaded()).advanceBranch(input),
    planGitCommits: async (input) => (await loaded()).planGitCommits(input),
    gitTreeOf: async (input) => (await loaded()).gitTreeOf(input),
    readGitObjects: async (input) => (await loaded()).readGitObjects(input),
  };
}
