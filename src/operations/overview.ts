import * as z from "zod";
import {
  activitySchema,
  costSchema,
  levelSchema,
  summarySchema,
  surroundingsSchema,
} from "../universe/overview/answers.ts";
import { countInput, pathInput, symbolInput } from "./common.ts";
import { defineOperation } from "./operation.ts";

const reading = { needs: "universe", readOnly: true } as const;
const nodeLimit = countInput.max(200).default(24);

const summary = defineOperation({
  ...reading,
  name: "overview.summary",
  description: "The trunk's head and size, and how many leases and open proposals there are.",
  input: z.object({}),
  output: summarySchema,
  handler: (_input, { universe }) => universe.summary(),
});

const activity = defineOperation({
  ...reading,
  name: "overview.activity",
  description: "Who holds what and who waits for it, with the newest events.",
  input: z.object({ events: z.number().int().min(0).max(500).default(50).describe("How many events") }),
  output: activitySchema,
  handler: (input, { universe }) => universe.activity(input),
});

const level = defineOperation({
  ...reading,
  name: "overview.level",
  description:
    "One level of the trunk's graph: a folder's folders and files, or a file's symbols, with the edges between them summed.",
  input: z.object({
    path: z.string().default("").describe("A folder or a file, from the top; empty for the top"),
    match: z.string().min(1).optional().describe("Only the parts whose names hold this, in any case"),
    limit: nodeLimit.describe("The most parts; those with the most edges come first"),
    offset: z.number().int().nonnegative().default(0),
  }),
  output: levelSchema,
  handler: (input, { universe }) => universe.graphLevel(input),
});

const surroundings = defineOperation({
  ...reading,
  name: "overview.surroundings",
  description: "A symbol of the trunk with its nearest dependants and dependencies, and its blast radius by file.",
  input: z.object({
    symbol: symbolInput,
    depth: countInput.optional().describe("How many steps out"),
    limit: nodeLimit.describe("The most dependants among the nodes"),
    path: pathInput.optional().describe("A file, all of whose symbols in the blast radius are wanted"),
  }),
  output: surroundingsSchema,
  handler: (input, { universe }) => universe.surroundings(input),
});

export const cost = defineOperation({
  ...reading,
  name: "cost",
  description: "Tokens and dollars by agent, model and day, as the revisions of every branch record them.",
  input: z.object({ days: countInput.optional().describe("Only the last so many days in UTC, today included") }),
  output: costSchema,
  handler: (input, { universe }) => universe.cost(input),
});

export const overviewOperations = {
  "overview.summary": summary,
  "overview.activity": activity,
  "overview.level": level,
  "overview.surroundings": surroundings,
  cost,
};
