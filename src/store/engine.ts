// What SQLite and PostgreSQL do differently. All other queries are the same on both.
import type { ColumnDataType, CreateTableBuilder, DialectAdapter, Expression, SqlBool } from "kysely";
import type { Db } from "./schema.ts";
import type { Column, Table } from "./tables/definition.ts";

/** Each dialect's adapter is one of these, so that a transaction is all that its users need. */
export interface Engine {
  createTable(db: Db, name: string, table: Table): Promise<void>;
  /** Whether an `unbounded` column holds one of `values`, in a form that its index can answer. */
  among(column: string, values: readonly string[]): Expression<SqlBool>;
  /** Runs `work`, which fills these empty tables. */
  fill(db: Db, tables: ReadonlyMap<string, Table>, work: () => Promise<void>): Promise<void>;
}

export function engineOf(db: Db): Engine {
  return db.getExecutor().adapter as DialectAdapter & Engine;
}

export const lookupName = (table: string, columns: readonly string[]): string => `${table}_by_${columns[0]}`;

export function tableWithColumns(
  db: Db,
  name: string,
  { columns }: Table,
  typeOf: (type: Column) => ColumnDataType | Expression<unknown>,
): CreateTableBuilder<string, string> {
  let builder: CreateTableBuilder<string, string> = db.schema.createTable(name);
  for (const [column, type] of Object.entries(columns))
    builder = builder.addColumn(column, typeOf(type), (one) => (type.endsWith("?") ? one : one.notNull()));
  return builder;
}
