import type { Transactions } from "../transactions.ts";

export type MirrorRequests = Record<never, never>;

export function mirrorRequests(_run: Transactions): MirrorRequests {
  return {};
}
