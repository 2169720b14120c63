import type { Limits } from "../../agent/record.ts";

/** The `--max-…` flags, which a run checks when it starts. */
export function limitsOf(given: Record<string, unknown>): Partial<Limits> {
  const flags = given as Record<string, number | undefined>;
  return {
    steps: flags.maxSteps,
    tokens: flags.maxTokens,
    cost_usd: flags.maxCost,
    output_tokens: flags.maxOutput,
    context_tokens: flags.maxContext,
  };
}
