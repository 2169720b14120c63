// The questions that a Dendrite knows to be open: those of its own neurons, and those that hold up its dispatches.
import { CosmError } from "../../model/errors.ts";
import { decodeSignal } from "../codec.ts";
import { newSignal, type Signal } from "../envelope.ts";
import type { Answer, Question } from "../participants/context.ts";
import { fieldsIn, listIn, present } from "../participants/payloads.ts";
import { answerFrom, answerTypeOf, OPEN_QUESTIONS, payloadOf, resumedInput } from "./answers.ts";
import { after, endedError } from "./endings.ts";
import { Lists } from "./lists.ts";
import type { Requests } from "./requests.ts";
import { Seen } from "./seen.ts";
import { replyTo, type Wire } from "./wire.ts";

const GATHER_MS = 300;
const MOST_ADOPTED = 1000;
/** Some answer, and then resume the task themselves. */
const RESUME_GRACE_MS = 100;

export interface Answered {
  answer: Answer;
  /** The answer's own Signal, or a TASK. */
  by: Signal;
}

/** The task of an asker that keeps nothing between asking and being resumed. */
interface Origin {
  input: unknown;
  finalize: boolean;
}

interface Open {
  question: Question;
  /** Questions with the same key are the same question. */
  key?: string;
  origin?: Origin;
  onAnswer(answered: Answered): void;
  onEnd?(error: unknown): void;
}

export class Questions {
  readonly #wire: Wire;
  readonly #requests: Requests;
  readonly #open = new Map<string | null, Open>();
  readonly #byTrace = new Lists<Open>();
  readonly #adopted = new Set<Open>();
  readonly #answered = new Seen();
  readonly #resumed = new Seen();

  constructor(wire: Wire, requests: Requests) {
    this.#wire = wire;
    this.#requests = requests;
  }

  /** Sends a question of our own, which its `meta.awaits_answer` marks as needing no resuming TASK. */
  async ask(question: Question, timeoutMs: number, abortSignal: AbortSignal, key?: string): Promise<Answered> {
    await this.#listen();
    abortSignal.throwIfAborted();
    const hint = "Answer sooner with `cosm answer`, or allow more time.";
    const settled = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    let open: Open | undefined;
    try {
      return await new Promise((onAnswer, onEnd) => {
        open = { question, key, onAnswer, onEnd };
        this.#hold(open);
        timer = after(timeoutMs, () => onEnd(new CosmError("timeout", `Nobody answered in ${timeoutMs} ms`, hint)));
        abortSignal.addEventListener("abort", () => onEnd(abortSignal.reason), { signal: settled.signal });
        this.#wire.send(question).catch(onEnd);
      });
    } finally {
      clearTimeout(timer);
      settled.abort();
      if (open) this.#drop(open);
      this.#answered.add(question.id);
    }
  }

