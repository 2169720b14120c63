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
