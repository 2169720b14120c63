// Requests that are answered by Signals whose parent they are: tool calls, recalls, imprints, offers and stops.
import type { Signal, SignalType } from "../envelope.ts";
import { after, closingError, endedError } from "./endings.ts";
import { Lists } from "./lists.ts";
import type { Wire } from "./wire.ts";

export interface Expectation {
  type: SignalType;
  withinMs: number;
  /** Gathers replies until the time is up, in place of taking the first. */
  gather?: boolean;
}

interface Pending {
  take(reply: Signal): void;
  fail(error: unknown): void;
}

const MOST_REPLIES = 10_000;

export class Requests {
  readonly #wire: Wire;
  readonly #byId = new Map<string | null, Pending>();
  readonly #byTrace = new Lists<Pending>();
  #isClosed = false;

  constructor(wire: Wire) {
    this.#wire = wire;
  }

  /** Gives the replies that came in time, which may be none. Rejects if the trace ends first. */
  async send(request: Signal, { type, withinMs, gather }: Expectation): Promise<Signal[]> {
    await Promise.all([
      this.#wire.listen([type], this.#onReply),
      this.#wire.listen(["FINAL", "ERROR", "STOP"], this.#onEnd),
    ]);
    if (this.#isClosed) throw closingError();
    return new Promise((resolve, reject) => {
      const replies: Signal[] = [];
      const finish = (error?: unknown): void => {
        clearTimeout(timer);
        this.#byId.delete(request.id);
        this.#byTrace.remove(request.trace_id, pending);
        if (error) reject(error);
        else resolve(replies);
      };
      const take = (reply: Signal): void => {
        if (reply.type === type && (replies.push(reply) >= MOST_REPLIES || !gather)) finish();
      };
      const pending = { take, fail: finish };
      const timer = after(withinMs, finish);
      this.#byId.set(request.id, pending);
      // A STOP is answered after its trace has ended.
      if (request.type !== "STOP") this.#byTrace.add(request.trace_id, pending);
      this.#wire.send(request).catch(finish);
    });
  }

  close(): void {
    this.#isClosed = true;
    for (const pending of this.#byId.values()) pending.fail(closingError());
  }

  readonly #onReply = (reply: Signal): void => this.#byId.get(reply.parent_id)?.take(reply);

  readonly #onEnd = (end: Signal): void => {
    for (const pending of this.#byTrace.get(end.trace_id)) pending.fail(endedError(end));
  };
}
