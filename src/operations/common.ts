// The inputs and steps that many operations share.
import { randomUUID } from "node:crypto";
import * as z from "zod";
import { changeSchema, changeStateSchema, lineageSchema, type Warning, warningSchema } from "../model/shapes.ts";
import type { Action, Query, Receipt } from "../universe/requests.ts";
import type { Acting } from "../universe/universe.ts";
import type { Caller } from "../workspace/sync.ts";
import type { BytesNeeded } from "../workspace/workspace.ts";
import type { Contexts } from "./operation.ts";

type Context = Contexts["universe"];

export const symbolInput = z.string().min(1).describe("An address (path#Name) or any unique suffix of one");
export const pathInput = z.string().min(1).describe("A file's path");
export const revisionInput = z.string().min(1).describe("A hash or its start, or a branch, with ~N for an ancestor");
export const intentInput = z.string().trim().min(1).describe("What the change is for");
export const countInput = z.number().int().positive();

export const filterInput = z.object({
  by: z.string().optional().describe("An agent"),
  model: z.string().optional(),
  run: z.string().optional(),
  trace: z.string().optional(),
  prompt: z.string().optional().describe("Words in the prompt"),
  minTokens: z.number().optional(),
  minCost: z.number().optional(),
});

export const writeInput = z.object({
  intent: intentInput.optional(),
  lineage: lineageSchema.optional(),
  dryRun: z.boolean().optional().describe("Check and report, but change nothing"),
  allowSyntaxErrors: z.boolean().optional(),
  allowSecrets: z.boolean().optional(),
  allowMarkers: z.boolean().optional(),
  force: z.boolean().optional().describe("Go ahead though uses of a symbol will break"),
  revert: z.boolean().optional().describe("Undoing another agent's change by hand is meant"),
  release: z.boolean().optional().describe("End your leases on what this changes"),
});
type WriteInput = z.infer<typeof writeInput>;

export const writeOutput = z.object({
  revision: z.string().describe("The branch's head afterwards"),
  changed: z.boolean().describe("False when there was nothing to record"),
  dry_run: z.boolean(),
  ...changeStateSchema.shape,
  changes: z.array(changeSchema),
  warnings: z.array(warningSchema),
});
export type Written = z.infer<typeof writeOutput>;

/** A path, or an address that starts with one, as the universe names it. */
export function rooted({ workspace, cwd }: Context, argument: string, isNew = false): string {
  return workspace?.fromRoot(argument, cwd, isNew) ?? argument;
}

/** The workspace as it is on disk or, given `revision`, that revision alone. */
export async function queryOf({ agent, workspace }: Context, revision?: string, needed?: BytesNeeded): Promise<Query> {
  const at = await workspace?.standpoint(needed);
  return { agent, at: revision === undefined ? at : { branch: at?.branch, revision } };
}

export function acting({ agent }: Context): Acting {
  return { agent, requestId: randomUUID() };
}

export function callerOf({ agent }: Context, input: WriteInput): Caller {
  const { intent, lineage, ...options } = writeInput.parse(input);
  return { agent, intent, lineage, options };
}

export function send(context: Context, operation: string, input: WriteInput, action: Action): Promise<Receipt> {
  const request = { ...callerOf(context, input), operation, action };
  return context.workspace?.write(request) ?? context.universe.write({ ...request, requestId: randomUUID() });
}

export function written(
  { workspace }: Context,
  { dryRun = false }: WriteInput,
  receipt: Pick<Receipt, "revision" | "changed" | "changes" | "warnings" | "state" | "flags">,
): Written {
  const { revision, changed, changes, warnings, state = "applied", flags } = receipt;
  const isUnrecorded = dryRun || (!changed && changes.length > 0);
  const notices: Warning[] = workspace?.takeNotices() ?? [];
  const standing = isUnrecorded ? { state: "generated" as const } : { state, ...(flags && { flags }) };
  return { revision, changed, dry_run: dryRun, ...standing, changes, warnings: [...warnings, ...notices] };
}

/** Sends a write, and gives what most writing operations answer with. */
export async function write(context: Context, operation: string, input: WriteInput, action: Action): Promise<Written> {
  return written(context, input, await send(context, operation, input, action));
}
