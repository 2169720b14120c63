import { deflateRawSync, inflateRawSync } from "node:zlib";
import { type Compilable, CompiledQuery, type Insertable, sql } from "kysely";
import { chunksOf } from "../model/collections.ts";
import type { Db, Tables } from "./schema.ts";

const ROWS_PER_INSERT = 100;
const VALUES_PER_LIST = 500;

/** Inserts many rows. Building a query costs more than running it, so one is built for all the full batches. */
export async function insertRows<Name extends keyof Tables>(
  db: Db,
  table: Name,
  rows: readonly (Tables[Name] & Insertable<Tables[Name]>)[],
  onConflict: "fail" | "skip" = "fail",
): Promise<void> {
  const columns = Object.keys(rows[0] ?? {}) as (keyof Tables[Name])[];
  let query: CompiledQuery | undefined;
  for (const batch of chunksOf(rows, ROWS_PER_INSERT)) {
    if (!query || batch.length < ROWS_PER_INSERT) {
      const insert = db.insertInto(table).values(batch as never);
      query = (onConflict === "skip" ? insert.onConflict((conflict) => conflict.doNothing()) : insert).compile();
    }
    const parameters: unknown[] = [];
    for (const row of batch) for (const column of columns) parameters.push(row[column]);
    await db.executeQuery(CompiledQuery.raw(query.sql, parameters));
  }
}

/**
 * For queries so frequent that building them would cost more than running them. `build` must put each parameter into
 * its query once, in order, and nothing else that varies.
 */
export function compiledOnce<Parameters extends readonly unknown[], Row>(
  build: (db: Db, parameters: Parameters) => Compilable<Row>,
): (db: Db, parameters: Parameters) => Promise<Row[]> {
  const byEngine = new WeakMap<object, string[]>();
  return async (db, parameters) => {
    const executor = db.getExecutor();
    const byCount = byEngine.get(executor.adapter) ?? [];
    byEngine.set(executor.adapter, byCount);
    const text = byCount[parameters.length] ?? build(db, parameters).compile().sql;
    byCount[parameters.length] = text;
    return (await executor.executeQuery<Row>(CompiledQuery.raw(text, [...parameters]))).rows;
  };
}

/** Runs `query` on lists short enough for SQL's `in`, and joins what it gives. */
export async function forLists<Value, Row>(
  values: readonly Value[],
  query: (some: Value[]) => Promise<Row[]>,
): Promise<Row[]> {
  const rows: Row[][] = [];
  for (const some of chunksOf(values, VALUES_PER_LIST)) rows.push(await query(some));
  return rows.flat();
}

const metaRows = compiledOnce((db, _: []) => db.selectFrom("meta").selectAll());

export async function readMeta(db: Db): Promise<Map<string, string>> {
  const rows = await metaRows(db, []);
  return new Map(rows.map(({ key, value }) => [key, value]));
}

export async function writeMeta(db: Db, key: string, value: string): Promise<void> {
  await db
    .insertInto("meta")
    .values({ key, value })
    .onConflict((conflict) => conflict.column("key").doUpdateSet({ value }))
    .execute();
}

/** Takes `count` numbers greater than all that the counter has given before, and gives the first. */
export async function takeNumbers(db: Db, counter: string, count = 1): Promise<number> {
  const { rows } = await sql<{ value: string }>`
    insert into meta (key, value) values (${`counter.${counter}`}, ${String(count)})
    on conflict (key) do update set value = cast(cast(meta.value as bigint) + cast(excluded.value as bigint) as text)
    returning value`.execute(db);
  return Number(rows[0]?.value) - count + 1;
}

const RAW = 0;
const DEFLATE = 1;
// Setting zlib up costs as much as storing several small pieces.
const WORTH_COMPRESSING_BYTES = 4096;

const SHRINKS_FROM_BYTES = 200;

/** `tightly` spends time to save space, for what there is much of and is seldom read. */
export function pack(bytes: Uint8Array, tightly = false): { codec: number; bytes: Uint8Array } {
  const least = tightly ? SHRINKS_FROM_BYTES : WORTH_COMPRESSING_BYTES;
  const deflated = bytes.length >= least && deflateRawSync(bytes, { level: tightly ? 6 : 1 });
  return deflated && deflated.length < bytes.length ? { codec: DEFLATE, bytes: deflated } : { codec: RAW, bytes };
}

/** Undefined when the stored bytes are too damaged to unpack. */
export function unpack(codec: number, bytes: Uint8Array): Uint8Array | undefined {
  try {
    return codec === RAW ? bytes : inflateRawSync(bytes);
  } catch {
    return undefined;
  }
}
