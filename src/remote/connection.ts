// Requests to one server. It uses node:http, since loading `fetch` would take longer than most commands do.
import type { Agent, ClientRequest, IncomingMessage, RequestOptions } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { CosmError, systemCode } from "../model/errors.ts";
import { decode, encode } from "./codec.ts";
import { refusalOf, unreachableError } from "./failures.ts";
import { tokenFor } from "./logins.ts";
import { MEDIA_TYPE, ORIGIN_HEADER, PROTOCOL, PROTOCOL_HEADER, UPLOAD_HEADER } from "./protocol.ts";

export interface RemoteOptions {
  /** By default COSM_TOKEN, or the saved login. */
  token?: string;
  /** The origin that the universe must have. */
  origin?: string;
  /** How long to go on trying a server that is down. One that drops a change, or asks for a pause, gets longer. */
  patienceMs?: number;
  /** A larger request goes in parts of this size. */
  partBytes?: number;
}

export interface Sending {
  method?: "GET" | "POST" | "DELETE";
  body?: Uint8Array;
  headers?: Record<string, string>;
  /** It changes something, so a failure must say whether it may have. */
  isChange?: boolean;
  /** The server may be too busy with it to say that it is alive. */
  isSlow?: boolean;
  /** Takes the answer as it arrives. It is called anew for each try. */
  receive?(response: IncomingMessage): Promise<void>;
}

const CONNECT_MS = 5000;
/** After this long without a byte, the server is asked whether it is alive, and has as long again to say so. */
const SILENCE_MS = 10_000;
/** So much source may keep a server parsing for longer than that. */
const SLOW_BYTES = 250_000;
const PASSING_FAULTS = /^(ECONNREFUSED|ECONNRESET|EPIPE|ECONNABORTED|EAI_AGAIN|ERR_STREAM_PREMATURE_CLOSE)$/;
const PASSING_STATUSES = [429, 502, 503, 504];

const timedOut = (): Error => Object.assign(new Error("timed out"), { code: "ETIMEDOUT" });

type Try = { response: IncomingMessage; body: Buffer } | { fault: unknown; wasSent: boolean };

export class Connection {
  readonly server: string;
  private readonly options: RemoteOptions;
  private readonly http: Pick<typeof import("node:http"), "request" | "Agent">;
  private readonly agent: Agent;
  isClosed = false;

  constructor(server: string, options: RemoteOptions = {}) {
    this.server = server;
    this.options = options;
    this.http = process.getBuiltinModule(server.startsWith("https:") ? "node:https" : "node:http");
    this.agent = new this.http.Agent({ keepAlive: true, keepAliveMsecs: SILENCE_MS });
  }

  close(): void {
    this.isClosed = true;
    this.agent.destroy();
  }

  /** Sends plain data, and gives what comes back. */
  async call<Answer>(path: string, value: unknown, sending: Sending = {}): Promise<Answer> {
    return decode(await this.post(path, encode(value), sending)) as Answer;
  }

  /** Like `send`, for a body of any size. */
  async post(path: string, body: Buffer, sending: Sending): Promise<Buffer> {
    const { partBytes = 16_000_000 } = this.options;
    if (body.length <= partBytes) return this.send(path, { ...sending, body });
    const { id } = await this.call<{ id: string }>("/api/uploads", {});
    for (let part = 0; part * partBytes < body.length; part++)
      await this.send(`/api/uploads/${id}/parts/${part}`, {
        body: body.subarray(part * partBytes).subarray(0, partBytes),
      });
    return this.send(path, { ...sending, isSlow: true, headers: { [UPLOAD_HEADER]: id } }).finally(() =>
      this.discard(id),
    );
  }

  /** One that this fails to discard is swept by the server. */
  async discard(upload: string): Promise<void> {
    await this.tryOnce(`/api/uploads/${upload}`, { method: "DELETE" }, tokenFor(this.server, this.options.token));
  }

