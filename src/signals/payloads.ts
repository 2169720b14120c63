// What each type of Signal carries. Fields that are not listed are allowed, and optional ones are left out, never null.
import * as z from "zod";
import type { SignalType } from "./types.ts";

const text = z.string();
const flag = z.boolean();
const fields = z.looseObject({});
const anything = z.unknown();
const count = z.int().nonnegative();
const milliseconds = z.number().nonnegative();
const share = z.number().min(0).max(1);
const names = z.array(text);
const imprintOp = z.enum(["add", "append", "merge", "upsert", "delete"]);

function payload(description: string, required: z.ZodRawShape, optional: z.ZodRawShape = {}): z.ZodObject {
  return z.looseObject({ ...required, ...z.object(optional).partial().shape }).describe(description);
}

const KEYED_OPS = ["merge", "upsert"];

export const PAYLOADS: Record<SignalType, z.ZodType> = {
  TASK: payload("Work for a Neuron", { input: fields }, { context_ref: text, capabilities: names, finalize: flag }),
  AGENT_OUTPUT: payload("What a Neuron made of a task", { output: fields }),
  FINAL: payload("The result, which closes the trace", { result: fields }, { cost: fields }),
  ERROR: payload("A failure, which closes the trace", { code: text, message: text, recoverable: flag }),
  TASK_OFFER: payload("A call for bids", { input: fields }, { capabilities: names, deadline_ms: milliseconds }),
  BID: payload("An answer to an offer", { cost: z.number() }, { eta_ms: milliseconds, confidence: share }),
  TASK_AWARDED: payload(
    "The work, for the bidder who won",
    { input: fields },
    { winning_bid: fields, context_ref: text, finalize: flag },
  ),
  TASK_DECLINED: payload("Word to a bidder who lost", {}, { reason: text }),
  CLARIFICATION: payload("A question that pauses a task", { question: text }, { context: fields }),
  CLARIFICATION_ANSWER: payload("The answer to a question", { answer: anything }),
  PERMISSION: payload(
    "A request that pauses a task",
    { action: text },
    { scope: fields, reason: text, context: fields },
  ),
  PERMISSION_DECISION: payload("The answer to a request", { granted: flag }, { reason: text, ttl_ms: milliseconds }),
  TOOL_CALL: payload("A call of an Effector's tool", { tool: text, args: fields }, { call_id: text }),
  TOOL_RESULT: payload(
    "What a tool gave, or why it failed",
    { tool: text },
    { result: anything, error: text, call_id: text },
  ),
  RECALL: payload(
    "A query of an Engram",
    { query: fields, recall_mode: z.enum(["first", "merge", "all"]) },
    { filters: fields, context_ref: text, deadline_ms: milliseconds, min_confidence: z.number() },
  ),
  RECALLED: payload(
    "What an Engram found",
    { engram_id: text, hits: z.array(z.looseObject({ id: text, entry: fields, score: z.number() })), truncated: flag },
    { took_ms: milliseconds, error: text },
  ),
  IMPRINT: payload("A write to an Engram", { op: imprintOp, entry: fields }, { merge_key: text })
    .refine(({ op, merge_key }) => merge_key !== undefined || !KEYED_OPS.includes(String(op)), { path: ["merge_key"] })
    .meta({
      description: "A write to an Engram",
      anyOf: [{ properties: { op: { not: { enum: KEYED_OPS } } } }, { required: ["merge_key"] }],
    }),
  IMPRINTED: payload(
    "An Engram's receipt for a write",
    { engram_id: text, op: imprintOp },
    { id: text, version: count, took_ms: milliseconds, error: text },
  ),
  PLAN: payload("The steps that are intended", { steps: z.array(fields) }, { rationale: text }),
  CRITIQUE: payload("A judgement of another Signal", { target_event_id: text, issues: z.array(fields), verdict: text }),
  CONSENSUS: payload("What several agreed on", { members: names, verdict: text }, { votes: fields }),
  ESCALATION: payload("A matter for someone else", { reason: text }, { target: text, context: fields }),
  MEMORY_APPEND: payload("Something to remember", { key: text, value: anything }),
  CONTEXT_SYNC: payload("News of shared state, such as a universe's event", { snapshot: fields }, { version: text }),
  AUDIT: payload(
    "What a policy decided",
    { kind: text, domain: text, outcome: text, attempt: count },
    {
      component: text,
      direction: text,
      signal: text,
      policy_id: text,
      policy_version: text,
      card_id: text,
      reason: text,
      hash: text,
      took_ms: milliseconds,
    },
  ),
  REGISTER: payload(
    "A participant is here",
    { role: z.enum(["neuron", "engram", "effector"]), capabilities: names },
    { version: text, engram: flag },
  ),
  HEARTBEAT: payload("A participant is still here", { status: text }),
  DEREGISTER: payload("A participant is leaving", {}, { reason: text }),
  DISCOVER: payload("A call for participants to register again", {}, { neuron: text, capabilities: names }),
  STOP: payload("Cancels the trace", { rollback: flag }, { reason: text }),
  STOPPED: payload(
    "What one process stopped",
    { rolled_back: flag, cancelled: count, compensated: count },
    { node: text },
  ),
  THOUGHT_DELTA: payload("Streamed text from an older peer; AUDIT took its place", { delta: text }, { seq: count }),
};
