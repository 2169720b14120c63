// The requests that wait or stream. Each is ended when the server stops, or when its caller loses access.
import { CosmError } from "../model/errors.ts";
import { rateLimitedError } from "./failures.ts";
import { FRESH_MS } from "./fresh.ts";

export interface Wait {
  signal: AbortSignal;
  end(): void;
}

const stoppingError = (): CosmError => new CosmError("unreachable", "The server is stopping", "Try again.");
const ENDED = new CosmError("usage", "The client closed the connection", "Send the request again.");

export class Waits {
  private readonly active = new Set<AbortController>();
  private readonly byToken = new Map<string, number>();
  private readonly most: number;
  private isStopping = false;

  constructor(mostPerToken: number) {
    this.most = mostPerToken;
  }

  get size(): number {
    return this.active.size;
  }

  /** `confirm` is asked every second, and throws once the wait may not go on. */
  begin(token: string, confirm: () => Promise<void>): Wait {
    if (this.isStopping) throw stoppingError();
    const count = this.byToken.get(token) ?? 0;
    if (count >= this.most) throw rateLimitedError(`This token has ${count} streams and waiting requests open`, 5);
    this.byToken.set(token, count + 1);
    const controller = new AbortController();
    this.active.add(controller);
    const timer = setInterval(() => confirm().catch((error) => controller.abort(error)), FRESH_MS);
    return {
      signal: controller.signal,
      end: () => {
        if (!this.active.delete(controller)) return;
        clearInterval(timer);
        this.byToken.set(token, (this.byToken.get(token) ?? 1) - 1);
        controller.abort(ENDED);
      },
    };
  }

  stop(): void {
    this.isStopping = true;
    for (const controller of this.active) controller.abort(stoppingError());
  }
}

/** Gives up on `work` when the signal aborts. The work itself runs on until its own time is up. */
export function until<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const giveUp = (): void => reject(signal.reason);
    signal.addEventListener("abort", giveUp);
    work()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", giveUp));
  });
}
