import * as z from "zod";
import { CosmError } from "../model/errors.ts";
import { changeSchema, edgeSchema, impactedSchema, leaseSchema, symbolSchema } from "../model/shapes.ts";
import { countInput, pathInput, queryOf, revisionInput, rooted, symbolInput } from "./common.ts";
import { defineOperation } from "./operation.ts";

export const outline = defineOperation({
  name: "outline",
  description: "List a file's symbols with their lines.",
  needs: "universe",
  readOnly: true,
  input: z.object({ path: pathInput, rev: revisionInput.optional() }),
  output: z.object({
    path: z.string(),
    symbols: z.array(symbolSchema),
    errors: z.array(z.object({ line: z.number(), message: z.string() })),
    unparsed: z.string().optional().describe("Why the file has no symbols"),
  }),
  handler: async ({ path, rev }, context) =>
    context.universe.outline({ ...(await queryOf(context, rev)), path: rooted(context, path) }),
});

export const show = defineOperation({
  name: "show",
  description: "Read one symbol's source. Your next edit of it is based on what this gives.",
  needs: "universe",
  readOnly: true,
  input: z.object({ symbol: symbolInput, rev: revisionInput.optional() }),
  output: symbolSchema.extend({ source: z.string(), dependencies: z.array(z.string()) }),
  handler: async ({ symbol, rev }, context) =>
    context.universe.show({
      ...(await queryOf(context, rev)),
      symbol: rooted(context, symbol),
      isPast: rev !== undefined,
    }),
});

const depthInput = countInput.optional().describe("How many steps out; 2 by default");

const radiusOutput = z.object({
  universe: z.string(),
  revision: z.string(),
  leases: z.array(leaseSchema).describe("Leases on the symbol or in its blast radius"),
  impact: z.array(impactedSchema),
  modules: z.number(),
});

export const impact = defineOperation({
  name: "impact",
  description: "List what could break if a symbol changes, or what depends on all that one agent or model wrote.",
  needs: "universe",
  readOnly: true,
  input: z.object({
    symbol: symbolInput.optional(),
    agentChanges: z.string().optional().describe("Instead of a symbol: all that this agent wrote"),
    model: z.string().optional().describe("Instead of a symbol: all that this model wrote"),
    depth: depthInput,
  }),
  output: radiusOutput.extend({ symbol: symbolSchema.optional(), symbols: z.array(symbolSchema).optional() }),
  handler: async ({ symbol, agentChanges: by, model, depth }, context) => {
    if ((symbol === undefined) === (by === undefined && model === undefined)) {
      throw new CosmError(
        "usage",
        "Give a symbol, or else --agent-changes or --model",
        "For example: cosm impact Router.Dispatch",
      );
    }
    const query = { ...(await queryOf(context)), depth };
    if (symbol === undefined) return context.universe.impactOfChanges({ ...query, filter: { by, model } });
    return context.universe.impact({ ...query, symbol: rooted(context, symbol) });
  },
});

export const inspect = defineOperation({
  name: "universe.inspect",
  description: "A symbol's blast radius and leases, with the tokens that its context saves over whole files.",
  needs: "universe",
  readOnly: true,
  input: z.object({ symbol: symbolInput, depth: depthInput }),
  output: radiusOutput.extend({
    symbol: symbolSchema,
    tokens: z.object({ context: z.number(), files: z.number(), saved_percent: z.number() }).optional(),
  }),
  handler: async ({ symbol, depth }, context) =>
    context.universe.impact({ ...(await queryOf(context)), symbol: rooted(context, symbol), depth, withTokens: true }),
});

export const context = defineOperation({
  name: "context",
  description: "Read what you need to change a symbol: its source, its call sites and the signatures it uses.",
  needs: "universe",
  readOnly: true,
  input: z.object({
    symbol: symbolInput,
    budget: countInput.min(50).optional().describe("The most tokens; 8,000 by default"),
  }),
  output: z.object({ text: z.string(), tokens: z.number(), left_out: z.array(z.string()) }),
  handler: async ({ symbol, budget }, caller) =>
    caller.universe.context({ ...(await queryOf(caller)), symbol: rooted(caller, symbol), budget }),
});

export const graphExport = defineOperation({
  name: "graph.export",
  description: "Every symbol and edge.",
  needs: "universe",
  readOnly: true,
  input: z.object({ rev: revisionInput.optional() }),
  output: z.object({ symbols: z.array(symbolSchema), edges: z.array(edgeSchema) }),
  handler: async ({ rev }, caller) => caller.universe.graph(await queryOf(caller, rev)),
});

export const diff = defineOperation({
  name: "diff",
  description: "Changes by symbol, with their lines: the unrecorded ones, one revision's, or those between two.",
  needs: "universe",
  readOnly: true,
  input: z.object({
    targets: z.array(z.string()).default([]).describe("Symbols, files or folders to keep to"),
    rev: revisionInput.optional(),
    from: revisionInput.optional(),
    to: revisionInput.optional(),
  }),
  output: z.object({ changes: z.array(changeSchema) }),
  handler: async ({ targets, rev, from, to }, caller) => {
    if (rev !== undefined && (from ?? to) !== undefined)
      throw new CosmError("usage", "--rev cannot go with --from or --to", "Give one or the other.");
    const query = await queryOf(caller, undefined, "all");
    const rootedTargets = targets.map((target) => rooted(caller, target));
    return {
      changes: await caller.universe.diff({
        ...query,
        targets: rootedTargets,
        revision: rev,
        from,
        to,
        withPatches: true,
      }),
    };
  },
});
