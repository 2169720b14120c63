// The JSON of verification and of the landing queue. Fields may be added; none may change or go.
import * as z from "zod";
import { gateFlagSchema, gateRunSchema } from "../../model/gates.ts";

export const evidenceSchema = gateRunSchema.extend({
  tree: z.string().describe("The hash of the files that the gates ran on"),
  agent_id: z.string().describe("Who ran them"),
  time: z.string(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const approvalSchema = z.object({
  definitions: z.string(),
  replaces: z.string().describe("The definitions that the trunk had then"),
  agent_id: z.string(),
  time: z.string(),
});
export type Approval = z.infer<typeof approvalSchema>;

const refusalSchema = z.object({
  code: z.string(),
  message: z.string(),
  hint: z.string(),
  details: z.record(z.string(), z.unknown()),
});

export const queueEntrySchema = z.object({
  ticket: z.number(),
  branch: z.string(),
  revision: z.string().describe("The branch's head when it joined; no other is landed"),
  agent_id: z.string(),
  state: z.enum(["waiting", "landed", "refused", "cancelled"]),
  queued_at: z.string(),
  ended_at: z.string().optional(),
  landed_as: z.string().optional(),
  verified_as: z.string().optional().describe("The last revision of its batch, on which the gates passed"),
  flags: z.array(gateFlagSchema).optional(),
  refusal: refusalSchema.optional().describe("Why it did not land"),
});
export type QueueEntry = z.infer<typeof queueEntrySchema>;

export const queueSchema = z.object({
  entries: z.array(queueEntrySchema).describe("Oldest first"),
  runner: z.string().optional().describe("Who is running the queue"),
});
export type Queue = z.infer<typeof queueSchema>;
