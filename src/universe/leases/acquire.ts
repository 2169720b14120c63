import { setTimeout as sleep } from "node:timers/promises";
import { blastRadius } from "../../graph/blast-radius.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { CosmError } from "../../model/errors.ts";
import type { Overlap } from "../../model/shapes.ts";
import { queueEvent } from "../../store/events.ts";
import { Alarm } from "../../store/listeners.ts";
import { readMeta, takeNumbers } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { sharedRead } from "../../store/shared-reads.ts";
import type { Store } from "../../store/store.ts";
import { withMembers } from "../../syntax/document.ts";
import { unlandedChanges } from "../history/changes.ts";
import type { Target } from "../identity.ts";
import type { Code, Position } from "../position.ts";
import { DEFAULT_DEPTH } from "../queries.ts";
import type { Grant, LeaseRequest } from "../requests.ts";
import { newSightings, type Sighting, storeSightings } from "../sightings.ts";
import type { Snapshot } from "../snapshot.ts";
import {
  assertNoCycle,
  keepPlace,
  leavePlace,
  obstaclesOf,
  PLACE_KEPT_MS,
  queueFor,
  readQueue,
  refusal,
} from "./queue.ts";
import {
  deleteExpiredLeases,
  describeLease,
  type HeldLease,
  leasesWith,
  overlapping,
  putLease,
  targetAt,
} from "./table.ts";

interface Wanted {
  target: Target;
  version: string;
  radius: string[];
  /** The symbols that it covers, as they are now. */
  covered: Sighting[];
}

/** All of a grant that can be worked out before taking the write lock. */
export interface PreparedGrant {
  universe: string;
  wanted: Wanted[];
  overlaps: Overlap[];
}

export function assertTtl({ settings }: Snapshot, ttlSeconds: number): void {
  const limit = settings["limits.lease_seconds"];
  if (ttlSeconds <= limit) return;
  const hint = "Ask for less and renew it, or raise the limit: cosm config limits.lease_seconds N";
  throw new CosmError("too_large", `A lease lasts at most ${limit} seconds`, hint);
}

export async function prepareGrant(
  { snapshot, disk, branch }: Position,
  request: LeaseRequest,
  now: number,
): Promise<PreparedGrant> {
  assertTtl(snapshot, request.ttlSeconds);
  const wanted = new Map<string, Wanted>();
  const inRadius: Place[][] = [];
  for (const query of request.targets) {
    const place = await disk.findPlace(query);
    const { version, symbols } = await coveredBy(disk, place);
    const radius = await blastRadius(await disk.view(), [place, ...symbols], DEFAULT_DEPTH);
    const target = await targetAt(disk, place);
    wanted.set(target.id, { target, version, radius: radius.map(addressOf), covered: symbols });
    inRadius.push(radius);
  }
  const ids = [...wanted.values()].flatMap(({ target, covered }) => [target.id, ...covered.map(({ id }) => id)]);
  const places = inRadius.flat();
  const [near, unlanded] = await Promise.all([
    leasesWith(
      snapshot.db,
      now,
      "path",
      places.map(({ path }) => path),
    ),
    unlandedChanges(snapshot.db, ids, branch),
  ]);
  const others = near.filter(({ agent }) => agent !== request.agent);
  const leased = (await overlapping(disk, others, places)).map(
    (lease): Overlap => ({ address: addressOf(lease), state: "leased", agent_id: lease.agent, intent: lease.intent }),
  );
  return { universe: snapshot.name, wanted: [...wanted.values()], overlaps: [...leased, ...unlanded] };
}

async function coveredBy(code: Code, place: Place): Promise<{ version: string; symbols: (Place & Sighting)[] }> {
  const { path } = place;
  const document = await code.document(path);
  const located = place.name === "" ? undefined : await code.at(place);
  const covered = located ? withMembers(located.document, located.symbol) : (document?.outline.symbols ?? []);
  const symbols = await Promise.all(
    covered.map(async ({ qualifiedName: name, kind, version }) => ({
      path,
      name,
      version,
      id: await code.identities.idOf({ path, name, kind }),
    })),
  );
  const version =
    located?.symbol.version ?? (await code.snapshot.trees.entry(code.tree, path))?.hash.slice(0, 16) ?? "";
  return { version, symbols };
}