  /** An asker of another make is rerun only by a TASK, so its dispatcher turns an answer into one. */
  adopt(question: Question, input: unknown, finalize: boolean): void {
    if (question.meta.awaits_answer === true || this.#open.has(question.id)) return;
    const origin = { input, finalize };
    const onAnswer = ({ answer, by }: Answered): void => {
      if (by.type === "TASK" || by.meta.resumed === true) return;
      after(RESUME_GRACE_MS, () => {
        if (this.#resumed.add(question.id)) this.#wire.post(this.#resumingTask(question, answer, origin));
      });
    };
    const open = { question, origin, onAnswer };
    this.#hold(open);
    this.#adopted.add(open);
    for (const oldest of this.#adopted) if (this.#adopted.size > MOST_ADOPTED) this.#drop(oldest);
    const listening = [this.#listen(), this.#wire.listen(["TASK", "AGENT_OUTPUT"], this.#onProgress)];
    Promise.all(listening).catch((error) => this.#wire.blame("Listening for answers", error));
  }

  /** Whether a TASK only resumes one that is paused here, or was lately, and so must not be run. */
  absorbs(task: Signal): boolean {
    const open = this.#open.get(task.parent_id);
    if (open) return !open.origin && this.#settle(task);
    return task.parent_id !== null && this.#answered.has(task.parent_id);
  }

  /** `task` is what the asker was first given, for when neither it nor its dispatcher remembers. */
  async answer(question: Question, answer: Answer, task?: Signal): Promise<void> {
    const payload = payloadOf(question.type, answer);
    const origin = this.#open.get(question.id)?.origin;
    const isKept = question.meta.awaits_answer === true || (!origin && (await this.#find(question.id)).length > 0);
    const meta = present({ resumed: isKept ? undefined : true, ttl_ms: answer.ttlMs });
    await this.#wire.send(replyTo(question, this.#wire.id, answerTypeOf(question.type), payload, meta));
    if (isKept) return;
    const seen = { input: task?.payload.input, finalize: task?.payload.finalize === true };
    await this.#wire.send(this.#resumingTask(question, answer, origin ?? seen));
  }

  /** Gives the answer to every other task here that is waiting on the same question. */
  async answerAlike(key: string, answer: Answer): Promise<void> {
    const alike = [...this.#open.values()].filter((open) => open.key === key);
    for (const open of alike) open.key = undefined;
    await Promise.all(alike.map(({ question }) => this.answer(question, answer)));
  }

  /** All that are open on the bus, oldest first. */
  async list(withinMs = GATHER_MS): Promise<Question[]> {
    const byId = new Map((await this.#find(undefined, withinMs)).map((question) => [question.id, question]));
    return [...byId.values()].sort((left, right) => Date.parse(left.ts) - Date.parse(right.ts));
  }

  async #find(id?: string, withinMs = GATHER_MS): Promise<Question[]> {
    const payload = { query: present({ id }), recall_mode: id ? "first" : "all", deadline_ms: withinMs };
    const recall = newSignal("RECALL", payload, { directed: { type: OPEN_QUESTIONS }, meta: { from: this.#wire.id } });
    const replies = await this.#requests.send(recall, { type: "RECALLED", withinMs, gather: !id });
    return replies.flatMap((reply) => listIn(reply.payload.hits)).flatMap((hit) => this.#questionIn(hit));
  }

  #questionIn(hit: unknown): Question[] {
    try {
      const signal = decodeSignal(JSON.stringify(fieldsIn(hit).entry));
      return signal.type === "CLARIFICATION" || signal.type === "PERMISSION" ? [signal as Question] : [];
    } catch (error) {
      this.#wire.blame("Reading an open question", error);
      return [];
    }
  }

  #resumingTask(question: Question, answer: Answer, { input, finalize }: Origin): Signal {
    const resumed = resumedInput(fieldsIn(input), question, answer);
    const payload = present({ input: resumed, finalize: finalize || undefined });
    const directed = { id: question.directed?.id };
    return newSignal("TASK", payload, { parent: question, directed, meta: { from: this.#wire.id } });
  }

  async #listen(): Promise<void> {
    await Promise.all([
      this.#wire.listen(["CLARIFICATION_ANSWER", "PERMISSION_DECISION"], this.#settle),
      this.#wire.listen(["FINAL", "ERROR", "STOP"], this.#onEnd),
      this.#wire.listen(["RECALL"], this.#onRecall),
    ]);
  }

  #hold(open: Open): void {
    this.#open.set(open.question.id, open);
    this.#byTrace.add(open.question.trace_id, open);
  }

  #drop(open: Open): void {
    this.#open.delete(open.question.id);
    this.#byTrace.remove(open.question.trace_id, open);
    this.#adopted.delete(open);
  }

  readonly #settle = (by: Signal): boolean => {
    const open = this.#open.get(by.parent_id);
    const answer = open && answerFrom(open.question.type, by);
    if (!open || !answer) return false;
    this.#drop(open);
    if (!open.origin) this.#answered.add(open.question.id);
    open.onAnswer({ answer, by });
    return true;
  };

  /** An adopted question is over once its task has been resumed, by anyone. */
  readonly #onProgress = ({ type, trace_id, parent_id }: Signal): void => {
    if (type === "TASK" && parent_id) this.#resumed.add(parent_id);
    for (const open of this.#byTrace.get(trace_id)) {
      if (open.origin && (type === "AGENT_OUTPUT" || parent_id === open.question.id)) this.#drop(open);
    }
  };

  readonly #onEnd = (end: Signal): void => {
    for (const open of this.#byTrace.get(end.trace_id)) {
      this.#drop(open);
      open.onEnd?.(endedError(end));
    }
  };

  readonly #onRecall = (recall: Signal): void => {
    if (recall.directed?.type !== OPEN_QUESTIONS) return;
    const wanted = fieldsIn(recall.payload.query).id;
    for (const { question } of this.#open.values()) {
      if (wanted !== undefined && wanted !== question.id) continue;
      const hits = [{ id: question.id, entry: question, score: 1 }];
      this.#wire.post(
        replyTo(recall, this.#wire.id, "RECALLED", { engram_id: OPEN_QUESTIONS, hits, truncated: false }),
      );
    }
  };
}
