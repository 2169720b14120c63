import * as z from "zod";
import { SYMBOL_KINDS } from "../model/code.ts";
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
    by: z.enum(["name", "words"]).optional().describe("Both by default"),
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
        match: z.enum(["name", "words"]),
        line: z.number(),
        text: z.string().describe("The signature, or the line that has most of the words"),
      }),
    ),
    total: z.number(),
    offset: z.number(),
  }),
  handler: async ({ paths, ...request }, context) =>
    context.universe.search({
      ...(await queryOf(context)),
      ...request,
      paths: paths.map((path) => rooted(context, path)),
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
