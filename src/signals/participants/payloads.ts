// What each type of Signal carries when we send it, and the few checks needed to read what others send.
import { isFields } from "../codec.ts";
import type { Fields } from "../envelope.ts";

export type RecallMode = "first" | "merge" | "all";
export type ImprintOp = "add" | "append" | "merge" | "upsert" | "delete";
export type Bid = { cost: number; eta_ms?: number; confidence?: number };
export type Hit = { id: string; entry: Fields; score: number };

export interface Payloads {
  TASK: { input: Fields; context_ref?: string; capabilities?: string[]; finalize?: boolean };
  AGENT_OUTPUT: { output: Fields };
  FINAL: { result: Fields; cost?: Fields };
  ERROR: { code: string; message: string; recoverable: boolean };
  TASK_OFFER: { input: Fields; capabilities?: string[]; deadline_ms?: number };
  BID: Bid;
  TASK_AWARDED: { input: Fields; winning_bid?: Fields; context_ref?: string; finalize?: boolean };
  TASK_DECLINED: { reason?: string };
  CLARIFICATION: { question: string; context?: Fields };
  CLARIFICATION_ANSWER: { answer: unknown };
  PERMISSION: { action: string; scope?: Fields; reason?: string; context?: Fields };
  PERMISSION_DECISION: { granted: boolean; reason?: string; ttl_ms?: number };
  TOOL_CALL: { tool: string; args: Fields; call_id?: string };
  TOOL_RESULT: { tool: string; result?: unknown; error?: string; call_id?: string };
  RECALL: {
    query: Fields;
    recall_mode: RecallMode;
    filters?: Fields;
    context_ref?: string;
    deadline_ms?: number;
    min_confidence?: number;
  };
  RECALLED: { engram_id: string; hits: Hit[]; truncated: boolean; took_ms?: number; error?: string };
  IMPRINT: { op: ImprintOp; entry: Fields; merge_key?: string };
  IMPRINTED: { engram_id: string; op: string; id?: string; version?: number; took_ms?: number; error?: string };
  PLAN: { steps: Fields[]; rationale?: string };
  CRITIQUE: { target_event_id: string; issues: Fields[]; verdict: string };
  CONSENSUS: { members: string[]; verdict: string; votes?: Fields };
  ESCALATION: { reason: string; target?: string; context?: Fields };
  MEMORY_APPEND: { key: string; value: unknown };
  CONTEXT_SYNC: { snapshot: Fields; version?: string };
  AUDIT: {
    kind: string;
    domain: string;
    outcome: string;
    attempt: number;
    component?: string;
    direction?: string;
    signal?: string;
    policy_id?: string;
    policy_version?: string;
    card_id?: string;
    reason?: string;
    hash?: string;
    took_ms?: number;
  };
  REGISTER: { role: "neuron" | "engram" | "effector"; capabilities: string[]; version?: string; engram?: true };
  HEARTBEAT: { status: "ok" };
  DEREGISTER: { reason?: string };
  DISCOVER: { neuron?: string; capabilities?: string[] };
  STOP: { rollback: boolean; reason?: string };
  STOPPED: { rolled_back: boolean; cancelled: number; compensated: number; node?: string };
}

export const fieldsIn = (value: unknown): Fields => (isFields(value) ? value : {});
export const textIn = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
export const numberIn = (value: unknown): number | undefined => (Number.isFinite(value) ? Number(value) : undefined);
export const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textsIn = (value: unknown): string[] => listIn(value).filter((item) => typeof item === "string");

/** Optional fields are left out of a payload, and not sent empty. */
export function present(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

export function hasAll(offered: readonly string[], wanted: readonly string[]): boolean {
  return wanted.every((one) => offered.includes(one));
}
