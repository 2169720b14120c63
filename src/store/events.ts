import { newEventId, newTraceId, signalTraceOf } from "../model/signal-ids.ts";
import { insertRows, readMeta, takeNumbers } from "./rows.ts";
import type { Db } from "./schema.ts";
import { announce } from "./writing.ts";

/** An event of a universe, as a Signal. `snapshot` has its name, such as `lease.granted`, and its facts. */
export interface EventSignal {
  v: "1";
  id: string;
  trace_id: string;
  parent_id: null;
  type: "CONTEXT_SYNC";
  /** `id` is the agent who acted. */
  directed: { id: string; type: null; capabilities: string[] };
  ts: string;
  payload: { snapshot: { event: string } & Record<string, unknown>; version: string };
  meta: Record<string, unknown>;
}

export interface QueuedEvent {
  cursor: number;
  signal: EventSignal;
}

/** Cursors are taken under the write lock, so an event never appears behind one that has been read. */
export async function readEvents(db: Db, after: number, limit: number): Promise<QueuedEvent[]> {
  const rows = await db.selectFrom("events").selectAll().where("id", ">", after).orderBy("id").limit(limit).execute();
  return rows.map(({ id, signal: json }) => {
    const signal: EventSignal = JSON.parse(json);
    // An event that was stored in format 3 or earlier may bear any text that begins with trc_.
    return { cursor: id, signal: { ...signal, trace_id: signalTraceOf(signal.trace_id) } };
  });
}

/** Its cursor, even if gc has deleted it. */
export async function newestEvent(db: Db): Promise<number> {
  const kept = await db.selectFrom("events").select("id").orderBy("id", "desc").limit(1).executeTakeFirst();
  return kept?.id ?? Number((await readMeta(db)).get("counter.event") ?? 0);
}

/** Queues an event as a Signal, in the transaction that makes it true. */
export async function queueEvent(
  db: Db,
  event: string,
  agent: string,
  facts: Record<string, unknown>,
  traceId?: string,
): Promise<void> {
  const id = await takeNumbers(db, "event");
  const time = new Date().toISOString();
  const signal: EventSignal = {
    v: "1",
    id: newEventId(),
    trace_id: traceId ? signalTraceOf(traceId) : newTraceId(),
    parent_id: null,
    type: "CONTEXT_SYNC",
    directed: { id: agent, type: null, capabilities: [] },
    ts: time,
    payload: { snapshot: { event, ...facts }, version: String(id) },
    meta: {},
  };
  await insertRows(db, "events", [{ id, time, signal: JSON.stringify(signal) }]);
  announce(db);
}
