import type { Price } from "./config.ts";

/** What calls used, under the names that lineage has. A figure that is not known is left out. */
export interface Spend {
  tokens?: number;
  cost_usd?: number;
  /** Answered from the response cache, for nothing. */
  cached: boolean;
}

export const CACHE_HIT: Spend = { tokens: 0, cost_usd: 0, cached: true };

export interface Usage {
  inputTokens: { total: number | undefined; cacheRead?: number | undefined; cacheWrite?: number | undefined };
  outputTokens: { total: number | undefined };
  raw?: Record<string, unknown> | undefined;
}

function pricedAt(price: Price | undefined, { inputTokens, outputTokens }: Usage): number | undefined {
  const { total = 0, cacheRead = 0, cacheWrite = 0 } = inputTokens;
  const output = outputTokens.total ?? 0;
  if (!price || (output > 0 && price.output === undefined)) return undefined;
  const millionths =
    (total - cacheRead - cacheWrite) * price.input +
    cacheRead * (price.cache_read ?? price.input) +
    cacheWrite * (price.cache_write ?? price.input) +
    output * (price.output ?? 0);
  return millionths / 1e6;
}

/** OpenRouter's figure. With the user's own key for the model's maker, `cost` is only its fee. */
function billedFor({ raw = {} }: Usage): number | undefined {
  const details = raw.cost_details as { upstream_inference_cost?: unknown } | null | undefined;
  const [own, upstream] = [raw.cost, raw.is_byok ? details?.upstream_inference_cost : 0];
  return typeof own === "number" && typeof upstream === "number" && own + upstream >= 0 ? own + upstream : undefined;
}

export function spendFor(usage: Usage, price: Price | undefined): Spend {
  const [input, output] = [usage.inputTokens.total, usage.outputTokens.total];
  // No request is empty, so a server that reports no input has not counted.
  const tokens = input && output !== undefined ? input + output : undefined;
  const cost = billedFor(usage) ?? (tokens && pricedAt(price, usage));
  return { ...(tokens !== undefined && { tokens }), ...(cost !== undefined && { cost_usd: cost }), cached: false };
}

/** What one step of the SDK's `generateText` or `streamText` used. */
export function spendOf({ providerMetadata }: { providerMetadata?: Record<string, object> | undefined }): Spend {
  return { cached: false, ...providerMetadata?.cosm };
}

/** A sum with an unknown part is unknown. */
export function totalOf(spends: readonly Spend[]): Spend {
  const total: Spend = { cached: spends.length > 0 && spends.every(({ cached }) => cached) };
  for (const field of ["tokens", "cost_usd"] as const) {
    const known = spends.flatMap((spend) => spend[field] ?? []);
    if (known.length === spends.length) total[field] = known.reduce((sum, one) => sum + one, 0);
  }
  return total;
}
