// Looking into, and damaging, a universe's file without going through cosm.
import { join } from "node:path";
import Database from "better-sqlite3";
import { onTestFinished } from "vitest";
import { openSqliteStore } from "../store/sqlite.ts";
import { scratch } from "./repository.ts";

export const universeFile = (root: string) => join(root, ".cosm", "universe.db");

export function withDatabase<Result>(file: string, work: (database: Database.Database) => Result) {
  const database = new Database(file);
  try {
    return work(database);
  } finally {
    database.close();
  }
}

/** A store with empty tables, which goes when the test ends. */
export async function emptyStore() {
  const file = join(scratch(), "universe.db");
  const store = await openSqliteStore(file, { create: true });
  onTestFinished(() => store.close());
  return { file, store };
}

/** The SQL that makes the file again. */
export function dump(file: string) {
  return withDatabase(file, (database) => {
    const column = (query: string) => database.prepare<[], string>(query).pluck().all();
    const rows = column("select name from sqlite_schema where type = 'table'").flatMap((table) => {
      const values = column(`select name from pragma_table_info('${table}')`).map((name) => `quote("${name}")`);
      return column(`select ${values.join(" || ', ' || ")} from "${table}"`).map(
        (row) => `INSERT INTO "${table}" VALUES (${row})`,
      );
    });
    const header = ["application_id", "user_version"].map((name) => `PRAGMA ${name} = ${column(`pragma ${name}`)}`);
    const schema = column("select sql from sqlite_schema where sql is not null");
    return [...header, ...schema, ...rows].map((line) => `${line};\n`).join("");
  });
}
