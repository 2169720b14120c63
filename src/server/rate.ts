const MOST_KEYS = 50_000;

/** A bucket for each key, which holds `burst` requests and fills at `perSecond`. */
export class Buckets {
  private readonly buckets = new Map<string, { left: number; at: number }>();

  /** How many seconds until the key may make a request: 0 if it may now, in which case `cost` is taken. */
  take(key: string, perSecond: number, burst: number, cost = 1): number {
    const now = performance.now();
    const bucket = this.buckets.get(key) ?? { left: burst, at: now };
    bucket.left = Math.min(burst, bucket.left + ((now - bucket.at) / 1000) * perSecond);
    bucket.at = now;
    if (bucket.left < 1) return Math.ceil((1 - bucket.left) / perSecond);
    bucket.left -= cost;
    if (cost > 0) this.buckets.set(key, bucket);
    for (const oldest of this.buckets.keys()) {
      if (this.buckets.size <= MOST_KEYS) break;
      this.buckets.delete(oldest);
    }
    return 0;
  }
}
