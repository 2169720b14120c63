// The Signal: one JSON object, as Cosmonapse puts it on the wire.
import { randomFillSync } from "node:crypto";
import { encodeTime } from "ulid";
import type { SignalType } from "./types.ts";

export type { SignalType } from "./types.ts";

export type Fields = Record<string, unknown>;

/** The receiver of a request or an award; the sender of a reply or an announcement. Nothing authenticates it. */
export interface Directed {
  id: string | null;
  type: string | null;
  capabilities: string[];
}

export interface Signal<Type extends SignalType = SignalType> {
  v: string;
  id: string;
  trace_id: string;
  parent_id: string | null;
  type: Type;
  directed: Directed | null;
  ts: string;
  /** Decoding does not check it, so a reader must. */
  payload: Fields;
  meta: Fields;
}

const CROCKFORD = Buffer.from("0123456789ABCDEFGHJKMNPQRSTVWXYZ");
const RANDOM_LENGTH = 16;
const pool = Buffer.alloc(RANDOM_LENGTH * 256);
let used = pool.length;

let clock = { ms: 0, inUlid: "", inIso: "" };

/** Writing out a time is slow, and a busy bus makes many Signals in one millisecond. */
function now(): typeof clock {
  const ms = Date.now();
  if (ms !== clock.ms) clock = { ms, inUlid: encodeTime(ms), inIso: new Date(ms).toISOString() };
  return clock;
}

export const timestamp = (): string => now().inIso;

/** The library asks the system for each character's randomness, which would be most of the cost of a Signal. */
function newUlid(): string {
  if (used === pool.length) {
    randomFillSync(pool).forEach((byte, at) => {
      pool[at] = CROCKFORD[byte % 32] ?? 0;
    });
    used = 0;
  }
  used += RANDOM_LENGTH;
  return now().inUlid + pool.toString("latin1", used - RANDOM_LENGTH, used);
}

export const newEventId = (): string => `evt_${newUlid()}`;
export const newTraceId = (): string => `trc_${newUlid()}`;

export interface SignalOptions {
  /** Its cause, whose trace it joins. */
  parent?: Pick<Signal, "id" | "trace_id">;
  /** By default the parent's, or a new one. */
  traceId?: string;
  directed?: Partial<Directed>;
  meta?: Fields;
}

export function newSignal<Type extends SignalType>(
  type: Type,
  payload: Fields,
  { parent, traceId, directed, meta = {} }: SignalOptions = {},
): Signal<Type> {
  return {
    v: "1",
    id: newEventId(),
    trace_id: traceId ?? parent?.trace_id ?? newTraceId(),
    parent_id: parent?.id ?? null,
    type,
    directed: directed
      ? { id: directed.id ?? null, type: directed.type ?? null, capabilities: directed.capabilities ?? [] }
      : null,
    ts: timestamp(),
    payload,
    meta,
  };
}