/** Grants all that was asked for, or none of it. */
export async function grant(
  db: Db,
  now: number,
  request: LeaseRequest,
  prepared: PreparedGrant,
): Promise<Grant | { ticket: number }> {
  const { agent, wait } = request;
  const asking = {
    ticket: wait?.ticket ?? Number.POSITIVE_INFINITY,
    agent,
    targets: prepared.wanted.map(({ target }) => target),
  };
  // A lease stands in for a reading only where there has been none: no version follows "".
  const covered = prepared.wanted.flatMap((one) => one.covered.map((sighting) => ({ ...sighting, follows: "" })));
  // Asked together they are one trip to the database, and every other writer waits meanwhile.
  const [queue, unseen] = await Promise.all([
    queueFor(db, now, asking.targets),
    newSightings(db, agent, covered),
    readMeta(db),
  ]);
  const [obstacle] = obstaclesOf(queue, asking);
  if (obstacle && !wait) throw refusal(prepared.universe, obstacle);
  if (obstacle) {
    assertNoCycle(prepared.universe, queue, asking);
    return { ticket: await keepPlace(db, { ...asking, ticket: wait?.ticket }, now) };
  }
  if (wait?.ticket !== undefined) await leavePlace(db, wait.ticket);
  await deleteExpiredLeases(db, [now]);
  const firstToken = await takeNumbers(db, "token", prepared.wanted.length);
  const leases = prepared.wanted.map(
    ({ target, version, radius }, at): HeldLease => ({
      ...target,
      agent,
      token: firstToken + at,
      version,
      intent: request.intent ?? queue.leases.find(({ id }) => id === target.id)?.intent ?? "",
      blastRadius: JSON.stringify(radius),
      ttlSeconds: request.ttlSeconds,
      expiresAt: now + Math.round(request.ttlSeconds * 1000),
    }),
  );
  for (const lease of leases) {
    await putLease(db, lease);
    const { blast_radius: _, ...facts } = describeLease(prepared.universe, lease);
    await queueEvent(db, "lease.granted", agent, facts);
  }
  await storeSightings(db, agent, unseen);
  return { leases: leases.map((lease) => describeLease(prepared.universe, lease)), overlaps: prepared.overlaps };
}

/** However many events there are, a waiter looks no more often than this, so that it slows down nobody who works. */
const REST_MS = { least: 10, perWaiter: 1, most: 200 };

/** Resolves when nothing stands before `ticket`. At the deadline it gives the place up and throws what did. */
export async function awaitTurn(store: Store, universe: string, ticket: number, timeoutMs: number): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  const alarm = new Alarm(store);
  try {
    for (;;) {
      const { queue, now } = await sharedRead(store, "queue", async (db) => {
        const time = await store.now(db);
        return { queue: await readQueue(db, time), now: time };
      });
      const waiter = queue.waiters.find((one) => one.ticket === ticket);
      const [obstacle] = waiter ? obstaclesOf(queue, waiter) : [];
      if (!waiter || !obstacle) return;
      if (Date.now() >= deadline) {
        await store.write((db) => leavePlace(db, ticket));
        throw refusal(universe, obstacle);
      }
      if (waiter.expiresAt - now < PLACE_KEPT_MS * 0.6)
        await store.write(async (db) => keepPlace(db, waiter, await store.now(db)));
      // A lease that runs out makes no event.
      const leftMs = Math.min(deadline - Date.now(), (obstacle.lease?.expiresAt ?? Number.POSITIVE_INFINITY) - now);
      const restMs = Math.min(REST_MS.most, REST_MS.least + REST_MS.perWaiter * queue.waiters.length);
      await sleep(Math.max(1, Math.min(restMs, leftMs)));
      await alarm.wait(leftMs - restMs);
    }
  } finally {
    alarm.stop();
  }
}
