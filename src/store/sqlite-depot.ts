// A depot in a folder: `catalog.db`, and `universes/ID.db` for each universe.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Depot } from "./depot.ts";
import { CATALOG_MIGRATIONS, checkedId, noStoreError, storeExistsError } from "./depot-rules.ts";
import { openSqliteStore } from "./sqlite.ts";
import type { Store } from "./store.ts";
import type { CatalogTables } from "./tables/catalog.ts";

/** "topo" in ASCII. */
const CATALOG_APPLICATION_ID = 0x746f706f;

export async function openSqliteDepot(folder: string): Promise<Depot> {
  mkdirSync(join(folder, "universes"), { recursive: true, mode: 0o700 });
  const fileOf = (id: string): string => join(folder, "universes", `${checkedId(id)}.db`);
  const catalog = await openSqliteStore<CatalogTables>(join(folder, "catalog.db"), {
    create: true,
    migrations: CATALOG_MIGRATIONS,
    applicationId: CATALOG_APPLICATION_ID,
  });
  return {
    dialect: "sqlite",
    read: catalog.read,
    write: catalog.write,
    async createStore(id): Promise<Store> {
      if (existsSync(fileOf(id))) throw storeExistsError(id);
      return openSqliteStore(fileOf(id), { create: true });
    },
    async openStore(id): Promise<Store> {
      if (!existsSync(fileOf(id))) throw noStoreError(id);
      return openSqliteStore(fileOf(id));
    },
    async dropStore(id): Promise<void> {
      for (const suffix of ["", "-wal", "-shm"]) rmSync(fileOf(id) + suffix, { force: true });
    },
    close: catalog.close,
  };
}
