// Who goes next. A waiter that stops asking loses its place, so a killed one holds nobody up for long.
import { addressOf } from "../../model/code.ts";
import { CosmError } from "../../model/errors.ts";
import { shellWord } from "../../model/text.ts";
import { changeOnce, compiledOnce, insertRows, takeNumbers } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { announce } from "../../store/writing.ts";
import type { Target } from "../identity.ts";
import { activeLeases, covers, type HeldLease, leasedError, leasesOverlapping, overlaps } from "./table.ts";

export const PLACE_KEPT_MS = 10_000;

export interface Waiter {
  ticket: number;
  agent: string;
  targets: Target[];
}

export interface Queue {
  leases: HeldLease[];
  waiters: (Waiter & { expiresAt: number })[];
}

/** Another agent that holds a wanted target, or asked for it first. */
export interface Obstacle {
  agent: string;
  wanted: Target;
  lease?: HeldLease;
}

const waiterRows = compiledOnce((db, [now]: [number]) =>
  db.selectFrom("lease_waiters").selectAll().where("expires_at", ">", now).orderBy("ticket"),
);
const deletePlace = changeOnce((db, [ticket]: [number]) => db.deleteFrom("lease_waiters").where("ticket", "=", ticket));
const deleteLapsed = changeOnce((db, [now]: [number]) => db.deleteFrom("lease_waiters").where("expires_at", "<=", now));

async function readWaiters(db: Db, now: number): Promise<Queue["waiters"]> {
  return (await waiterRows(db, [now])).map((row) => ({
    ticket: row.ticket,
    agent: row.agent_id,
    targets: JSON.parse(row.targets),
    expiresAt: row.expires_at,
  }));
}

export async function readQueue(db: Db, now: number): Promise<Queue> {
  const [leases, waiters] = await Promise.all([activeLeases(db, now), readWaiters(db, now)]);
  return { leases, waiters };
}

/** As much of the queue as it takes to judge a request for `targets`. */
export async function queueFor(db: Db, now: number, targets: readonly Target[]): Promise<Queue> {
  const [leases, waiters] = await Promise.all([leasesOverlapping(db, now, targets), readWaiters(db, now)]);
  // Who waits for whom can be told only from all the leases.
  const isContested = waiters.some((one) => one.targets.some((wanted) => targets.some((own) => overlaps(wanted, own))));
  return {
    leases: isContested || (leases.length > 0 && waiters.length > 0) ? await activeLeases(db, now) : leases,
    waiters,
  };
}

/** Gives the ticket, a new one unless the waiter has one. */
export async function keepPlace(
  db: Db,
  waiter: Omit<Waiter, "ticket"> & { ticket?: number },
  now: number,
): Promise<number> {
  const ticket = waiter.ticket ?? (await takeNumbers(db, "ticket"));
  await deleteLapsed(db, [now]);
  const targets = JSON.stringify(waiter.targets);
  const row = { ticket, agent_id: waiter.agent, targets, expires_at: now + PLACE_KEPT_MS };
  await insertRows(db, "lease_waiters", [row], "replace");
  return ticket;
}

export async function leavePlace(db: Db, ticket: number): Promise<void> {
  await deletePlace(db, [ticket]);
  announce(db);
}

function holdersOf({ leases }: Queue, { agent, targets }: Waiter): Obstacle[] {
  return targets.flatMap((wanted) =>
    leases
      .filter((lease) => lease.agent !== agent && overlaps(lease, wanted))
      .map((lease) => ({ agent: lease.agent, wanted, lease })),
  );
}

function earlierWaiters(queue: Queue, { ticket, agent, targets }: Waiter): { waiter: Waiter; wanted: Target }[] {
  const lacking = targets.filter(
    (target) => !queue.leases.some((lease) => lease.agent === agent && covers(lease, target)),
  );
  return queue.waiters.flatMap((waiter) => {
    const wanted = lacking.find((target) => waiter.targets.some((other) => overlaps(other, target)));
    return wanted && waiter.ticket < ticket && waiter.agent !== agent ? [{ waiter, wanted }] : [];
  });
}

/** The chain of agents by which `start` waits for `goal`, if there is one. */
function waitChain(queue: Queue, start: string, goal: string, byPlaceToo: boolean): string[] | undefined {
  const chains = new Map([[start, [start]]]);
  for (const [agent, chain] of chains) {
    if (agent === goal) return chain;
    for (const waiter of queue.waiters.filter((one) => one.agent === agent)) {
      const ahead = byPlaceToo ? earlierWaiters(queue, waiter).map((one) => one.waiter) : [];
      for (const next of [...holdersOf(queue, waiter), ...ahead]) {
        if (!chains.has(next.agent)) chains.set(next.agent, [...chain, next.agent]);
      }
    }
  }
  return undefined;
}

/** What stands in a request's way. It may pass a waiter that cannot be served before this agent lets something go. */
export function obstaclesOf(queue: Queue, request: Waiter): Obstacle[] {
  const holdsAny = queue.leases.some(({ agent }) => agent === request.agent);
  const ahead = earlierWaiters(queue, request).filter(
    ({ waiter }) => !holdsAny || !waitChain(queue, waiter.agent, request.agent, true),
  );
  return [...holdersOf(queue, request), ...ahead.map(({ waiter, wanted }) => ({ agent: waiter.agent, wanted }))];
}

export function refusal(universe: string, { agent, wanted, lease }: Obstacle): CosmError {
  if (lease) return leasedError(universe, lease, wanted);
  const hint = `Join the queue: cosm lease acquire ${shellWord(addressOf(wanted))} --wait 60`;
  return new CosmError("leased", `${addressOf(wanted)} goes next to ${agent}, who is waiting for it`, hint, {
    waiter: agent,
  });
}

/** Refuses a wait that could end only by a lease's expiry. */
export function assertNoCycle(universe: string, queue: Queue, request: Waiter): void {
  for (const obstacle of holdersOf(queue, request)) {
    const chain = waitChain(queue, obstacle.agent, request.agent, false);
    if (!chain) continue;
    const { message, details } = refusal(universe, obstacle);
    const cycle = [request.agent, ...chain];
    const hint = "Release your leases, then ask for all that you need in one request.";
    throw new CosmError("leased", `${message}, and waiting would close a cycle: ${cycle.join(" waits for ")}`, hint, {
      ...details,
      cycle,
    });
  }
}
