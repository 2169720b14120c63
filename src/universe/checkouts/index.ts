import type { Transactions } from "../transactions.ts";

export type CheckoutRequests = Record<never, never>;

export function checkoutRequests(_run: Transactions): CheckoutRequests {
  return {};
}
