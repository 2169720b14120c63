// The SDK's client for each protocol, loaded when it is first needed.
import type { EmbeddingModel, wrapLanguageModel } from "ai";
import type { Endpoint } from "./choice.ts";
import type { ModelConfig } from "./config.ts";
import { failureOf } from "./failures.ts";
import { Redactor, redactorOf } from "./redaction.ts";
import type { Retrying } from "./retries.ts";

export type SdkModel = ReturnType<typeof wrapLanguageModel>;

interface Client {
  languageModel(model: string): SdkModel;
  embeddingModel(model: string): Extract<EmbeddingModel, { specificationVersion: "v3" }>;
}

/** A redirect would carry a key that is sent in a header of the provider's own to whatever host it names. */
const withoutRedirects: typeof fetch = (url, init) => fetch(url, { ...init, redirect: "manual" });

export async function clientOf({ protocol, provider, baseUrl, key }: Endpoint): Promise<Client> {
  // Given no key at all, a client would look for its maker's in the environment, and send that.
  const settings = { baseURL: baseUrl, apiKey: key ?? "", fetch: withoutRedirects };
  switch (protocol) {
    case "openai-responses":
      return (await import("@ai-sdk/openai")).createOpenAI(settings);
    case "anthropic":
      return (await import("@ai-sdk/anthropic")).createAnthropic(settings);
    case "gemini":
      return (await import("@ai-sdk/google")).createGoogleGenerativeAI(settings);
    case "openai-chat": {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      // Mistral streams usage unasked, and refuses fields that it does not know.
      return createOpenAICompatible({ ...settings, name: provider, includeUsage: provider !== "mistral" });
    }
  }
}

export function retryingOf(endpoint: Endpoint, config: ModelConfig, onRetry?: Retrying["onRetry"]): Retrying {
  const [all, own] = [redactorOf(config), new Redactor(endpoint.key ? [endpoint.key] : [])];
  const explain: Retrying["explain"] = (error) => failureOf(error, endpoint, (text) => own.text(all.text(text)));
  return { retries: config.retries, explain, onRetry };
}
