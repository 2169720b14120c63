// The JSON of proposals. Fields may be added; none may change or go.
import * as z from "zod";
import { changeSchema, changeStateSchema, revisionSchema } from "../../model/shapes.ts";
import { reachSchema } from "../exploring/answers.ts";

export const noteSchema = z.object({
  id: z.number(),
  kind: z.enum(["comment", "approval", "changes_requested"]),
  agent_id: z.string(),
  body: z.string(),
  time: z.string(),
  revision: z.string().describe("The proposal's head when it was written"),
  symbol_id: z.string().optional(),
  address: z.string().optional().describe("Where its symbol or file is now, or last was"),
  outdated: z.boolean().describe("Its symbol has changed since; for a review, any file has"),
});
export type Note = z.infer<typeof noteSchema>;

export const proposalSchema = z.object({
  number: z.number(),
  url: z.string(),
  title: z.string(),
  body: z.string(),
  branch: z.string(),
  target: z.string(),
  agent_id: z.string(),
  state: z.enum(["open", "landed", "closed"]),
  draft: z.boolean(),
  revision: z.string().describe("The head of its branch; once it has ended, the head that it had then"),
  git_commit: z.string().optional().describe("The commit that the head mirrors"),
  landed_as: z.string().optional(),
  review: z.enum(["approved", "changes_requested", "stale", "none"]).describe("stale: approved before newer work"),
  approved_by: z.array(z.string()).describe("Who has approved the files as they now are"),
  changes_requested_by: z.array(z.string()),
  verification: changeStateSchema.describe("Of its head"),
  created_at: z.string(),
  updated_at: z.string(),
  ended_at: z.string().optional(),
  ended_by: z.string().optional(),
});
export type Proposal = z.infer<typeof proposalSchema>;

export const proposalDetailSchema = proposalSchema.extend({
  base: z.string().describe("The revision at which it parts from its target"),
  revisions: z.array(revisionSchema.extend({ git_commit: z.string().optional() })).describe("Its own, oldest first"),
  notes: z.array(noteSchema),
});
export type ProposalDetail = z.infer<typeof proposalDetailSchema>;

export const proposalChangesSchema = z.object({
  changes: z.array(changeSchema),
  blast_radius: reachSchema.optional(),
});
export type ProposalChanges = z.infer<typeof proposalChangesSchema>;

export const checkSchema = z.object({
  name: z.enum(["merge", "contracts", "leases", "review", "tests"]),
  state: z.enum(["passed", "failed", "skipped"]),
  description: z.string(),
});
export type Check = z.infer<typeof checkSchema>;
