/** How long a server goes by what it has read from the catalog. It bounds how late a revocation or deletion is. */
export const FRESH_MS = 1000;

/** Answers from the catalog, each read at most once a second. What is not found is not kept, so strangers fill nothing. */
export class Fresh<Value> {
  private readonly known = new Map<string, { value: Promise<Value | undefined>; until: number }>();
  private readonly found = new Set<string>();
  private readonly read: (key: string) => Promise<Value | undefined>;

  constructor(read: (key: string) => Promise<Value | undefined>) {
    this.read = read;
  }

  get(key: string): Promise<Value | undefined> {
    const now = performance.now();
    const kept = this.known.get(key);
    if (kept && now < kept.until) return kept.value;
    const value = this.read(key);
    this.known.set(key, { value, until: now + FRESH_MS });
    value.then(
      (one) => (one === undefined ? this.known.delete(key) : this.found.add(key)),
      () => this.known.delete(key),
    );
    return value;
  }

  wasEverFound(key: string): boolean {
    return this.found.has(key);
  }

  /** For when this process has changed the catalog itself. */
  expire(): void {
    this.known.clear();
  }
}
