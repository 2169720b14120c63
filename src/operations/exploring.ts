import * as z from "zod";
import { CosmError } from "../model/errors.ts";
import {
  affectedTestsSchema,
  analysisSchema,
  calleesSchema,
  callersSchema,
  drawingSchema,
  pathSchema,
  planSchema,
  type Skipped,
  scanSchema,
} from "../universe/exploring/answers.ts";
import type { Walk } from "../workspace/walk.ts";
import { countInput, pathInput, queryOf, revisionInput, rooted, symbolInput } from "./common.ts";
import { defineOperation } from "./operation.ts";
import { pagingInput, withNext } from "./paging.ts";

const targetInput = z.string().min(1).describe("A symbol, file or folder");
const subjectInput = {
  targets: z.array(targetInput).default([]).describe("With none, the changes on disk that are not recorded"),
  from: revisionInput.optional().describe("Count the changes from this revision or branch instead"),
};
const usesInput = z.object({
  symbol: symbolInput,
  all: z.boolean().optional().describe("With the uses as a type or a base too"),
  ...pagingInput,
});

const callers = defineOperation({
  name: "callers",
  description: "List what calls or otherwise uses a symbol, with the lines, and the uses that could not be resolved.",
  needs: "universe",
  readOnly: true,
  input: usesInput,
  output: callersSchema,
  handler: async ({ symbol, ...flags }, context) => {
    const query = { ...(await queryOf(context)), ...flags, symbol: rooted(context, symbol) };
    return withNext(await context.universe.callers(query), ["callers", symbol], flags);
  },
});

const callees = defineOperation({
  name: "callees",
  description: "List what a symbol calls or otherwise uses, with the lines.",
  needs: "universe",
  readOnly: true,
  input: usesInput,
  output: calleesSchema,
  handler: async ({ symbol, ...flags }, context) => {
    const query = { ...(await queryOf(context)), ...flags, symbol: rooted(context, symbol) };
    return withNext(await context.universe.callees(query), ["callees", symbol], flags);
  },
});

const path = defineOperation({
  name: "path",
  description: "Find a shortest chain of uses from one symbol, file or folder to another.",
  needs: "universe",
  readOnly: true,
  input: z.object({ from: targetInput, to: targetInput, ...pagingInput }),
  output: pathSchema,
  handler: async ({ from, to, ...flags }, context) => {
    const query = { ...(await queryOf(context)), ...flags, from: rooted(context, from), to: rooted(context, to) };
    return withNext(await context.universe.path(query), ["path", from, to], flags);
  },
});

const affectedTests = defineOperation({
  name: "affected-tests",
  description: "List the tests that can reach some symbols, files or the current changes, and commands that run them.",
  needs: "universe",
  readOnly: true,
  input: z.object({
    ...subjectInput,
    unresolved: z.boolean().optional().describe("Follow the uses that could not be resolved too, by name"),
    ...pagingInput,
  }),
  output: affectedTestsSchema,
  handler: async ({ targets, ...flags }, context) => {
    const query = { ...(await queryOf(context)), ...flags, targets: targets.map((one) => rooted(context, one)) };
    return withNext(await context.universe.affectedTests(query), ["affected-tests", ...targets], flags);
  },
});

const analyze = defineOperation({
  name: "analyze",
  description: "Sum up a file: its symbols, what it uses, what uses it, its tests, errors and unresolved uses.",
  needs: "universe",
  readOnly: true,
  input: z.object({ path: pathInput, ...pagingInput }),
  output: analysisSchema,
  handler: async ({ path: file, ...flags }, context) => {
    const query = { ...(await queryOf(context)), ...flags, path: rooted(context, file) };
    return withNext(await context.universe.analyze(query), ["analyze", file], flags);
  },
});

const plan = defineOperation({
  name: "plan",
  description: "Order the work that a change calls for, dependencies first. Symbols in a cycle are one step.",
  needs: "universe",
  readOnly: true,
  input: z.object({
    ...subjectInput,
    task: z
      .string()
      .trim()
      .min(1)
      .optional()
      .describe("The change in words; the symbols that match best start the plan"),
    depth: countInput.optional().describe("How many steps out; 2 by default, 4 from a schema"),
    ...pagingInput,
  }),
  output: planSchema,
  handler: async ({ targets, ...flags }, context) => {
    const query = { ...(await queryOf(context)), ...flags };
    const answer = await context.universe
      .plan({ ...query, targets: targets.map((one) => rooted(context, one)) })
      .catch((error) => {
        // A phrase that names nothing is a task. A single word is more likely a slip, and keeps its error.
        const words = targets.join(" ");
        const isTask = flags.task === undefined && /\s/.test(words) && targets.length === 1;
        if (!isTask || !(error instanceof CosmError) || error.code !== "not_found") throw error;
        return context.universe.plan({ ...query, task: words });
      });
    return withNext(answer, ["plan", ...targets], flags);
  },
});

const visualize = defineOperation({
  name: "visualize",
  description:
    "Draw a symbol's neighbourhood, a file, a folder or the whole repository, as Mermaid, DOT or an HTML page.",
  needs: "universe",
  readOnly: true,
  input: z.object({
    target: targetInput.optional(),
    format: drawingSchema.shape.format.default("mermaid"),
    by: z.enum(["symbol", "file", "module", "folder"]).optional().describe("What one node stands for"),
    depth: z.number().int().nonnegative().optional().describe("How many steps around the target"),
    limit: countInput.optional().describe("The most nodes"),
    tests: z.boolean().optional().describe("Draw test files too"),
  }),
  output: drawingSchema,
  handler: async ({ target, ...flags }, context) =>
    context.universe.visualize({ ...(await queryOf(context)), ...flags, target: target && rooted(context, target) }),
});

/** The walk marks a repository of its own with a final slash. */
function untrackedIn({ ignored, skipped }: Walk): Skipped[] {
  return [
    ...ignored.map((one): Skipped => ({ path: one, reason: "ignored", detail: "an ignore rule covers it" })),
    ...skipped.map(
      ({ path: one, reason }): Skipped => ({
        path: one,
        reason: one.endsWith("/") ? "nested_repository" : "special",
        detail: reason,
      }),
    ),
  ];
}

const scan = defineOperation({
  name: "scan",
  description: "Say what is indexed, and which files are skipped and why. The index keeps itself current without this.",
  needs: "universe",
  readOnly: false,
  input: z.object({ force: z.boolean().optional().describe("Rebuild the index from the files"), ...pagingInput }),
  output: scanSchema,
  handler: async ({ force, ...flags }, context) => {
    const walk = await context.workspace?.locked(async (ledger) => ledger.scan());
    const query = { ...(await queryOf(context)), ...flags, force, untracked: walk && untrackedIn(walk) };
    return withNext(await context.universe.scan(query), ["scan"], flags);
  },
});

export const exploringOperations = {
  callers,
  callees,
  path,
  "affected-tests": affectedTests,
  analyze,
  plan,
  visualize,
  scan,
};
