import { CosmError } from "../../model/errors.ts";
import { plural } from "../../model/text.ts";
import { MessageQueue } from "./queue.ts";
import { closedError, type Settings, unreachableError } from "./settings.ts";

/** Above this, `publish` waits for the bus. */
const FULL_BYTES = 1024 * 1024;

interface Waiter {
  until: number;
  isFlush: boolean;
  settle(error?: CosmError): void;
}

/** Keeps what was published until the bus confirms it, so that it can be sent again. */
export class Outbox {
  readonly unconfirmed = new MessageQueue();
  readonly #settings: Settings;
  readonly #waiters = new Set<Waiter>();
  #confirmed = 0;
  #untoldRefusal: CosmError | undefined;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** How many Signals have ever been added. */
  get added(): number {
    return this.#confirmed + this.unconfirmed.length;
  }

  get isFull(): boolean {
    return this.unconfirmed.bytes > Math.min(FULL_BYTES, this.#settings.maxPendingBytes / 2);
  }

  add(subject: string, frame: string): void {
    if (this.unconfirmed.bytes >= this.#settings.maxPendingBytes) {
      const message = `${this.#settings.url} has yet to take ${plural(this.unconfirmed.length, "Signal")}`;
      throw new CosmError("busy", message, "Check that the bus is running, and await each publish.");
    }
    this.unconfirmed.push({ subject, frame });
  }

  /** The bus has the first `count` of all that were added. */
  confirm(count: number): void {
    if (count <= this.#confirmed) return;
    this.unconfirmed.drop(count - this.#confirmed);
    this.#confirmed = count;
    for (const waiter of this.#waiters) {
      if (waiter.until > count) return;
      waiter.settle();
    }
  }

  /** The bus will never take one of them. Those who are flushing are told, or else the next who does. */
  refuse(reason: string): void {
    const message = `${this.#settings.url} refused a Signal: ${reason}`;
    const error = new CosmError("forbidden", message, "Check what the server lets this user send.");
    const flushing = [...this.#waiters].filter(({ isFlush }) => isFlush);
    this.#untoldRefusal = flushing.length === 0 ? error : undefined;
    for (const waiter of flushing) waiter.settle(error);
    this.#settings.report({ kind: "refused", message });
  }

  /** Resolves when all that has been added so far is confirmed. */
  async confirmation(): Promise<void> {
    const refusal = this.#untoldRefusal;
    this.#untoldRefusal = undefined;
    if (refusal) throw refusal;
    await this.#wait(true);
  }

  /** Waits as `confirmation` does. A bus that is late is no failure here, since the Signals are kept. */
  async patience(): Promise<void> {
    await this.#wait(false).catch(() => undefined);
  }

  async #wait(isFlush: boolean): Promise<void> {
    if (this.unconfirmed.length === 0) return;
    const { url, timeoutMs } = this.#settings;
    await new Promise<void>((resolve, reject) => {
      const timer = setTimeout(() => settle(unreachableError(url, `no answer in ${timeoutMs} ms`)), timeoutMs);
      const settle = (error?: CosmError): void => {
        clearTimeout(timer);
        this.#waiters.delete(waiter);
        if (error) reject(error);
        else resolve();
      };
      const waiter = { until: this.added, isFlush, settle };
      this.#waiters.add(waiter);
    });
  }

  abandon(): void {
    const { url, report } = this.#settings;
    for (const waiter of this.#waiters) waiter.settle(closedError(url));
    if (this.unconfirmed.length === 0) return;
    const lost = plural(this.unconfirmed.length, "Signal");
    report({ kind: "disconnected", message: `The connection was closed before ${url} confirmed ${lost}` });
  }
}
