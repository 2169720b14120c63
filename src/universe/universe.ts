import type { DriftReport } from "../graph/layers/drift.ts";
import type { FileChange, FileEntry } from "../model/files.ts";
import type { Settings } from "../model/settings.ts";
import type {
  Branch,
  Change,
  ChangeState,
  CodeSymbol,
  Edge,
  Impacted,
  Lease,
  LoggedOperation,
  Overlap,
  Problem,
  Revision,
  WorkspaceRecord,
} from "../model/shapes.ts";
import type { CheckoutRequests } from "./checkouts/index.ts";
import type { EventsAnswer, EventsRequest } from "./events.ts";
import type { ExploringQueries } from "./exploring/index.ts";
import type { Linked, LinkRequests } from "./links/index.ts";
import type { MirrorRequests } from "./mirror/index.ts";
import type { MoleculeRequests } from "./molecules/index.ts";
import type { OverviewQueries } from "./overview/index.ts";
import type { ProposalRequests } from "./proposals/index.ts";
import type { Grant, LeaseRequest, Query, Receipt, RevisionFilter, WriteRequest } from "./requests.ts";
import type { RetrievalRequests } from "./retrieval/index.ts";
import type { MapAnswer, SearchAnswer, SearchRequest } from "./search/requests.ts";
import type { SymbolName } from "./symbol-names.ts";
import type { VerificationRequests } from "./verification/index.ts";

export interface UniverseInfo {
  name: string;
  /** Empty until the first revision is recorded. */
  trunk: string;
  settings: Settings;
}

export interface OutlineAnswer {
  path: string;
  symbols: CodeSymbol[];
  errors: { line: number; message: string }[];
  /** Why the file has no symbols, where it was not parsed. */
  unparsed?: string;
}

export type ShowAnswer = CodeSymbol & { source: string; dependencies: string[] };

export interface ImpactAnswer {
  universe: string;
  revision: string;
  symbol: CodeSymbol;
  leases: Lease[];
  impact: Impacted[];
  modules: number;
  linked?: Linked[];
  tokens?: { context: number; files: number; saved_percent: number };
}

export interface ContextAnswer {
  text: string;
  tokens: number;
  left_out: string[];
}

export interface StatusAnswer extends ChangeState {
  changes: Change[];
  /** Others' leases on, and recorded changes to, what this branch and workspace have changed. */
  overlaps: Overlap[];
  /** The symbols and files that this branch and workspace have changed. */
  touched: { id: string; path: string }[];
  branch: Branch;
}

export interface BlameEntry {
  address: string;
  line: number;
  /** Set when a symbol is blamed line by line. */
  text?: string;
  revision?: Revision;
}

export interface Census {
  revision: string;
  files: number;
  symbols: number;
  edges: number;
}

/** What every operation that changes the universe carries. */
export interface Acting {
  agent: string;
  requestId: string;
}

/**
 * The seam between a workspace and the database. Each method takes and gives plain data and knows nothing of working
 * files, so it can as well be a route on a server.
 */
