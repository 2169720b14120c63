// What every call of a language model passes through, from the outside in: cache, spend, redaction, retries.
import type { LanguageModelMiddleware } from "ai";
import type { SdkModel } from "./clients.ts";
import type { Price } from "./config.ts";
import type { Redactor } from "./redaction.ts";
import type { ResponseCache } from "./response-cache.ts";
import { type Retrying, withRetries } from "./retries.ts";
import { CACHE_HIT, type Spend, spendFor } from "./spend.ts";

type Params = Parameters<SdkModel["doGenerate"]>[0];
type Generated = Awaited<ReturnType<SdkModel["doGenerate"]>>;
type Part = Awaited<ReturnType<SdkModel["doStream"]>>["stream"] extends ReadableStream<infer Item> ? Item : never;
type Ending = Pick<Generated, "usage" | "finishReason" | "providerMetadata">;

const specificationVersion = "v3";

function streamOf(parts: AsyncIterable<Part> | Iterable<Part>): { stream: ReadableStream<Part> } {
  const source = (async function* () {
    yield* parts;
  })();
  const stream = new ReadableStream<Part>({
    pull: async (controller) => {
      const { done, value } = await source.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: async () => void (await source.return()),
  });
  return { stream };
}

async function* changing(parts: AsyncIterable<Part>, change: (part: Part) => Part): AsyncIterable<Part> {
  for await (const part of parts) yield change(part);
}

/** Reads up to the first content, so that a stream which opens only to report an overload can be tried again. */
async function opening(stream: ReadableStream<Part>): Promise<Part[]> {
  const parts: Part[] = [];
  for await (const part of stream.values({ preventCancel: true })) {
    if (part.type === "error") throw part.error;
    parts.push(part);
    if (part.type !== "stream-start" && part.type !== "response-metadata") break;
  }
  return parts;
}

export function retrying(policy: Retrying): LanguageModelMiddleware {
  async function* whole(first: Part[], rest: ReadableStream<Part>, { abortSignal }: Params): AsyncIterable<Part> {
    yield* first;
    try {
      yield* changing(rest, (part) => (part.type === "error" ? { ...part, error: policy.explain(part.error) } : part));
    } catch (error) {
      abortSignal?.throwIfAborted();
      yield { type: "error", error: policy.explain(error) };
    }
  }
  return {
    specificationVersion,
    wrapGenerate: ({ doGenerate, params }) => withRetries(doGenerate, policy, params.abortSignal),
    wrapStream: ({ doStream, params }) => {
      const attempt = async (): Promise<{ stream: ReadableStream<Part> }> => {
        const { stream } = await doStream();
        return streamOf(whole(await opening(stream), stream, params));
      };
      return withRetries(attempt, policy, params.abortSignal);
    },
  };
}

/** The raw request and response are dropped, and so are the SDK's warnings, which it would print. */
export function redacting(redactor: Redactor): LanguageModelMiddleware {
  async function* redacted(parts: AsyncIterable<Part>): AsyncIterable<Part> {
    const held = new Map<string, Extract<Part, { delta: string }>>();
    for await (const part of parts) {
      if ("delta" in part) {
        const name = part.type.replace("-delta", `-end ${part.id}`);
        const [delta, rest] = redactor.split((held.get(name)?.delta ?? "") + part.delta);
        held.set(name, { type: part.type, id: part.id, delta: rest });
        yield redactor.data({ ...part, delta });
        continue;
      }
      const name = "id" in part ? `${part.type} ${part.id}` : "";
      const rest = held.get(name);
      held.delete(name);
      if (rest?.delta) yield rest;
      yield part.type === "stream-start" ? { ...part, warnings: [] } : redactor.data(part);
    }
  }
  return {
    specificationVersion,
    transformParams: async ({ params }) => ({ ...params, prompt: redactor.data(params.prompt) }),
    wrapGenerate: async ({ doGenerate }) => {
      const { request: _request, response: _response, ...result } = await doGenerate();
      return redactor.data({ ...result, warnings: [] });
    },
    wrapStream: async ({ doStream }) => streamOf(redacted((await doStream()).stream)),
  };
}

function withSpend<End extends Ending>(end: End, spend: Spend): End {
  return { ...end, providerMetadata: { ...end.providerMetadata, cosm: { ...spend } } };
}

export function pricing(price: Price | undefined): LanguageModelMiddleware {
  const priced = <End extends Ending>(end: End): End => withSpend(end, spendFor(end.usage, price));
  return {
    specificationVersion,
    wrapGenerate: async ({ doGenerate }) => priced(await doGenerate()),
    wrapStream: async ({ doStream }) =>
      streamOf(changing((await doStream()).stream, (part) => (part.type === "finish" ? priced(part) : part))),
  };
}

const NO_USAGE: Ending["usage"] = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};
const asHit = <End extends Ending>(end: End): End => withSpend({ ...end, usage: NO_USAGE }, CACHE_HIT);
const isWhole = ({ finishReason }: Ending): boolean => ["stop", "tool-calls"].includes(finishReason.unified);

/** `owner` tells this model and endpoint from others. Only whole answers are kept. */
export function caching(cache: ResponseCache, owner: unknown): LanguageModelMiddleware {
  const requestOf = (kind: string, params: Params): unknown => [owner, kind, { ...params, abortSignal: 0, headers: 0 }];
  return {
    specificationVersion,
    wrapGenerate: async ({ doGenerate, params }) => {
      const request = requestOf("generate", params);
      const kept = cache.get<Generated>(request);
      if (kept) return asHit(kept);
      const result = await doGenerate();
      if (isWhole(result)) cache.put(request, result);
      return result;
    },
    wrapStream: async ({ doStream, params }) => {
      const request = requestOf("stream", params);
      const kept = cache.get<Part[]>(request);
      if (kept) return streamOf(kept.map((part) => (part.type === "finish" ? asHit(part) : part)));
      const seen: Part[] = [];
      const keep = (part: Part): Part => {
        if (part.type !== "response-metadata") seen.push(part);
        if (part.type === "finish" && isWhole(part) && seen.every(({ type }) => type !== "error"))
          cache.put(request, seen);
        return part;
      };
      return streamOf(changing((await doStream()).stream, keep));
    },
  };
}
