// The flags that several commands share.
import type { Flag } from "../command.ts";

export const REV: Flag = {
  flags: "--rev <revision>",
  help: "at this revision: a hash or its start, or a branch, with ~N for an ancestor",
};
export const DEPTH: Flag = {
  flags: "--depth <steps>",
  help: "how many steps out (default 2; 4 from a schema or a configuration)",
  type: "number",
};
export const LIMIT: Flag = { flags: "-n, --limit <count>", help: "at most this many", type: "number" };
export const DRY_RUN: Flag = { flags: "--dry-run", help: "check and show the change, but make none" };
export const MESSAGE: Flag = { flags: "-m, --message <intent>", help: "what the change is for" };
export const INTENT: Flag = { ...MESSAGE, required: true };
export const RELEASE: Flag = { flags: "--release", help: "end your leases on what this changes" };
export const FORCE: Flag = { flags: "--force", help: "go ahead though uses of a symbol will break" };

const overrides = "Overrides:";
export const ALLOW: Flag[] = [
  { flags: "--allow-syntax-errors", help: "record code that the grammar rejects", group: overrides },
  { flags: "--allow-secrets", help: "record what looks like a secret", group: overrides },
  { flags: "--allow-markers", help: "record conflict markers", group: overrides },
];

const lineage = "Lineage:";
export const LINEAGE: Flag[] = [
  { flags: "--prompt <text>", help: "the prompt behind the change", env: "COSM_PROMPT", group: lineage },
  { flags: "--model <name>", help: "the model that wrote it", env: "COSM_MODEL", group: lineage },
  { flags: "--run-id <id>", help: "the run that it is part of", env: "COSM_RUN_ID", group: lineage },
  { flags: "--trace-id <id>", help: "the trace that it is part of", env: "COSM_TRACE_ID", group: lineage },
  { flags: "--tokens <count>", help: "the tokens that it took", env: "COSM_TOKENS", type: "number", group: lineage },
  { flags: "--cost <dollars>", help: "what it cost", env: "COSM_COST", type: "number", group: lineage },
];

/** What every command that records new text takes, besides its intent. */
export const WRITING: Flag[] = [DRY_RUN, RELEASE, FORCE, ...ALLOW, ...LINEAGE];

export const FILTERS: Flag[] = [
  { flags: "--by <agent>", help: "only this agent's" },
  { flags: "--model <name>", help: "only this model's" },
  { flags: "--run <id>", help: "only this run's" },
  { flags: "--trace <id>", help: "only this trace's" },
  { flags: "--prompt <words>", help: "only those whose prompt holds these words" },
  { flags: "--min-tokens <count>", help: "only those that took this many tokens or more", type: "number" },
  { flags: "--min-cost <dollars>", help: "only those that cost this much or more", type: "number" },
];

/** The input of a writing operation, from its flags. An empty variable is one that is not set. */
export function writeInputOf({ given }: { given: Record<string, unknown> }): Record<string, unknown> {
  const { message, prompt, model, runId, traceId, tokens, cost, ifVersion, ...rest } = given;
  const fields = Object.entries({ prompt, model, run_id: runId, trace_id: traceId, tokens, cost_usd: cost });
  return {
    ...rest,
    intent: message,
    version: ifVersion,
    lineage: Object.fromEntries(fields.filter(([, value]) => value !== undefined && value !== "")),
  };
}
