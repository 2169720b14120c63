// Importing this is cheap: the SDK is loaded by the first call of `modelFor`.
import { join } from "node:path";
import { endpointOf, idFor } from "./choice.ts";
import { clientOf, retryingOf, type SdkModel } from "./clients.ts";
import { type Environment, readConfig } from "./config.ts";
import { caching, pricing, redacting, retrying } from "./middleware.ts";
import { redactorOf } from "./redaction.ts";
import { ResponseCache } from "./response-cache.ts";
import type { Retrying } from "./retries.ts";

export type { Environment } from "./config.ts";
export { keyRedactor, type Redactor } from "./redaction.ts";
export { type Spend, spendOf, totalOf } from "./spend.ts";

export interface ModelOptions {
  /** By default, the process's. */
  env?: Environment | undefined;
  /** False asks the provider even where the same request has been answered before. */
  cache?: boolean | undefined;
  onRetry?: Retrying["onRetry"];
}

export interface Model {
  /** `provider:model`, for lineage. */
  id: string;
  /**
   * For `generateText` and `streamText`; give each step to `spendOf`. It fails with a `CosmError` whose code is
   * `provider` and whose `details.reason` is a `FailureReason`. `streamText` prints errors unless given `onError`.
   */
  language: SdkModel;
  /** Whether the user has given its price. Without one, cost is known only if the provider reports it. */
  hasPrice: boolean;
}

/** `roleOrName` is a role, or `provider:model`. It must be the user's choice, never a repository's or a server's. */
export async function modelFor(roleOrName: string, { env, cache = true, onRetry }: ModelOptions = {}): Promise<Model> {
  const config = readConfig(env);
  const endpoint = endpointOf(idFor(roleOrName, config), config);
  const { id, baseUrl, protocol, price } = endpoint;
  const { wrapLanguageModel, defaultSettingsMiddleware } = await import("ai");
  const responses = new ResponseCache(join(config.cacheFolder, "responses"), config.cache_megabytes * 1e6);
  // OpenAI keeps responses unless told not to, and the SDK would then refer to them by ids that expire.
  const unstored = defaultSettingsMiddleware({ settings: { providerOptions: { openai: { store: false } } } });
  const middleware = [
    ...(cache && config.cache_megabytes > 0 ? [caching(responses, [id, baseUrl, protocol])] : []),
    pricing(price),
    redacting(redactorOf(config)),
    retrying(retryingOf(endpoint, config, onRetry)),
    ...(protocol === "openai-responses" ? [unstored] : []),
  ];
  const model = (await clientOf(endpoint)).languageModel(endpoint.model);
  return { id, language: wrapLanguageModel({ model, middleware }), hasPrice: price !== undefined };
}
