import type { Transactions } from "../transactions.ts";

export type OverviewQueries = Record<never, never>;

export function overviewQueries(_run: Transactions): OverviewQueries {
  return {};
}
