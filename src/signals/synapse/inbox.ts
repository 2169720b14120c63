// The receiving end of one subscription, on any bus.
import type { CosmError } from "../../model/errors.ts";
import { plural } from "../../model/text.ts";
import { decodeSignal } from "../codec.ts";
import type { Signal } from "../envelope.ts";
import { MessageQueue } from "./queue.ts";
import { reasonOf, type Settings } from "./settings.ts";
import type { SignalHandler, Trouble } from "./synapse.ts";

/** Hands Signals to a handler in order. Each inbox decodes for itself, so no two handlers share an object. */
export class Inbox {
  readonly #handler: SignalHandler;
  readonly #settings: Settings;
  readonly #waiting = new MessageQueue();
  #working: Promise<void> | undefined;
  #dropped = 0;
  #isClosed = false;

  constructor(handler: SignalHandler, settings: Settings) {
    this.#handler = handler;
    this.#settings = settings;
  }

  get isFull(): boolean {
    return this.#waiting.bytes >= this.#settings.maxPendingBytes;
  }

  /** Pending while the handler has anything left to do. It never rejects. */
  get working(): Promise<void> | undefined {
    return this.#working;
  }

  receive(subject: string, frame: string): void {
    if (this.#isClosed) return;
    if (!this.#working) {
      const first = this.#handle(subject, frame);
      if (first) this.#working = this.#catchUp(first);
    } else if (!this.isFull) {
      this.#waiting.push({ subject, frame });
    } else if (this.#dropped++ === 0) {
      const message = `A handler of ${subject} is too slow, and new Signals for it are being dropped`;
      this.#settings.report({ kind: "overflow", message, subject });
    }
  }

  close(): void {
    this.#isClosed = true;
    this.#waiting.drop(this.#waiting.length);
  }

  async #catchUp(first: Promise<void>): Promise<void> {
    await first;
    for (let next = this.#waiting.shift(); next; next = this.#waiting.shift()) {
      const handling = this.#handle(next.subject, next.frame);
      if (handling) await handling;
    }
    this.#working = undefined;
    if (this.#dropped === 0) return;
    const message = `A slow handler missed ${plural(this.#dropped, "Signal")}`;
    this.#dropped = 0;
    this.#settings.report({ kind: "overflow", message });
  }

  #handle(subject: string, frame: string): Promise<void> | undefined {
    const signal = this.#decode(subject, frame);
    if (!signal) return undefined;
    try {
      const handling = this.#handler(signal, subject);
      return handling instanceof Promise ? handling.catch((error) => this.#blame(subject, error)) : undefined;
    } catch (error) {
      this.#blame(subject, error);
      return undefined;
    }
  }

  #decode(subject: string, frame: string): Signal | undefined {
    try {
      return decodeSignal(frame);
    } catch (error) {
      const { details, message } = error as CosmError;
      const kind = details.kind as Trouble["kind"];
      this.#settings.report({ kind, message: `Dropped a message on ${subject}: ${message}`, subject });
      return undefined;
    }
  }

  #blame(subject: string, error: unknown): void {
    this.#settings.report({ kind: "handler", message: `A handler of ${subject} threw: ${reasonOf(error)}`, subject });
  }
}
