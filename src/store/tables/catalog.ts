// What a server keeps beside its universes.
import { type NewTables, texts } from "./definition.ts";

export interface CatalogTables {
  /** `name` is null while a universe is being uploaded, and once it is deleted. Such a row goes at `drop_at`. */
  universes: {
    id: string;
    name: string | null;
    created_at: string;
    created_by: string;
    former_name: string | null;
    drop_at: string | null;
  };
  /** `hash` is the SHA-256 of the secret. `powers` is JSON. */
  tokens: {
    id: string;
    hash: string;
    name: string;
    powers: string;
    created_at: string;
    created_by: string;
    expires_at: string | null;
    revoked_at: string | null;
  };
  /** The universe `user_id` imports or calls `used_id`. */
  links: { user_id: string; used_id: string };
  /** `entry` is JSON. The other columns repeat what it is searched by. */
  audit: { id: number; time: string; token: string; agent: string; universe: string; outcome: string; entry: string };
}

/** Entry N takes the catalog from format N to N + 1. A released one is never edited. */
export const CATALOG_FORMATS: readonly NewTables<CatalogTables>[] = [
  {
    universes: {
      columns: { ...texts("id", "created_at", "created_by"), name: "text?", former_name: "text?", drop_at: "text?" },
      key: ["id"],
      unique: [["name"]],
    },
    tokens: {
      columns: {
        ...texts("id", "hash", "name", "powers", "created_at", "created_by"),
        expires_at: "text?",
        revoked_at: "text?",
      },
      key: ["id"],
      unique: [["hash"]],
    },
    links: { columns: texts("user_id", "used_id"), key: ["user_id", "used_id"], indexes: [["used_id"]] },
    audit: {
      columns: { id: "integer", ...texts("time", "token", "agent", "universe", "outcome", "entry") },
      key: ["id"],
      indexes: [["time"]],
    },
  },
];
