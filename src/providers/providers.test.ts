// Each provider's real client, against a server on loopback.
import { join } from "node:path";
import { inspect } from "node:util";
import { generateText, streamText, tool } from "ai";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { filesUnder } from "../testing/folders.ts";
import { errorReply, type RawReply, type Step, startModelServer } from "../testing/model-server.ts";
import { anthropicError, CALL, geminiError, geminiQuota, protocolOf, SAID } from "../testing/model-server-protocols.ts";
import { refusal } from "../testing/repository.ts";
import { readConfig } from "./config.ts";
import { embedderFor } from "./embedders.ts";
import { modelFor, spendOf, totalOf } from "./index.ts";
import { tryModel } from "./inspect.ts";
import { PRESETS } from "./presets.ts";

const tools = { show: tool({ inputSchema: z.object({ symbol: z.string() }) }) };

async function served(provider: string, script: Step[], config = "") {
  const server = await startModelServer(script);
  onTestFinished(server.close);
  server.configure(config);
  const env = {
    ...server.env,
    [`COSM_${provider.toUpperCase()}_BASE_URL`]: server.url,
    [PRESETS.get(provider)?.keyVariables[0] ?? ""]: server.key,
  };
  const waits: number[] = [];
  const { language: model } = await modelFor(`${provider}:m`, { env, onRetry: (_, seconds) => waits.push(seconds) });
  const generate = (prompt = "Look at tax") => generateText({ model, prompt, tools });
  const stream = async (prompt = "Look at tax") => {
    const result = streamText({ model, prompt, tools, onError: () => {} });
    for await (const part of result.fullStream) if (part.type === "error") throw part.error;
    return (await result.steps)[0];
  };
  const cache = () => filesUnder(join(server.env.XDG_CACHE_HOME, "cosm", "responses"));
  return { ...server, env, model, waits, generate, stream, cache };
}

const reasonOf = async (call: Promise<unknown>) => (await refusal(call, "provider")).details.reason;

test.each([...PRESETS.keys()])("%s waits out a rate limit, and gives text, a call and usage", async (provider) => {
  const { answer, rateLimit, path, header } = protocolOf(provider);
  const printed = vi.spyOn(console, "warn");
  onTestFinished(() => printed.mockRestore());
  const prices = `prices."${provider}:*" = { input = 2, output = 10 }`;
  const { generate, stream, requests, key, waits } = await served(
    provider,
    [rateLimit, answer, rateLimit, answer],
    prices,
  );
  for (const result of [await generate(), await stream()]) {
    expect(result.text).toBe(SAID);
    expect(result.toolCalls).toMatchObject([{ toolName: CALL.name, input: CALL.input }]);
    expect(spendOf(result)).toEqual({ tokens: 110, cost_usd: 0.0003, cached: false });
  }
  expect(waits).toEqual([0.01, 0.01]);
  for (const request of requests) {
    expect(request.path).toMatch(path);
    expect(request.headers[header]).toContain(key);
  }
  expect(requests[0].body.store).toBe(provider === "openai" ? false : undefined);
  expect(printed).not.toHaveBeenCalled();
});

const INVALID = "invalid_request_error";

