// A molecule is the fold of its events, which are stored: fields may be added; none may change or go.
import * as z from "zod";
import { MOLECULE_STATES } from "./states.ts";

const words = z.array(z.string());

export const usageSchema = z.object({
  input_tokens: z.number().nullable().describe("Null where the worker does not tell"),
  output_tokens: z.number().nullable(),
  cost_usd: z.number().nullable(),
});
export type Usage = z.infer<typeof usageSchema>;

/** With its variables filled in. */
export const stepSchema = z.object({
  id: z.string(),
  title: z.string().optional(),
  needs: words,
  kind: z.enum(["command", "agent", "model"]),
  command: words.optional().describe("A program and its arguments"),
  prompt: z.string().optional(),
  adapter: z.string().optional(),
  model: z.string().optional(),
  env: z.record(z.string(), z.string()).optional(),
  output: z.string().optional().describe("A file that takes the step's answer"),
  gates: z.array(words).describe("Commands that must pass before the step is recorded"),
  timeout_seconds: z.number().optional(),
  attempts: z.number().int().describe("Failures after which the molecule is stuck"),
});
export type Step = z.infer<typeof stepSchema>;

export const specSchema = z.object({
  formula: z.string(),
  title: z.string(),
  role: z.string(),
  variables: z.record(z.string(), z.string()),
  steps: z.array(stepSchema),
  gates: z.array(words).describe("Commands that must pass before it is completed"),
  needs: words.describe("Molecules whose work must have landed first; UNIVERSE:ID in a linked universe"),
  symbols: words.describe("Symbols and files that it means to change"),
  target: z.string().describe("The branch that it starts from and lands on"),
  egress: z.enum(["allow", "deny"]),
  trace_id: z.string(),
});
export type Spec = z.infer<typeof specSchema>;

export const citationSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("symbol"), address: z.string(), revision: z.string(), version: z.string() }),
  z.object({ kind: z.literal("file"), path: z.string(), revision: z.string(), hash: z.string() }),
  z.object({
    kind: z.literal("gate"),
    command: z.string(),
    revision: z.string(),
    passed: z.boolean(),
    output_hash: z.string(),
  }),
]);
export type Citation = z.infer<typeof citationSchema>;

export const claimSchema = z.object({ id: z.string(), text: z.string(), citations: z.array(citationSchema) });
export type Claim = z.infer<typeof claimSchema>;

