// Renewing and ending leases.
import { ambiguousError, namesAddress } from "../../graph/lookup.ts";
import { addressOf } from "../../model/code.ts";
import { CosmError } from "../../model/errors.ts";
import type { Lease } from "../../model/shapes.ts";
import { shellWord } from "../../model/text.ts";
import type { Position } from "../position.ts";
import { assertTtl } from "./acquire.ts";
import {
  activeLeases,
  describeLease,
  endLeases,
  type HeldLease,
  leasedError,
  leasesWith,
  putLease,
  targetAt,
} from "./table.ts";

/** Looks among the leases first, so that one on a symbol that is gone, or is on another branch, can still be named. */
async function leaseNamed(
  { disk }: Position,
  leases: readonly HeldLease[],
  agent: string,
  query: string,
): Promise<HeldLease | undefined> {
  const named = leases.filter((lease) => namesAddress(query, addressOf(lease)));
  const own = named.filter((lease) => lease.agent === agent);
  const matches = own.length > 0 ? own : named;
  const exact = matches.find((lease) => addressOf(lease) === query);
  if (!exact && matches.length > 1) throw ambiguousError(query, matches.map(addressOf));
  if (matches.length > 0) return exact ?? matches[0];
  const { id } = await targetAt(disk, await disk.findPlace(query));
  return leases.find((lease) => lease.id === id);
}

/** The agent's leases on `queries`, or all of them; a query that has none is passed to `onNone`. */
async function ownLeases(
  position: Position,
  { agent, targets }: { agent: string; targets: readonly string[] },
  now: number,
  onNone: (query: string) => void,
): Promise<HeldLease[]> {
  const held = await leasesWith(position.snapshot.db, now, "agent", [agent]);
  if (targets.length === 0) return held;
  const areAllHeld = targets.every((query) => held.some((lease) => namesAddress(query, addressOf(lease))));
  const leases = areAllHeld ? held : await activeLeases(position.snapshot.db, now);
  const own = new Set<HeldLease>();
  for (const query of targets) {
    const lease = await leaseNamed(position, leases, agent, query);
    if (lease && lease.agent !== agent) {
      const { message, details } = leasedError(position.snapshot.name, lease);
      throw new CosmError(
        "leased",
        message,
        `Only its holder can renew or release it. A person can end it: cosm lease break ${shellWord(query)}`,
        details,
      );
    }
    if (lease) own.add(lease);
    else onNone(query);
  }
  return [...own];
}

export async function renewLeases(
  position: Position,
  request: { agent: string; targets: string[]; ttlSeconds?: number },
  now: number,
): Promise<Lease[]> {
  const { snapshot } = position;
  assertTtl(snapshot, request.ttlSeconds ?? 0);
  const leases = await ownLeases(position, request, now, (query) => {
    const hint = `Take it again: cosm lease acquire ${shellWord(query)}`;
    throw new CosmError(
      "not_found",
      `${request.agent} holds no lease on ${query}; it may have expired or been broken`,
      hint,
    );
  });
  const renewed = leases.map((lease) => {
    const ttlSeconds = request.ttlSeconds ?? lease.ttlSeconds;
    return { ...lease, ttlSeconds, expiresAt: now + Math.round(ttlSeconds * 1000) };
  });
  for (const lease of renewed) await putLease(snapshot.db, lease);
  return renewed.map((lease) => describeLease(snapshot.name, lease));
}

/** Releasing a lease that has already ended is no fault. */
export async function releaseLeases(
  position: Position,
  request: { agent: string; targets: string[] },
  now: number,
): Promise<Lease[]> {
  const leases = await ownLeases(position, request, now, () => {});
  await endLeases(position.snapshot.db, leases, request.agent, "released");
  return leases.map((lease) => describeLease(position.snapshot.name, lease));
}

export async function breakLeases(
  position: Position,
  { agent, targets, holder }: { agent: string; targets: string[]; holder?: string },
  now: number,
): Promise<Lease[]> {
  const { db, name } = position.snapshot;
  const leases = await activeLeases(db, now);
  const broken = new Set(leases.filter((lease) => lease.agent === holder));
  for (const query of targets) {
    const lease = await leaseNamed(position, leases, "", query);
    if (!lease)
      throw new CosmError("not_found", `Nobody holds a lease on ${query}`, "See who holds what: cosm lease list");
    broken.add(lease);
  }
  await endLeases(db, [...broken], agent, "broken");
  return [...broken].map((lease) => describeLease(name, lease));
}
