// The seam between an Engram and where it keeps its entries.
import type { Fields } from "../envelope.ts";
import type { Receipt } from "../participants/context.ts";
import type { Hit, ImprintOp } from "../participants/payloads.ts";

export interface Recall {
  query: Fields;
  filters: Fields;
  minConfidence: number;
}

export interface Imprint {
  /** The IMPRINT's id. Replicas that share a store are each given it, and it must be applied once. */
  id: string;
  traceId: string;
  op: ImprintOp;
  entry: Fields;
  mergeKey?: string;
}

/** An Engram makes one call at a time. What a call throws is reported to whoever asked. */
export interface EngramStore {
  /** Best first. */
  recall(recall: Recall): Promise<Hit[]>;
  imprint(imprint: Imprint): Promise<Receipt>;
  /** Makes a trace's writes permanent. It is called for every trace that ends well, so must be cheap. */
  commit(traceId: string): Promise<void>;
  /** Undoes a trace's writes, newest first, and says how many. */
  rollback(traceId: string): Promise<number>;
  close(): Promise<void>;
}
