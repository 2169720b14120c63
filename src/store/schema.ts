import type { Kysely } from "kysely";
import type { CheckoutTables } from "./tables/checkouts.ts";
import type { MirrorTables } from "./tables/mirror.ts";
import type { MoleculeTables } from "./tables/molecules.ts";
import type { ProposalTables } from "./tables/proposals.ts";
import type { RetrievalTables } from "./tables/retrieval.ts";
import type { VerificationTables } from "./tables/verification.ts";

/** docs/storage.md says what each column means. Columns named as lists or records hold JSON. */
export interface Tables
  extends MirrorTables,
    RetrievalTables,
    VerificationTables,
    CheckoutTables,
    ProposalTables,
    MoleculeTables {
  meta: { key: string; value: string };
  pieces: { id: number; hash: Uint8Array; codec: number; bytes: Uint8Array };
  contents: { hash: string; size: number; pieces: string; stored_at: number };
  trees: { hash: string; codec: number; entries: Uint8Array };
  revisions: {
    hash: string;
    sequence: number;
    tree: string;
    parents: string;
    agent_id: string;
    intent: string;
    time: string;
    lineage: string;
    operation: string;
    identities: string;
    undoes: string;
    git_hash: string | null;
    git_commit: Uint8Array | null;
  };
  prompts: { revision: string; prompt: string };
  changes: {
    sequence: number;
    symbol_id: string;
    op: string;
    path: string;
    name: string;
    old_path: string | null;
    old_name: string | null;
    old_version: string | null;
    new_version: string | null;
    refactored: number;
  };
  branches: { name: string; revision: string; parent: string | null; agent_id: string; unsettled: string };
  unlanded: { sequence: number; branch: string };
  workspaces: { name: string; branch: string; path: string; agent_id: string };
  operations: {
    id: number;
    request_id: string;
    operation: string;
    agent_id: string;
    description: string;
    time: string;
    effects: string;
    receipt: string;
  };
  events: { id: number; time: string; signal: string };
  leases: {
    symbol_id: string;
    path: string;
    name: string;
    enclosing: string;
    agent_id: string;
    token: number;
    version: string;
    intent: string;
    blast_radius: string;
    ttl_seconds: number;
    expires_at: number;
  };
  lease_waiters: { ticket: number; agent_id: string; targets: string; expires_at: number };
  sightings: { agent_id: string; symbol_id: string; version: string };
  analyses: { content: string; reader: string; declarations: string; outline: string; references: string };
  index_files: { id: number; path: string; content: string | null; reader: string };
  index_symbols: {
    file: number;
    name: string;
    leaf: string;
    kind: string;
    parent: string;
    start_line: number;
    end_line: number;
    version: string;
    signature_hash: string;
  };
  index_edges: {
    from_file: number;
    from_name: string;
    to_file: number;
    to_name: string;
    kind: string;
    exact: number;
    dispatches: number;
    lines: string;
  };
  index_keys: { key: number; file: number };
  index_flaws: { file: number };
  word_lists: { content: string; reader: string; words: string };
}

/** A transaction. */
export type Db = Kysely<Tables>;
