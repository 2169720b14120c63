import type { SelectQueryBuilder } from "kysely";
import { addressOf, type Place } from "../../model/code.ts";
import { unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import type { Lease } from "../../model/shapes.ts";
import { shellWord } from "../../model/text.ts";
import { queueEvent } from "../../store/events.ts";
import { changeOnce, compiledOnce, forLists, insertRows, padded } from "../../store/rows.ts";
import type { Db, Tables } from "../../store/schema.ts";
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

const activeAt = (db: Db, now: number): SelectQueryBuilder<Tables, "leases", Tables["leases"]> =>
  db.selectFrom("leases").selectAll().where("expires_at", ">", now);

const allRows = compiledOnce((db, [now]: [number]) => activeAt(db, now));
const rowsBy = (
  column: "symbol_id" | "path" | "agent_id",
): ((db: Db, values: string[]) => Promise<Tables["leases"][]>) =>
  compiledOnce((db, values: string[]) => db.selectFrom("leases").selectAll().where(column, "in", values));
const ROWS_BY = { id: rowsBy("symbol_id"), path: rowsBy("path"), agent: rowsBy("agent_id") };
const rowsInside = compiledOnce((db, [now, pattern]: [number, string]) =>
  activeAt(db, now).where("enclosing", "like", pattern),
);
const deleteLease = changeOnce((db, [id]: [string]) => db.deleteFrom("leases").where("symbol_id", "=", id));
export const deleteExpiredLeases = changeOnce((db, [now]: [number]) =>
  db.deleteFrom("leases").where("expires_at", "<=", now),
);

/** Each once, oldest first. */
function fromRows(rows: readonly Tables["leases"][]): HeldLease[] {
  const distinct = [...new Map(rows.map((row) => [row.symbol_id, row])).values()];
  return distinct
    .sort((left, right) => left.token - right.token)
    .map((row) => ({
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

export async function activeLeases(db: Db, now: number): Promise<HeldLease[]> {
  return fromRows(await allRows(db, [now]));
}

async function rowsWith(
  db: Db,
  now: number,
  field: keyof typeof ROWS_BY,
  values: readonly string[],
): Promise<Tables["leases"][]> {
  const rows = await forLists(unique(values), (some) => ROWS_BY[field](db, padded(some)));
  return rows.filter((row) => row.expires_at > now);
}

/** Frequent requests read only the leases that concern them, so that they cost the same however many others are held. */
export async function leasesWith(
  db: Db,
  now: number,
  field: keyof typeof ROWS_BY,
  values: readonly string[],
): Promise<HeldLease[]> {
  return fromRows(await rowsWith(db, now, field, values));
}

const idsAround = (targets: readonly Target[]): string[] => targets.flatMap(({ id, enclosing }) => [id, ...enclosing]);

export function leasesCovering(db: Db, now: number, targets: readonly Target[]): Promise<HeldLease[]> {
  return leasesWith(db, now, "id", idsAround(targets));
}

export async function leasesOverlapping(db: Db, now: number, targets: readonly Target[]): Promise<HeldLease[]> {
  const inside = targets.map(({ id }) => rowsInside(db, [now, `%"${id}"%`]));
  return fromRows((await Promise.all([rowsWith(db, now, "id", idsAround(targets)), ...inside])).flat());
}

export async function putLease(db: Db, lease: HeldLease): Promise<void> {
  const row = {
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
  };
  await insertRows(db, "leases", [row], "replace");
}

export async function endLeases(
  db: Db,
  leases: readonly HeldLease[],
  agent: string,
  how: "released" | "broken",
): Promise<void> {
  for (const lease of leases) {
    await deleteLease(db, [lease.id]);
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
