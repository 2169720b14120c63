import { resolve } from "node:path";
import type { Database } from "better-sqlite3";
import { Kysely, sql } from "kysely";
import { CosmError } from "../model/errors.ts";
import { openSqlite } from "../model/sqlite-file.ts";
import { Listeners } from "./listeners.ts";
import { withOrigin } from "./memory.ts";
import { MIGRATIONS, type Migration, newerFormatError } from "./migrations.ts";
import type { Db, Tables } from "./schema.ts";
import { sqliteDialect } from "./sqlite-driver.ts";
import type { Store } from "./store.ts";
import { runWrite } from "./writing.ts";

/** "cosm" in ASCII, in the header field that SQLite keeps for telling applications' files apart. */
const APPLICATION_ID = 0x636f736d;
const POLL_MS = 100;

interface Layout {
  migrations: readonly Migration[];
  applicationId: number;
}

/** Opens a universe's file, making it if `create` is set, and brings it to the current format. */
export async function openSqliteStore<Rows = Tables>(
  file: string,
  { create = false, ...given }: { create?: boolean } & Partial<Layout> = {},
): Promise<Store<Rows>> {
  const layout = { migrations: MIGRATIONS, applicationId: APPLICATION_ID, ...given };
  const database = openSqlite(file, { mustExist: !create });
  try {
    const format = formatOf(database, layout);
    const isBlank = (): boolean => database.pragma("schema_version", { simple: true }) === 0;
    if (format === 0 && !(create && isBlank())) throw notAUniverse(file);
    database.pragma("journal_mode = WAL");
    // A reopened WAL database starts at NORMAL, which can lose the last commits when power fails.
    database.pragma("synchronous = FULL");
    database.pragma("fullfsync = ON");
    database.pragma("cache_size = -32000");
    database.pragma("journal_size_limit = 16000000");
    const store = storeOver<Rows>(database);
    if (format < layout.migrations.length) await store.write((db) => migrate(db as unknown as Db, database, layout));
    return store;
  } catch (error) {
    database.close();
    throw error;
  }
}

function notAUniverse(file: string): CosmError {
  return new CosmError("damaged", `${file} is not a cosm universe`, "Use a file that cosm init or cosm backup made.");
}

function formatOf(database: Database, { migrations, applicationId }: Layout): number {
  const newest = migrations.length;
  const format = Number(database.pragma("user_version", { simple: true }));
  if (format > 0 && database.pragma("application_id", { simple: true }) !== applicationId) {
    throw notAUniverse(database.name);
  }
  if (format <= newest) return format;
  throw newerFormatError(database.name, format, newest);
}

async function migrate(db: Db, database: Database, layout: Layout): Promise<void> {
  const { migrations, applicationId } = layout;
  // Read again under the lock: another process may have migrated meanwhile.
  for (const migration of migrations.slice(formatOf(database, layout))) await migration(db);
  database.pragma(`application_id = ${applicationId}`);
  database.pragma(`user_version = ${migrations.length}`);
}

function storeOver<Rows>(database: Database): Store<Rows> {
  const db = new Kysely<Rows>({ dialect: sqliteDialect(database) });
  const origin = { name: resolve(database.name), isFar: false, loadExtension: database.loadExtension.bind(database) };
  // SQLite tells no other process of a commit.
  const listeners = new Listeners(POLL_MS);
  return {
    read: (work) =>
      db
        .transaction()
        .setAccessMode("read only")
        .execute((inner) => work(withOrigin(inner, origin))),
    async write<Result>(work: (db: Kysely<Rows>) => Promise<Result>): Promise<Result> {
      const [result, hasNews] = await db.transaction().execute((inner) => runWrite(withOrigin(inner, origin), work));
      if (hasNews) listeners.wake();
      return result;
    },
    now: async () => Date.now(),
    onEvents: (listener) => listeners.add(listener),
    async integrityProblems(): Promise<string[]> {
      const { rows } = await sql<{ integrity_check: string }>`pragma integrity_check`.execute(db);
      return rows.map((row) => row.integrity_check).filter((line) => line !== "ok");
    },
    async compact(): Promise<void> {
      await sql`vacuum`.execute(db);
      await sql`pragma wal_checkpoint(truncate)`.execute(db);
    },
    async backup(file): Promise<void> {
      await sql`vacuum into ${file}`.execute(db);
    },
    async close(): Promise<void> {
      await db.destroy();
      database.close();
    },
  };
}
