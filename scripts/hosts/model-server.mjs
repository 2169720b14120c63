// A stand-in for the three vendors' APIs that plays scripts. A script is an async generator: it yields a tool call,
// `{ name, input }`, and is given all that the host sent back after it. A conversation picks its script by a
// `[script:NAME]` in a user's message; any other request, such as one for a title, gets a word of text.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

const events = (...all) => all.map((one) => `event: ${one.type}\ndata: ${JSON.stringify(one)}\n\n`).join("");
const after = (items, isModels) => items.slice(items.findLastIndex(isModels) + 1);

const anthropic = {
  path: /\/v1\/messages(\?|$)/,
  said: ({ messages }) => messages.filter(({ role }) => role === "user"),
  news: ({ messages }) => after(messages, ({ role }) => role === "assistant"),
  reply({ name, input, text }, id, { model }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [block, delta] = name
      ? [
          { type: "tool_use", id: `toolu_${id}`, name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ];
    return events(
      {
        type: "message_start",
        message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    );
  },
};

const openai = {
  path: /\/responses$/,
  said: ({ input }) => input.filter(({ role, type }) => role === "user" || type === "agent_message"),
  news: ({ input }) => after(input, ({ type, role }) => /_call$/.test(type) || role === "assistant"),
  reply({ name, namespace, input, text }, id) {
    const call = { call_id: `call_${id}`, name, namespace };
    const item = !name
      ? { type: "message", role: "assistant", id: `msg_${id}`, content: [{ type: "output_text", text }] }
      : typeof input === "string"
        ? { type: "custom_tool_call", ...call, input }
        : { type: "function_call", ...call, arguments: JSON.stringify(input) };
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    return events(
      { type: "response.created", response: { id: `resp_${id}` } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: `resp_${id}`, usage } },
    );
  },
};

const google = {
  path: /:(stream)?generateContent/i,
  said: ({ contents }) => contents.filter(({ role }) => role === "user"),
  news: ({ contents }) => after(contents, ({ role }) => role === "model"),
  reply({ name, input, text }) {
    const parts = [name ? { functionCall: { name, args: input } } : { text }];
    const candidates = [{ content: { role: "model", parts }, finishReason: "STOP" }];
    const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
    return `data: ${JSON.stringify({ candidates, usageMetadata })}\n\n`;
  },
};

/** Chat completions as Aider asks for them: whole, and with no tools. */
const chat = {
  path: /\/chat\/completions$/,
  isPlain: true,
  said: anthropic.said,
  news: anthropic.news,
  reply({ text }, id, { model }) {
    const choices = [{ index: 0, finish_reason: "stop", message: { role: "assistant", content: text } }];
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    return JSON.stringify({ id, object: "chat.completion", created: 0, model, choices, usage });
  },
};

/** `finished` names the scripts that ran to their end, and `failures` holds what they threw. */
export async function startModelServer(scripts, onRequest = () => {}) {
  const playing = new Map();
  const finished = new Set();
  const failures = [];

  async function nextStep(api, body) {
    const name = [...JSON.stringify(api.said(body)).matchAll(/\[script:(\w+)\]/g)].at(-1)?.[1];
    if (!scripts[name] || !(api.isPlain || JSON.stringify(body).includes('"tools":[{'))) return { text: "Done." };
    if (!playing.has(name)) playing.set(name, scripts[name]());
    try {
      const { value, done } = await playing.get(name).next(JSON.stringify(api.news(body)));
      if (!done) return value;
      finished.add(name);
      return value ?? { text: "Done." };
    } catch (error) {
      failures.push(error);
      return { text: "Failed." };
    }
  }

  const server = createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString();
    onRequest(request.url, text);
    const api = [anthropic, openai, google, chat].find(({ path }) => path.test(request.url));
    if (!api || request.method !== "POST") return response.writeHead(404).end("{}");
    const body = JSON.parse(text);
    const step = await nextStep(api, body);
    response
      .writeHead(200, { "content-type": api.isPlain ? "application/json" : "text/event-stream" })
      .end(api.reply(step, randomBytes(8).toString("hex"), body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, finished, failures, close: () => server.close() };
}
