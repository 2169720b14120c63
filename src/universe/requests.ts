// The plain data that crosses the Universe seam.
import type { Entry, FileChange } from "../model/files.ts";
import type {
  Change,
  ChangeState,
  CodeSymbol,
  Lease,
  Lineage,
  LoggedOperation,
  MergeConflict,
  Overlap,
  Warning,
} from "../model/shapes.ts";

/** A file that differs on disk from the standpoint's revision. */
export interface UnrecordedFile {
  path: string;
  /** The recorded file that it is based on; older than the revision's where the workspace could not follow. */
  base?: Entry;
  /** Undefined when it is deleted. */
  entry?: Entry;
  /** Left out where the request does not need them. */
  bytes?: Uint8Array;
}

/** Where a request is made from. Empty, it is the head of the trunk. */
export interface Standpoint {
  branch?: string;
  /** A hash, the start of one or a branch, with `~N` for an ancestor. By default the branch's head. */
  revision?: string;
  files?: UnrecordedFile[];
  /** The revision at which the unrecorded work began. */
  since?: string;
}

export interface Query {
  agent: string;
  at?: Standpoint;
}

export type SymbolEdit = { symbol: string; ifVersion?: string } & (
  | { op: "edit"; source: string }
  | { op: "body"; source: string }
  | { op: "replace"; old: string; new: string }
  | { op: "remove" }
);

export type Edit =
  | SymbolEdit
  | { op: "add"; path: string; source: string; before?: string; after?: string; into?: string }
  | { op: "add_import" | "remove_import"; path: string; spec: string };

/** Where a checkout's HEAD is. It has no `ref` when detached, and no `hash` before the first commit. */
export interface GitHead {
  ref?: string;
  hash?: string;
}

/** Moves the branch that stands for git's `ref` to the revision `commit`, and sorts out what was pending. */
export interface FollowAction {
  type: "follow";
  ref: string;
  commit: string;
  /** The checkout that is there now, whose files the standpoint has. Without one, nothing is known of any disk. */
  workspace?: string;
  /** Given back in the receipt. */
  head?: GitHead;
  /** Other commits that were made in the checkout meanwhile. */
  visited?: string[];
  /** Git says that the commit descends from the branch's last one. */
  isForward?: boolean;
  /** Git has deleted the branch, and `commit` is the trunk's. */
  isGone?: boolean;
  /** The worktree that had the branch's revisions on disk is gone, and they with it. */
  isAbandoned?: boolean;
  /** The index may move here. */
  seatsIndex?: boolean;
}

export type Action =
  | FollowAction
  | { type: "unshelve"; revision: string }
  | { type: "edit"; edits: Edit[] }
  /** With no `targets` (symbols, files or folders), every unrecorded change. */
  | { type: "commit"; targets: string[] }
  | { type: "rename"; symbol: string; name: string }
  | { type: "move"; symbol: string; path: string }
  /** Changes the workspace alone. */
  | { type: "restore"; targets: string[]; from?: string }
  | { type: "undo"; revision?: string; by?: string; run?: string }
  | { type: "undo_operation"; id?: number }
  /** `resolved` are the paths whose conflicts the standpoint's files settle. */
  | { type: "sync"; from: string; resolved?: string[] }
  /** With `exactly`, a revision, it is refused as stale unless the trunk would then have just that one's files. */
  | { type: "land"; branch?: string; exactly?: string };

export interface WriteOptions {
  dryRun?: boolean;
  allowSyntaxErrors?: boolean;
  allowSecrets?: boolean;
  allowMarkers?: boolean;
  /** Go ahead though uses of a symbol will break. */
  force?: boolean;
  /** Undoing another agent's change by hand is meant. */
  revert?: boolean;
  /** End the agent's leases on what the write changed. */
  release?: boolean;
}

export interface WriteRequest extends Query {
  /** A request that is sent again with the same id is applied once. */
  requestId: string;
  /** The command's name, for the operation log. */
  operation: string;
  intent?: string;
  lineage?: Lineage;
  options?: WriteOptions;
  action: Action;
  /** The proposal that this lands. It is refused unless that is open and ready, and its head is this revision. */
  proposal?: { number: number; revision: string };
}

/** What a write asks of the workspace that it came from: turn `before` on disk into `after`, now based on `base`. */
export interface FileMove extends FileChange {
  base?: Entry;
}

export interface FileConflict {
  path: string;
  conflicts: MergeConflict[];
  ours?: Entry;
  theirs?: Entry;
  /** False where markers cannot say it: a binary file, or one that a side deleted. */
  marked: boolean;
}

export interface Receipt extends Partial<ChangeState> {
  /** The head afterwards of the branch that was written to. */
  revision: string;
  /** Whether that branch moved, or in a dry run would. */
  changed: boolean;
  changes: Change[];
  warnings: Warning[];
  /** The symbols that were edited, renamed or moved, as they now are. */
  symbols: CodeSymbol[];
  files: FileMove[];
  /** The operation that this one undid. */
  undone?: LoggedOperation;
  /** Set by following git: where the checkout now stands. Its files are as git left them. */
  followed?: { branch: string; revision: string; commit: string; head?: GitHead };
  /** Set by a sync that met conflicts: nothing is recorded, and `files` hold the markers. */
  merging?: { from: string; message: string; conflicts: FileConflict[] };
}

export interface LeaseRequest extends Query {
  /** Symbols or files. */
  targets: string[];
  ttlSeconds: number;
  intent?: string;
  /** Join the queue instead of being refused, or keep the place that `ticket` has in it. */
  wait?: { ticket?: number };
}

export interface Grant {
  leases: Lease[];
  /** Others' leases inside the blast radius, and unlanded changes to the leased symbols. */
  overlaps: Overlap[];
}

export interface RevisionFilter {
  by?: string;
  model?: string;
  run?: string;
  trace?: string;
  /** Words that the prompt holds. */
  prompt?: string;
  minTokens?: number;
  minCost?: number;
}
