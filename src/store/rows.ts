import { deflateRawSync, inflateRawSync } from "node:zlib";
import { type Compilable, CompiledQuery, type Insertable, type QueryResult, sql } from "kysely";
import { chunksOf, remember } from "../model/collections.ts";
import { TABLES } from "./migrations.ts";
import type { Db, Tables } from "./schema.ts";
import { beforeCommit } from "./writing.ts";

const ROWS_PER_INSERT = 100;
const VALUES_PER_LIST = 500;

/** Marks a statement whose caller needs no answer. A driver may then report its failure only at the next that does. */
const UNANSWERED = { queryId: "unanswered" };

export const isUnanswered = ({ queryId }: CompiledQuery): boolean => queryId === UNANSWERED;

const { query: RAW_NODE } = CompiledQuery.raw("");

function run<Row>(
  db: Db,
  text: string,
  parameters: readonly unknown[],
  queryId = { queryId: "" },
): Promise<QueryResult<Row>> {
  return db.getExecutor().executeQuery<Row>({ sql: text, parameters, query: RAW_NODE, queryId });
}

/** Building a query costs more than running it, so each shape is built once for each engine. */
function textsByShape(): (db: Db, shape: string | number, build: () => Compilable) => string {
  const byEngine = new Map<object, Map<string | number, string>>();
  return (db, shape, build) =>
    remember(
      remember(byEngine, db.getExecutor().adapter, () => new Map()),
      shape,
      () => build().compile().sql,
    );
}

const insertText = textsByShape();

/** Inserts many rows. With `replace`, a row takes the place of the one that has its key. */
export async function insertRows<Name extends keyof Tables>(
  db: Db,
  table: Name,
  rows: readonly (Tables[Name] & Insertable<Tables[Name]>)[],
  onConflict: "fail" | "skip" | "replace" = "fail",
): Promise<void> {
  const columns = Object.keys(rows[0] ?? {}) as (keyof Tables[Name] & string)[];
  for (const batch of chunksOf(rows, ROWS_PER_INSERT)) {
    const text = insertText(db, `${table} ${onConflict} ${batch.length} ${columns}`, () =>
      insertion(db, table, columns, batch.length, onConflict),
    );
    const parameters: unknown[] = [];
    for (const row of batch) for (const column of columns) parameters.push(row[column]);
    await run(db, text, parameters, UNANSWERED);
  }
}

function insertion(db: Db, table: keyof Tables, columns: string[], count: number, onConflict: string): Compilable {
  const row = Object.fromEntries(columns.map((column) => [column, 0]));
  const insert = db.insertInto(table).values(Array(count).fill(row));
  if (onConflict === "fail") return insert;
  if (onConflict === "skip") return insert.onConflict((conflict) => conflict.doNothing());
  const key = TABLES.get(table)?.key ?? [];
  const updates = columns.filter((one) => !key.includes(one)).map((one) => [one, sql.ref(`excluded.${one}`)]);
  return insert.onConflict((conflict) => conflict.columns(key as never[]).doUpdateSet(Object.fromEntries(updates)));
}

/**
 * For queries so frequent that building them would cost more than running them. `build` must put each parameter into
 * its query once, in order, and nothing else that varies.
 */
export function compiledOnce<Parameters extends readonly unknown[], Row>(
  build: (db: Db, parameters: Parameters) => Compilable<Row>,
): (db: Db, parameters: Parameters) => Promise<Row[]> {
  const textOf = textsByShape();
  return async (db, parameters) =>
    (
      await run<Row>(
        db,
        textOf(db, parameters.length, () => build(db, parameters)),
        parameters,
      )
    ).rows;
}

/** As `compiledOnce`, for a change that gives nothing back, and so need not be waited for. */
export function changeOnce<Parameters extends readonly unknown[]>(
  build: (db: Db, parameters: Parameters) => Compilable,
): (db: Db, parameters: Parameters) => Promise<never[]> {
  const textOf = textsByShape();
  return async (db, parameters) => {
    await run(
      db,
      textOf(db, parameters.length, () => build(db, parameters)),
      parameters,
      UNANSWERED,
    );
    return [];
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

/** Repeats a value so that lists for `in` come in few lengths, and each length's statement is prepared once. */
export function padded<Value>(values: readonly Value[]): Value[] {
  const length = Math.min(2 ** Math.ceil(Math.log2(values.length)), VALUES_PER_LIST);
  return [...values, ...Array(Math.max(0, length - values.length)).fill(values[0])];
}

const metaRows = compiledOnce((db, _: []) => db.selectFrom("meta").selectAll().orderBy("key"));

interface Meta {
  values: Promise<Map<string, string>>;
  changed: Map<string, string>;
}

/** A transaction reads `meta` once and writes it once, at its end, so nothing else may read the table in a write. */
const metas = new WeakMap<Db, Meta>();

function metaOf(db: Db): Meta {
  const meta = metas.get(db) ?? {
    values: metaRows(db, []).then((rows) => new Map(rows.map(({ key, value }) => [key, value]))),
    changed: new Map(),
  };
  metas.set(db, meta);
  return meta;
}

export async function readMeta(db: Db): Promise<Map<string, string>> {
  const { values, changed } = metaOf(db);
  return new Map([...(await values), ...changed]);
}

function noteMeta(db: Db, key: string, value: string): void {
  const { changed } = metaOf(db);
  const rows = (): Tables["meta"][] => [...changed].map(([name, text]) => ({ key: name, value: text }));
  if (changed.size === 0) beforeCommit(db, () => insertRows(db, "meta", rows(), "replace"));
  changed.set(key, value);
}

export async function writeMeta(db: Db, key: string, value: string): Promise<void> {
  await metaOf(db).values;
  noteMeta(db, key, value);
}

/** Takes `count` numbers greater than all that the counter has given before, and gives the first. */
export async function takeNumbers(db: Db, counter: string, count = 1): Promise<number> {
  const { values, changed } = metaOf(db);
  const [key, stored] = [`counter.${counter}`, await values];
  const last = Number(changed.get(key) ?? stored.get(key) ?? 0);
  noteMeta(db, key, String(last + count));
  return last + 1;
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
