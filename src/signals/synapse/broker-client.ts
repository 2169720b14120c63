// The broker's side of one connection.
import type { Socket } from "node:net";
import { plural } from "../../model/text.ts";
import type { Fields } from "../envelope.ts";
import { LineWriter } from "./lines.ts";
import type { Subscriber } from "./router.ts";
import type { Report } from "./settings.ts";
import type { Trouble } from "./synapse.ts";

export interface BrokerSubscription extends Subscriber {
  client: BrokerClient;
  /** How each `msg` line for it begins. */
  head: string;
}

export class BrokerClient {
  readonly subscriptions = new Map<unknown, BrokerSubscription>();
  readonly #socket: Socket;
  readonly #writer: LineWriter;
  readonly #name: string;
  readonly #maxPendingBytes: number;
  readonly #report: Report;
  #dropped = 0;

  constructor(socket: Socket, maxPendingBytes: number, report: Report) {
    this.#socket = socket;
    this.#writer = new LineWriter(socket);
    this.#name = `${socket.remoteAddress}:${socket.remotePort}`;
    this.#maxPendingBytes = maxPendingBytes;
    this.#report = report;
    socket.on("drain", () => this.#caughtUp());
  }

  get isFull(): boolean {
    return this.#socket.writableLength >= this.#maxPendingBytes && this.#socket.writableNeedDrain;
  }

  /** A client that does not read loses Signals, and holds up nobody. */
  deliver(line: string): void {
    if (!this.isFull) this.#writer.write(line);
    else if (this.#dropped++ === 0) {
      this.#report({ kind: "overflow", message: `${this.#name} is too slow, and Signals for it are being dropped` });
    }
  }

  /** Answers cannot be dropped, so a client that does not read them is not listened to until it has. */
  answer(message: Fields): void {
    this.#writer.send(message);
    if (this.isFull) this.#socket.pause();
  }

  refuse(kind: Trouble["kind"], message: string): void {
    this.answer({ op: "err", message, kind });
    this.#report({ kind, message: `To ${this.#name}: ${message}` });
  }

  /** Sends what is waiting, if the client will take it soon. */
  end(): void {
    this.#writer.flush();
    this.#socket.end();
    setTimeout(() => this.#socket.destroy(), 500).unref();
  }

  #caughtUp(): void {
    this.#socket.resume();
    if (this.#dropped > 0)
      this.refuse("overflow", `you read too slowly, and missed ${plural(this.#dropped, "Signal")}`);
    this.#dropped = 0;
  }
}
