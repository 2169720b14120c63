import type { Query } from "../requests.ts";
import type { Transactions } from "../transactions.ts";

export interface Memory {
  id: string;
  kind: "fact" | "failure";
  text: string;
  agent_id: string;
  run_id?: string | undefined;
  time: string;
  /** Where each is now, and what has become of it since the note was made. */
  symbols: { symbol_id: string; address: string; state: "unchanged" | "changed" | "gone" }[];
}

export interface NewMemory {
  kind: Memory["kind"];
  text: string;
  /** Symbols or files. */
  symbols: string[];
  runId?: string | undefined;
}

export interface RecallRequest {
  symbols: string[];
  query?: string | undefined;
  kind?: Memory["kind"] | undefined;
  limit: number;
}

export interface Recollection {
  memories: (Memory & { match: "symbol" | "neighbour" | "words" | "recent" })[];
  total: number;
}

export interface UnembeddedRequest {
  model: string;
  dimensions: number;
  paths: string[];
  limit: number;
}

/** The counts are of versions: symbols with the same text share a vector. */
export interface Unembedded {
  /** The first `limit` that lack a vector, each with the text to give the model. */
  texts: { version: string; text: string }[];
  missing: number;
  total: number;
  /** Whether the database has a vector extension. */
  can_rank: boolean;
}

/** Vectors are made by the client, so that a universe never holds a key or calls a provider. */
export interface RetrievalRequests {
  unembedded(input: Query & UnembeddedRequest): Promise<Unembedded>;
  storeVectors(input: { model: string; vectors: { version: string; vector: number[] }[] }): Promise<void>;
  /** Noting the same thing again renews it. */
  noteMemory(input: Query & NewMemory): Promise<Memory>;
  recallMemories(input: Query & RecallRequest): Promise<Recollection>;
  forgetMemory(input: { id: string }): Promise<void>;
}

export function retrievalRequests(run: Transactions): RetrievalRequests {
  const { store } = run;
  const memories = (): Promise<typeof import("./memories.ts")> => import("./memories.ts");
  return {
    unembedded: (input) =>
      run.query(input, async ({ disk }) => (await import("./unembedded.ts")).unembedded(disk, input)),
    storeVectors: async ({ model, vectors }) => {
      const { storeVectors } = await import("../../store/vectors.ts");
      await store.write(async (db) => storeVectors(db, model, vectors, await store.now(db)));
    },
    noteMemory: async (input) => (await memories()).noteMemory(run, input),
    recallMemories: (input) => run.query(input, async ({ disk }) => (await import("./recall.ts")).recall(disk, input)),
    forgetMemory: ({ id }) => store.write(async (db) => (await memories()).forgetMemory(db, id)),
  };
}
