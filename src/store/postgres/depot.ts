// A depot in a PostgreSQL database: the schema `cosm_catalog`, and `cosm_u_ID` for each universe.
import { type Kysely, sql } from "kysely";
import { CosmError, systemCode } from "../../model/errors.ts";
import type { Depot } from "../depot.ts";
import { CATALOG_MIGRATIONS, checkedId, storeExistsError } from "../depot-rules.ts";
import { MIGRATIONS, type Migration } from "../migrations.ts";
import type { Db, Tables } from "../schema.ts";
import type { Store } from "../store.ts";
import type { CatalogTables } from "../tables/catalog.ts";
import { runWrite } from "../writing.ts";
import { Connections, clientConfig } from "./connections.ts";
import { type News, NotifiedNews } from "./news.ts";
import { storeOver } from "./store.ts";
import { type Patience, SchemaTransactions } from "./transactions.ts";

/** The catalog has connections of its own, so that busy universes cannot keep a request from being let in. */
const MOST_CONNECTIONS = { universes: 16, catalog: 3 };
const PATIENCE: Patience = { idleWriterMs: 30_000, lockMs: 60_000 };
/** "cosm" in ASCII. Servers that start together take this advisory lock to make the catalog. */
const STARTING_LOCK = 0x636f736d;

export interface Lines {
  universes: Connections;
  catalog: Connections;
  news: News;
}

export function openPostgresDepot(url: string, patience?: Patience): Promise<Depot> {
  const config = clientConfig(url);
  const universes = new Connections(config, MOST_CONNECTIONS.universes);
  const catalog = new Connections(config, MOST_CONNECTIONS.catalog);
  return depotOver({ universes, catalog, news: new NotifiedNews(config) }, patience);
}

export async function depotOver(lines: Lines, patience = PATIENCE): Promise<Depot> {
  const close = async (): Promise<void> =>
    void (await Promise.all([lines.news.close(), lines.universes.close(), lines.catalog.close()]));
  const catalog = new SchemaTransactions<CatalogTables>(
    lines.catalog,
    "cosm_catalog",
    CATALOG_MIGRATIONS.length,
    patience,
  );
  try {
    await assertUtf8(lines.catalog);
    await catalog.write(
      (db) => migrate(db, CATALOG_MIGRATIONS),
      `select pg_advisory_xact_lock(${STARTING_LOCK}); ${schemaStatements(catalog.schema, "if not exists")}`,
    );
  } catch (error) {
    await close();
    throw error;
  }
  const schemaOf = (id: string): string => `cosm_u_${checkedId(id)}`;
  const transactionsOf = (id: string): SchemaTransactions<Tables> =>
    new SchemaTransactions(lines.universes, schemaOf(id), MIGRATIONS.length, patience);
  return {
    dialect: "postgres",
    read: (work) => catalog.read(work),
    write: (work) => catalog.write(work),
    async createStore(id): Promise<Store> {
      const transactions = transactionsOf(id);
      await transactions
        .write((db) => migrate(db, MIGRATIONS), schemaStatements(transactions.schema))
        .catch((error) => {
          throw /^(42P06|23505)$/.test(systemCode(error)) ? storeExistsError(id) : error;
        });
      return storeOver(transactions, lines.universes, lines.news);
    },
    async openStore(id): Promise<Store> {
      const transactions = transactionsOf(id);
      if ((await transactions.read(formatOf)) < MIGRATIONS.length)
        await transactions.write((db) => migrate(db, MIGRATIONS));
      return storeOver(transactions, lines.universes, lines.news);
    },
    async dropStore(id): Promise<void> {
      // Every transaction begins with the table `store`, so dropping it first waits for them and cannot deadlock.
      await lines.universes.run(`set local lock_timeout = ${patience.lockMs};
        drop table if exists ${schemaOf(id)}.store; drop schema if exists ${schemaOf(id)} cascade`);
    },
    close,
  };
}

async function assertUtf8(connections: Connections): Promise<void> {
  const [row] = await connections.run<{ server_encoding: string }>("show server_encoding");
  if (row?.server_encoding === "UTF8") return;
  const hint = "Make one that can hold any text: createdb --encoding UTF8 --template template0 NAME";
  throw new CosmError("invalid", `The database's encoding is ${row?.server_encoding}`, hint);
}

function schemaStatements(schema: string, unlessPresent = ""): string {
  return `create schema ${unlessPresent} ${schema}; create table ${unlessPresent} store (format integer primary key);
    insert into store select 0 where not exists (select from store)`;
}

async function formatOf<Rows>(db: Kysely<Rows>): Promise<number> {
  return (await sql<{ format: number }>`select format from store`.execute(db)).rows[0]?.format ?? 0;
}

/** Runs under the lock, so of several servers one migrates and the rest find it done. */
async function migrate<Rows>(db: Kysely<Rows>, migrations: readonly Migration[]): Promise<void> {
  const due = migrations.slice(await formatOf(db));
  for (const migration of due) await runWrite(db as unknown as Db, migration);
  if (due.length > 0) await sql`update store set format = ${migrations.length}`.execute(db);
}
