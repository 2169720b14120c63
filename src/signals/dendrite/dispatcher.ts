// Sends tasks, and waits for their replies.
import { setTimeout as sleep } from "node:timers/promises";
import { CosmError } from "../../model/errors.ts";
import { type Fields, newSignal, type Signal } from "../envelope.ts";
import type { Question, Task } from "../participants/context.ts";
import { fieldsIn } from "../participants/payloads.ts";
import { A_DAY_MS, after, closingError, detailOf, endedError, silenceError } from "./endings.ts";
import { Lists } from "./lists.ts";
import type { Questions } from "./questions.ts";
import type { Requests } from "./requests.ts";
import { auction, describeRoute, isFinalizing, openingOf, waitingTracesOf } from "./tasks.ts";
import type { Wire } from "./wire.ts";

const DEFAULT_TIMEOUT_MS = 30_000;
const FIRST_BACKOFF_MS = 100;
const LONGEST_BACKOFF_MS = 30_000;

/** One attempt at a task. */
interface Wait {
  task: Task;
  opening: Signal;
  timer?: NodeJS.Timeout;
  /** The ids of the questions that hold it up. */
  questions?: Set<string>;
  /** Its last question, and the input with every answer so far, for an asker that keeps neither. */
  lastQuestion?: string;
  input?: Fields;
  onAbort?(): void;
  resolve(reply: Signal): void;
  reject(error: unknown): void;
}

export class Dispatcher {
  readonly #wire: Wire;
  readonly #requests: Requests;
  readonly #questions: Questions;
  readonly #byTrace = new Lists<Wait>();
  readonly #byQuestion = new Lists<Wait>();
  #state: "new" | "listening" | "closed" = "new";

  constructor(wire: Wire, requests: Requests, questions: Questions) {
    this.#wire = wire;
    this.#requests = requests;
    this.#questions = questions;
  }

  async send(task: Task, from: string): Promise<Signal> {
    const opening = openingOf(task, from);
    if (task.offer) return auction(this.#wire, this.#requests, task, opening);
    await this.#wire.send(opening);
    return opening;
  }

  /** `onAttempt` is told of each attempt's first Signal before it is sent. */
  async wait(task: Task, from: string, onAttempt?: (opening: Signal) => void): Promise<Signal> {
    if (this.#state === "new") await this.#listen();
    for (let attempt = 0; ; attempt++) {
      if (this.#state === "closed") throw closingError();
      task.abortSignal?.throwIfAborted();
      const isLast = attempt >= (task.retries ?? 0);
      const opening = openingOf(task, from, attempt);
      onAttempt?.(opening);
      try {
        const reply = await this.#attempt(task, opening);
        if (isLast || reply.type !== "ERROR" || reply.payload.recoverable !== true) return reply;
        this.#abandon(task, opening, "It will be tried again", true);
      } catch (error) {
        if (isLast || !(error instanceof CosmError && error.code === "timeout")) throw error;
      }
      const pauseMs = Math.min((task.backoffMs ?? FIRST_BACKOFF_MS) * 2 ** attempt, LONGEST_BACKOFF_MS);
      await sleep(pauseMs, undefined, { signal: task.abortSignal }).catch(() => undefined);
    }
  }

  close(): void {
    this.#state = "closed";
    for (const wait of this.#byTrace.all()) this.#fail(wait, closingError());
  }

  async #listen(): Promise<void> {
    await Promise.all([
      this.#wire.listen(["AGENT_OUTPUT", "FINAL", "ERROR", "STOP"], this.#onEnd),
      this.#wire.listen(["CLARIFICATION", "PERMISSION"], this.#onQuestion),
      this.#wire.listen(["CLARIFICATION_ANSWER", "PERMISSION_DECISION"], this.#onAnswer),
    ]);
    if (this.#state === "new") this.#state = "listening";
  }

  #attempt(task: Task, opening: Signal): Promise<Signal> {
    return new Promise((resolve, reject) => {
      const wait: Wait = { task, opening, resolve, reject, timer: undefined };
      this.#byTrace.add(opening.trace_id, wait);
      this.#setClock(wait);
      const { abortSignal } = task;
      if (abortSignal) {
        wait.onAbort = () => this.#giveUp(wait, abortSignal.reason, detailOf(abortSignal.reason, "rollback") === true);
        abortSignal.addEventListener("abort", wait.onAbort);
      }
      const sent = task.offer ? auction(this.#wire, this.#requests, task, opening) : this.#wire.send(opening);
      sent.catch((error) => this.#fail(wait, error));
    });
  }

  #setClock(wait: Wait): void {
    const { task, opening } = wait;
    const ms = wait.questions?.size ? A_DAY_MS : (task.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    clearTimeout(wait.timer);
    wait.timer = after(ms, () => {
      const error = silenceError(describeRoute(task), ms, { trace_id: opening.trace_id });
      this.#giveUp(wait, error, Boolean(task.retries));
    });
  }

  #forget(wait: Wait): void {
    clearTimeout(wait.timer);
    this.#byTrace.remove(wait.opening.trace_id, wait);
    if (wait.onAbort) wait.task.abortSignal?.removeEventListener("abort", wait.onAbort);
    if (wait.questions) for (const id of wait.questions) this.#byQuestion.remove(id, wait);
  }

  #fail(wait: Wait, error: unknown): void {
    this.#forget(wait);
    wait.reject(error);
  }

  #giveUp(wait: Wait, error: unknown, rollback: boolean): void {
    this.#abandon(wait.task, wait.opening, "Its dispatcher gave up", rollback);
    this.#fail(wait, error);
  }

  /** A trace that the task merely joined holds others' work too, and is left running. */
  #abandon(task: Task, { trace_id: traceId }: Signal, reason: string, rollback: boolean): void {
    if (traceId === task.traceId && !isFinalizing(task)) return;
    this.#wire.post(newSignal("STOP", { rollback, reason }, { traceId, directed: { id: this.#wire.id } }));
  }

  /** Replies are matched by trace. Only among tasks that share one does the parent decide. */
  #waitsFor({ trace_id, parent_id, type }: Signal): readonly Wait[] {
    const waits = this.#byTrace.get(trace_id);
    if (waits.length < 2 || type === "ERROR") return waits;
    const own = waits.filter(({ opening }) => opening.id === parent_id);
    return own.length > 0 ? own : waits;
  }

