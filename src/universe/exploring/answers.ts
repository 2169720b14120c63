// The JSON of the questions that walk the graph. Fields may be added; none may change or go.
import * as z from "zod";
import { EDGE_KINDS } from "../../model/code.ts";
import { impactedSchema, leaseSchema, symbolSchema } from "../../model/shapes.ts";

import { linkedSchema } from "../links/index.ts";

const confidence = impactedSchema.shape.confidence;
const edgeKind = z.enum(EDGE_KINDS);

const page = z.object({
  offset: z.number(),
  total: z.number().describe("How long the whole list is"),
  next_offset: z.number().optional().describe("Absent on the last page"),
  next: z.string().optional().describe("The command for the next page"),
});

const unresolvedUse = z.object({
  name: z.string(),
  address: z.string().describe("The symbol that holds the use"),
  path: z.string(),
  line: z.number(),
  status: z.enum(["unknown", "missing"]).describe("unknown: it may be anything; missing: nothing declares it there"),
  text: z.string(),
});
export type UnresolvedSite = z.infer<typeof unresolvedUse>;

const blindSpotsSchema = z.object({
  unresolved: z
    .object({ total: z.number(), uses: z.array(unresolvedUse) })
    .describe("Lines that use the same name and could not be resolved: any of them may be a user that is not listed"),
  unparsed: z
    .array(z.object({ path: z.string(), reason: z.string() }))
    .describe("Source files that hold the name and were not parsed, or not all through"),
  page,
});
export type BlindSpots = z.infer<typeof blindSpotsSchema>;

const subjects = {
  symbols: z.array(symbolSchema).describe("The symbols asked about, or changed"),
  files: z.array(z.string()).describe("The files asked about, or changed outside their symbols"),
  removed: z.array(z.string()).describe("Addresses that are gone; their former users count"),
};
export type SubjectList = z.infer<z.ZodObject<typeof subjects>>;

export const radiusSchema = z.object({
  universe: z.string(),
  revision: z.string(),
  leases: z.array(leaseSchema).describe("Leases on the symbol or in its blast radius"),
  impact: z.array(impactedSchema),
  modules: z.number(),
  linked: z
    .array(linkedSchema)
    .optional()
    .describe("On a server: dependants in the linked universes that you may read"),
});

export const reachSchema = radiusSchema.extend({
  symbol: symbolSchema.optional().describe("When one symbol was asked about"),
  ...subjects,
  ...blindSpotsSchema.shape,
});
export type ReachAnswer = z.infer<typeof reachSchema>;

const use = z.object({
  address: z.string(),
  kind: edgeKind,
  confidence,
  via: z.string().optional().describe("The interface's or base's method that the call names"),
  path: z.string().describe("The file that the lines are in"),
  lines: z.array(z.number()),
  sites: z.array(z.object({ line: z.number(), text: z.string() })).describe("The first ten lines, with their text"),
});
export type Use = z.infer<typeof use>;

const uses = blindSpotsSchema.extend({
  symbol: symbolSchema,
  type_uses: z.number().describe("Uses as a type or a base that were left out; `all` lists them"),
});
export const callersSchema = uses.extend({ callers: z.array(use) });
export type CallersAnswer = z.infer<typeof callersSchema>;
export const calleesSchema = uses.extend({ callees: z.array(use) });
export type CalleesAnswer = z.infer<typeof calleesSchema>;

export const pathSchema = z.object({
  from: z.string(),
  to: z.string(),
  found: z.boolean().describe("Whether `from` leads to `to`"),
  reversed: z.boolean().describe("Whether only `to` leads to `from`; the hops are then of that chain"),
  hops: z.array(use.extend({ from: z.string() })),
  page,
});
export type PathAnswer = z.infer<typeof pathSchema>;

export const affectedTestsSchema = z.object({
  ...subjects,
  tests: z.array(
    impactedSchema.extend({ via: z.string().optional().describe("What it uses that leads to the change") }),
  ),
  test_files: z.array(z.string()),
  commands: z.array(z.string()).describe("Run at the root, they run all the tests, of every page"),
  no_command: z.array(z.string()).describe("Test files whose runner is not known"),
  not_followed: z.array(z.string()).describe("Changed files that the graph knows nothing of, such as data"),
  ...blindSpotsSchema.shape,
});
export type AffectedTestsAnswer = z.infer<typeof affectedTestsSchema>;

const neighbour = z.object({ path: z.string(), symbols: z.array(z.string()).describe("The symbols that are used") });

export const analysisSchema = z.object({
  path: z.string(),
  language: z.string(),
  unparsed: z.string().optional().describe("Why the file has no symbols"),
  errors: z.array(z.object({ line: z.number(), message: z.string() })),
  symbols: z.array(symbolSchema.extend({ users: z.number(), outside_users: z.number() })),
  uses: z.array(neighbour),
  used_by: z.array(neighbour).describe("Files other than tests"),
  tests: z.array(z.object({ path: z.string(), cases: z.number(), depth: z.number() })),
  unresolved: z.array(unresolvedUse),
  totals: z.record(z.enum(["symbols", "uses", "used_by", "tests", "unresolved"]), z.number()),
  page: page.describe("Of the longest list; each list is cut at the same place"),
});
export type AnalysisAnswer = z.infer<typeof analysisSchema>;

export const planSchema = z.object({
  ...subjects,
  task: z.string().optional(),
  steps: z.array(
    z.object({
      step: z.number(),
      wave: z.number().describe("The steps of one wave do not depend on each other"),
      cycle: z.boolean().describe("Its symbols depend on each other, so they change together"),
      after: z.array(z.number()).describe("The earlier steps that it depends on directly"),
      symbols: z.array(impactedSchema.extend({ test: z.boolean() })).describe("Depth 0 is the change itself"),
    }),
  ),
  cycles: z.number(),
  leases: radiusSchema.shape.leases,
  page,
});
export type PlanAnswer = z.infer<typeof planSchema>;

export const drawingSchema = z.object({
  format: z.enum(["mermaid", "dot", "html"]),
  text: z.string(),
  nodes: z.number(),
  edges: z.number(),
  left_out: z.object({ nodes: z.number(), edges: z.number() }),
});
export type DrawingAnswer = z.infer<typeof drawingSchema>;

export const scanSchema = z.object({
  revision: z.string(),
  rebuilt: z.boolean(),
  files: z.number().describe("Files that cosm tracks, indexed or not"),
  languages: z.array(z.object({ language: z.string(), files: z.number(), symbols: z.number() })),
  manifests: z.number().describe("Indexed files that only say how imports are found"),
  symbols: z.number(),
  edges: z.number(),
  skipped: z.array(
    z.object({
      path: z.string(),
      reason: z.enum([
        "syntax_errors",
        "too_large",
        "not_utf8",
        "parser_failed",
        "nested_repository",
        "special",
        "link",
        "ignored",
        "no_parser",
      ]),
      detail: z.string(),
    }),
  ),
  skipped_totals: z.record(z.string(), z.number()).describe("By reason"),
  page,
});
export type ScanAnswer = z.infer<typeof scanSchema>;
export type Skipped = ScanAnswer["skipped"][number];
