// What a server keeps beside its universes.
import { type NewTables, texts } from "./definition.ts";

export interface CatalogTables {
  /** `name` is null while a universe is being uploaded. */
  universes: { id: string; name: string | null; created_at: string; created_by: string };
}

/** Entry N takes the catalog from format N to N + 1. A released one is never edited. */
export const CATALOG_FORMATS: readonly NewTables<CatalogTables>[] = [
  {
    universes: {
      columns: { ...texts("id", "created_at", "created_by"), name: "text?" },
      key: ["id"],
      unique: [["name"]],
    },
  },
];
