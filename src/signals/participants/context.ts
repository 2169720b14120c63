// What participants can do on the bus. The Dendrite supplies it, and fills in every trace and parent id.
import type { Fields, Signal, SignalOptions } from "../envelope.ts";
import type { Hit, ImprintOp, Payloads, RecallMode } from "./payloads.ts";

/** One participant by its id, or all of a kind. */
export type Target = string | { kind: string };

export type Question = Signal<"CLARIFICATION" | "PERMISSION">;

/** `ttlMs` is how long an Engram may remember it: for good by default, and not at all with 0. */
export type Answer = { answer: unknown; ttlMs?: number } | { granted: boolean; reason?: string; ttlMs?: number };

export interface Offer {
  /** How long bids are taken: 250 by default. */
  deadlineMs?: number;
  select?: "first_bid" | "lowest_cost" | "highest_confidence";
}

/** With no `neuron`, `capabilities` or `offer`, it is open to the axons that are `catchAll`. */
export interface Task {
  neuron?: string;
  capabilities?: readonly string[];
  /** Asks for bids, and gives the task to one bidder. */
  offer?: boolean | Offer;
  input?: Fields;
  /** How long to wait for a reply: 30 seconds by default. The clock stands still while a question is open. */
  timeoutMs?: number;
  /** Further attempts after a time-out or a recoverable ERROR. Each has a trace of its own. */
  retries?: number;
  /** The pause before the first of them, which doubles each time: 100 by default. */
  backoffMs?: number;
  /** "return" ends the wait with the question, "wait" outlasts it, and a function answers it. */
  onQuestion?: "return" | "wait" | ((question: Question) => Answer | Promise<Answer>);
  /** Whether the worker closes the trace with a FINAL. By default it does, unless `traceId` is given. */
  finalize?: boolean;
  /** Joins this trace. By default a task has its own. */
  traceId?: string;
  /** Its cause. */
  parent?: Pick<Signal, "id" | "trace_id">;
  contextRef?: string;
  meta?: Fields;
  /** Stops the task. */
  abortSignal?: AbortSignal;
}

export interface RecallQuery {
  text?: string;
  tag?: string;
  merge_key?: string;
  top_k?: number;
  [other: string]: unknown;
}

export interface RecallOptions {
  /** "first" takes the first reply. The others gather until the deadline, and "merge" keeps one hit for each id. */
  mode?: RecallMode;
  /** By default 10 seconds for "first", and 250 for the others. */
  deadlineMs?: number;
  /** Our engrams know `tags`, `since` and `until`. */
  filters?: Fields;
  minConfidence?: number;
}

export type NewEntry = { id?: string; content?: unknown; tags?: string[]; meta?: Fields };

export interface ImprintOptions {
  /** By default "upsert" with a `mergeKey`, and "add" without. */
  op?: ImprintOp;
  mergeKey?: string;
  timeoutMs?: number;
}

export type Receipt = { id?: string; version?: number };
export type ToolOutcome = { ok: true; result: unknown } | { ok: false; error: string };

/** Each of these may be taken off its object and called alone. */
export interface Actions {
  /** Sends any type of Signal. `directed` is the sender, unless given. */
  emit<Type extends keyof Payloads>(
    type: Type,
    payload: Payloads[Type],
    options?: SignalOptions,
  ): Promise<Signal<Type>>;
  recall(engram: Target, query?: RecallQuery, options?: RecallOptions): Promise<Hit[]>;
  imprint(engram: Target, entry: NewEntry, options?: ImprintOptions): Promise<Receipt>;
  /** A tool that fails, hangs or is absent gives `ok: false`. The time-out is 60 seconds by default. */
  callTool(effector: Target, tool: string, args?: Fields, options?: { timeoutMs?: number }): Promise<ToolOutcome>;
  /** Runs a task, waits through its questions, and gives its output. An ERROR is thrown. */
  call(neuron: string | Task, input?: Fields): Promise<Fields>;
  /** Sends a task and waits for nothing. Gives the TASK, or the TASK_AWARDED of an offer. */
  dispatch(task: Task): Promise<Signal>;
}

/** What is sent through it follows from `cause`. Tasks get their own trace, and `meta.parent_trace_id`. */
export interface SignalContext extends Actions {
  /** The participant that is acting. */
  readonly id: string;
  readonly traceId: string;
  /** The Signal being served: a TASK, a TOOL_CALL, or whatever a handler was given. */
  readonly cause: Signal;
  /** Aborts when the trace is stopped, time runs out or the Dendrite closes. */
  readonly abortSignal: AbortSignal;
}

export interface AskOptions {
  context?: Fields;
  /** By default a day. */
  timeoutMs?: number;
}

export interface PermitOptions extends AskOptions {
  /** A remembered decision holds only for the same action and exactly the same scope. */
  scope?: Fields;
  reason?: string;
}

export interface NeuronContext extends SignalContext {
  /** For a task that nobody dispatched, the Signal that matched the axon's `on`. */
  readonly wokenBy: Signal | undefined;
  /** The effectors that the axon is wired to. */
  readonly effectors: readonly string[];
  /** Pauses the task until somebody answers. */
  ask(question: string, options?: AskOptions): Promise<unknown>;
  /** Pauses the task until somebody decides. */
  permit(action: string, options?: PermitOptions): Promise<boolean>;
}
