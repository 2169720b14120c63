import { type ColumnDataType, type Expression, type RawBuilder, sql } from "kysely";
import { type Engine, lookupName, tableWithColumns } from "../engine.ts";
import type { Db } from "../schema.ts";
import type { Column, Table } from "../tables/definition.ts";

/** The collation "C" orders by byte, as SQLite does, and no upgrade of the system can change it under an index. */
function typeOf(type: Column): ColumnDataType | Expression<unknown> {
  if (type.startsWith("text")) return sql`text collate "C"`;
  return type.startsWith("bytes") ? "bytea" : type === "integer" ? "bigint" : "double precision";
}

/**
 * A B-tree refuses an entry of over 2,700 bytes, and a name in a file may be longer. Such a column is indexed by its
 * hash, which `among` asks for.
 */
async function createIndex(db: Db, name: string, table: Table, columns: string[], isUnique: boolean): Promise<void> {
  const isBounded = (column: string): boolean => !table.unbounded?.includes(column);
  const [on, [first = ""]] = [sql.table(name), columns];
  const index = sql.id(isUnique ? `${name}_${first}` : lookupName(name, columns));
  const entry = (column: string): RawBuilder<unknown> =>
    isBounded(column) ? sql.id(column) : sql`hashtextextended(${sql.id(column)}, 0)`;
  if (isUnique) await sql`create unique index ${index} on ${on} (${sql.join(columns.map(entry))})`.execute(db);
  // A radix tree takes text of any length, but only one column, and cannot be unique.
  if (!isBounded(first))
    await sql`create index ${sql.id(lookupName(name, columns))} on ${on} using spgist (${sql.id(first)})`.execute(db);
  else if (!isUnique) await sql`create index ${index} on ${on} (${sql.join(columns.map(entry))})`.execute(db);
}

export const POSTGRES_ENGINE: Engine = {
  async createTable(db, name, table): Promise<void> {
    const builder = tableWithColumns(db, name, table, typeOf);
    const hasPlainKey = !table.key.some((column) => table.unbounded?.includes(column));
    await (hasPlainKey ? builder.addPrimaryKeyConstraint(`${name}_key`, table.key) : builder).execute();
    for (const columns of [...(hasPlainKey ? [] : [table.key]), ...(table.unique ?? [])])
      await createIndex(db, name, table, columns, true);
    for (const columns of table.indexes ?? []) await createIndex(db, name, table, columns, false);
  },

  among: (column, values) => sql`(hashtextextended(${sql.ref(column)}, 0), ${sql.ref(column)}) in
    (select hashtextextended(wanted, 0), wanted from unnest(array[${sql.join(values)}]::text[]) as wanted)`,

  /** Dropping the indexes would shut readers out. The planner's statistics would otherwise come only in a minute. */
  async fill(db, tables, work): Promise<void> {
    await sql`analyze index_files, index_symbols`.execute(db);
    await work();
    await sql`analyze ${sql.join([...tables.keys()].map((name) => sql.table(name)))}`.execute(db);
  },
};
