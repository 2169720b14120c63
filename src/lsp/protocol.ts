// What cosm adds to the Language Server Protocol. Clients rely on it: fields may be added; none may change or go.
import type { CallHierarchyIncomingCall, Location, Position, Range } from "vscode-languageserver-protocol";

/** For `workspace/executeCommand`. Each takes one `Target`; `lease` may add an `intent`. */
export const COMMANDS = {
  lease: "cosm.lease",
  release: "cosm.release",
  callers: "cosm.callers",
  history: "cosm.history",
} as const;

export interface InitializationOptions {
  /** The person's name, in place of the one that the server was started with. */
  agent?: string;
  notifyChanges?: boolean;
}

/** With `notifyChanges`, sent when the answer to `cosm/agents` or `cosm/marks` may have changed. */
export const CHANGED = "cosm/changed";

/** A symbol by its qualified name or by a position in it. With neither, or outside any symbol, the whole file. */
export interface Target {
  uri: string;
  symbol?: string;
  position?: Position;
}

export interface LeaseItem {
  address: string;
  /** The qualified name, or the path of a leased file. */
  name: string;
  agent: string;
  isYours: boolean;
  intent: string;
  expiresAt: string;
  target: Target;
  /** Absent where this workspace lacks the symbol, as when it is on another branch. */
  location?: Location;
}

export interface AgentItem {
  agent: string;
  isYou: boolean;
  leases: LeaseItem[];
  /** Its branches that have revisions to land. */
  branches: { branch: string; ahead: number }[];
}

export interface WorkspaceItem {
  uri: string;
  universe: string;
  branch: string;
  you: string;
  agents: AgentItem[];
}

export interface Mark {
  range: Range;
  lease: LeaseItem;
}

/** A symbol or file in one revision. `uri` is that of any file in the workspace. */
export interface PastVersion {
  uri: string;
  revision: string;
  address: string;
}

export interface HistoryEntry {
  revision: string;
  agent: string;
  intent: string;
  time: string;
  model?: string;
  /** Absent where the revision made it. */
  before?: PastVersion;
  /** Absent where the revision removed it. */
  after?: PastVersion;
}

export interface History {
  /** By name, however it was asked for. */
  target: Target;
  address: string;
  /** Newest first. */
  entries: HistoryEntry[];
  /** Whether older revisions were left out. */
  hasMore: boolean;
}

/** Each request's parameters and result. */
export interface Requests {
  "cosm/agents": [Record<string, never>, WorkspaceItem[]];
  "cosm/marks": [{ uri: string }, Mark[]];
  "cosm/callers": [Target, CallHierarchyIncomingCall[]];
  "cosm/history": [Target, History];
  "cosm/source": [PastVersion, string];
}
