import type { Usage } from "../../model/molecules/shapes.ts";
import { UNKNOWN_USAGE } from "../../model/molecules/usage.ts";

const figure = (given: unknown): number | null =>
  typeof given === "number" && Number.isFinite(given) && given >= 0 ? given : null;

/** From what another program has reported. What is not a figure is unknown. */
export function usageOf(input: unknown, output: unknown, cost: unknown): Usage {
  return { input_tokens: figure(input), output_tokens: figure(output), cost_usd: figure(cost) };
}

/** No request is empty, so a program that reports no input has not counted. */
export function countedUsage({ input_tokens, output_tokens }: Record<string, unknown>): Usage {
  return input_tokens ? usageOf(input_tokens, output_tokens, null) : UNKNOWN_USAGE;
}
