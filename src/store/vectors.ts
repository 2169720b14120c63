// Vectors lie in a plain table, so a universe needs no extension to be opened, copied or checked. Only ranking does:
// sqlite-vec, or pgvector. The price is that there is no index, and the extension reads each candidate.
import { type RawBuilder, sql } from "kysely";
import { originOf } from "./memory.ts";
import { insertRows } from "./rows.ts";
import type { Db } from "./schema.ts";

/** Vectors can be compared only within one of these. */
export interface Space {
  model: string;
  dimensions: number;
}

/** Scaled to whole numbers of one byte, which keeps the direction and takes a sixth of the room. */
function vectorText(vector: readonly number[]): string {
  const largest = vector.reduce((most, one) => Math.max(most, Math.abs(one)), 0) || 1;
  return JSON.stringify(vector.map((one) => Math.round((127 * one) / largest)));
}

export async function storeVectors(
  db: Db,
  model: string,
  vectors: readonly { version: string; vector: readonly number[] }[],
  now: number,
): Promise<void> {
  const rows = vectors.map(({ version, vector }) => ({
    model,
    dimensions: vector.length,
    version,
    vector: vectorText(vector),
    stored_at: now,
  }));
  await insertRows(db, "vectors", rows, "skip");
}

export async function embeddedVersions(db: Db, { model, dimensions }: Space): Promise<Set<string>> {
  const query = db.selectFrom("vectors").select("version").where("model", "=", model);
  return new Set((await query.where("dimensions", "=", dimensions).execute()).map(({ version }) => version));
}

/** Deletes those that the trunk has no use for. Recent ones stay, since a branch or a disk may have. */
export async function sweepVectors(db: Db, horizon: number): Promise<number> {
  const unused = sql<string>`(select version from vectors except select version from index_symbols)`;
  const deletion = db.deleteFrom("vectors").where("stored_at", "<", horizon).where("version", "in", unused);
  return Number((await deletion.executeTakeFirst()).numDeletedRows);
}

export interface VectorExtension {
  distanceTo(vector: string): RawBuilder<number | null>;
  /** The rows of a JSON list of texts. */
  listed(json: string): RawBuilder<string>;
}

const SQLITE_VEC: VectorExtension = {
  distanceTo: (vector) => sql`vec_distance_cosine(vec_int8(vector), (select vec_int8(${vector})))`,
  listed: (json) => sql`(select value from json_each(${json}))`,
};

async function pgvector(db: Db): Promise<VectorExtension | undefined> {
  const { rows } = await sql<{ schema: string }>`
    select nspname::text as schema from pg_extension join pg_namespace on pg_namespace.oid = extnamespace
    where extname = 'vector' and has_schema_privilege(extnamespace, 'usage')`.execute(db);
  if (!rows[0]) return undefined;
  // A universe's own schema is all that is on its search path.
  const [type, distance] = [sql.id(rows[0].schema, "vector"), sql.id(rows[0].schema, "cosine_distance")];
  return {
    distanceTo: (vector) => sql`${distance}(vector::${type}, (select ${vector}::text::${type}))`,
    listed: (json) => sql`(select json_array_elements_text(${json}::json))`,
  };
}

const loaded = new WeakSet<object>();

/** Undefined where the database has none. */
export async function vectorExtension(db: Db): Promise<VectorExtension | undefined> {
  const { loadExtension } = originOf(db);
  if (!loadExtension) return pgvector(db);
  try {
    if (!loaded.has(loadExtension)) loadExtension((await import("sqlite-vec")).getLoadablePath());
    loaded.add(loadExtension);
    return SQLITE_VEC;
  } catch {
    // It is built for only some platforms.
    return undefined;
  }
}

/** The nearest of `versions`, nearest first, each with its cosine. */
export async function nearestVersions(
  db: Db,
  { distanceTo, listed }: VectorExtension,
  { model, vector }: { model: string; vector: readonly number[] },
  versions: readonly string[],
  limit: number,
): Promise<Map<string, number>> {
  const rows = await db
    .selectFrom("vectors")
    .select(["version", distanceTo(vectorText(vector)).as("distance")])
    .where("model", "=", model)
    .where("dimensions", "=", vector.length)
    .where("version", "in", listed(JSON.stringify(versions)))
    .orderBy(sql`distance nulls last`)
    .orderBy("version")
    .limit(limit)
    .execute();
  // A vector of zeros has no direction, and so no distance.
  return new Map(
    rows.flatMap(({ version, distance }) => (Number.isFinite(distance) ? [[version, 1 - Number(distance)]] : [])),
  );
}
