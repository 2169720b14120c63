// The JSON that programs rely on. Fields may be added; none may change or go.
import * as z from "zod";
import { EDGE_KINDS, SYMBOL_KINDS } from "./code.ts";
import { gateFlagSchema } from "./gates.ts";

const confidence = z.enum(["exact", "likely"]);

export const symbolSchema = z.object({
  symbol_id: z.string(),
  address: z.string(),
  path: z.string(),
  qualified_name: z.string(),
  kind: z.enum([...SYMBOL_KINDS, "File"]).describe("File stands for the code of a file that is outside any symbol"),
  language: z.string(),
  start_line: z.number(),
  end_line: z.number(),
  signature_hash: z.string(),
  version: z.string(),
});
export type CodeSymbol = z.infer<typeof symbolSchema>;

export const impactedSchema = symbolSchema.extend({ depth: z.number(), confidence });
export type Impacted = z.infer<typeof impactedSchema>;

export const edgeSchema = z.object({
  from: z.string(),
  to: z.string(),
  kind: z.enum(EDGE_KINDS),
  confidence,
  line: z.number(),
});
export type Edge = z.infer<typeof edgeSchema>;

export const leaseSchema = z.object({
  universe: z.string(),
  symbol_id: z.string(),
  address: z.string(),
  agent_id: z.string(),
  token: z.number(),
  version: z.string(),
  blast_radius: z.array(z.string()),
  expires_at: z.string(),
  intent: z.string(),
});
export type Lease = z.infer<typeof leaseSchema>;

export const lineageSchema = z.object({
  prompt: z.string().optional().describe("The prompt that led to the change; it can be erased later"),
  model: z.string().optional(),
  run_id: z.string().optional(),
  trace_id: z.string().optional(),
  tokens: z.number().int().nonnegative().optional(),
  cost_usd: z.number().nonnegative().optional(),
});
export type Lineage = z.infer<typeof lineageSchema>;

export const changeStateSchema = z.object({
  state: z
    .enum(["generated", "applied", "verified"])
    .describe("generated: the text exists; applied: a revision records it; verified: the gates passed on that tree"),
  flags: z.array(gateFlagSchema).optional().describe("Changes to tests or gates that its last verification found"),
});
export type ChangeState = z.infer<typeof changeStateSchema>;

export const revisionSchema = lineageSchema.extend({
  ...changeStateSchema.partial().shape,
  revision: z.string(),
  parents: z.array(z.string()),
  agent_id: z.string(),
  intent: z.string(),
  time: z.string(),
  operation: z.string().describe("The command that made it"),
});
export type Revision = z.infer<typeof revisionSchema>;

/** With an `address` it is a symbol's change; without, a file's, or that of the text between a file's symbols. */
export const changeSchema = z.object({
  op: z.enum(["added", "removed", "modified", "renamed", "moved"]),
  path: z.string(),
  address: z.string().optional(),
  symbol_id: z.string().optional(),
  from: z.string().optional().describe("The address before a rename or move"),
  signature_changed: z.literal(true).optional().describe("Its callers may have to change"),
  patch: z.string().optional().describe("Unified hunks, with the file's line numbers"),
});
export type Change = z.infer<typeof changeSchema>;

export const warningSchema = z.object({
  code: z.string(),
  message: z.string(),
  address: z.string().optional(),
  universe: z.string().optional().describe("The linked universe that it is about"),
});
export type Warning = z.infer<typeof warningSchema>;

/** Someone else's work on a symbol or file. */
export const overlapSchema = z.object({
  address: z.string(),
  state: z.enum(["leased", "unrecorded", "unlanded", "landed"]),
  agent_id: z.string(),
  branch: z.string().optional(),
  intent: z.string(),
});
export type Overlap = z.infer<typeof overlapSchema>;

export const conflictSchema = z.object({
  path: z.string(),
  address: z.string().describe("The symbol, or the path for text outside any symbol"),
  reason: z.string(),
});
export type MergeConflict = z.infer<typeof conflictSchema>;

export const branchSchema = z.object({
  branch: z.string(),
  revision: z.string(),
  parent: z.string().nullable().describe("The branch that it is stacked on; null for the trunk"),
  agent_id: z.string(),
  ahead: z.number().describe("Its own revisions that its parent lacks"),
  behind: z.number().describe("Revisions of its parent that it lacks"),
});
export type Branch = z.infer<typeof branchSchema>;

export const workspaceSchema = z.object({
  workspace: z.string(),
  branch: z.string(),
  path: z.string(),
  agent_id: z.string(),
});
export type WorkspaceRecord = z.infer<typeof workspaceSchema>;

export const loggedOperationSchema = z.object({
  id: z.number(),
  operation: z.string(),
  agent_id: z.string(),
  description: z.string(),
  time: z.string(),
  moves: z.array(z.object({ branch: z.string(), from: z.string().nullable(), to: z.string().nullable() })),
});
export type LoggedOperation = z.infer<typeof loggedOperationSchema>;

export const problemSchema = z.object({
  kind: z.enum(["database", "piece", "content", "tree", "revision", "branch", "index"]),
  message: z.string(),
  repairable: z.boolean(),
});
export type Problem = z.infer<typeof problemSchema>;
