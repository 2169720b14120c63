// An engram in a SQLite file. A write is on the disk before it is acknowledged.
import { mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Database, Statement } from "better-sqlite3";
import { remember } from "../../model/collections.ts";
import { asCosmError, CosmError } from "../../model/errors.ts";
import { beginImmediate, openSqlite } from "../../model/sqlite-file.ts";
import { openSqlStore, type SqlSession } from "./sql-store.ts";
import type { EngramStore } from "./store.ts";

const LOCK_PAUSE_MS = 2;

function openDurably(file: string): Database {
  let database: Database | undefined;
  try {
    mkdirSync(dirname(file), { recursive: true });
    database = openSqlite(file);
    database.pragma("journal_mode = wal");
    database.pragma("synchronous = full");
    return database;
  } catch (error) {
    database?.close();
    const { code, message } = asCosmError(error);
    throw new CosmError(code, `Cannot keep an engram in ${file}: ${message}`, "Check that file, or name another.");
  }
}

export function openSqliteStore(file: string, engram: string): Promise<EngramStore> {
  const database = openDurably(resolve(file));
  const statements = new Map<string, Statement>();
  const session: SqlSession = {
    serial: "integer primary key autoincrement",
    run: async <Row>(text: string, ...parameters: unknown[]) => {
      const statement = remember(statements, text, () => database.prepare(text));
      if (statement.reader) return statement.all(parameters) as Row[];
      statement.run(parameters);
      return [];
    },
    transaction: async (work) => {
      await beginImmediate(database, LOCK_PAUSE_MS);
      try {
        const result = await work();
        database.exec("commit");
        return result;
      } finally {
        if (database.inTransaction) database.exec("rollback");
      }
    },
    close: async () => void database.close(),
  };
  return openSqlStore(session, engram);
}
