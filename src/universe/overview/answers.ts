// The JSON of a universe seen from above. Fields may be added; none may change or go.
import * as z from "zod";
import { SYMBOL_KINDS } from "../../model/code.ts";

const place = z.object({ path: z.string(), name: z.string().describe("Empty for a whole file or folder") });

export const summarySchema = z.object({
  universe: z.string(),
  trunk: z.string(),
  revision: z.string(),
  changed_at: z.string(),
  files: z.number().describe("Those that are parsed"),
  symbols: z.number(),
  leases: z.number(),
  open_proposals: z.number(),
  protected: z.boolean().describe("Whether the trunk takes only approved proposals"),
});
export type Summary = z.infer<typeof summarySchema>;

export const activitySchema = z.object({
  now: z.string().describe("By the clock that leases expire by"),
  cursor: z.number().describe("The newest event: follow the stream from here"),
  leases: z.array(
    place.extend({
      address: z.string(),
      agent_id: z.string(),
      intent: z.string(),
      expires_at: z.string(),
      ttl_seconds: z.number(),
      waiting: z.array(z.string()).describe("The agents that queue for it, first in line first"),
    }),
  ),
  events: z
    .array(
      z.object({
        cursor: z.number(),
        agent_id: z.string(),
        time: z.string(),
        facts: z.looseObject({ event: z.string() }),
      }),
    )
    .describe("Newest first"),
});
export type Activity = z.infer<typeof activitySchema>;

const nodeSchema = place.extend({
  id: z.string().describe("An address, a file's path, or a folder's with a slash at its end"),
  kind: z.enum([...SYMBOL_KINDS, "File", "Folder"]),
  symbols: z.number().describe("How many a file or folder holds"),
  outside: z.boolean().describe("A neighbour of what was asked about, not a part of it"),
});
export type GraphNode = z.infer<typeof nodeSchema>;

const linkSchema = z.object({ from: z.string(), to: z.string(), weight: z.number().describe("The edges it sums up") });
export type GraphLink = z.infer<typeof linkSchema>;

const drawing = z.object({ nodes: z.array(nodeSchema), links: z.array(linkSchema) });

export const levelSchema = drawing.extend({
  path: z.string().describe("The folder or file. A folder that holds only a folder gives way to it."),
  offset: z.number(),
  total: z.number().describe("Its parts, on all pages"),
});
export type GraphLevel = z.infer<typeof levelSchema>;

export const surroundingsSchema = drawing.extend({
  symbol: nodeSchema,
  depth: z.number(),
  total: z.number().describe("The whole blast radius, of which `nodes` has the nearest"),
  files: z.array(z.object({ path: z.string(), count: z.number(), depth: z.number() })),
  reached: z
    .array(place.extend({ depth: z.number() }))
    .describe("How far out each dependant is that is among the nodes, or in the file `path`"),
});
export type Surroundings = z.infer<typeof surroundingsSchema>;

const spendSchema = z.object({
  revisions: z.number(),
  unpriced: z.number().describe("Revisions that give no cost"),
  tokens: z.number().nullable().describe("Null where no revision gives any"),
  cost_usd: z.number().nullable().describe("Null where no revision gives one"),
});
export type Spend = z.infer<typeof spendSchema>;

const agent = { agent_id: z.string() };
const model = { model: z.string().nullable() };

export const costSchema = z.object({
  total: spendSchema,
  agents: z.array(spendSchema.extend(agent)),
  models: z.array(spendSchema.extend(model)),
  pairs: z.array(spendSchema.extend({ ...agent, ...model })),
  days: z.array(spendSchema.extend({ day: z.string().describe("In UTC"), ...model })),
});
export type Cost = z.infer<typeof costSchema>;