  /** Every request is safe to repeat, so whatever may pass is tried again. */
  async send(path: string, sending: Sending): Promise<Buffer> {
    const token = tokenFor(this.server, this.options.token);
    const { patienceMs = 1500 } = this.options;
    let [isInDoubt, waitedMs] = [false, 0];
    for (let tries = 0; ; tries++) {
      const tried = await this.tryOnce(path, sending, token);
      if ("body" in tried && isSuccess(tried.response)) return this.checked(tried);
      const status = "body" in tried ? (tried.response.statusCode ?? 0) : 0;
      isInDoubt ||= sending.isChange === true && ("body" in tried ? status >= 500 : tried.wasSent);
      const mayPass =
        "body" in tried ? PASSING_STATUSES.includes(status) : PASSING_FAULTS.test(systemCode(tried.fault));
      const askedMs = ("body" in tried && Number(tried.response.headers["retry-after"]) * 1000) || 0;
      const pauseMs = Math.max(askedMs, Math.min(1000, 25 * 2 ** tries)) * (1 + Math.random() / 2);
      waitedMs += pauseMs;
      const factor = status === 429 ? 40 : isInDoubt || status > 0 ? 8 : 1;
      if (!mayPass || this.isClosed || waitedMs > patienceMs * factor)
        throw "body" in tried
          ? refusalOf(this.server, tried.response, tried.body, isInDoubt)
          : unreachableError(this.server, tried.fault, isInDoubt);
      await sleep(pauseMs);
    }
  }

  private checked({ response, body }: { response: IncomingMessage; body: Buffer }): Buffer {
    if (response.headers["content-type"] === MEDIA_TYPE) return body;
    throw refusalOf(this.server, response, Buffer.of(), false);
  }

  private async tryOnce(path: string, sending: Sending, token: string): Promise<Try> {
    const { method = "POST", body, receive } = sending;
    const { origin } = this.options;
    const headers = {
      authorization: `Bearer ${token}`,
      "content-type": MEDIA_TYPE,
      "content-length": body?.length ?? 0,
      [PROTOCOL_HEADER]: PROTOCOL,
      ...(origin && { [ORIGIN_HEADER]: origin }),
      ...sending.headers,
    };
    const request = this.open(path, { method, headers });
    let wasSent = false;
    request.on("finish", () => {
      wasSent = true;
    });
    this.watch(request, sending);
    try {
      const response = await answerTo(request, body);
      if (!receive || !isSuccess(response)) return { response, body: await bodyOf(response) };
      await receive(response);
      return { response, body: Buffer.of() };
    } catch (fault) {
      // What `receive` could not do here is no fault of the connection's.
      if (fault instanceof CosmError || (fault instanceof Error && "path" in fault)) throw fault;
      return { fault, wasSent };
    }
  }

  private open(path: string, options: RequestOptions): ClientRequest {
    return this.http.request(this.server + path, { ...options, agent: this.agent, timeout: CONNECT_MS });
  }

  /** Ends a request whose server has gone silent. One that is only slow still answers on /healthz. */
  private watch(request: ClientRequest, { isSlow, body }: Sending): void {
    request.setTimeout(isSlow || (body?.length ?? 0) > SLOW_BYTES ? 0 : SILENCE_MS);
    request.on("timeout", async () => {
      if (request.socket?.connecting || !(await this.isAlive())) request.destroy(timedOut());
      else request.socket?.setTimeout(SILENCE_MS).once("timeout", () => request.emit("timeout"));
    });
  }

  private async isAlive(): Promise<boolean> {
    const probe = this.open("/healthz", {});
    probe.setTimeout(SILENCE_MS, () => probe.destroy(timedOut()));
    return answerTo(probe).then(
      (response) => Boolean(response.resume()),
      () => false,
    );
  }
}

const isSuccess = ({ statusCode = 0 }: IncomingMessage): boolean => statusCode >= 200 && statusCode < 300;

function answerTo(request: ClientRequest, body?: Uint8Array): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => request.on("response", resolve).on("error", reject).end(body));
}

function bodyOf(response: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  return new Promise((resolve, reject) =>
    response
      .on("data", (chunk: Buffer) => chunks.push(chunk))
      .on("end", () => resolve(Buffer.concat(chunks)))
      .on("error", reject),
  );
}