/** All that the molecule has changed so far. The hashes name contents, and are null where there is no file. */
export const checkpointSchema = z.object({
  base: z.string().describe("The target's revision that the work lies on"),
  revision: z.string(),
  files: z.array(
    z.object({ path: z.string(), mode: z.string(), before: z.string().nullable(), after: z.string().nullable() }),
  ),
  outputs: z
    .array(z.object({ path: z.string(), hash: z.string() }))
    .optional()
    .describe("Steps' outputs that the project ignores. Only the molecule's folder has their contents"),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

export const workerSchema = z.object({
  name: z.string().describe("The agent that it acts as"),
  machine: z.string(),
  pid: z.number().int().nullable().describe("Null for work by hand"),
  started: z.string().nullable().describe("Tells the process from a later one with its pid"),
  by_hand: z.boolean().optional().describe("A person does the steps, so there is no process and no heartbeat"),
  path: z.string().describe("Its workspace"),
  terminal: z.string().optional().describe("Its tmux session"),
});
export type Worker = z.infer<typeof workerSchema>;

const move = <Name extends string, Shape extends z.ZodRawShape>(
  event: Name,
  shape: Shape,
): z.ZodObject<{ event: z.ZodLiteral<Name> } & Shape> => z.object({ event: z.literal(event), ...shape });
/** Each `tackled` begins a new epoch, and a move that bears an older one is refused. */
const epoch = z.number().int();
const step = z.string();
const reason = z.string();
/** A universe on the same server, by an id that does not give its name away. */
const linked = z.string();
const HAND_OUTCOMES = ["offered", "accepted", "declined", "landed", "collapsed"] as const;

export const moveSchema = z.discriminatedUnion("event", [
  move("nucleated", { spec: specSchema, from: linked.optional().describe("Set by a server, if it was handed here") }),
  move("queued", {}),
  move("tackled", { epoch, worker: workerSchema }),
  move("step_started", { epoch, step }),
  move("step_recorded", {
    epoch,
    step,
    evidence: z.string(),
    claims: z.array(claimSchema),
    checkpoint: checkpointSchema,
    usage: usageSchema,
  }),
  move("step_failed", { epoch, step, reason, usage: usageSchema }),
  move("step_added", { step: stepSchema, reason }),
  move("worker_lost", { epoch, reason }),
  move("stuck", { epoch: epoch.optional(), reason }),
  move("frozen", { reason }),
  move("thawed", {}),
  move("completed", { epoch, citations: z.array(citationSchema).optional().describe("The runs of its gates") }),
  move("claim_refused", { claim: z.string(), reason }),
  move("landed", {
    epoch: epoch.optional().describe("The one whose work landed"),
    revision: z.string().nullable().describe("Null if it changed nothing"),
    verified: z.boolean(),
  }),
  move("collapsed", { reason }),
  move("handed", { to: linked, as: z.string().describe("Its id there") }),
  move("hand_answered", { outcome: z.enum(HAND_OUTCOMES), reason, verified: z.boolean() }),
  move("accepted", {}),
  move("declined", { reason }),
]);
export type Move = z.infer<typeof moveSchema>;

export const moleculeEventSchema = z.intersection(
  z.object({
    molecule: z.string(),
    seq: z.number().int().describe("From 1"),
    time: z.string(),
    agent_id: z.string(),
    previous: z.string().describe("The hash of the event before; empty for the first"),
    hash: z.string(),
  }),
  moveSchema,
);
export type MoleculeEvent = z.infer<typeof moleculeEventSchema>;

export const stepStateSchema = stepSchema.extend({
  status: z.enum(["waiting", "running", "recorded"]),
  failures: z.number().int(),
  feedback: z.string().optional().describe("Why it failed last, or why its claim was refused"),
  evidence: z.string().optional(),
  claims: z.array(claimSchema),
});
export type StepState = z.infer<typeof stepStateSchema>;

/** Enough for a list, and what state.json holds. */
export const moleculeSummarySchema = z.object({
  molecule: z.string(),
  state: z.enum(MOLECULE_STATES),
  title: z.string(),
  role: z.string(),
  needs: words,
  step: z.string().nullable().describe("The one that is running, or next"),
  steps_recorded: z.number().int(),
  steps_total: z.number().int(),
  epoch,
  worker: workerSchema.nullable().describe("The latest"),
  usage: usageSchema.describe("The sum of what is known; null where nothing is"),
  is_usage_whole: z.boolean().describe("False if some step did not tell its cost"),
  is_stuck: z.boolean(),
  reason: z.string().nullable().describe("Why it is frozen or collapsed"),
  landed: z.object({ revision: z.string().nullable(), verified: z.boolean() }).nullable(),
  handed: z.object({ to: linked, as: z.string(), outcome: z.enum(HAND_OUTCOMES) }).optional(),
  received: z.object({ from: linked, answer: z.enum(["awaited", "accepted", "declined"]) }).optional(),
  created_by: z.string(),
  created_at: z.string(),
  updated_at: z.string(),
  seq: z.number().int(),
  hash: z.string(),
});
export type MoleculeSummary = z.infer<typeof moleculeSummarySchema>;

export const moleculeSchema = moleculeSummarySchema.extend({
  spec: specSchema,
  steps: z.array(stepStateSchema),
  checkpoint: checkpointSchema.nullable().describe("Null before the first step, and once landed work is reopened"),
  citations: z.array(citationSchema).describe("Those of its completion"),
  refusals: z.array(z.object({ step, claim: claimSchema, reason, agent_id: z.string() })),
  tackled_by: z.string().nullable(),
  thaws_to: z.enum(MOLECULE_STATES).nullable(),
});
export type Molecule = z.infer<typeof moleculeSchema>;
