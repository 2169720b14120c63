// A Synapse over a connection that can break: the TCP broker's, or one to NATS. Neither keeps anything, so after a
// reconnection this subscribes again, and sends again whatever was not confirmed.
import { encodeSignal } from "../codec.ts";
import type { Signal } from "../envelope.ts";
import { checkSubject, checkSubscription } from "../subjects.ts";
import { Inbox } from "./inbox.ts";
import { Outbox } from "./outbox.ts";
import { pause, retryDelayMs } from "./retry.ts";
import { closedError, inTime, noReplayError, type Settings } from "./settings.ts";
import type { SignalHandler, SubscribeOptions, Subscription, Synapse } from "./synapse.ts";

export interface Listener {
  pattern: string;
  queueGroup: string | undefined;
  inbox: Inbox;
}

/** One connection. Once it has broken, its methods do nothing. */
export interface Link {
  /** Resolves with the reason when it has ended. */
  readonly ended: Promise<string>;
  /** Throws if the server could not take it. */
  check(subject: string, frame: string): void;
  send(subject: string, frame: string): void;
  listen(listener: Listener): void;
  forget(listener: Listener): void;
  /** True once the server has dealt with all that came before, and false if the link broke first. */
  ping(): Promise<boolean>;
  close(): Promise<void>;
}

/** `refuse` is for a Signal that the server will never take. */
export type Dial = (abort: AbortSignal, refuse: (reason: string) => void) => Promise<Link>;

/** Asking after each Signal would double the traffic. The price is that a break repeats up to this much of it. */
const CONFIRM_AFTER_MS = 50;

class ReconnectingSynapse implements Synapse {
  readonly url: string;
  readonly canReplay = false;
  readonly #dial: (abort: AbortSignal) => Promise<Link>;
  readonly #settings: Settings;
  readonly #outbox: Outbox;
  readonly #listeners = new Set<Listener>();
  readonly #closing = new AbortController();
  #link: Link;
  #isUp = true;
  #reconnection: Promise<void> = Promise.resolve();
  #confirmTimer: NodeJS.Timeout | undefined;
  #closed: Promise<void> | undefined;

  constructor(link: Link, dial: (abort: AbortSignal) => Promise<Link>, outbox: Outbox, settings: Settings) {
    this.url = settings.url;
    this.#dial = dial;
    this.#settings = settings;
    this.#outbox = outbox;
    this.#link = link;
    this.#mind(link);
  }

  async publish(subject: string, signal: Signal): Promise<void> {
    if (this.#closed) throw closedError(this.url);
    checkSubject(subject);
    const frame = encodeSignal(signal);
    this.#link.check(subject, frame);
    this.#outbox.add(subject, frame);
    if (!this.#isUp) return;
    this.#link.send(subject, frame);
    this.#confirmTimer ??= setTimeout(() => this.#confirm(), CONFIRM_AFTER_MS);
    if (!this.#outbox.isFull) return;
    this.#confirm();
    await this.#outbox.patience();
  }

  async flush(): Promise<void> {
    if (this.#closed) throw closedError(this.url);
    this.#confirm();
    await this.#outbox.confirmation();
  }

  async subscribe(pattern: string, handler: SignalHandler, options: SubscribeOptions = {}): Promise<Subscription> {
    if (this.#closed) throw closedError(this.url);
    if (options.replay) throw noReplayError(this.url);
    checkSubscription(pattern, options.queueGroup);
    const listener = { pattern, queueGroup: options.queueGroup, inbox: new Inbox(handler, this.#settings) };
    this.#listeners.add(listener);
    this.#link.listen(listener);
    try {
      await inTime(this.#roundTrip(), this.#settings);
    } catch (error) {
      this.#forget(listener);
      throw error;
    }
    return { unsubscribe: () => this.#unsubscribe(listener) };
  }

  close(): Promise<void> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  async #close(): Promise<void> {
    for (const listener of this.#listeners) this.#forget(listener);
    this.#confirm();
    if (this.#isUp) await Promise.race([this.#outbox.patience(), this.#link.ended]);
    this.#closing.abort();
    this.#outbox.abandon();
    await this.#link.close();
  }

  /** What the server had already given to this member of a queue group is handled, since no other will get it. */
  async #unsubscribe(listener: Listener): Promise<void> {
    if (!this.#listeners.delete(listener)) return;
    this.#link.forget(listener);
    if (listener.queueGroup !== undefined) await inTime(this.#link.ping(), this.#settings).catch(() => false);
    listener.inbox.close();
  }

  #forget(listener: Listener): void {
    this.#listeners.delete(listener);
    this.#link.forget(listener);
    listener.inbox.close();
  }

  async #roundTrip(): Promise<void> {
    while (!(await this.#link.ping())) {
      await this.#link.ended;
      await this.#reconnection;
      if (this.#closed) throw closedError(this.url);
    }
  }

  #confirm(): void {
    clearTimeout(this.#confirmTimer);
    this.#confirmTimer = undefined;
    if (!this.#isUp || this.#outbox.unconfirmed.length === 0) return;
    const { added } = this.#outbox;
    void this.#link.ping().then((isAnswered) => isAnswered && this.#outbox.confirm(added));
  }

  #mind(link: Link): void {
    void link.ended.then((reason) => {
      this.#isUp = false;
      if (this.#closed) return;
      this.#reconnection = this.#reconnect();
      this.#settings.report({ kind: "disconnected", message: `Lost ${this.url} (${reason}), and trying again` });
    });
  }

  async #reconnect(): Promise<void> {
    const { signal } = this.#closing;
    for (let failures = 0; !signal.aborted; failures++) {
      await pause(retryDelayMs(failures), signal);
      const link = signal.aborted ? undefined : await this.#dial(signal).catch(() => undefined);
      if (!link) continue;
      if (signal.aborted) return link.close();
      this.#link = link;
      for (const listener of this.#listeners) link.listen(listener);
      // After a restart the others are on their way back too, and would miss what was sent at once.
      await pause(retryDelayMs(failures) * 2, signal);
      if ((await link.ping()) && !this.#closed) return this.#resume(link);
    }
  }

  #resume(link: Link): void {
    this.#isUp = true;
    this.#mind(link);
    for (const { subject, frame } of this.#outbox.unconfirmed) link.send(subject, frame);
    this.#confirm();
    this.#settings.report({ kind: "reconnected", message: `Connected to ${this.url} again` });
  }
}

/** The first connection is tried once, so that a wrong URL is an error and not a wait. */
export async function connectReconnecting(dial: Dial, settings: Settings): Promise<Synapse> {
  const outbox = new Outbox(settings);
  const open = (abort: AbortSignal): Promise<Link> => dial(abort, (reason) => outbox.refuse(reason));
  return new ReconnectingSynapse(await open(new AbortController().signal), open, outbox, settings);
}