export interface Universe
  extends ExploringQueries,
    LinkRequests,
    RetrievalRequests,
    VerificationRequests,
    OverviewQueries,
    MirrorRequests,
    CheckoutRequests,
    MoleculeRequests,
    ProposalRequests {
  info(): Promise<UniverseInfo>;
  /** The hash of a revision, given a hash, the start of one or a branch. `HEAD` is the head of `branch`. */
  revisionOf(input: { revision: string; branch?: string }): Promise<string>;
  listFiles(input: { revision: string }): Promise<(FileEntry & { size: number })[]>;
  changedFiles(input: { from: string; to: string }): Promise<FileChange[]>;
  /** In the order of `hashes`, each checked against its hash. */
  readContents(input: { hashes: string[] }): Promise<Uint8Array[]>;
  /** Stores contents ahead of the revision that will name them, and gives their hashes. */
  storeContents(input: { files: { path: string; bytes: Uint8Array }[] }): Promise<string[]>;
  /** Makes the first revision from stored contents. */
  create(
    input: Acting & { name: string; trunk: string; files: FileEntry[] },
    onProgress?: (done: number, total: number) => void,
  ): Promise<Census>;
  /** Counts what the trunk holds. */
  census(): Promise<Census>;

  outline(input: Query & { path: string }): Promise<OutlineAnswer>;
  /** Unless `at` names a past revision, the agent is taken to have seen this version. */
  show(input: Query & { symbol: string; isPast?: boolean }): Promise<ShowAnswer>;
  context(input: Query & { symbol: string; budget?: number }): Promise<ContextAnswer>;
  search(input: Query & SearchRequest): Promise<SearchAnswer>;
  symbolNames(input: Query & { prefix: string; limit: number }): Promise<SymbolName[]>;
  map(input: Query & { paths: string[]; budget: number }): Promise<MapAnswer>;
  impact(input: Query & { symbol: string; depth?: number; withTokens?: boolean }): Promise<ImpactAnswer>;
  /** The blast radius of all that the matching revisions wrote. */
  impactOfChanges(
    input: Query & { filter: RevisionFilter; depth?: number },
  ): Promise<Omit<ImpactAnswer, "symbol"> & { symbols: CodeSymbol[] }>;
  graph(input: Query): Promise<{ symbols: CodeSymbol[]; edges: Edge[] }>;
  drift(input: Query): Promise<DriftReport>;
  status(input: Query): Promise<StatusAnswer>;
  /** From `from` (by default what is recorded) to `to` (by default the disk), or what `revision` did. */
  diff(
    input: Query & { from?: string; to?: string; revision?: string; targets?: string[]; withPatches?: boolean },
  ): Promise<Change[]>;

  log(
    input: Query & { target?: string; filter?: RevisionFilter; limit?: number },
  ): Promise<(Revision & { changes?: Change[] })[]>;
  blame(input: Query & { target: string }): Promise<BlameEntry[]>;
  /** The events after a cursor, oldest first. If there are none it waits up to `waitMs` for one. */
  events(input: EventsRequest): Promise<EventsAnswer>;
  operations(input: { limit: number }): Promise<LoggedOperation[]>;
  /** Gives the revisions whose prompts were erased. */
  erasePrompts(input: Query & { revisions: string[]; filter?: RevisionFilter }): Promise<string[]>;

  acquireLeases(input: LeaseRequest): Promise<Grant | { ticket: number }>;
  awaitTurn(input: { ticket: number; timeoutMs: number }): Promise<void>;
  /** With no targets, all of the agent's leases. */
  renewLeases(input: Query & { targets: string[]; ttlSeconds?: number }): Promise<Lease[]>;
  releaseLeases(input: Query & { targets: string[] }): Promise<Lease[]>;
  breakLeases(input: Query & { targets: string[]; holder?: string }): Promise<Lease[]>;
  listLeases(): Promise<Lease[]>;

  write(request: WriteRequest): Promise<Receipt>;
  /** Undefined if that request changed nothing, or never arrived. */
  receipt(input: { requestId: string }): Promise<Receipt | undefined>;

  branches(): Promise<Branch[]>;
  /** The branches under one in its stack that have work to land, lowest first. */
  unlandedBelow(input: { branch: string }): Promise<string[]>;
  createBranch(input: Acting & { name: string; parent: string }): Promise<void>;
  deleteBranch(input: Acting & { name: string; force?: boolean }): Promise<void>;
  workspaces(): Promise<WorkspaceRecord[]>;
  addWorkspace(input: Acting & { name: string; path: string; parent?: string }): Promise<void>;
  noteWorkspace(input: WorkspaceRecord): Promise<void>;
  removeWorkspace(input: Acting & { name: string; force?: boolean }): Promise<void>;
  configure(input: Acting & { settings: Partial<Settings> }): Promise<void>;

  fsck(input: { repair?: boolean; skipIndex?: boolean }): Promise<{ problems: Problem[]; repaired: Problem[] }>;
  gc(input: { keepDays: number; roots: string[] }): Promise<Record<string, number>>;
  backup(input: { file: string }): Promise<void>;
  close(): Promise<void>;
}