test.each<[string, string, RawReply]>([
  ["openai", "quota", errorReply(429, "insufficient_quota", "You exceeded your current quota")],
  ["openai", "key", errorReply(401, "invalid_api_key")],
  ["openai", "context", errorReply(400, "context_length_exceeded", "Your input is too long")],
  ["openai", "model", errorReply(404, "model_not_found")],
  ["openai", "rate_limit", errorReply(429, "rate_limit_exceeded", "Later", { "retry-after": "3600" })],
  ["anthropic", "quota", anthropicError(400, INVALID, "Your credit balance is too low")],
  ["anthropic", "key", anthropicError(401, "authentication_error", "invalid x-api-key")],
  ["anthropic", "context", anthropicError(400, INVALID, "prompt is too long: 210000 tokens > 200000 maximum")],
  ["anthropic", "refused", anthropicError(400, INVALID, "messages: roles must alternate")],
  ["anthropic", "refused", { status: 307, headers: { location: "/elsewhere" } }],
  ["gemini", "quota", geminiQuota("GenerateRequestsPerDayPerProjectPerModel")],
  ["gemini", "key", geminiError(400, "INVALID_ARGUMENT", "API key not valid.")],
  ["gemini", "context", geminiError(400, "INVALID_ARGUMENT", "The count exceeds the maximum number of tokens allowed")],
  ["openrouter", "quota", { status: 402, body: { error: { code: 402, message: "Add more credits" } } }],
  ["deepseek", "quota", errorReply(402, INVALID, "Insufficient Balance")],
  ["glm", "quota", errorReply(429, "1113", "Insufficient balance or no resource package")],
  ["kimi", "quota", errorReply(429, "exceeded_current_quota_error")],
  ["qwen", "quota", errorReply(400, "Arrearage")],
  ["llamacpp", "context", errorReply(400, "exceed_context_size_error")],
  ["ollama", "model", { status: 404, body: { error: { message: 'model "m" not found' } } }],
  ["groq", "context", errorReply(413, "rate_limit_exceeded", "Request too large for the model")],
  ["mistral", "key", { status: 401, body: { detail: "Unauthorized" } }],
])("a failure of %s is told as %s, and is not tried again", async (provider, reason, reply) => {
  const { generate, stream, requests } = await served(provider, [reply, reply]);
  expect([await reasonOf(generate()), await reasonOf(stream())]).toEqual([reason, reason]);
  expect(requests).toHaveLength(2);
});

describe("retries", () => {
  test("end at the limit", async () => {
    const busy = { status: 503, headers: { "retry-after": new Date(0).toUTCString() }, body: "<h1>Busy</h1>" };
    const { generate, waits } = await served("compatible", [busy, busy, busy, "late"], "retries = 2");
    expect(await reasonOf(generate())).toBe("unavailable");
    expect(waits).toEqual([0, 0]);
  });

  test("back off from a stream that opens only to report an overload", async () => {
    const overload = { status: 200, events: [anthropicError(529, "overloaded_error", "Overloaded").body] };
    const { stream, waits } = await served("anthropic", [overload, protocolOf("anthropic").answer]);
    expect((await stream()).text).toBe(SAID);
    expect(waits).toHaveLength(1);
    expect(waits[0]).toBeGreaterThanOrEqual(0.5);
  });

  test.each([true, false])("leave a stream that stops short (cut: %s) failed, and out of the cache", async (cut) => {
    const events = [{ choices: [{ index: 0, delta: { content: "Half" } }] }];
    const { stream } = await served("compatible", [{ status: 200, events, cut }, "Whole"], "retries = 0");
    expect(await reasonOf(stream())).toBe("unavailable");
    expect((await stream()).text).toBe("Whole");
  });

  test("stop waiting when the caller does", async () => {
    const { env } = await served("compatible", [errorReply(429, "slow", "Slow", { "retry-after": "80" })]);
    const stop = new AbortController();
    const { language: model } = await modelFor("compatible:m", { env, onRetry: () => stop.abort() });
    await expect(generateText({ model, prompt: "Go", abortSignal: stop.signal })).rejects.toThrow(/abort/i);
  });
});

