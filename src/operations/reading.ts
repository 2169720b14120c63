import * as z from "zod";
import { CosmError } from "../model/errors.ts";
import { changeSchema, changeStateSchema, edgeSchema, symbolSchema } from "../model/shapes.ts";
import { radiusSchema, reachSchema } from "../universe/exploring/answers.ts";
import { countInput, pathInput, queryOf, revisionInput, rooted, symbolInput } from "./common.ts";
import { defineOperation } from "./operation.ts";
import { pagingInput, withNext } from "./paging.ts";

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

const depthInput = countInput.optional().describe("How many steps out; 2 by default, 4 from a schema");

export const impact = defineOperation({
  name: "impact",
  description:
    "List what could break if some symbols or files change: by default, those changed on disk. It also gives the uses of their names that could not be resolved.",
  needs: "universe",
  readOnly: true,
  input: z.object({
    symbol: symbolInput.optional(),
    targets: z.array(z.string().min(1)).default([]).describe("More symbols, files or folders"),
    from: revisionInput.optional().describe("Count the changes from this revision or branch"),
    agentChanges: z.string().optional().describe("Instead of a symbol: all that this agent wrote"),
    model: z.string().optional().describe("Instead of a symbol: all that this model wrote"),
    depth: depthInput,
    limit: countInput.optional().describe("The most dependants; all by default"),
    offset: pagingInput.offset,
  }),
  output: reachSchema,
  handler: async ({ symbol, targets: more, ...flags }, context) => {
    const { agentChanges: by, model, ...rest } = flags;
    const targets = symbol === undefined ? more : [symbol, ...more];
    const filter = by === undefined && model === undefined ? undefined : { by, model };
    if (filter && (targets.length > 0 || rest.from !== undefined)) {
      const hint = "For example: cosm impact Router.Dispatch";
      throw new CosmError("usage", "Give symbols or --from, or else --agent-changes or --model", hint);
    }
    const query = { ...(await queryOf(context)), ...rest, filter, targets: targets.map((one) => rooted(context, one)) };
    return withNext(await context.universe.impactOf(query), ["impact", ...targets], flags);
  },
});

export const inspect = defineOperation({
  name: "universe.inspect",
  description: "A symbol's blast radius and leases, with the tokens that its context saves over whole files.",
  needs: "universe",
  readOnly: true,
  input: z.object({ symbol: symbolInput, depth: depthInput }),
  output: radiusSchema.extend({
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
  output: z.object({ changes: z.array(changeSchema), ...changeStateSchema.partial().shape }),
  handler: async ({ targets, rev, from, to }, caller) => {
    if (rev !== undefined && (from ?? to) !== undefined)
      throw new CosmError("usage", "--rev cannot go with --from or --to", "Give one or the other.");
    const query = await queryOf(caller, undefined, "all");
    const rootedTargets = targets.map((target) => rooted(caller, target));
    const at = { branch: query.at?.branch, revision: rev };
    const [{ state, flags } = {}] = rev === undefined ? [] : await caller.universe.log({ ...query, at, limit: 1 });
    return {
      ...(state && { state, flags }),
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
