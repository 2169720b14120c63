import * as z from "zod";
import { CosmError } from "../model/errors.ts";
import { changeSchema, loggedOperationSchema, type Revision, revisionSchema } from "../model/shapes.ts";
import {
  countInput,
  filterInput,
  queryOf,
  revisionInput,
  rooted,
  send,
  write,
  writeInput,
  writeOutput,
  written,
} from "./common.ts";
import { type Contexts, defineOperation } from "./operation.ts";

const targetInput = z.string().min(1).describe("A symbol or a file");
const revisionsOutput = z.array(revisionSchema.extend({ changes: z.array(changeSchema).optional() }));

export const log = defineOperation({
  name: "log",
  description: "Revisions, newest first: all of them, or those that changed, renamed or moved a symbol or file.",
  needs: "universe",
  readOnly: true,
  input: filterInput.extend({
    target: targetInput.optional(),
    rev: revisionInput.optional(),
    limit: countInput.optional(),
  }),
  output: z.object({ revisions: revisionsOutput }),
  handler: async ({ target, rev, limit, ...filter }, context) => ({
    revisions: await context.universe.log({
      ...(await queryOf(context, rev)),
      target: target && rooted(context, target),
      filter,
      limit,
    }),
  }),
});

/** For `FILE:LINE`, the revision that last wrote that line; outside any symbol, the file's history. */
async function revisionsOf(context: Contexts["universe"], target: string): Promise<Revision[]> {
  const { universe } = context;
  const query = await queryOf(context);
  const [, file, number] = /^([^#]+):(\d+)$/.exec(target) ?? [];
  const outline = file && (await universe.outline({ ...query, path: rooted(context, file) }).catch(() => undefined));
  if (!outline) return universe.log({ ...query, target: rooted(context, target) });
  const line = Number(number);
  const around = outline.symbols.findLast(({ start_line, end_line }) => start_line <= line && line <= end_line);
  if (!around) return universe.log({ ...query, target: outline.path });
  const lines = await universe.blame({ ...query, target: around.address });
  return lines.flatMap((entry) => (entry.line === line && entry.revision) || []);
}

export const why = defineOperation({
  name: "why",
  description: "Who changed a symbol, what for, with which prompt and model, and at what cost.",
  needs: "universe",
  readOnly: true,
  input: z.object({ symbol: targetInput.describe("A symbol, a file, or FILE:LINE") }),
  output: z.object({
    revisions: revisionsOutput,
    agents: z.array(z.string()),
    tokens: z.number().nullable(),
    cost_usd: z.number().nullable(),
  }),
  handler: async ({ symbol }, context) => {
    const revisions = await revisionsOf(context, symbol);
    const total = (field: "tokens" | "cost_usd"): number | null => {
      const known = revisions.flatMap((revision) => revision[field] ?? []);
      return known.length === 0 ? null : Number(known.reduce((sum, value) => sum + value).toFixed(9));
    };
    return {
      revisions,
      agents: [...new Set(revisions.map(({ agent_id }) => agent_id))],
      tokens: total("tokens"),
      cost_usd: total("cost_usd"),
    };
  },
});

export const blame = defineOperation({
  name: "blame",
  description: "The revision that wrote each line of a symbol, or that last changed each symbol of a file.",
  needs: "universe",
  readOnly: true,
  input: z.object({ target: targetInput }),
  output: z.object({
    entries: z.array(
      z.object({
        address: z.string(),
        line: z.number(),
        text: z.string().optional(),
        revision: revisionSchema.optional().describe("Missing where it is unrecorded"),
      }),
    ),
  }),
  handler: async ({ target }, context) => ({
    entries: await context.universe.blame({ ...(await queryOf(context)), target: rooted(context, target) }),
  }),
});

export const undo = defineOperation({
  name: "undo",
  description: "Invert one revision (by default your newest), or all by one agent or run, and keep later work.",
  needs: "universe",
  readOnly: false,
  input: writeInput.extend({
    revision: revisionInput.optional(),
    by: z.string().optional(),
    run: z.string().optional(),
  }),
  output: writeOutput,
  handler: async (input, context) => {
    const { revision, by, run } = input;
    if (revision !== undefined && (by ?? run) !== undefined)
      throw new CosmError("usage", "A revision cannot go with --by or --run", "Give one or the other.");
    return write(context, "undo", input, { type: "undo", revision, by, run });
  },
});

export const operationLog = defineOperation({
  name: "op.log",
  description: "The operations that changed the universe, newest first.",
  needs: "universe",
  readOnly: true,
  input: z.object({ limit: countInput.default(50) }),
  output: z.object({ operations: z.array(loggedOperationSchema) }),
  handler: async (input, { universe }) => ({ operations: await universe.operations(input) }),
});

export const undoOperation = defineOperation({
  name: "op.undo",
  description: "Undo an entry of the operation log, by default your newest. That is a new operation.",
  needs: "universe",
  readOnly: false,
  input: writeInput.extend({ id: countInput.optional() }),
  output: writeOutput.extend({ undone: loggedOperationSchema.optional() }),
  handler: async (input, context) => {
    const receipt = await send(context, "op undo", input, { type: "undo_operation", id: input.id });
    return { ...written(context, input, receipt), undone: receipt.undone };
  },
});

export const erasePrompts = defineOperation({
  name: "prompt.erase",
  description: "Delete the prompts of revisions for good. Their hashes stay as they are.",
  needs: "universe",
  readOnly: false,
  input: filterInput.extend({ revisions: z.array(revisionInput).default([]), all: z.boolean().optional() }),
  output: z.object({ erased: z.array(z.string()) }),
  handler: async ({ revisions, all, ...filter }, context) => {
    const isFiltered = all || Object.values(filter).some((value) => value !== undefined);
    if (!isFiltered && revisions.length === 0)
      throw new CosmError(
        "usage",
        "Say which prompts to erase",
        "Give revisions, a filter such as --run ID, or --all.",
      );
    return {
      erased: await context.universe.erasePrompts({
        ...(await queryOf(context, "HEAD")),
        revisions,
        filter: isFiltered ? filter : undefined,
      }),
    };
  },
});
