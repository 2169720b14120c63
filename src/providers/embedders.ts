// Turns texts into vectors, by a provider or by a model on this machine.
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { chunksOf, remember } from "../model/collections.ts";
import { systemCode } from "../model/errors.ts";
import { endpointOf } from "./choice.ts";
import { clientOf, retryingOf } from "./clients.ts";
import type { ModelConfig } from "./config.ts";
import { providerError } from "./failures.ts";
import { redactorOf } from "./redaction.ts";
import { withRetries } from "./retries.ts";
import { type Spend, spendFor, totalOf } from "./spend.ts";

export interface Embedder {
  id: string;
  /** A vector for each text, in their order. */
  embed(texts: readonly string[]): Promise<{ vectors: number[][]; spend: Spend }>;
}

export const LOCAL = "local:";
const RUNTIME = "@huggingface/transformers";

type Extractor = (text: string, options: object) => Promise<{ data: Float32Array }>;
interface Runtime {
  pipeline(task: "feature-extraction", model: string, options: object): Promise<Extractor>;
}

function runtime(): Runtime {
  try {
    return createRequire(import.meta.url)(RUNTIME);
  } catch (error) {
    if (systemCode(error) !== "MODULE_NOT_FOUND") throw error;
    const hint = `Install it beside cosm: npm install --global ${RUNTIME}, or without --global if cosm is a project's.`;
    throw providerError("not_configured", `A local model needs ${RUNTIME}, which does not come with cosm`, hint);
  }
}

const extractors = new Map<string, Promise<Extractor>>();

function localEmbedder(id: string, { cacheFolder }: ModelConfig): Embedder {
  const { pipeline } = runtime();
  const options = {
    dtype: "q8",
    cache_dir: join(cacheFolder, "models"),
    session_options: { intraOpNumThreads: Math.ceil(availableParallelism() / 2) },
  };
  const load = (): Promise<Extractor> =>
    pipeline("feature-extraction", id.slice(LOCAL.length), options).catch((error: Error) => {
      extractors.delete(id);
      const hint = "Name a model that has quantised ONNX weights, such as local:Xenova/all-MiniLM-L6-v2.";
      throw providerError("model", `${id} cannot be loaded: ${error.message}`, hint);
    });
  return {
    id,
    async embed(texts): ReturnType<Embedder["embed"]> {
      const extract = await remember(extractors, id, load);
      const vectors: number[][] = [];
      // A batch is padded to its longest text, and a quantised model's answer would vary with its company.
      for (const text of texts) vectors.push([...(await extract(text, { pooling: "mean", normalize: true })).data]);
      return { vectors, spend: { cost_usd: 0, cached: false } };
    },
  };
}

const TEXTS_PER_REQUEST = 64;
const TEXTS_PER_REQUEST_OF_QWEN = 10;

async function hostedEmbedder(id: string, config: ModelConfig): Promise<Embedder> {
  const endpoint = endpointOf(id, config);
  const hint = "Choose a model that makes embeddings for embedding-small.";
  if (endpoint.protocol === "anthropic") throw providerError("model", `${endpoint.provider} makes no embeddings`, hint);
  const model = (await clientOf(endpoint)).embeddingModel(endpoint.model);
  const [redactor, retrying] = [redactorOf(config), retryingOf(endpoint, config)];
  const perRequest = endpoint.provider === "qwen" ? TEXTS_PER_REQUEST_OF_QWEN : TEXTS_PER_REQUEST;
  return {
    id,
    async embed(texts): ReturnType<Embedder["embed"]> {
      const vectors: number[][] = [];
      const spends: Spend[] = [];
      for (const values of chunksOf(redactor.data(texts), perRequest)) {
        const { embeddings, usage } = await withRetries(() => model.doEmbed({ values }), retrying, undefined);
        if (embeddings.length !== values.length || embeddings.some(({ length }) => length === 0))
          throw providerError("refused", `${id} did not give a vector for each text`, hint);
        vectors.push(...embeddings);
        spends.push(spendFor({ inputTokens: { total: usage?.tokens }, outputTokens: { total: 0 } }, endpoint.price));
      }
      return { vectors, spend: totalOf(spends) };
    },
  };
}

export async function embedderFor(id: string, config: ModelConfig): Promise<Embedder> {
  return id.startsWith(LOCAL) ? localEmbedder(id, config) : hostedEmbedder(id, config);
}
