import type { Kysely } from "kysely";
import type { Store } from "./store.ts";
import type { CatalogTables } from "./tables/catalog.ts";

/** A transaction on the catalog. */
export type Catalog = Kysely<CatalogTables>;

/** All that a server stores: the catalog, and any number of universes. An `id` is lower-case letters and digits. */
export interface Depot {
  readonly dialect: "sqlite" | "postgres";
  read<Result>(work: (catalog: Catalog) => Promise<Result>): Promise<Result>;
  /** Runs `work` as the catalog's only writer, among all the servers. */
  write<Result>(work: (catalog: Catalog) => Promise<Result>): Promise<Result>;
  /** Makes the empty tables of a universe. */
  createStore(id: string): Promise<Store>;
  /** Brings it to the current format. Closing it leaves the depot open. */
  openStore(id: string): Promise<Store>;
  dropStore(id: string): Promise<void>;
  close(): Promise<void>;
}

/** A folder of SQLite files, or a PostgreSQL database's URL. */
export type DepotPlace = { data: string } | { database: string };
