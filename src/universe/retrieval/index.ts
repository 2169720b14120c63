import type { Transactions } from "../transactions.ts";

export type RetrievalRequests = Record<never, never>;

export function retrievalRequests(_run: Transactions): RetrievalRequests {
  return {};
}
