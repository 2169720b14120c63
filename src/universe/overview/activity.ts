// What is going on in a universe now.
import { addressOf } from "../../model/code.ts";
import { unique } from "../../model/collections.ts";
import { newestEvent, readEvents } from "../../store/events.ts";
import type { Db } from "../../store/schema.ts";
import { readQueue } from "../leases/queue.ts";
import { overlaps } from "../leases/table.ts";
import type { Position } from "../position.ts";
import type { Activity, Summary } from "./answers.ts";

export async function summary({ snapshot, revision, disk }: Position, now: number): Promise<Summary> {
  const { db, name, trunk, settings } = snapshot;
  const count = db.fn.countAll().as("count");
  const counts = await db
    .selectNoFrom([
      db.selectFrom("index_symbols").select(count).as("symbols"),
      db.selectFrom("leases").select(count).where("expires_at", ">", now).as("leases"),
      db.selectFrom("proposals").select(count).where("state", "=", "open").as("proposals"),
    ])
    .executeTakeFirstOrThrow();
  // The index may be that of a git checkout far from the trunk.
  const view = await snapshot.view(disk.tree);
  const differing = [...view.files.keys()];
  const gained = (await view.symbolsIn(differing)).length - (await view.base.symbolsIn(differing)).length;
  return {
    universe: name,
    trunk,
    revision: revision.hash,
    changed_at: revision.time,
    files: (await view.paths()).length,
    symbols: Number(counts.symbols) + gained,
    leases: Number(counts.leases),
    open_proposals: Number(counts.proposals),
    protected: settings["trunk.protected"],
  };
}

export async function activity(db: Db, eventCount: number, now: number): Promise<Activity> {
  const { leases, waiters } = await readQueue(db, now);
  const cursor = await newestEvent(db);
  const events = await readEvents(db, cursor - eventCount, eventCount);
  return {
    now: new Date(now).toISOString(),
    cursor,
    leases: leases.map((lease) => ({
      address: addressOf(lease),
      path: lease.path,
      name: lease.name,
      agent_id: lease.agent,
      intent: lease.intent,
      expires_at: new Date(lease.expiresAt).toISOString(),
      ttl_seconds: lease.ttlSeconds,
      waiting: unique(
        waiters
          .filter(({ agent, targets }) => agent !== lease.agent && targets.some((one) => overlaps(one, lease)))
          .map(({ agent }) => agent),
      ),
    })),
    events: events.reverse().map(({ cursor: own, signal }) => ({
      cursor: own,
      agent_id: signal.directed.id,
      time: signal.ts,
      facts: signal.payload.snapshot,
    })),
  };
}
