// One task of a Neuron: its questions, its markers and its reply.
import { COORDINATION_CODES } from "../../model/errors.ts";
import { isFields } from "../codec.ts";
import type { Fields, Signal } from "../envelope.ts";
import type { Axon } from "../participants/axon.ts";
import type { Answer, NeuronContext, Question } from "../participants/context.ts";
import { checked } from "../participants/input.ts";
import { fieldsIn, present, textIn } from "../participants/payloads.ts";
import { Actor, type Hub } from "./actions.ts";
import { Activity } from "./activity.ts";
import { resumedInput } from "./answers.ts";
import { A_DAY_MS, detailOf, isEndOf } from "./endings.ts";
import { keepAnswer, keyOf, recallAnswer } from "./remembered.ts";
import type { Slots } from "./slots.ts";
import { briefReason, replyTo } from "./wire.ts";

/** Failures that another attempt may not meet. */
const PASSING = new Set<unknown>([...COORDINATION_CODES, "busy", "timeout", "unreachable", "rate_limited"]);
const NO_EFFECTORS: readonly string[] = [];

/** An ERROR that is sent as it is. */
class Refusal {
  readonly payload: Fields;

  constructor(code: string, reason: unknown, recoverable = false) {
    this.payload = { code, message: briefReason(reason), recoverable };
  }
}

function errorPayloadOf(error: unknown): Fields {
  if (error instanceof Refusal) return error.payload;
  const code = detailOf(error, "closed") ? "SHUTDOWN" : textIn(detailOf(error, "code"));
  return new Refusal(code ?? "NEURON_EXCEPTION", error, PASSING.has(fieldsIn(error).code)).payload;
}

/** The question that a returned marker asks, if it is one. */
function markedQuestion(result: Fields): [Question["type"], Fields] | undefined {
  const { question, action, scope, reason, context } = result;
  if (result.__clarification__) return ["CLARIFICATION", { question: textIn(question) ?? "", context }];
  return result.__permission__ ? ["PERMISSION", { action: textIn(action) ?? "", scope, reason, context }] : undefined;
}

export class NeuronTask extends Activity implements NeuronContext {
  readonly wokenBy: Signal | undefined;
  readonly effectors: readonly string[];
  readonly #hub: Hub;
  readonly #axon: Axon;
  /** What the reply answers: the task, or the last TASK that resumed it. */
  #latest: Signal;
  #finalize: boolean;

  constructor(hub: Hub, axon: Axon, task: Signal, wokenBy?: Signal) {
    super(hub, axon.id, task);
    this.wokenBy = wokenBy;
    this.effectors = axon.effectors ?? NO_EFFECTORS;
    this.#hub = hub;
    this.#axon = axon;
    this.#latest = task;
    this.#finalize = task.payload.finalize === true;
  }

  readonly ask: NeuronContext["ask"] = async (question, { context, timeoutMs } = {}) => {
    const answer = await this.#consult(this.#question("CLARIFICATION", { question, context }), timeoutMs);
    return "answer" in answer ? answer.answer : undefined;
  };

  readonly permit: NeuronContext["permit"] = async (action, { scope, reason, context, timeoutMs } = {}) => {
    const answer = await this.#consult(this.#question("PERMISSION", { action, scope, reason, context }), timeoutMs);
    return "granted" in answer && answer.granted;
  };

  start(slots: Slots): void {
    this.begin({
      slots,
      timeoutMs: this.#axon.timeoutMs,
      work: () => this.#work(),
      onResult: (output) => this.#reply(output as Fields),
      onFailure: (error) => this.#fail(error),
    });
  }

  #input(): Fields {
    const { input = {} } = this.cause.payload;
    if (!isFields(input)) throw new Refusal("BAD_INPUT", "A task's input must be an object");
    try {
      return checked(this.#axon.input, input) as Fields;
    } catch (error) {
      throw new Refusal("BAD_INPUT", error);
    }
  }

  /** A marker is a question too. The function is then run again, with the answer added to its input. */
  async #work(): Promise<Fields> {
    let input = this.#input();
    let asked: Set<string> | undefined;
    for (;;) {
      const result = await this.#axon.neuron(input, this);
      if (!isFields(result)) return result === undefined ? {} : { value: result };
      if (result.__error__) {
        throw new Refusal(textIn(result.code) ?? "NEURON_ERROR", result.message ?? "", result.recoverable === true);
      }
      const marked = markedQuestion(result);
      if (!marked) return result;
      const question = this.#question(...marked);
      // An answer that did not satisfy it once would be recalled for ever.
      asked ??= new Set();
      const answer = await this.#consult(question, undefined, !asked.has(keyOf(question)));
      asked.add(keyOf(question));
      const resumed = this.#latest.parent_id === question.id ? fieldsIn(this.#latest.payload.input) : {};
      input = resumedInput({ ...input, ...resumed }, question, answer, resumed);
    }
  }

  #question(type: Question["type"], payload: Fields): Question {
    const meta = present({ awaits_answer: true, waiting_traces: this.cause.meta.waiting_traces });
    return replyTo(this.#latest, this.id, type, present(payload), meta) as Question;
  }

  async #consult(question: Question, timeoutMs = A_DAY_MS, mayRecall = true): Promise<Answer> {
    const hub = this.#hub;
    const engram = (this.#axon.answers ?? this.#axon.engrams?.[0]) || undefined;
    const blame = (error: unknown): undefined => {
      this.checkLive();
      hub.wire.blame(`Remembering answers in ${engram}`, error);
    };
    const known = engram && mayRecall && (await recallAnswer(this, engram, question).catch(blame));
    if (known) return known;
    const key = engram && keyOf(question);
    const { answer, by } = await this.pausedFor(hub.questions.ask(question, timeoutMs, this.abortSignal, key));
    if (by.type === "TASK") {
      this.#latest = by;
      this.#finalize ||= by.payload.finalize === true;
    }
    if (!engram || !key || (answer.ttlMs ?? 1) <= 0) return answer;
    // On a trace of its own: rolling the task back does not unsay what a person said.
    await keepAnswer(new Actor(hub, this.id), engram, question, answer).catch(blame);
    await hub.questions.answerAlike(key, answer);
    return answer;
  }

  #reply(output: Fields): void {
    const { wire } = this.#hub;
    const reply = replyTo(this.#latest, this.id, "AGENT_OUTPUT", { output });
    wire.send(reply).then(
      () => this.#finalize && wire.post(replyTo(reply, this.id, "FINAL", { result: output })),
      (error) =>
        this.#fail(new Refusal(fieldsIn(error).code === "too_large" ? "OUTPUT_TOO_LARGE" : "BAD_OUTPUT", error)),
    );
  }

  #fail(error: unknown): void {
    if (isEndOf(error, this.traceId)) return;
    const hint = textIn(fieldsIn(error).hint);
    const meta = hint ? { hint: briefReason(hint) } : {};
    this.#hub.wire.post(replyTo(this.#latest, this.id, "ERROR", errorPayloadOf(error), meta));
  }
}
