import type { Depot, DepotPlace } from "./depot.ts";

/** Opens a server's storage, making it if it is new, and brings its catalog to the current format. */
export async function openDepot(place: DepotPlace): Promise<Depot> {
  if (!("data" in place)) return (await import("./postgres/depot.ts")).openPostgresDepot(place.database);
  return (await import("./sqlite-depot.ts")).openSqliteDepot(place.data);
}
