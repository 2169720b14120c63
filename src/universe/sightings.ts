// What each agent last saw of each symbol. An edit replaces text, so it must know what it replaces.
import { unique } from "../model/collections.ts";
import { compiledOnce, forLists, insertRows, padded } from "../store/rows.ts";
import type { Db } from "../store/schema.ts";
import { withMembers } from "../syntax/document.ts";
import type { Code, Located } from "./position.ts";

export interface Sighting {
  id: string;
  version: string;
  /** Set where the agent changed a symbol without reading all of it: it counts only if the agent knew this version. */
  follows?: string;
}

const sightingRows = compiledOnce((db, [agent, ...ids]: [string, ...string[]]) =>
  db
    .selectFrom("sightings")
    .select(["symbol_id", "version"])
    .where("agent_id", "=", agent)
    .where("symbol_id", "in", ids),
);

export async function lastSeen(db: Db, agent: string, ids: readonly string[]): Promise<Map<string, string>> {
  const rows = await forLists(unique(ids), (some) => sightingRows(db, [agent, ...padded(some)]));
  return new Map(rows.map(({ symbol_id, version }) => [symbol_id, version]));
}

/** Those of `sightings` that would change what is known. */
export async function newSightings(db: Db, agent: string, sightings: readonly Sighting[]): Promise<Sighting[]> {
  const known = await lastSeen(
    db,
    agent,
    sightings.map(({ id }) => id),
  );
  return sightings.filter(({ id, version, follows }) => {
    const seen = known.get(id);
    return seen !== version && (seen === undefined || follows === undefined || seen === follows);
  });
}

export async function recordSightings(db: Db, agent: string, sightings: readonly Sighting[]): Promise<void> {
  await storeSightings(db, agent, await newSightings(db, agent, sightings));
}

export async function storeSightings(db: Db, agent: string, fresh: readonly Sighting[]): Promise<void> {
  // Of two sightings of one symbol, the first counts.
  const rows = new Map(fresh.toReversed().map(({ id, version }) => [id, { agent_id: agent, symbol_id: id, version }]));
  await insertRows(db, "sightings", [...rows.values()], "replace");
}

/** Reading a class is reading its methods. */
export function sightingsOf(code: Code, { document, symbol }: Located): Promise<Sighting[]> {
  return Promise.all(
    withMembers(document, symbol).map(async (one) => ({
      id: await code.identities.idIn(document, one),
      version: one.version,
    })),
  );
}
