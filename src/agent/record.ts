// What is known of a run. Fields may be added; none may change or go.
import type { GateResult } from "../model/gates.ts";
import type { Change, ChangeState, Lineage } from "../model/shapes.ts";

type State = ChangeState["state"];

export type RunStatus =
  | "running"
  /** Its process died. */
  | "interrupted"
  | "incomplete"
  /** It changes tests or gates, or the trunk asks for a review, so a person decides. */
  | "proposed"
  /** Verified, and told not to land. */
  | "ready"
  | "landed"
  /** A chat that changed nothing, or a repair with nothing to mend. */
  | "answered"
  | "rolled_back"
  | "discarded";

export interface Limits {
  /** Calls of the model. */
  steps: number;
  tokens?: number;
  cost_usd?: number;
  /** Of one reply. */
  output_tokens: number;
  /** Of one request. Older steps are left out to stay within it. */
  context_tokens: number;
}

export const DEFAULT_LIMITS: Readonly<Limits> = { steps: 40, output_tokens: 8000, context_tokens: 80_000 };

/** Why a run did not land. */
export interface Reason {
  /** `step_limit`, `token_budget`, `cost_budget`, `cancelled`, `no_change`, `gave_up`, `needs_review`, or an error's code. */
  code: string;
  message: string;
}

export interface Run {
  run_id: string;
  trace_id: string;
  kind: "agent" | "chat" | "fix";
  task: string;
  agent_id: string;
  model: string;
  status: RunStatus;
  /** Of `revision`: `generated` until the run has recorded a change. */
  state: State;
  reason?: Reason;
  branch: string;
  /** The branch that it started from, and lands on. */
  target: string;
  /** The run's workspace. It is removed once there is no work to keep. */
  path: string;
  /** The head of its branch. */
  revision: string;
  /** The revision that brought it onto the target. */
  landed?: string;
  proposal?: number;
  changes: Change[];
  /** From the last time that the gates ran. */
  gates: GateResult[];
  /** The model's last words. They prove nothing. */
  answer: string;
  /**
   * `output_tokens` are among `tokens`. `cost_usd` is left out where a price is not known. With `estimated`, the
   * provider did not count some step.
   */
  usage: { steps: number; tokens: number; output_tokens?: number; cost_usd?: number; estimated?: true };
  limits: Limits;
  /** For the next revision of this run: its ids, and the tokens and cost that no revision carries yet. */
  lineage: Lineage;
  started_at: string;
  updated_at: string;
}

/** What happens in a run. All but `text` and `activity` are kept, for `history`. */
export type RunEvent =
  | { type: "text"; text: string }
  | { type: "activity"; text: string }
  | { type: "started"; run_id: string; model: string; path: string }
  | { type: "person"; text: string }
  | { type: "reply"; step: number; text: string; tokens: number }
  | { type: "call"; tool: string; subject: string; ok: boolean; summary: string; state?: State }
  | { type: "verdict"; revision: string; state: State; summary: string }
  | { type: "notice"; text: string };

/** Passes over what is undefined, so that a flag that was not given keeps the old limit. */
export function withLimits(limits: Limits, given: Partial<Limits> = {}): Limits {
  return { ...limits, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}