describe("the cache", () => {
  test("answers the same request for nothing, and no other", async () => {
    const { answer } = protocolOf("compatible");
    const { generate, stream, requests, env } = await served("compatible", [answer, answer, "Other", "Fresh"]);
    for (const ask of [generate, stream]) {
      const [first, second] = [await ask(), await ask()];
      expect(second.content).toEqual(first.content);
      expect(spendOf(second)).toEqual({ tokens: 0, cost_usd: 0, cached: true });
    }
    expect(requests).toHaveLength(2);
    expect((await generate("Look elsewhere")).text).toBe("Other");
    expect(await tryModel("reasoning-fast", env)).toMatchObject({ answer: "Fresh", tokens: 110, cached: false });
  });

  test("keeps within its size, and keeps no answer that was cut short", async () => {
    const long = "word ".repeat(200);
    const script: Step[] = [long, long, long, { text: "Cut", finish: "length" }];
    const { generate, cache } = await served("compatible", script, "cache_megabytes = 0.003");
    for (const prompt of ["a", "b", "c", "d"]) await generate(prompt);
    expect(Object.values(cache()).map((kept) => kept.includes(long))).toEqual([true, true]);
  });
});

test("a key that a server echoes reaches no answer, error or cache, and none is sent in a prompt", async () => {
  const echo: Step = ({ headers: { authorization: said } }) => ({
    text: `You sent ${said} to s`,
    calls: [{ name: "show", input: { symbol: said } }],
  });
  const refuse: Step = ({ headers }) => errorReply(401, "bad", `${"x".repeat(380)} ${headers.authorization}`);
  const { generate, stream, key, cache, requests } = await served("compatible", [echo, echo, refuse, refuse]);
  const results = [await generate(`Use ${key}`), await stream()];
  const errors = [await refusal(generate("Again"), "provider"), await refusal(stream("Again"), "provider")];
  expect(results.map(({ text }) => text)).toEqual(Array(2).fill("You sent Bearer [redacted] to s"));
  const everything = inspect([results, errors, cache(), requests[0].body], { depth: 20, maxStringLength: null });
  expect(everything).not.toContain(key.slice(0, 10));
});

test("cost is the provider's figure, or from prices, or unknown", async () => {
  const billed = { text: "a", usage: { input: 100, output: 10, cost: 0.5 } };
  const router = await served("openrouter", [billed, billed, "b"]);
  const spends = [await router.generate(), await router.stream(), await router.generate("Other")].map(spendOf);
  expect(spends.map(({ cost_usd }) => cost_usd)).toEqual([0.5, 0.5, undefined]);
  expect([totalOf(spends.slice(0, 2)).cost_usd, totalOf(spends)]).toEqual([1, { tokens: 330, cached: false }]);
  const silent = await served("ollama", [{ text: "a", usage: null }], 'prices."ollama:m" = { input = 1, output = 1 }');
  expect(spendOf(await silent.generate())).toEqual({ cached: false });
  const prices = 'prices."anthropic:m" = { input = 10, output = 50, cache_read = 1 }';
  const cheaper = await served("anthropic", [protocolOf("anthropic").answer], prices);
  expect(spendOf(await cheaper.generate()).cost_usd).toBe((40 * 10 + 60 * 1 + 10 * 50) / 1e6);
});

const listed = { data: [{ embedding: [1, 0] }, { embedding: [0, 1] }], usage: { prompt_tokens: 4 } };

test.each([
  ["openai", "/v1/embeddings", listed, 4],
  ["ollama", "/v1/embeddings", listed, 4],
  ["gemini", "/v1/models/m:batchEmbedContents", { embeddings: [{ values: [1, 0] }, { values: [0, 1] }] }, undefined],
])("%s embeds", async (provider, path, body, tokens) => {
  const answer = { status: 200, body };
  const { env, requests } = await served(provider, [protocolOf(provider).rateLimit, answer, answer]);
  const embedder = await embedderFor(`${provider}:m`, readConfig(env));
  const { vectors, spend } = await embedder.embed(["a", "b"]);
  expect([vectors.flat(), spend.tokens, spend.cost_usd, requests[1].path]).toEqual([
    [1, 0, 0, 1],
    tokens,
    undefined,
    path,
  ]);
  expect(await reasonOf(embedder.embed(["a", "b", "c"]))).toBe("refused");
});
