// The open questions of a bus, kept up to date: those asked before it was made, and those asked since.
import { keepNewest } from "../../model/collections.ts";
import type { Dendrite } from "../../signals/dendrite/dendrite.ts";
import { Seen } from "../../signals/dendrite/seen.ts";
import type { Signal, SignalType } from "../../signals/envelope.ts";
import type { Answer, Question } from "../../signals/participants/context.ts";

const MOST_QUESTIONS = 10_000;
const MOST_TASKS = 1000;

export class QuestionBox {
  onArrival = (): void => {};
  readonly #dendrite: Dendrite;
  readonly #isWanted: (question: Question) => boolean;
  readonly #open = new Map<string, Question>();
  /** By trace. An asker of another make does not keep its first input, so it is given that again. */
  readonly #tasks = new Map<string, Signal>();
  /** Questions and traces. */
  readonly #over = new Seen();

  constructor(dendrite: Dendrite, isWanted: (question: Question) => boolean) {
    this.#dendrite = dendrite;
    this.#isWanted = isWanted;
  }

  /** Oldest first. */
  get open(): Question[] {
    return [...this.#open.values()].sort((left, right) => Date.parse(left.ts) - Date.parse(right.ts));
  }

  async fill(): Promise<void> {
    const on = (types: SignalType[], handler: (signal: Signal) => void): Promise<unknown> =>
      Promise.all(types.map((type) => this.#dendrite.on(type, handler)));
    await Promise.all([
      on(["CLARIFICATION", "PERMISSION"], (question) => this.#add(question as Question)),
      on(["CLARIFICATION_ANSWER", "PERMISSION_DECISION", "TASK"], ({ parent_id }) => this.#close(parent_id)),
      on(["FINAL", "ERROR", "STOP"], ({ trace_id }) => this.#close(trace_id)),
      on(["TASK", "TASK_AWARDED"], (task) => keepNewest(this.#tasks, task.trace_id, task, MOST_TASKS)),
    ]);
    for (const question of await this.#dendrite.openQuestions()) this.#add(question);
  }

  /** False if it was no longer open. */
  async answer(question: Question, answer: Answer): Promise<boolean> {
    if (!this.#open.delete(question.id)) return false;
    await this.#dendrite.answer(question, answer, { task: this.#tasks.get(question.trace_id) });
    return true;
  }

  #add(question: Question): void {
    if (this.#over.has(question.id) || this.#over.has(question.trace_id) || !this.#isWanted(question)) return;
    keepNewest(this.#open, question.id, question, MOST_QUESTIONS);
    this.onArrival();
  }

  #close(id: string | null): void {
    if (id === null) return;
    this.#over.add(id);
    for (const open of this.#open.values()) if (open.id === id || open.trace_id === id) this.#open.delete(open.id);
  }
}
