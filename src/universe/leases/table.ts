import { addressOf, type Place } from "../../model/code.ts";
import { CosmError } from "../../model/errors.ts";
import type { Lease } from "../../model/shapes.ts";
import { shellWord } from "../../model/text.ts";
import { queueEvent } from "../../store/events.ts";
import type { Db } from "../../store/schema.ts";
import { fileTarget, type Target } from "../identity.ts";
import type { Code } from "../position.ts";

export interface HeldLease extends Target {
  agent: string;
  token: number;
  version: string;
  intent: string;
  /** JSON, parsed only when shown. */
  blastRadius: string;
  ttlSeconds: number;
  expiresAt: number;
}

export async function activeLeases(db: Db, now: number): Promise<HeldLease[]> {
  const rows = await db.selectFrom("leases").selectAll().where("expires_at", ">", now).orderBy("token").execute();
  return rows.map((row) => ({
    id: row.symbol_id,
    path: row.path,
    name: row.name,
    enclosing: JSON.parse(row.enclosing),
    agent: row.agent_id,
    token: row.token,
    version: row.version,
    intent: row.intent,
    blastRadius: row.blast_radius,
    ttlSeconds: row.ttl_seconds,
    expiresAt: row.expires_at,
  }));
}

export async function putLease(db: Db, lease: HeldLease): Promise<void> {
  await db.deleteFrom("leases").where("symbol_id", "=", lease.id).execute();
  await db
    .insertInto("leases")
    .values({
      symbol_id: lease.id,
      path: lease.path,
      name: lease.name,
      enclosing: JSON.stringify(lease.enclosing),
      agent_id: lease.agent,
      token: lease.token,
      version: lease.version,
      intent: lease.intent,
      blast_radius: lease.blastRadius,
      ttl_seconds: lease.ttlSeconds,
      expires_at: lease.expiresAt,
    })
    .execute();
}

export async function endLeases(
  db: Db,
  leases: readonly HeldLease[],
  agent: string,
  how: "released" | "broken",
): Promise<void> {
  for (const lease of leases) {
    await db.deleteFrom("leases").where("symbol_id", "=", lease.id).execute();
    await queueEvent(db, `lease.${how}`, agent, { address: addressOf(lease), holder: lease.agent, token: lease.token });
  }
}

export function describeLease(universe: string, lease: HeldLease): Lease {
  return {
    universe,
    symbol_id: lease.id,
    address: addressOf(lease),
    agent_id: lease.agent,
    token: lease.token,
    version: lease.version,
    blast_radius: JSON.parse(lease.blastRadius),
    expires_at: new Date(lease.expiresAt).toISOString(),
    intent: lease.intent,
  };
}

/** Whether `outer` is `inner` or its text holds it. */
export function covers(outer: Target, inner: Target): boolean {
  return outer.id === inner.id || inner.enclosing.includes(outer.id);
}

export function overlaps(left: Target, right: Target): boolean {
  return covers(left, right) || covers(right, left);
}

export async function targetAt(code: Code, place: Place): Promise<Target> {
  const located = place.name === "" ? undefined : await code.at(place);
  return located ? code.identities.targetOf(located.document, located.symbol) : fileTarget(place.path);
}

/** The leases that are on one of `places`, around it or inside it. */
export async function overlapping(
  code: Code,
  leases: readonly HeldLease[],
  places: readonly Place[],
): Promise<HeldLease[]> {
  const paths = new Set(leases.map(({ path }) => path));
  const targets = await Promise.all(places.filter(({ path }) => paths.has(path)).map((place) => targetAt(code, place)));
  // Here a place with no name is the code outside any symbol, which holds none of the file's symbols.
  return leases.filter((lease) => targets.some((target) => (target.name === "" ? covers : overlaps)(lease, target)));
}

export function leasedError(universe: string, lease: HeldLease, wanted: Place = lease): CosmError {
  const described = describeLease(universe, lease);
  const what = lease.name === "" ? `File ${lease.path}` : `Symbol ${lease.name}`;
  const purpose = lease.intent ? `${lease.agent} holds it for: ${lease.intent}. ` : "";
  const hint = `${purpose}Wait for it: cosm lease acquire ${shellWord(addressOf(wanted))} --wait 60`;
  return new CosmError("leased", `${what} locked by ${lease.agent} until ${described.expires_at}`, hint, {
    lease: described,
  });
}
