// What depots of every dialect agree on.
import { CosmError } from "../model/errors.ts";
import { adding, type Migration } from "./migrations.ts";
import { CATALOG_FORMATS } from "./tables/catalog.ts";

export const CATALOG_MIGRATIONS: readonly Migration[] = CATALOG_FORMATS.map(adding);

/** An id becomes the name of a file or of a schema. */
export function checkedId(id: string): string {
  if (/^[a-z0-9]{1,48}$/.test(id)) return id;
  throw new CosmError("invalid", `${JSON.stringify(id)} is not a store's id`, "Use lower-case letters and digits.");
}

export function noStoreError(id: string): CosmError {
  return new CosmError("not_found", `There is no store ${id}`, "The universe may have been deleted.");
}

export function storeExistsError(id: string): CosmError {
  return new CosmError("exists", `There is already a store ${id}`, "Use another id.");
}
