import type { SymbolKind } from "../../model/code.ts";

/** The query, as a model has embedded it. */
export interface Meaning {
  model: string;
  vector: number[];
}

/** The counts are of the versions of the symbols that were searched. */
export interface MeaningReport {
  model: string;
  embedded: number;
  missing: number;
  /** Whether the database has a vector extension. */
  can_rank: boolean;
}

export interface SearchRequest {
  query: string;
  /** Left out, all count. */
  by?: "name" | "words" | "meaning";
  meaning?: Meaning;
  kinds?: SymbolKind[];
  /** Files and folders to keep to. */
  paths?: string[];
  limit: number;
  offset: number;
}

export interface SearchAnswer {
  results: {
    address: string;
    path: string;
    kind: string;
    score: number;
    match: "name" | "words" | "meaning";
    line: number;
    text: string;
  }[];
  total: number;
  offset: number;
  /** Present when the request had a meaning. */
  embeddings?: MeaningReport;
}

export interface MapAnswer {
  text: string;
  tokens: number;
  shown: { files: number; symbols: number };
  left_out: { files: number; symbols: number };
}
