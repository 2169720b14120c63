const MOST_KEYS = 50_000;

export interface Rate {
  perSecond: number;
  /** How many requests a full bucket holds. */
  burst: number;
}

/** A bucket of requests for each key, which fills at a steady rate. */
export class Buckets {
  private readonly buckets = new Map<string, { left: number; at: number }>();

  /** How long until the key may make a request: 0 if it may now. */
  secondsToWait(key: string, rate: Rate): number {
    return Math.max(0, Math.ceil((1 - this.left(key, rate)) / rate.perSecond));
  }

  /** A bucket can go into debt, so requests that were all let in before any was charged are paid for later. */
  charge(key: string, rate: Rate): void {
    this.buckets.set(key, { left: this.left(key, rate) - 1, at: performance.now() });
    const [oldest] = this.buckets.size > MOST_KEYS ? this.buckets.keys() : [];
    if (oldest !== undefined) this.buckets.delete(oldest);
  }

  private left(key: string, { perSecond, burst }: Rate): number {
    const bucket = this.buckets.get(key);
    return bucket ? Math.min(burst, bucket.left + ((performance.now() - bucket.at) / 1000) * perSecond) : burst;
  }
}
