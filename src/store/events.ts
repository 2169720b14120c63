import { randomFillSync } from "node:crypto";
import { ulid } from "ulid";
import { takeNumbers } from "./rows.ts";
import type { Db } from "./schema.ts";

/** The library's default source asks the system for each character's randomness separately. */
function newUlid(): string {
  const bytes = randomFillSync(new Uint8Array(16)).values();
  return ulid(undefined, () => (bytes.next().value ?? 0) / 256);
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
  const signal = {
    v: "1",
    id: `evt_${newUlid()}`,
    trace_id: traceId?.startsWith("trc_") ? traceId : `trc_${newUlid()}`,
    parent_id: null,
    type: "CONTEXT_SYNC",
    directed: { id: agent, type: null, capabilities: [] },
    ts: time,
    payload: { snapshot: { event, ...facts }, version: String(id) },
    meta: {},
  };
  await db
    .insertInto("events")
    .values({ id, time, signal: JSON.stringify(signal) })
    .execute();
}
