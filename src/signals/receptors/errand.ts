// A task as a person sees it: it goes on until it ends or has a question, and then on again from the answer.
import type { Signal } from "../envelope.ts";
import type { Answer, Question, Task } from "../participants/context.ts";

export type Turn = { question: Question; reply?: never } | { reply: Signal; question?: never };

export class Errand {
  private readonly stopping = new AbortController();
  private readonly open: { question: Question; resolve(answer: Answer): void }[] = [];
  private readonly reply: Promise<Signal>;
  private isOver = false;
  private wake = (): void => {};

  /** `run` dispatches the task with these added, and gives its reply. */
  constructor(run: (hooks: Pick<Task, "onQuestion" | "abortSignal">) => Promise<Signal>) {
    const onQuestion = (question: Question): Promise<Answer> =>
      new Promise((resolve) => {
        this.open.push({ question, resolve });
        this.wake();
      });
    this.reply = run({ onQuestion, abortSignal: this.stopping.signal });
    const end = (): void => {
      this.isOver = true;
      this.wake();
    };
    this.reply.then(end, end);
  }

  /** The first that is open here. Somebody else on the bus may answer it first. */
  get question(): Question | undefined {
    return this.isOver ? undefined : this.open[0]?.question;
  }

  /** Resolves when it is over, however that is. */
  get ended(): Promise<unknown> {
    return this.reply.catch(() => {});
  }

  async next(): Promise<Turn> {
    if (!this.isOver && !this.question)
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    const { question } = this;
    return question ? { question } : { reply: await this.reply };
  }

  answer(answer: Answer): void {
    this.open.shift()?.resolve(answer);
  }

  stop(): void {
    this.stopping.abort(new Error("It was stopped"));
  }
}
