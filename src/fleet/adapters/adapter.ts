// The seam between a worker and whatever does one step.
import type { Step, Usage } from "../../model/molecules/shapes.ts";

export interface StepRequest {
  step: Step;
  /** What an agent or a model is told: the briefing, what earlier steps found, the step's prompt and any feedback. */
  briefing: string;
  /** What the molecule is for, in a few words, and the symbols that it means to change. */
  gist?: { title: string; symbols: string[] };
  /** The worker's own workspace, in which the step leaves its changes. */
  cwd: string;
  /** A private folder outside the workspace, which lasts as long as the worker. */
  scratch: string;
  agent: string;
  traceId: string;
  /** Added to the worker's environment. */
  env: Record<string, string>;
  egress: "allow" | "deny";
  /** What is left of the budget. */
  budget?: { tokens?: number; cost_usd?: number };
  /** Aborting it ends all that the step started. */
  signal: AbortSignal;
  /** For the log, and the worker's terminal. */
  onOutput(text: string): void;
}

export interface StepOutcome {
  /** Whether it ran to its end and reported no failure. The gates still decide. */
  isFinished: boolean;
  /** An agent's or model's last words, the end of what a command printed, or why it failed. */
  answer: string;
  usage: Usage;
  model?: string;
}
