import * as z from "zod";
import {
  type Move,
  moleculeEventSchema,
  moleculeSchema,
  moleculeSummarySchema,
  specSchema,
  usageSchema,
} from "../model/molecules/shapes.ts";
import { isFinished, MOLECULE_STATES } from "../model/molecules/states.ts";
import { addUsage, NO_USAGE } from "../model/molecules/usage.ts";
import type { Universe } from "../universe/universe.ts";
import { defineOperation } from "./operation.ts";

const reading = { needs: "universe", readOnly: true } as const;
const changing = { needs: "universe", readOnly: false } as const;

const idInput = z.string().trim().min(1).describe("A molecule's id, or the start of it");
const howMany = z.number().int().nonnegative();
const stateSchema = z.enum(MOLECULE_STATES);
const outcomeSchema = z.object({ molecule: z.string(), state: stateSchema });
/** Nothing follows this event, so a request for what does gives the molecule alone. */
const NO_EVENTS = Number.MAX_SAFE_INTEGER;

const circumstancesSchema = z.object({
  silent_ms: z.number().nullable().describe("Since its worker was heard from; null if it has no worker that reports"),
  waiting_on: z.array(
    z.object({
      need: z.string(),
      molecule: z.string(),
      universe: z.string().optional().describe("A linked universe that you may read"),
      state: z.enum([...MOLECULE_STATES, "unknown"]),
    }),
  ),
  handed_to: z.string().optional(),
  received_from: z.string().optional(),
});

const list = defineOperation({
  ...reading,
  name: "molecule.list",
  description: "The fleet's molecules, with their workers and what they wait on, and the sums for all of them.",
  input: z.object({ finished: howMany.default(50).describe("How many of the latest that have landed or collapsed") }),
  output: z.object({
    molecules: z.array(moleculeSummarySchema.extend(circumstancesSchema.shape)).describe("Oldest first"),
    total: z.number(),
    landed: z.number(),
    usage: usageSchema,
    is_usage_whole: z.boolean(),
  }),
  handler: async (input, { universe }) => {
    const all = await universe.molecules({});
    const ended = all.filter(isFinished).sort((left, right) => right.updated_at.localeCompare(left.updated_at));
    const older = new Set(ended.slice(input.finished));
    return {
      molecules: all.filter((one) => !older.has(one)),
      total: all.length,
      landed: all.filter(({ landed }) => landed).length,
      usage: all.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
      is_usage_whole: all.every(({ is_usage_whole }) => is_usage_whole),
    };
  },
});

const view = defineOperation({
  ...reading,
  name: "molecule.view",
  description: "One molecule: its steps with their evidence and claims, and its events.",
  input: z.object({ molecule: idInput, events: howMany.default(200).describe("How many of the latest") }),
  output: circumstancesSchema.extend({ molecule: moleculeSchema, events: z.array(moleculeEventSchema) }),
  handler: async ({ molecule, events }, { universe }) => {
    const found = await universe.molecule({ molecule });
    return { ...found, events: found.events.slice(Math.max(0, found.events.length - events)) };
  },
});

async function move(universe: Universe, agent: string, id: string, one: Move): Promise<z.infer<typeof outcomeSchema>> {
  const found = await universe.molecule({ molecule: id, eventsAfter: NO_EVENTS });
  const isSo = one.event === "queued" && found.molecule.state === "queued";
  const { molecule } = isSo
    ? found
    : await universe.appendMoves({ agent, molecule: found.molecule.molecule, moves: [one] });
  return { molecule: molecule.molecule, state: molecule.state };
}

const queue = defineOperation({
  ...changing,
  name: "fleet.queue",
  description: "Offer pending molecules to any machine that works for this universe. Doing so twice is harmless.",
  input: z.object({ molecules: z.array(idInput).min(1) }),
  output: z.object({ molecules: z.array(outcomeSchema) }),
  handler: async (input, { universe, agent }) => {
    const molecules = [];
    for (const id of input.molecules) molecules.push(await move(universe, agent, id, { event: "queued" }));
    return { molecules };
  },
});

const hand = defineOperation({
  ...changing,
  name: "fleet.hand",
  description: "Offer a molecule that has not been worked on to a linked universe, whose admin accepts or declines it.",
  input: z.object({ molecule: idInput, universe: z.string().trim().min(1).describe("A linked universe's name") }),
  output: outcomeSchema.extend({ universe: z.string(), as: z.string().optional().describe("Its id there") }),
  handler: async (input, { universe, agent }) => {
    const { molecule, state, handed } = (await universe.handMolecule({ ...input, agent })).molecule;
    return { molecule, state, universe: input.universe, as: handed?.as };
  },
});

const offerSchema = z.object({
  molecule: z.string(),
  from: z.string().nullable().describe("Null if you may not read that universe"),
  by: z.string(),
  time: z.string(),
  spec: specSchema.describe("All that it would run"),
});
export type Offer = z.infer<typeof offerSchema>;

const inbox = defineOperation({
  ...reading,
  name: "fleet.inbox",
  description:
    "The molecules that linked universes have handed here and that await an answer. Their commands and prompts are a stranger's.",
  input: z.object({ molecule: idInput.optional() }),
  output: z.object({ offers: z.array(offerSchema) }),
  handler: async (input, { universe }) => {
    const frozen = input.molecule ? [] : await universe.molecules({ states: ["frozen"] });
    const ids = input.molecule ? [input.molecule] : frozen.flatMap((one) => (one.received ? one.molecule : []));
    const offers: Offer[] = [];
    for (const id of ids) {
      const found = await universe.molecule({ molecule: id, eventsAfter: NO_EVENTS });
      const { molecule, created_by: by, created_at: time, spec, received } = found.molecule;
      if (received?.answer === "awaited") offers.push({ molecule, from: found.received_from ?? null, by, time, spec });
    }
    return { offers };
  },
});

const accept = defineOperation({
  ...changing,
  name: "fleet.accept",
  description:
    "Queue a molecule that was handed here, so that this universe's workers run it. Read it in fleet.inbox first.",
  input: z.object({ molecule: idInput }),
  output: outcomeSchema,
  handler: ({ molecule }, { universe, agent }) => move(universe, agent, molecule, { event: "accepted" }),
});

const decline = defineOperation({
  ...changing,
  name: "fleet.decline",
  description: "Refuse a molecule that was handed here.",
  input: z.object({ molecule: idInput, reason: z.string().trim().min(1).describe("The sender is told this") }),
  output: outcomeSchema,
  handler: ({ molecule, reason }, { universe, agent }) =>
    move(universe, agent, molecule, { event: "declined", reason }),
});

export const moleculeOperations = {
  "molecule.list": list,
  "molecule.view": view,
  "fleet.queue": queue,
  "fleet.hand": hand,
  "fleet.inbox": inbox,
  "fleet.accept": accept,
  "fleet.decline": decline,
};
