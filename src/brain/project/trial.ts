// Trying a project out: running it, sending it a task, and answering what the task asks.
import { asCosmError, CosmError } from "../../model/errors.ts";
import { clipped } from "../../model/text.ts";
import { connectDendrite } from "../../signals/dendrite/connect.ts";
import type { Dendrite } from "../../signals/dendrite/dendrite.ts";
import { waitingTracesOf } from "../../signals/dendrite/tasks.ts";
import { watch } from "../../signals/doppler.ts";
import type { Fields, Signal } from "../../signals/envelope.ts";
import { describe, isFailure } from "../../signals/observing/describe.ts";
import type { Question } from "../../signals/participants/context.ts";
import { answerIn, questionText, replyText } from "../../signals/receptors/receptor.ts";
import { type Bus, type Child, startChild } from "./child.ts";

export interface TaskReport {
  neuron: string;
  steps: { id: string; type: string; who?: string; text: string; is_failure: boolean }[];
  reply?: string;
  failure?: { message: string; hint: string };
}

export interface TrialReport {
  state: "stopped" | "starting" | "running" | "stopping" | "failed";
  /** The version of the design that was started. */
  version: string;
  output: string;
  /** Of any task on the bus, since a neuron that was woken by an event may ask too. */
  questions: { id: string; is_permission: boolean; text: string }[];
  task?: TaskReport;
}

const MOST_STEPS = 200;
const MOST_QUESTIONS = 50;
const LONGEST_REPLY = 20_000;
/** A model may think for longer than a Dendrite waits by default, and the person can stop it. */
const TASK_TIMEOUT_MS = 300_000;

class FollowedTask {
  readonly report: TaskReport;
  readonly stopping = new AbortController();

  constructor(neuron: string) {
    this.report = { neuron, steps: [] };
  }

  async follow(dendrite: Dendrite, input: Fields): Promise<void> {
    const task = { neuron: this.report.neuron, input, timeoutMs: TASK_TIMEOUT_MS, abortSignal: this.stopping.signal };
    try {
      const run = await dendrite.dispatchAndSubscribe(task);
      for await (const signal of run) this.#take(signal);
      this.report.reply = clipped(replyText(await run.reply), LONGEST_REPLY);
    } catch (error) {
      const { message, hint } = asCosmError(error);
      this.report.failure = { message, hint };
    }
  }

  #take(signal: Signal): void {
    const { id, type, directed } = signal;
    const step = { id, type, who: directed?.id ?? undefined, text: describe(signal), is_failure: isFailure(signal) };
    if (this.report.steps.push(step) > MOST_STEPS) this.report.steps.shift();
  }
}

export class Trial {
  readonly #start: () => Child;
  readonly #bus: Bus;
  readonly #questions = new Map<string | null, Question>();
  #state: TrialReport["state"] = "stopped";
  #version = "";
  #child: Child | undefined;
  #life: Promise<void> = Promise.resolve();
  #dendrite: Dendrite | undefined;
  #task: FollowedTask | undefined;
  #trouble = "";

  constructor(root: string, cwd: string, bus: Bus) {
    this.#start = () => startChild(root, cwd, bus);
    this.#bus = bus;
  }

  report(): TrialReport {
    const questions = [...this.#questions.values()].map((question) => ({
      id: question.id,
      is_permission: question.type === "PERMISSION",
      text: clipped(questionText(question), LONGEST_REPLY),
    }));
    const output = (this.#child?.output() ?? "") + this.#trouble;
    return { state: this.#state, version: this.#version, output, questions, task: this.#task?.report };
  }

  /** Starts it afresh. Does not wait for it to be ready. */
  async run(version: string): Promise<void> {
    while (this.#state !== "stopped" && this.#state !== "failed") await this.stop();
    this.#child = this.#start();
    [this.#state, this.#version, this.#trouble, this.#task] = ["starting", version, "", undefined];
    this.#life = this.#attend(this.#child);
  }

  async stop(): Promise<void> {
    if (this.#state === "starting" || this.#state === "running") this.#state = "stopping";
    await Promise.all([this.#leave(), this.#child?.stop(), this.#life]);
  }

  /** Stops the task before it, if that is still going. */
  send(neuron: string, input: Fields): void {
    const dendrite = this.#connected();
    this.#task?.stopping.abort();
    this.#task = new FollowedTask(neuron);
    void this.#task.follow(dendrite, input);
  }

  async answer(questionId: string, words: string): Promise<void> {
    const question = this.#questions.get(questionId);
    if (!question) throw new CosmError("not_found", "That question is no longer open", "Send another task.");
    const answer = answerIn(words, question);
    if (!answer) throw new CosmError("usage", "That neither grants nor denies it", "Answer yes or no.");
    // While trying things out, the next task should ask again.
    await this.#connected().answer(question, { ...answer, ttlMs: 0 });
    this.#questions.delete(questionId);
  }

  #connected(): Dendrite {
    if (this.#dendrite && this.#state === "running") return this.#dendrite;
    throw new CosmError("unreachable", "The system is not running", "Run it first.");
  }

  async #leave(): Promise<void> {
    this.#task?.stopping.abort();
    await this.#dendrite?.close({ graceMs: 0 });
    this.#questions.clear();
  }

  readonly #noteQuestions = (signal: Signal): void => {
    const { id, type, parent_id, trace_id } = signal;
    const isQuestion = type === "CLARIFICATION" || type === "PERMISSION";
    if (isQuestion && this.#questions.size < MOST_QUESTIONS) this.#questions.set(id, signal as Question);
    if (type === "CLARIFICATION_ANSWER" || type === "PERMISSION_DECISION") this.#questions.delete(parent_id);
    if (type !== "FINAL" && type !== "ERROR" && type !== "STOP") return;
    for (const [key, question] of this.#questions)
      if ([question.trace_id, ...waitingTracesOf(question)].includes(trace_id)) this.#questions.delete(key);
  };

  /** The child is on the same bus, and tells of the bus's troubles in its output. */
  async #join(shownUrl: string): Promise<void> {
    const { namespace, url = shownUrl } = this.#bus;
    this.#dendrite = await connectDendrite({ url, namespace, id: `genesis-${process.pid}`, onTrouble: () => {} });
    await watch(this.#dendrite.synapse, { namespace }, this.#noteQuestions);
    if (this.#state === "starting") this.#state = "running";
  }

  async #attend(child: Child): Promise<void> {
    const url = await child.ready;
    try {
      if (url) await this.#join(url);
    } catch (error) {
      this.#trouble = `${asCosmError(error).message}\n`;
      await child.stop();
    }
    const isWell = await child.ended;
    await this.#leave();
    this.#state = isWell && !this.#trouble ? "stopped" : "failed";
  }
}
