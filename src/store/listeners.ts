import type { Store } from "./store.ts";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Those who wait for a store's events. While there are any they are also woken by a timer, for news that was missed. */
export class Listeners {
  private readonly all = new Set<() => void>();
  private readonly pollMs: number;
  private timer?: NodeJS.Timeout;

  constructor(pollMs: number) {
    this.pollMs = pollMs;
  }

  /** Gives the function that takes it away again. */
  add(listener: () => void): () => void {
    const own = (): void => listener();
    this.all.add(own);
    this.timer ??= setInterval(() => this.wake(), this.pollMs);
    return () => {
      this.all.delete(own);
      if (this.all.size > 0) return;
      clearInterval(this.timer);
      this.timer = undefined;
    };
  }

  wake(): void {
    for (const listener of [...this.all]) listener();
  }
}

/** For one who looks at a store again after each event. An event that comes while they look is not slept through. */
export class Alarm {
  readonly stop: () => void;
  private hasRung = false;
  private wake = (): void => {};

  constructor(store: Pick<Store, "onEvents">) {
    this.stop = store.onEvents(() => {
      this.hasRung = true;
      this.wake();
    });
  }

  async wait(longestMs: number): Promise<void> {
    if (!this.hasRung && longestMs > 0) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        timer = setTimeout(resolve, Math.min(longestMs, LONGEST_TIMER_MS));
      });
      clearTimeout(timer);
    }
    this.hasRung = false;
  }
}
