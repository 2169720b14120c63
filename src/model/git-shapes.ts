// What answers say of a git checkout.
import * as z from "zod";

export const shelvedSchema = z.object({
  revision: z.string(),
  agent_id: z.string(),
  intent: z.string(),
  time: z.string(),
  branch: z.string().describe("The branch that it was pending on"),
  paths: z.array(z.string()).describe("The files whose changes are shelved"),
});
export type Shelved = z.infer<typeof shelvedSchema>;

export const checkoutSchema = z.object({
  branch: z.string().nullable().describe("Null when HEAD is detached"),
  commit: z.string().nullable().describe("Null before the first commit"),
  pending: z.number().describe("Revisions that no commit has yet"),
  incoming: z.number().describe("Revisions that others have put on this branch, and that sync brings in"),
  under_way: z.string().optional().describe("A git merge, rebase or bisect that has not ended"),
});
