// What a hook is told and what it answers, in terms that are no host's own.
import type { HostName } from "../names.ts";

export interface Replacement {
  old: string;
  new: string;
  isAll: boolean;
}

/** One run of lines of a patch. */
export interface Hunk {
  /** Lines to pass first, such as the head of the function. */
  anchors: string[];
  old: string[];
  new: string[];
  isAtEnd?: boolean;
}

/** What a tool means to do to one file. `file` is as the tool names it. */
export type FileEdit = { file: string } & (
  | { type: "replace"; replacements: Replacement[] }
  | { type: "write"; content: string }
  | { type: "patch"; hunks: Hunk[]; movedTo?: string }
  | { type: "delete" }
  /** The tool does not say enough to work out the result. */
  | { type: "unknown" }
);

export type Tool =
  | { type: "edit"; edits: FileEdit[]; intent?: string }
  | { type: "shell"; command: string }
  | { type: "read"; file: string }
  | { type: "mcp"; name: string; input: Record<string, unknown> };

export type Moment = "prompt" | "before" | "after" | "stop" | "end";

export interface HookEvent {
  host: HostName;
  moment: Moment;
  /** The host's name for the event. */
  name: string;
  session: string;
  /** Set inside a sub-agent. */
  sub?: string;
  /** The folder that the tool's paths start from. */
  cwd: string;
  turn?: string;
  model?: string;
  prompt?: string;
  transcript?: string;
  /** Names one use of a tool in its two hooks. */
  callId: string;
  /** Whether the host gave that id, and will pass it on to the tool. */
  hasOwnId: boolean;
  hasFailed: boolean;
  tool?: Tool;
}

export interface Verdict {
  /** Why the tool must not run. */
  refusal?: string;
  forModel?: string[];
  forUser?: string[];
}
