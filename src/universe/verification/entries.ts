// The rows of the landing queue, and the leases that they keep.
import { CosmError } from "../../model/errors.ts";
import { queueEvent } from "../../store/events.ts";
import type { Db, Tables } from "../../store/schema.ts";
import { leasesWith, putLease } from "../leases/table.ts";
import type { WriteRequest } from "../requests.ts";
import type { Snapshot } from "../snapshot.ts";
import type { QueueEntry } from "./answers.ts";
import type { Landing } from "./index.ts";

export type EntryRow = Tables["landing_queue"];

/** What an entry's `request` holds. A lease is known by its token, with the length that its holder gave it. */
export interface Waiting extends Pick<Landing, "intent" | "lineage" | "options" | "proposal"> {
  leases: { token: number; ttlSeconds: number }[];
}

type Outcome = Pick<QueueEntry, "landed_as" | "verified_as" | "flags" | "refusal">;

export function describeEntry({
  request_id: _id,
  request: _request,
  outcome,
  ended_at,
  ...plain
}: EntryRow): QueueEntry {
  return { ...plain, ended_at: ended_at ?? undefined, ...JSON.parse(outcome) };
}

export function waitingRows(db: Db): Promise<EntryRow[]> {
  return db.selectFrom("landing_queue").selectAll().where("state", "=", "waiting").orderBy("ticket").execute();
}

export async function readEntry(db: Db, ticket: number): Promise<EntryRow> {
  const row = await db.selectFrom("landing_queue").selectAll().where("ticket", "=", ticket).executeTakeFirst();
  if (row) return row;
  throw new CosmError("not_found", `The queue has no ticket ${ticket}`, "List them: cosm queue list");
}

export async function lastEntryFor(db: Db, branch: string, revision: string): Promise<QueueEntry | undefined> {
  const rows = db.selectFrom("landing_queue").selectAll().where("branch", "=", branch).where("revision", "=", revision);
  return (await rows.orderBy("ticket", "desc").limit(1).execute()).map(describeEntry)[0];
}

/** The landing as its author asked for it. It has an id of its own, which no other request can have used up. */
export function requestOf({ request, request_id, ticket, agent_id, branch }: EntryRow): WriteRequest {
  const { leases: _leases, ...asked }: Waiting = JSON.parse(request);
  const requestId = `${request_id} queued ${ticket}`;
  return { ...asked, agent: agent_id, requestId, operation: "land", action: { type: "land", branch } };
}

/** Gives an entry's leases the longest life that is allowed or, once it has `ended`, their own length again. */
export async function keepLeases({ db, settings }: Snapshot, row: EntryRow, now: number, ended = false): Promise<void> {
  const { leases }: Waiting = JSON.parse(row.request);
  for (const lease of leases.length > 0 ? await leasesWith(db, now, "agent", [row.agent_id]) : []) {
    const own = leases.find(({ token }) => token === lease.token);
    if (!own) continue;
    // The length changes too, or a holder that goes on renewing would cut the lease short.
    const ttlSeconds = ended ? own.ttlSeconds : settings["limits.lease_seconds"];
    await putLease(db, { ...lease, ttlSeconds, expiresAt: now + Math.round(ttlSeconds * 1000) });
  }
}

export async function endEntry(
  snapshot: Snapshot,
  row: EntryRow,
  now: number,
  { state, by = row.agent_id, ...outcome }: Outcome & { state: Exclude<QueueEntry["state"], "waiting">; by?: string },
): Promise<QueueEntry> {
  const { db, name } = snapshot;
  const { ticket, branch, revision } = row;
  await keepLeases(snapshot, row, now, true);
  // The request goes, since its prompt must not outlive the erasing of the revision's.
  const ending = { state, request: "{}", outcome: JSON.stringify(outcome), ended_at: new Date().toISOString() };
  await db.updateTable("landing_queue").set(ending).where("ticket", "=", ticket).execute();
  const facts = { landed_as: outcome.landed_as, reason: outcome.refusal?.message.split("\n", 1)[0] };
  await queueEvent(db, `queue.${state}`, by, { universe: name, ticket, branch, revision, ...facts });
  return describeEntry({ ...row, ...ending });
}

export const refusalOf = ({ code, message, hint, details }: CosmError): QueueEntry["refusal"] => ({
  code,
  message,
  hint,
  details,
});

export function movedError({ branch }: EntryRow): CosmError {
  return new CosmError("stale", `${branch} has moved since it joined the queue`, "Land it again: cosm land");
}
