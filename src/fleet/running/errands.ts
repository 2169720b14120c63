// The verbs that a runner has in hand, and those that were refused. It is forgotten at a kill, and they are tried anew.
import { asCosmError, type CosmError } from "../../model/errors.ts";
import type { MoleculeSummary } from "../../model/molecules/shapes.ts";

/** What time may cure. */
export const PASSING: CosmError["code"][] = [
  "busy",
  "unreachable",
  "rate_limited",
  "timeout",
  "leased",
  "stale",
  "in_use",
];
const MOST_TRIES = 12;
const LONGEST_PAUSE_MS = 30_000;

interface Failure {
  /** It says nothing of the molecule once that has moved on. */
  hash: string;
  error: CosmError;
  tries: number;
  /** Infinite once it is given up. */
  retryAt: number;
}

export class Errands {
  private readonly inHand = new Map<string, Promise<void>>();
  private readonly ended = new Set<string>();
  private readonly failures = new Map<string, Failure>();

  get size(): number {
    return this.inHand.size;
  }

  has(id: string): boolean {
    return this.inHand.has(id);
  }

  failureOf({ molecule, hash }: MoleculeSummary): { error: CosmError; isFinal: boolean; isDue: boolean } | undefined {
    const failure = this.failures.get(molecule);
    if (failure?.hash !== hash) return undefined;
    const { error, retryAt } = failure;
    return { error, isFinal: !Number.isFinite(retryAt), isDue: retryAt <= performance.now() };
  }

  /** It never rejects: one molecule's trouble is not the run's. */
  async attempt({ molecule, hash }: MoleculeSummary, work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
      this.failures.delete(molecule);
    } catch (thrown) {
      const [error, last] = [asCosmError(thrown), this.failures.get(molecule)];
      const tries = last?.hash === hash ? last.tries + 1 : 1;
      // Anything gets a second try, since another runner at the same molecule can pull a branch from under this one.
      const isHopeful = tries < (PASSING.includes(error.code) ? MOST_TRIES : 2);
      const pause = isHopeful ? Math.min(LONGEST_PAUSE_MS, 125 * 2 ** tries) : Number.POSITIVE_INFINITY;
      this.failures.set(molecule, { hash, error, tries, retryAt: performance.now() + pause });
    }
  }

  /** The same, without waiting for it. It is in hand until the first `collect` after its end. */
  begin(molecule: MoleculeSummary, work: () => Promise<unknown>): void {
    const id = molecule.molecule;
    this.inHand.set(
      id,
      this.attempt(molecule, work).then(() => void this.ended.add(id)),
    );
  }

  /** Call it just before reading the universe, so that what is read shows all that they did. */
  collect(): void {
    for (const id of this.ended) this.inHand.delete(id);
    this.ended.clear();
  }

  async finish(): Promise<void> {
    await Promise.all(this.inHand.values());
    this.collect();
  }
}
