// Remembers answers together with the lookups behind them, in such a way that remembering never changes an answer:
// what a place resolves to does not depend on which places were resolved before it.

export interface Entry<Answer = unknown> {
  answer: Answer;
  /** Keys, and the other answers that this one used. */
  needs: (number | Entry)[];
  /** How deep the questions behind it went. */
  height: number;
  /** The one round in which it holds, if a cycle was cut on the way to it; otherwise 0. */
  round: number;
  state: "open" | "done" | "abandoned";
  collectedIn: number;
  /** How many calls of `step` it is within. */
  steps: number;
}

export type Table<Question, Answer> = Map<Question, Entry<Answer>>;

const DEEPEST = 300;
const DEEPEST_WHEN_IMPATIENT = 24;
const DEEPEST_STEPS = 3;

/** Gives up on one reference as a whole. A cut further down would leave answers that depend on who asked first. */
export const TOO_DEEP = new Error("The reference depends on too long a chain of others");

function entryOf<Answer>(answer: Answer): Entry<Answer> {
  return { answer, needs: [], height: 0, round: 0, state: "open", collectedIn: 0, steps: 0 };
}

export class Memo {
  private current: Entry = entryOf(undefined);
  private depth = 0;
  private deepest = DEEPEST;
  private round = 1;
  private collections = 0;

  /** Where a cycle is cut depends on where it was entered, so each place starts without the answers that had one. */
  startRound(): void {
    this.round++;
    this.deepest = DEEPEST;
  }

  /** Gives up much sooner for the rest of this round. */
  losePatience(): void {
    this.deepest = DEEPEST_WHEN_IMPATIENT;
  }

  note(key: number): void {
    this.current.needs.push(key);
  }

  /** `inCycle` is the answer for a question that is asked again while it is being answered. */
  ask<Question, Answer>(
    table: Table<Question, Answer>,
    question: Question,
    inCycle: Answer,
    work: () => Answer,
  ): Answer {
    const asker = this.current;
    let entry = table.get(question);
    if (entry && entry.state !== "abandoned" && (entry.round === 0 || entry.round === this.round)) {
      if (entry.state === "open" || entry.needs.length > 0) asker.needs.push(entry);
      if (entry.state === "open") {
        asker.round = this.round;
        return inCycle;
      }
      if (this.depth + entry.height >= this.deepest) throw TOO_DEEP;
    } else {
      if (this.depth >= this.deepest) throw TOO_DEEP;
      entry = entryOf(inCycle);
      table.set(question, entry);
      asker.needs.push(entry);
      this.fill(entry, work);
      if (entry.needs.length === 0) asker.needs.pop();
    }
    if (entry.round !== 0) asker.round = this.round;
    if (entry.height >= asker.height) asker.height = entry.height + 1;
    return entry.answer;
  }

  /**
   * Runs work that is not remembered but may recurse and branch. Its nesting is counted from the question that it is
   * part of, so the cut is the same whoever asks.
   */
  step<Answer>(whenCut: Answer, work: () => Answer): Answer {
    const asker = this.current;
    if (asker.steps >= DEEPEST_STEPS) return whenCut;
    return this.ask(new Map(), undefined, whenCut, () => {
      this.current.steps = asker.steps + 1;
      return work();
    });
  }

  /** Every key noted since the last call, those behind remembered answers included. */
  takeKeys(): Set<number> {
    const keys = new Set<number>();
    const mark = ++this.collections;
    const pending = [this.current];
    this.current = entryOf(undefined);
    for (let entry = pending.pop(); entry; entry = pending.pop()) {
      for (const need of entry.needs) {
        if (typeof need === "number") keys.add(need);
        else if (need.collectedIn !== mark) {
          need.collectedIn = mark;
          pending.push(need);
        }
      }
    }
    return keys;
  }

  private fill<Answer>(entry: Entry<Answer>, work: () => Answer): void {
    const asker = this.current;
    this.current = entry;
    this.depth++;
    try {
      entry.answer = work();
      entry.state = "done";
    } finally {
      if (entry.state === "open") entry.state = "abandoned";
      this.current = asker;
      this.depth--;
    }
  }
}
