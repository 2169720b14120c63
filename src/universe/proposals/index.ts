import type { Transactions } from "../transactions.ts";

export type ProposalRequests = Record<never, never>;

export function proposalRequests(_run: Transactions): ProposalRequests {
  return {};
}
