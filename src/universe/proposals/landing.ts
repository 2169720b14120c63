import type { WriteRequest } from "../requests.ts";
import type { Proposal } from "./answers.ts";

/**
 * The write that lands a proposal. `home` is where a plain `land` puts its branch. Any other target takes it in as a
 * sync does: there a lease only warns, and a broken contract is held against that target when it lands.
 */
export function landingOf(
  { number, branch, target, revision }: Proposal,
  home: string | undefined,
): Pick<WriteRequest, "operation" | "action" | "at" | "proposal"> {
  const proposal = { number, revision };
  if (target === home) return { operation: "land", action: { type: "land", branch }, proposal };
  return { operation: "land", action: { type: "sync", from: branch, resolved: [] }, at: { branch: target }, proposal };
}
