const WINDOW_MS = 60_000;
const GENERATION = 50_000;

/** Remembers ids for at least a minute, unless more than 50,000 come in that time. */
export class Seen {
  #young = new Set<string>();
  #old = new Set<string>();
  #bornAt = Date.now();

  has(id: string): boolean {
    return this.#young.has(id) || this.#old.has(id);
  }

  /** Whether it is new. */
  add(id: string): boolean {
    if (this.has(id)) return false;
    if (this.#young.size >= GENERATION || Date.now() - this.#bornAt > WINDOW_MS) {
      this.#old = this.#young;
      this.#young = new Set();
      this.#bornAt = Date.now();
    }
    this.#young.add(id);
    return true;
  }
}
