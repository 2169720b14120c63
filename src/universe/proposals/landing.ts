import type { WriteRequest } from "../requests.ts";
import type { Proposal } from "./answers.ts";

/**
 * The write that lands a proposal. A branch other than the trunk takes it in as a sync does: there a lease only warns,
 * and a broken contract is held against that branch when it lands.
 */
export function landingOf(
  { number, branch, target, revision }: Proposal,
  trunk: string,
): Pick<WriteRequest, "operation" | "action" | "at" | "proposal"> {
  const proposal = { number, revision };
  if (target === trunk) return { operation: "land", action: { type: "land", branch }, proposal };
  return { operation: "land", action: { type: "sync", from: branch, resolved: [] }, at: { branch: target }, proposal };
}
