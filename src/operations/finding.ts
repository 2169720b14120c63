import * as z from "zod";
import { SYMBOL_KINDS } from "../model/code.ts";
import { CosmError } from "../model/errors.ts";
import { warningSchema } from "../model/shapes.ts";
import { countInput, queryOf, rooted } from "./common.ts";
import { defineOperation } from "./operation.ts";

const pathsInput = z.array(z.string().min(1)).default([]).describe("Files or folders to keep to");
const kindInput = z.preprocess(
  (given) => SYMBOL_KINDS.find((kind) => kind.toLowerCase() === String(given).toLowerCase()) ?? given,
  z.enum(SYMBOL_KINDS),
);
const counts = z.object({ files: z.number(), symbols: z.number() });

export const search = defineOperation({
  name: "search",
  description: "Find symbols by name, however misspelt or shortened, or by words in their code and comments.",
  needs: "universe",
  readOnly: true,
  input: z.object({
    query: z.string().trim().min(1),
    by: z.enum(["name", "words", "meaning"]).optional().describe("All by default; meaning needs an embedding model"),
    kinds: z.array(kindInput).default([]),
    paths: pathsInput,
    limit: countInput.default(20),
    offset: z.number().int().min(0).default(0).describe("How many results to skip"),
  }),
  output: z.object({
    results: z.array(
      z.object({
        address: z.string(),
        path: z.string(),
        kind: z.string(),
        score: z.number(),
        match: z.enum(["name", "words", "meaning"]),
        line: z.number(),
        text: z.string().describe("The signature, or the line that has most of the words"),
      }),
    ),
    total: z.number(),
    offset: z.number(),
    embeddings: z
      .object({ model: z.string(), embedded: z.number(), missing: z.number(), can_rank: z.boolean() })
      .optional()
      .describe("Present when the query was embedded: how many of the symbols searched have a vector"),
    warnings: z.array(warningSchema).optional(),
  }),
  handler: async ({ paths, ...input }, context) => {
    const { universe, workspace } = context;
    const request = { ...(await queryOf(context)), ...input, paths: paths.map((path) => rooted(context, path)) };
    // Without a workspace this is a server, which must not spend its own keys on a caller's behalf.
    if (!workspace && input.by === "meaning")
      throw new CosmError("invalid", "A server makes no embeddings", "Search from a workspace, or by words.");
    if (!workspace || input.by === "name" || input.by === "words") return universe.search(request);
    return (await import("./embedding.ts")).searchByAll(universe, request);
  },
});

export const embed = defineOperation({
  name: "embed",
  description: "Give the symbols that lack one a vector, for search by meaning. Their code goes to the user's model.",
  needs: "workspace",
  readOnly: false,
  input: z.object({ paths: pathsInput, dryRun: z.boolean().optional().describe("Count them, and send no code") }),
  output: z.object({
    model: z.string(),
    embedded: z.number().describe("By this run"),
    missing: z.number(),
    total: z.number(),
    tokens: z.number().optional(),
    cost_usd: z.number().optional(),
  }),
  handler: async ({ paths, dryRun }, context) =>
    (await import("./embedding.ts")).embedAll(context, await queryOf(context), {
      paths: paths.map((path) => rooted(context, path)),
      dryRun,
    }),
});

export const map = defineOperation({
  name: "map",
  description: "Outline the repository or some folders: the symbols that the rest leans on most, within a budget.",
  needs: "universe",
  readOnly: true,
  input: z.object({ paths: pathsInput, budget: countInput.min(50).default(2000).describe("The most tokens") }),
  output: z.object({ text: z.string(), tokens: z.number(), shown: counts, left_out: counts }),
  handler: async ({ paths, budget }, context) =>
    context.universe.map({ ...(await queryOf(context)), budget, paths: paths.map((path) => rooted(context, path)) }),
});
