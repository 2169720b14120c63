// A universe in a schema of its own.
import { existsSync, rmSync } from "node:fs";
import { type Kysely, sql } from "kysely";
import { CosmError } from "../../model/errors.ts";
import { readPages, writePage } from "../copy.ts";
import { Listeners } from "../listeners.ts";
import { TABLES } from "../migrations.ts";
import type { Db, Tables } from "../schema.ts";
import { openSqliteStore } from "../sqlite.ts";
import type { Store } from "../store.ts";
import { runWrite } from "../writing.ts";
import type { Connections } from "./connections.ts";
import type { News } from "./news.ts";
import type { SchemaTransactions } from "./transactions.ts";

/** The longest that news can be late when the server that made it died before telling. */
const POLL_MS = 1000;

export function storeOver(transactions: SchemaTransactions<Tables>, connections: Connections, news: News): Store {
  const { schema } = transactions;
  const listeners = new Listeners(POLL_MS);
  const stopFollowing = news.follow(schema, () => listeners.wake());
  const store: Store = {
    read: (work) => transactions.read(work),
    async write<Result>(work: (db: Kysely<Tables>) => Promise<Result>): Promise<Result> {
      const [result, hasNews] = await transactions.write((db) => runWrite(db, work));
      if (hasNews) {
        listeners.wake();
        news.tell(schema);
      }
      return result;
    },
    now: (db) => transactions.now(db),
    onEvents: (listener) => listeners.add(listener),
    integrityProblems: () => transactions.read(integrityProblems),
    async compact(): Promise<void> {
      // Only a rewrite removes deleted bytes, and it shuts everyone out, so it is kept for what people ask to erase.
      await connections.run(`vacuum (full) ${schema}.prompts`);
      await connections.run(`vacuum (analyze) ${[...TABLES.keys()].map((name) => `${schema}.${name}`).join(", ")}`);
    },
    backup: (file) => copyToSqlite(store, file),
    close: async () => stopFollowing(),
  };
  return store;
}

/** PostgreSQL checks each page as it is read, where checksums are on. This adds what its catalog knows. */
async function integrityProblems(db: Db): Promise<string[]> {
  const { rows } = await sql<{ name: string; is_valid: number | null }>`
    select relname::text as name, indisvalid as is_valid from pg_class left join pg_index on indexrelid = pg_class.oid
    where relnamespace = current_schema()::regnamespace order by relname`.execute(db);
  const present = new Set(rows.map(({ name }) => name));
  return [
    ...[...TABLES.keys()].filter((name) => !present.has(name)).map((name) => `The table ${name} is missing`),
    ...rows.filter(({ is_valid }) => is_valid === 0).map(({ name }) => `The index ${name} is invalid`),
  ];
}

async function copyToSqlite(store: Store, file: string): Promise<void> {
  if (existsSync(file)) throw new CosmError("exists", `${file} exists already`, "Name a new file.");
  const copy = await openSqliteStore(file, { create: true });
  try {
    await readPages(store, (page) => writePage(copy, page)).finally(() => copy.close());
  } catch (error) {
    // Half a universe must not be taken for a backup.
    rmSync(file, { force: true });
    throw error;
  }
}