  readonly #onEnd = (signal: Signal): void => {
    for (const wait of this.#waitsFor(signal)) {
      this.#forget(wait);
      if (signal.type === "STOP") wait.reject(endedError(signal));
      else wait.resolve(signal);
    }
  };

  readonly #onQuestion = (signal: Signal): void => {
    const question = signal as Question;
    const own = this.#waitsFor(question);
    if (own[0]) {
      own[0].lastQuestion = question.id;
      this.#questions.adopt(question, own[0].input ?? own[0].task.input, isFinalizing(own[0].task));
    }
    const outer = waitingTracesOf(question).flatMap((trace) => this.#byTrace.get(trace));
    for (const wait of new Set([...own, ...outer])) this.#pause(wait, question);
  };

  #pause(wait: Wait, question: Question): void {
    const { onQuestion = "return" } = wait.task;
    if (onQuestion === "return") {
      this.#forget(wait);
      wait.resolve(question);
      return;
    }
    wait.questions = (wait.questions ?? new Set<string>()).add(question.id);
    this.#byQuestion.add(question.id, wait);
    this.#setClock(wait);
    const respond = async (): Promise<void> => {
      // A TASK may resume it too. Few dispatchers are ever asked anything, and the rest are spared hearing every task.
      await this.#wire.listen(["TASK"], this.#onAnswer);
      if (onQuestion === "wait") return;
      const answer = await onQuestion(question);
      if (wait.questions?.has(question.id)) await this.#questions.answer(question, answer);
    };
    respond().catch((error) => {
      if (this.#byQuestion.get(question.id).includes(wait)) this.#giveUp(wait, error, false);
    });
  }

  readonly #onAnswer = ({ type, trace_id, parent_id, payload }: Signal): void => {
    if (parent_id === null) return;
    const resumed = type === "TASK" && this.#byTrace.get(trace_id).find((wait) => wait.lastQuestion === parent_id);
    if (resumed) resumed.input = { ...(resumed.input ?? resumed.task.input), ...fieldsIn(payload.input) };
    for (const wait of this.#byQuestion.get(parent_id)) {
      this.#byQuestion.remove(parent_id, wait);
      wait.questions?.delete(parent_id);
      this.#setClock(wait);
    }
  };
}
