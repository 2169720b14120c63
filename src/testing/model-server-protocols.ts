// What the providers with protocols of their own answer: some text and one tool call, for 100 and 10 tokens.
import { errorReply, type ModelRequest, type RawReply, type Step } from "./model-server.ts";

export const SAID = "Let me look.";
export const CALL = { name: "show", input: { symbol: "tax" } };
const ARGUMENTS = JSON.stringify(CALL.input);

function anthropic({ body }: ModelRequest): RawReply {
  const head = { id: "msg_1", type: "message", role: "assistant", model: body.model };
  const use = { type: "tool_use", id: "toolu_1", ...CALL };
  const input = { input_tokens: 40, cache_read_input_tokens: 60, cache_creation_input_tokens: 0 };
  const end = { stop_reason: "tool_use", stop_sequence: null };
  const content = [{ type: "text", text: SAID }, use];
  if (!body.stream) return { status: 200, body: { ...head, ...end, content, usage: { ...input, output_tokens: 10 } } };
  const block = (index: number, content_block: object, delta: object) => [
    { type: "content_block_start", index, content_block },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
  const events = [
    { type: "message_start", message: { ...head, content: [], usage: { ...input, output_tokens: 1 } } },
    { type: "ping" },
    ...block(0, { type: "text", text: "" }, { type: "text_delta", text: SAID }),
    ...block(1, { ...use, input: {} }, { type: "input_json_delta", partial_json: ARGUMENTS }),
    { type: "message_delta", delta: end, usage: { output_tokens: 10 } },
    { type: "message_stop" },
  ];
  return { status: 200, events };
}

function gemini({ path }: ModelRequest): RawReply {
  const [text, call] = [{ text: SAID }, { functionCall: { name: CALL.name, args: CALL.input } }];
  const ending = (...parts: object[]) => ({
    candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 6, thoughtsTokenCount: 4, totalTokenCount: 110 },
  });
  if (!path.includes(":stream")) return { status: 200, body: ending(text, call) };
  return { status: 200, events: [{ candidates: [{ content: { role: "model", parts: [text] } }] }, ending(call)] };
}

function responses({ body }: ModelRequest): RawReply {
  const content = [{ type: "output_text", text: SAID, annotations: [] }];
  const message = { type: "message", id: "msg_1", role: "assistant", status: "completed", content };
  const call = { type: "function_call", id: "fc_1", call_id: "call_1", name: CALL.name, arguments: ARGUMENTS };
  const head = { id: "resp_1", object: "response", created_at: 1, model: body.model };
  const output = [message, { ...call, status: "completed" }];
  const response = { ...head, status: "completed", output, usage: { input_tokens: 100, output_tokens: 10 } };
  if (!body.stream) return { status: 200, body: response };
  const events = [
    { type: "response.created", response: head },
    { type: "response.output_item.added", output_index: 0, item: { ...message, content: [] } },
    { type: "response.output_text.delta", item_id: "msg_1", output_index: 0, content_index: 0, delta: SAID },
    { type: "response.output_item.done", output_index: 0, item: message },
    { type: "response.output_item.added", output_index: 1, item: { ...call, arguments: "" } },
    { type: "response.function_call_arguments.delta", item_id: "fc_1", output_index: 1, delta: ARGUMENTS },
    { type: "response.output_item.done", output_index: 1, item: output[1] },
    { type: "response.completed", response },
  ];
  return { status: 200, events };
}

export const anthropicError = (status: number, type: string, message: string, headers = {}) => ({
  status,
  headers,
  body: { type: "error", error: { type, message } },
});

export const geminiError = (code: number, status: string, message: string, details: object[] = []): RawReply => ({
  status: code,
  body: { error: { code, status, message, details } },
});

export const geminiQuota = (quotaId: string) =>
  geminiError(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota, check your plan and billing details.", [
    { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId }] },
    { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "0.01s" },
  ]);

interface Protocol {
  path: RegExp;
  /** The header that carries the key. */
  header: string;
  answer: Step;
  /** Asks for a wait of a hundredth of a second. */
  rateLimit: RawReply;
}

const SOON = { "retry-after": "0.01" };
const chat: Protocol = {
  path: /^\/v1\/chat\/completions$/,
  header: "authorization",
  answer: { text: SAID, calls: [CALL] },
  rateLimit: errorReply(429, "rate_limit_exceeded", "Too many requests. Upgrade at /settings/billing", SOON),
};

const OWN_PROTOCOLS: Record<string, Protocol> = {
  openai: { ...chat, path: /^\/v1\/responses$/, answer: responses },
  anthropic: {
    path: /^\/v1\/messages$/,
    header: "x-api-key",
    answer: anthropic,
    rateLimit: anthropicError(429, "rate_limit_error", "Reduce the prompt length or try again later", SOON),
  },
  gemini: {
    path: /^\/v1\/models\/m:(generateContent|streamGenerateContent\?alt=sse)$/,
    header: "x-goog-api-key",
    answer: gemini,
    rateLimit: geminiQuota("GenerateRequestsPerMinutePerProjectPerModel"),
  },
};

export const protocolOf = (provider: string) => OWN_PROTOCOLS[provider] ?? chat;
