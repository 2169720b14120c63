import type { Usage } from "./shapes.ts";

export const NO_USAGE: Usage = { input_tokens: 0, output_tokens: 0, cost_usd: 0 };
export const UNKNOWN_USAGE: Usage = { input_tokens: null, output_tokens: null, cost_usd: null };

/** Nothing plus an unknown amount is unknown, not zero. */
const add = (left: number | null, right: number | null): number | null =>
  left === null || right === null ? left || right || null : left + right;

/** The sum of what is known. */
export function addUsage(left: Usage, right: Usage): Usage {
  return {
    input_tokens: add(left.input_tokens, right.input_tokens),
    output_tokens: add(left.output_tokens, right.output_tokens),
    cost_usd: add(left.cost_usd, right.cost_usd),
  };
}
