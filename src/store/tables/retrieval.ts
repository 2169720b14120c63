import { type NewTables, texts } from "./definition.ts";

export interface RetrievalTables {
  /** What a model made of one version of a symbol. `vector` is a JSON list, the one form that both extensions read. */
  vectors: { model: string; dimensions: number; version: string; vector: string; stored_at: number };
  /** `subjects` is a JSON list of symbols and files, each with its id, and its place and version then. */
  memories: {
    id: string;
    kind: "fact" | "failure";
    text: string;
    subjects: string;
    agent_id: string;
    run_id: string | null;
    time: string;
  };
}

export const RETRIEVAL_TABLES: NewTables<RetrievalTables> = {
  vectors: {
    columns: { model: "text", dimensions: "integer", ...texts("version", "vector"), stored_at: "integer" },
    key: ["model", "dimensions", "version"],
  },
  memories: {
    columns: { ...texts("id", "kind", "text", "subjects", "agent_id"), run_id: "text?", time: "text" },
    key: ["id"],
  },
};
