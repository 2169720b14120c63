// A connection to a TCP broker, ours or Cosmonapse's.
import { connect, type Socket } from "node:net";
import { systemCode } from "../../model/errors.ts";
import { MAX_SIGNAL_BYTES, oversizedError } from "../codec.ts";
import type { Fields } from "../envelope.ts";
import { type Address, badUrlError, checkOptions } from "./address.ts";
import { DELIVERY_BYTES, LineWriter, MAX_LINE_BYTES, parseLine, readLines } from "./lines.ts";
import type { Link, Listener } from "./reconnecting.ts";
import { DEFAULT_PORT, inTime, type Settings, unreachableError } from "./settings.ts";

const pubLine = (subject: string, frame: string): string =>
  `{"op":"pub","subject":${JSON.stringify(subject)},"frame":${JSON.stringify(frame)}}`;

/** The most bytes that a character can become: Python's broker writes all but ASCII as `\uXXXX`. */
const ESCAPE_BYTES = 6;
const SURELY_SHORT = (MAX_LINE_BYTES - DELIVERY_BYTES - pubLine("", "").length) / ESCAPE_BYTES;

class TcpLink implements Link {
  readonly ended: Promise<string>;
  readonly #socket: Socket;
  readonly #writer: LineWriter;
  readonly #settings: Settings;
  readonly #listeners = new Map<unknown, Listener>();
  readonly #ids = new WeakMap<Listener, string>();
  readonly #pings: ((isAnswered: boolean) => void)[] = [];
  #lastId = 0;

  constructor(socket: Socket, settings: Settings) {
    this.#socket = socket;
    this.#writer = new LineWriter(socket);
    this.#settings = settings;
    let reason = "the other side closed the connection";
    socket.on("error", (error) => {
      reason = systemCode(error) || error.message;
    });
    this.ended = new Promise((resolve) => {
      socket.once("close", () => {
        resolve(reason);
        for (const answer of this.#pings.splice(0)) answer(false);
      });
    });
    readLines(socket, MAX_SIGNAL_BYTES, (line, isCut) => {
      const message = isCut ? undefined : parseLine(line);
      if (message) this.#receive(message);
      else this.#unreadable(isCut);
    });
  }

  check(subject: string, frame: string): void {
    if (subject.length + frame.length <= SURELY_SHORT) return;
    const line = pubLine(subject, frame);
    const escaped = line.length - line.replace(/[^ -~]/g, "").length;
    const bytes = line.length + escaped * (ESCAPE_BYTES - 1) + DELIVERY_BYTES;
    if (bytes <= MAX_LINE_BYTES) return;
    throw oversizedError("On the TCP broker the Signal", bytes, MAX_LINE_BYTES, ", or use NATS or Kafka");
  }

  send(subject: string, frame: string): void {
    this.#writer.write(pubLine(subject, frame));
  }

  listen(listener: Listener): void {
    const id = String(++this.#lastId);
    this.#listeners.set(id, listener);
    this.#ids.set(listener, id);
    this.#writer.send({ op: "sub", sub_id: id, subject: listener.pattern, queue_group: listener.queueGroup ?? null });
  }

  forget(listener: Listener): void {
    const id = this.#ids.get(listener);
    this.#writer.send({ op: "unsub", sub_id: id });
    void this.ping().then(() => this.#listeners.delete(id));
  }

  async ping(): Promise<boolean> {
    if (this.#socket.destroyed) return false;
    this.#writer.send({ op: "ping" });
    return new Promise((resolve) => this.#pings.push(resolve));
  }

  async close(): Promise<void> {
    this.#socket.destroy();
    await this.ended;
  }

  #receive(message: Fields): void {
    const { op, subject, frame } = message;
    if (op === "msg") {
      if (typeof subject !== "string" || typeof frame !== "string") this.#unreadable(false);
      else this.#listeners.get(message.sub_id)?.inbox.receive(subject, frame);
    } else if (op === "pong") {
      this.#pings.shift()?.(true);
    } else if (op === "err") {
      const kind = message.kind === "overflow" ? "overflow" : "refused";
      this.#settings.report({ kind, message: `${this.#settings.url} says: ${JSON.stringify(message.message)}` });
    }
  }

  #unreadable(isCut: boolean): void {
    const message = `Dropped a line from ${this.#settings.url} that was ${isCut ? "too long" : "not in the protocol"}`;
    this.#settings.report({ kind: isCut ? "oversized" : "malformed", message });
  }
}

export function checkBrokerAddress(address: Address): void {
  checkOptions(address, []);
  if (address.username !== undefined) throw badUrlError("has credentials, and the TCP broker checks none");
  if (address.servers.length > 1) throw badUrlError("names several servers, and the TCP broker is one");
}

function openBrokerSocket({ servers: [server] }: Address, abort: AbortSignal): Socket {
  const socket = connect({ host: server.host, port: server.port ?? DEFAULT_PORT });
  const destroy = (): void => void socket.destroy();
  abort.addEventListener("abort", destroy);
  return socket.once("close", () => abort.removeEventListener("abort", destroy));
}

export async function dialTcp(address: Address, settings: Settings, abort: AbortSignal): Promise<Link> {
  const socket = openBrokerSocket(address, abort);
  const link = new TcpLink(socket, settings);
  socket.once("data", (greeting: string) => {
    if (!greeting.startsWith("{")) socket.destroy(new Error("what listens there is not a broker of Signals"));
  });
  try {
    if (await inTime(link.ping(), settings)) return link;
    throw unreachableError(settings.url, await link.ended);
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
