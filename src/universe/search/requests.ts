import type { SymbolKind } from "../../model/code.ts";

export interface SearchRequest {
  query: string;
  /** Left out, both count. */
  by?: "name" | "words";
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
    match: "name" | "words";
    line: number;
    text: string;
  }[];
  total: number;
  offset: number;
}

export interface MapAnswer {
  text: string;
  tokens: number;
  shown: { files: number; symbols: number };
  left_out: { files: number; symbols: number };
}
