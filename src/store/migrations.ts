import { CosmError } from "../model/errors.ts";
import { engineOf } from "./engine.ts";
import type { Db, Tables } from "./schema.ts";
import { CHECKOUT_TABLES } from "./tables/checkouts.ts";
import { type NewTables, type Table, texts } from "./tables/definition.ts";
import { MIRROR_TABLES } from "./tables/mirror.ts";
import { MOLECULE_TABLES } from "./tables/molecules.ts";
import { PROPOSAL_TABLES } from "./tables/proposals.ts";
import { RETRIEVAL_TABLES } from "./tables/retrieval.ts";
import { VERIFICATION_TABLES } from "./tables/verification.ts";

const FORMAT_1: NewTables<Tables> = {
  meta: { columns: texts("key", "value"), key: ["key"] },
  pieces: {
    columns: { id: "integer", hash: "bytes", codec: "integer", bytes: "bytes" },
    key: ["id"],
    unique: [["hash"]],
  },
  contents: { columns: { hash: "text", size: "integer", pieces: "text", stored_at: "integer" }, key: ["hash"] },
  trees: { columns: { hash: "text", codec: "integer", entries: "bytes" }, key: ["hash"] },
  revisions: {
    columns: {
      sequence: "integer",
      ...texts("hash", "tree", "parents", "agent_id", "intent", "time", "lineage", "operation", "identities", "undoes"),
      git_hash: "text?",
      git_commit: "bytes?",
    },
    key: ["sequence"],
    unique: [["hash"]],
  },
  prompts: { columns: texts("revision", "prompt"), key: ["revision"] },
  changes: {
    columns: {
      sequence: "integer",
      ...texts("symbol_id", "op", "path", "name"),
      old_path: "text?",
      old_name: "text?",
      old_version: "text?",
      new_version: "text?",
      refactored: "integer",
    },
    key: ["sequence", "symbol_id"],
    clustered: true,
    indexes: [["symbol_id", "sequence"]],
  },
  branches: { columns: { ...texts("name", "revision", "agent_id", "unsettled"), parent: "text?" }, key: ["name"] },
  unlanded: { columns: { sequence: "integer", branch: "text" }, key: ["sequence"] },
  workspaces: { columns: texts("name", "branch", "path", "agent_id"), key: ["name"] },
  operations: {
    columns: {
      id: "integer",
      ...texts("request_id", "operation", "agent_id", "description", "time", "effects", "receipt"),
    },
    key: ["id"],
    unique: [["request_id"]],
  },
  events: { columns: { id: "integer", ...texts("time", "signal") }, key: ["id"] },
  leases: {
    columns: {
      ...texts("symbol_id", "path", "name", "enclosing", "agent_id", "version", "intent"),
      token: "integer",
      ttl_seconds: "number",
      expires_at: "integer",
      blast_radius: "text",
    },
    key: ["symbol_id"],
  },
  lease_waiters: {
    columns: { ticket: "integer", ...texts("agent_id", "targets"), expires_at: "integer" },
    key: ["ticket"],
  },
  sightings: { columns: texts("agent_id", "symbol_id", "version"), key: ["agent_id", "symbol_id"], clustered: true },
  analyses: {
    columns: texts("content", "reader", "declarations", "outline", "references"),
    key: ["content", "reader"],
  },
  index_files: {
    columns: { id: "integer", path: "text", content: "text?", reader: "text" },
    key: ["id"],
    unique: [["path"]],
    indexes: [["content"]],
    unbounded: ["path"],
  },
  index_symbols: {
    columns: {
      file: "integer",
      ...texts("name", "leaf", "kind", "parent", "version", "signature_hash"),
      start_line: "integer",
      end_line: "integer",
    },
    key: ["file", "name"],
    clustered: true,
    indexes: [["leaf"]],
    unbounded: ["name", "leaf"],
  },
  index_edges: {
    columns: {
      from_file: "integer",
      from_name: "text",
      to_file: "integer",
      to_name: "text",
      kind: "text",
      exact: "integer",
      dispatches: "integer",
      lines: "text",
    },
    key: ["from_file", "from_name", "to_file", "to_name", "kind"],
    clustered: true,
    indexes: [["to_file", "to_name"]],
    unbounded: ["from_name", "to_name"],
  },
  index_keys: {
    columns: { key: "integer", file: "integer" },
    key: ["file", "key"],
    clustered: true,
    indexes: [["key"]],
  },
};

const FORMAT_2: NewTables<Tables> = {
  word_lists: { columns: texts("content", "reader", "words"), key: ["content", "reader"] },
  index_flaws: { columns: { file: "integer" }, key: ["file"] },
  ...MIRROR_TABLES,
  ...CHECKOUT_TABLES,
  ...PROPOSAL_TABLES,
};

export type Migration = (db: Db) => Promise<void>;

export function adding(tables: Partial<Record<string, Table>>): Migration {
  return async (db) => {
    for (const [name, table] of Object.entries(tables)) if (table) await engineOf(db).createTable(db, name, table);
  };
}

const FORMAT_3: NewTables<Tables> = { ...VERIFICATION_TABLES, ...RETRIEVAL_TABLES };

/** Entry N takes format N to N + 1. A released one is never edited. */
const FORMATS: NewTables<Tables>[] = [FORMAT_1, FORMAT_2, FORMAT_3, MOLECULE_TABLES];

export const MIGRATIONS: readonly Migration[] = FORMATS.map(adding);

/** Every table of the current format. */
export const TABLES = new Map(FORMATS.flatMap((tables) => Object.entries(tables) as [keyof Tables, Table][]));

export function newerFormatError(what: string, format: number, newest: number): CosmError {
  return new CosmError(
    "newer_format",
    `${what} has storage format ${format}, and this cosm reads formats up to ${newest}`,
    "Upgrade cosm. The universe has not been touched.",
    { format, newest },
  );
}

/** Runs `fill`, which writes most of the index's rows, in the way that suits the engine. */
export function fillingIndex(db: Db, fill: () => Promise<void>): Promise<void> {
  const tables = new Map([...TABLES].filter(([name]) => name === "index_edges" || name === "index_keys"));
  return engineOf(db).fill(db, tables, fill);
}
