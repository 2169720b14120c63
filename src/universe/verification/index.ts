import type { Transactions } from "../transactions.ts";

export type VerificationRequests = Record<never, never>;

export function verificationRequests(_run: Transactions): VerificationRequests {
  return {};
}
