import type { NewTables } from "./definition.ts";

export type RetrievalTables = Record<never, never>;

export const RETRIEVAL_TABLES: NewTables<RetrievalTables> = {};
