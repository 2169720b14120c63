/** The list is closed. THOUGHT_DELTA, which older peers send, is accepted and never sent. */
export const SIGNAL_TYPES = [
  "TASK",
  "AGENT_OUTPUT",
  "FINAL",
  "ERROR",
  "TASK_OFFER",
  "BID",
  "TASK_AWARDED",
  "TASK_DECLINED",
  "CLARIFICATION",
  "CLARIFICATION_ANSWER",
  "PERMISSION",
  "PERMISSION_DECISION",
  "TOOL_CALL",
  "TOOL_RESULT",
  "RECALL",
  "RECALLED",
  "IMPRINT",
  "IMPRINTED",
  "PLAN",
  "CRITIQUE",
  "CONSENSUS",
  "ESCALATION",
  "MEMORY_APPEND",
  "CONTEXT_SYNC",
  "AUDIT",
  "REGISTER",
  "HEARTBEAT",
  "DEREGISTER",
  "DISCOVER",
  "STOP",
  "STOPPED",
  "THOUGHT_DELTA",
] as const;

export type SignalType = (typeof SIGNAL_TYPES)[number];

const KNOWN: ReadonlySet<unknown> = new Set(SIGNAL_TYPES);

export const isSignalType = (value: unknown): value is SignalType => KNOWN.has(value);
