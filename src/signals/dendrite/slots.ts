const DEFAULT_CONCURRENCY = 100;
const DEFAULT_BACKLOG = 10_000;

/** Bounds how much of a participant's work runs at once, and how much it holds in all. */
export class Slots {
  readonly #waiting: (() => void)[] = [];
  #free: number;
  #room: number;

  constructor({ concurrency = DEFAULT_CONCURRENCY, backlog = DEFAULT_BACKLOG } = {}) {
    this.#free = concurrency;
    this.#room = concurrency + backlog;
  }

  admit(): boolean {
    if (this.#room < 1) return false;
    this.#room--;
    return true;
  }

  dismiss(): void {
    this.#room++;
  }

  /** Calls `start` once a slot is its own, to `give` back. */
  take(start: () => void): void {
    if (this.#free < 1) {
      this.#waiting.push(start);
      return;
    }
    this.#free--;
    start();
  }

  give(): void {
    const next = this.#waiting.shift();
    // Not at once: what ended this work may be about to end the next as well.
    if (next) queueMicrotask(next);
    else this.#free++;
  }
}
