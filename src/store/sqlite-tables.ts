import { type ColumnDataType, sql } from "kysely";
import { type Engine, lookupName, tableWithColumns } from "./engine.ts";
import type { Db } from "./schema.ts";
import type { Column, Table } from "./tables/definition.ts";

/** SQLite keeps a fraction in an `integer` column. */
const typeOf = (type: Column): ColumnDataType =>
  type.startsWith("bytes") ? "blob" : type.startsWith("text") ? "text" : "integer";

async function createLookups(db: Db, name: string, { indexes = [] }: Table): Promise<void> {
  for (const columns of indexes)
    await db.schema.createIndex(lookupName(name, columns)).on(name).columns(columns).execute();
}

export const SQLITE_ENGINE: Engine = {
  async createTable(db, name, table): Promise<void> {
    let builder = tableWithColumns(db, name, table, typeOf).addPrimaryKeyConstraint(`${name}_key`, table.key);
    for (const columns of table.unique ?? []) builder = builder.addUniqueConstraint(`${name}_${columns[0]}`, columns);
    await (table.clustered ? builder.modifyEnd(sql`without rowid`) : builder).execute();
    await createLookups(db, name, table);
  },

  among: (column, values) => sql`${sql.ref(column)} in (${sql.join(values)})`,

  /** The secondary indexes are made afterwards, since sorting once is far quicker than inserting in order. */
  async fill(db, tables, work): Promise<void> {
    for (const [name, { indexes = [] }] of tables)
      for (const columns of indexes) await db.schema.dropIndex(lookupName(name, columns)).execute();
    await work();
    for (const [name, table] of tables) await createLookups(db, name, table);
  },
};
