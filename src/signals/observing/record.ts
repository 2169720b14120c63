// The newest Signals, with who sent each and to whom. The wire tells only one of the two, so the other is inferred.
import type { Signal, SignalType } from "../envelope.ts";
import { describe, isAboutQuestions, isFailure, nameIn } from "./describe.ts";

export interface Seen {
  /** Its place in the order of arrival, from 1. */
  serial: number;
  id: string;
  type: SignalType;
  trace_id: string;
  parent_id: string | null;
  /** The trace that its own was started from, or its own. */
  run: string;
  /** By the sender's clock, in milliseconds. */
  time: number;
  from?: string;
  to?: string;
  text: string;
  is_failure: boolean;
}

export interface RecordLimits {
  signals: number;
  characters: number;
}

/** Their `directed` is the receiver. */
const ADDRESSED: readonly SignalType[] = [
  "TASK",
  "TASK_OFFER",
  "TASK_AWARDED",
  "TASK_DECLINED",
  "TOOL_CALL",
  "RECALL",
  "IMPRINT",
];
export const TASKS: readonly SignalType[] = ["TASK", "TASK_AWARDED"];
export const QUESTIONS: readonly SignalType[] = ["CLARIFICATION", "PERMISSION"];
export const PRESENCE: readonly SignalType[] = ["REGISTER", "HEARTBEAT", "DEREGISTER", "DISCOVER"];
const TASK_REPLIES: readonly SignalType[] = ["AGENT_OUTPUT", "FINAL", "ERROR"];

/** Each kind of request, and what ends it. */
export const REPLIES: Partial<Record<SignalType, readonly SignalType[]>> = {
  TASK: TASK_REPLIES,
  TASK_AWARDED: TASK_REPLIES,
  TOOL_CALL: ["TOOL_RESULT"],
  RECALL: ["RECALLED"],
  IMPRINT: ["IMPRINTED"],
  CLARIFICATION: ["CLARIFICATION_ANSWER", "TASK"],
  PERMISSION: ["PERMISSION_DECISION", "TASK"],
};

function endsOf({ type, directed, meta, payload }: Signal, cause: Seen | undefined): Pick<Seen, "from" | "to"> {
  const named = nameIn(directed?.id);
  if (!ADDRESSED.includes(type)) {
    const isReply = cause && REPLIES[cause.type]?.includes(type);
    const server = isReply && !TASKS.includes(cause.type) ? (nameIn(payload.engram_id) ?? cause.to) : undefined;
    const from = server ?? named ?? (cause && TASKS.includes(cause.type) ? cause.to : undefined);
    return { from, to: isReply ? cause.from : undefined };
  }
  const actor = cause && TASKS.includes(cause.type) ? cause.to : undefined;
  return { from: nameIn(meta.from) ?? nameIn(meta.receptor) ?? actor, to: named };
}

export class SignalRecord {
  private readonly limits: RecordLimits;
  /** Oldest first, from `first`. A Signal is kept as text, which takes a fraction of the memory of its objects. */
  private entries: { seen: Seen; json: string }[] = [];
  private first = 0;
  private characters = 0;
  private readonly byId = new Map<string, Seen>();
  /** In the order in which runs began. */
  private readonly byRun = new Map<string, Seen[]>();
  private readonly runOfTrace = new Map<string, { run: string; signals: number }>();
  private serial = 0;

  constructor(limits: RecordLimits) {
    this.limits = limits;
  }

  get size(): number {
    return this.byId.size;
  }

  /** Python's reply to an award names a task that never crossed the wire, so it is put under the award. */
  causeOf({
    parent_id,
    trace_id,
    run,
    serial,
  }: Pick<Seen, "parent_id" | "trace_id" | "run" | "serial">): Seen | undefined {
    if (parent_id === null) return undefined;
    const isAward = (one: Seen): boolean =>
      one.type === "TASK_AWARDED" && one.trace_id === trace_id && one.serial < serial;
    return this.byId.get(parent_id) ?? this.byRun.get(run)?.slice(-200).findLast(isAward);
  }

  /** Undefined for one that it already has. */
  add(signal: Signal): Seen | undefined {
    const { id, type, trace_id, parent_id, ts, meta } = signal;
    if (this.byId.has(id)) return undefined;
    const above = nameIn(meta.parent_trace_id);
    const trace = this.runOfTrace.get(trace_id) ?? { run: above ? this.runOf(above) : trace_id, signals: 0 };
    trace.signals++;
    this.runOfTrace.set(trace_id, trace);
    const place = { serial: ++this.serial, id, type, trace_id, parent_id, run: trace.run };
    const ends = endsOf(signal, this.causeOf(place));
    const seen = { ...place, ...ends, time: Date.parse(ts), text: describe(signal), is_failure: isFailure(signal) };
    const json = JSON.stringify(signal);
    this.entries.push({ seen, json });
    this.characters += json.length;
    this.byId.set(id, seen);
    const isOfRun = !PRESENCE.includes(type) && !isAboutQuestions(signal);
    if (isOfRun && !this.byRun.get(seen.run)?.push(seen)) this.byRun.set(seen.run, [seen]);
    while (this.size > this.limits.signals || (this.characters > this.limits.characters && this.size > 1))
      this.forget();
    return seen;
  }

  private forget(): void {
    const { seen, json } = this.entries[this.first++] as (typeof this.entries)[number];
    this.characters -= json.length;
    this.byId.delete(seen.id);
    const [ofRun, trace] = [this.byRun.get(seen.run), this.runOfTrace.get(seen.trace_id)];
    if (ofRun?.[0] === seen) ofRun.shift();
    if (ofRun?.length === 0) this.byRun.delete(seen.run);
    if (trace && --trace.signals === 0) this.runOfTrace.delete(seen.trace_id);
    if (this.first * 8 < this.entries.length) return;
    this.entries = this.entries.slice(this.first);
    this.first = 0;
  }

  runOf(traceId: string): string {
    return this.runOfTrace.get(traceId)?.run ?? traceId;
  }

  ofRun(run: string): readonly Seen[] {
    return this.byRun.get(run) ?? [];
  }

  /** The one that began last comes first. */
  runs(): Seen[][] {
    return [...this.byRun.values()].reverse();
  }

  *newestFirst(): Generator<{ seen: Seen; json: string }> {
    for (let at = this.entries.length - 1; at >= this.first; at--)
      yield this.entries[at] as (typeof this.entries)[number];
  }
}
