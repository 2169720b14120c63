// A scripted model on loopback. It speaks OpenAI's chat and embeddings protocols, which most providers share.
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";

export interface ModelRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  messages: { role: string; content: string | null }[];
  /** The names of the tools on offer. */
  tools: string[];
  /** The content of the last message, such as a tool's result. */
  last: string;
}

export interface Reply {
  text?: string;
  calls?: { name: string /** A string is sent as it is, so it may be broken JSON. */; input: object | string }[];
  /** By default 100 and 10 tokens. With null, none is reported. */
  usage?: { input: number; output: number; cost?: number } | null;
  finish?: "stop" | "length" | "tool_calls" | "content_filter";
}

/** Sent as it is: an error, or an answer in another protocol. `events` makes it a stream, and `cut` breaks that off. */
export interface RawReply {
  status: number;
  headers?: Record<string, string>;
  body?: unknown;
  events?: object[];
  cut?: boolean;
}

type Answer = string | Reply | RawReply;
export type Step = Answer | ((request: ModelRequest) => Answer | Promise<Answer>);

export function errorReply(status: number, code: string, message = code, headers = {}): RawReply {
  return { status, headers, body: { error: { message, type: code, code } } };
}

const inPieces = (text: string): string[] => text.match(/.{1,7}/gsu) ?? [];

function chatReply(reply: Reply, { body }: ModelRequest, serial: number): RawReply {
  const { text = "", calls = [], usage: used = { input: 100, output: 10 } } = reply;
  const finish_reason = reply.finish ?? (calls.length > 0 ? "tool_calls" : "stop");
  const usage = used && { prompt_tokens: used.input, completion_tokens: used.output, cost: used.cost };
  const head = { id: `chat-${serial}`, created: 1, model: body.model };
  const tool_calls = calls.map(({ name, input }, index) => ({
    index,
    id: `call_${serial}_${index}`,
    type: "function",
    function: { name, arguments: typeof input === "string" ? input : JSON.stringify(input) },
  }));
  if (!body.stream) {
    const message = { role: "assistant", content: text, tool_calls };
    return { status: 200, body: { ...head, choices: [{ index: 0, message, finish_reason }], usage } };
  }
  const deltas = [
    ...inPieces(text).map((content) => ({ content })),
    ...tool_calls.map((one) => ({ tool_calls: [one] })),
  ];
  const choices = [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason }];
  const events = choices.map((choice) => ({ ...head, choices: [{ index: 0, ...choice }] }));
  return { status: 200, events: [...events, { ...head, choices: [], usage }] };
}

function send(response: ServerResponse, { status, headers, body, events, cut }: RawReply): void {
  response.writeHead(status, { "content-type": events ? "text/event-stream" : "application/json", ...headers });
  const lines = events?.map(
    (event) => `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}`,
  );
  const text = lines ? `${lines.join("\n\n")}\n\n` : typeof body === "string" ? body : JSON.stringify(body ?? {});
  if (cut) response.write(text, () => response.socket?.end());
  else response.end(text);
}

export interface ModelServer {
  /** The base URL. */
  url: string;
  key: string;
  /** Points every language role at this server, with a config and a cache of its own. */
  env: Record<string, string>;
  requests: ModelRequest[];
  /** The steps that are left. More may be pushed. */
  steps: Step[];
  /** Writes the user's models.toml. */
  configure(toml: string): void;
  close(): Promise<void>;
}

/** Each request takes the next step, and `otherwise` answers the rest. It imports no test runner: call `close`. */
export async function startModelServer(
  script: readonly Step[] = [],
  otherwise: Step = errorReply(400, "script_ended", "The script has no more steps"),
): Promise<ModelServer> {
  const steps = [...script];
  const requests: ModelRequest[] = [];
  const answer = async (request: ModelRequest): Promise<RawReply> => {
    const serial = requests.push(request);
    const step = steps.shift() ?? otherwise;
    const given = typeof step === "function" ? await step(request) : step;
    const reply = typeof given === "string" ? { text: given } : given;
    return "status" in reply ? reply : chatReply(reply, request, serial);
  };
  const server = createServer(async (incoming, response) => {
    const body = (await json(incoming).catch(() => ({}))) as Pick<Partial<ModelRequest>, "messages"> & {
      tools?: { function?: { name: string } }[];
    };
    const { messages = [] } = body;
    const tools = (body.tools ?? []).flatMap((tool) => tool.function?.name ?? []);
    const last = messages.at(-1)?.content ?? "";
    const request = { path: incoming.url ?? "", headers: incoming.headers, body, messages, tools, last };
    send(response, await answer(request).catch((error) => errorReply(400, "script_failed", String(error))));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const home = mkdtempSync(join(tmpdir(), "cosm-models-"));
  const key = "scripted-key-0123456789";
  mkdirSync(join(home, "cosm"));
  const roles = ["", "_REASONING_HIGH", "_REASONING_FAST", "_ANALYSIS_FAST", "_DESIGN_PREMIUM", "_EMBEDDING_SMALL"];
  const env = {
    ...Object.fromEntries(roles.map((role) => [`COSM_MODEL${role}`, ""])),
    COSM_MODEL: "compatible:scripted",
    COSM_COMPATIBLE_BASE_URL: url,
    COSM_COMPATIBLE_API_KEY: key,
    XDG_CONFIG_HOME: home,
    XDG_CACHE_HOME: home,
  };
  const close = async (): Promise<void> => {
    server.closeAllConnections();
    await once(server.close(), "close");
    rmSync(home, { recursive: true, force: true });
  };
  const configure = (toml: string): void => writeFileSync(join(home, "cosm", "models.toml"), toml);
  return { url, key, env, requests, steps, configure, close };
}
