// A store as pages of rows, which any other store can take, whatever engine holds each.
import { type RawBuilder, sql } from "kysely";
import { CosmError } from "../model/errors.ts";
import { TABLES } from "./migrations.ts";
import { insertRows } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";
import type { Store } from "./store.ts";
import type { Column, Table } from "./tables/definition.ts";

export type Cell = string | number | Uint8Array | null;

/** Some rows of one table, in the order of its key. */
export interface Page {
  table: string;
  columns: string[];
  rows: Cell[][];
}

const PAGE_ROWS = 5000;
/** A page ends with the row that takes it past this. */
const PAGE_BYTES = 4_000_000;

const list = (columns: readonly string[]): RawBuilder<unknown> => sql.join(columns.map((column) => sql.id(column)));

async function rowsAfter(
  db: Db,
  name: string,
  table: Table,
  last?: Record<string, Cell>,
): Promise<Record<string, Cell>[]> {
  const key = list(table.key);
  const after = last ? sql`where (${key}) > (${sql.join(table.key.map((column) => last[column]))})` : sql``;
  const source = sql`from ${sql.table(name)} ${after} order by ${key}`;
  const lengths = Object.entries(table.columns).map(([column, type]) =>
    type === "integer" || type === "number" ? sql`8` : sql`coalesce(octet_length(${sql.id(column)}), 0)`,
  );
  // Sizes come first, since a few rows may hold more than memory does.
  const sizes = await sql<{
    size: number;
  }>`select ${sql.join(lengths, sql` + `)} as size ${source} limit ${PAGE_ROWS}`.execute(db);
  let count = 0;
  for (let bytes = 0; count < sizes.rows.length && bytes < PAGE_BYTES; count++) bytes += sizes.rows[count]?.size ?? 0;
  if (count === 0) return [];
  const columns = list(Object.keys(table.columns));
  return (await sql<Record<string, Cell>>`select ${columns} ${source} limit ${count}`.execute(db)).rows;
}

/**
 * Gives `take` every row of one consistent state, a page at a time. One transaction lasts until the last `take` has
 * ended, and a SQLite store runs no other meanwhile: for a slow reader, read a backup instead.
 */
export function readPages(
  store: Store,
  take: (page: Page) => Promise<void>,
  { without = [] }: { without?: readonly (keyof Tables)[] } = {},
): Promise<void> {
  return store.read(async (db) => {
    for (const [name, table] of TABLES) {
      if (without.includes(name)) continue;
      const columns = Object.keys(table.columns);
      for (
        let rows = await rowsAfter(db, name, table);
        rows.length > 0;
        rows = await rowsAfter(db, name, table, rows.at(-1))
      )
        await take({ table: name, columns, rows: rows.map((row) => columns.map((column) => row[column] ?? null)) });
    }
  });
}

function fits(cell: unknown, type: Column): boolean {
  if (cell === null) return type.endsWith("?");
  if (type === "number") return Number.isFinite(cell);
  if (type === "integer") return Number.isSafeInteger(cell);
  return type.startsWith("bytes") ? cell instanceof Uint8Array : typeof cell === "string";
}

function badPage(reason: string): CosmError {
  const hint = "Both sides must have the same storage format: upgrade the older one.";
  return new CosmError("invalid", `These are not rows of a universe: ${reason}`, hint);
}

function checkedRows({ table: name, columns, rows }: Page): Record<string, unknown>[] {
  const table = TABLES.get(name as keyof Tables);
  if (!table) throw badPage(`there is no table ${name}`);
  const expected = Object.keys(table.columns);
  if (!Array.isArray(columns) || columns.length !== expected.length || !expected.every((one) => columns.includes(one)))
    throw badPage(`${name} has the columns ${expected.join(", ")}`);
  if (!Array.isArray(rows)) throw badPage(`${name} has no list of rows`);
  return rows.map((row) => {
    if (!Array.isArray(row) || row.length !== columns.length) throw badPage(`a row of ${name} has the wrong length`);
    const cells = Object.fromEntries(columns.map((column, at) => [column, row[at]]));
    for (const [column, type] of Object.entries(table.columns))
      if (!fits(cells[column], type)) throw badPage(`${name}.${column} must be ${type.replace("?", " or null")}`);
    return cells;
  });
}

/**
 * Adds a page to a store that began empty. A row whose key is there already is left out, so a page may be written twice.
 * Only the rows' shapes are checked: `fsck` tells whether they make a universe.
 */
export async function writePage(store: Store, page: Page): Promise<void> {
  const rows = checkedRows(page);
  await store.write((db) => insertRows(db, page.table as keyof Tables, rows as never[], "skip"));
}
