// The Signal: one JSON object, as Cosmonapse puts it on the wire.
import { newEventId, newTraceId, timestamp } from "../model/signal-ids.ts";
import type { SignalType } from "./types.ts";

export type { SignalType } from "./types.ts";
export { newEventId, newTraceId, timestamp };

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
