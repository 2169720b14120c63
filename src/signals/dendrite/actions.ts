// What a Dendrite, or a participant through its context, can send.
import { CosmError } from "../../model/errors.ts";
import { isFields } from "../codec.ts";
import { type Fields, newSignal, type Signal, type SignalType } from "../envelope.ts";
import type { Actions, Target, Task } from "../participants/context.ts";
import { fieldsIn, type Hit, listIn, numberIn, present, textIn } from "../participants/payloads.ts";
import type { Activity } from "./activity.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { silenceError } from "./endings.ts";
import type { Lists } from "./lists.ts";
import type { Questions } from "./questions.ts";
import type { Requests } from "./requests.ts";
import type { Stops } from "./stops.ts";
import { outputOf, waitingTracesOf } from "./tasks.ts";
import { briefReason, type Wire } from "./wire.ts";

/** The parts of one Dendrite. */
export interface Hub {
  wire: Wire;
  requests: Requests;
  questions: Questions;
  dispatcher: Dispatcher;
  /** By trace. */
  activities: Lists<Activity>;
  /** Only on a bus that can reorder. */
  stops?: Stops;
}

export const TOOL_TIMEOUT_MS = 60_000;
const ENGRAM_TIMEOUT_MS = 10_000;
const GATHER_MS = 250;
const DEEPEST_CALL = 32;

/** These begin a trace of their own, or have no parent, whatever caused them. */
const PARENTLESS = new Set<SignalType>(["REGISTER", "HEARTBEAT", "DEREGISTER", "DISCOVER"]);

const nameOf = (target: Target): string => (typeof target === "string" ? target : `any ${target.kind}`);

function hitsIn({ payload }: Signal): Hit[] {
  return listIn(payload.hits)
    .filter(isFields)
    .map(({ id, entry, score }) => ({ id: textIn(id) ?? "", entry: fieldsIn(entry), score: numberIn(score) ?? 1 }));
}

const failureIn = ({ payload: { error } }: Signal): string | undefined =>
  error === undefined || error === null ? undefined : (textIn(error) ?? JSON.stringify(error));

/** Those of the engrams' replies that report no error. There must be one. */
function successes(replies: Signal[], engram: Target, withinMs: number): [Signal, ...Signal[]] {
  const [first, ...others] = replies.filter((reply) => failureIn(reply) === undefined);
  if (first) return [first, ...others];
  if (!replies[0]) throw silenceError(nameOf(engram), withinMs);
  const message = `The engram ${nameOf(engram)} refused: ${failureIn(replies[0])}`;
  throw new CosmError("invalid", message, textIn(replies[0].meta.hint) ?? "Put that right, and try again.");
}

export class Actor implements Actions {
  readonly id: string;
  readonly #hub: Hub;
  readonly #cause: Signal | undefined;

  constructor(hub: Hub, id: string, cause?: Signal) {
    this.#hub = hub;
    this.id = id;
    this.#cause = cause;
  }

  /** Work that was stopped must send nothing more, least of all a write after its rollback. */
  protected checkLive(): void {}

  protected subtaskSignal(): AbortSignal | undefined {
    return undefined;
  }

  readonly emit: Actions["emit"] = async (type, payload, options = {}) => {
    this.checkLive();
    const cause = PARENTLESS.has(type) || options.traceId ? undefined : this.#cause;
    const lineage = type === "STOP" ? { traceId: cause?.trace_id } : { parent: cause };
    const directed = type === "TASK" || type === "TASK_OFFER" ? undefined : { id: this.id };
    const signal = newSignal(type, payload as Fields, { ...lineage, directed, ...options });
    await this.#hub.wire.send(signal);
    return signal;
  };

  readonly recall: Actions["recall"] = async (engram, query = {}, options = {}) => {
    const { mode = "first", filters, minConfidence } = options;
    const gather = mode !== "first";
    const withinMs = options.deadlineMs ?? (gather ? GATHER_MS : ENGRAM_TIMEOUT_MS);
    const payload = { query, recall_mode: mode, filters, deadline_ms: withinMs, min_confidence: minConfidence };
    const request = this.#request("RECALL", engram, payload);
    const replies = await this.#hub.requests.send(request, { type: "RECALLED", withinMs, gather });
    if (gather && replies.length === 0) return [];
    const hits = successes(replies, engram, withinMs).flatMap(hitsIn);
    if (gather) hits.sort((left, right) => right.score - left.score);
    const ids = new Set<string>();
    return mode === "merge" ? hits.filter(({ id }) => !ids.has(id) && ids.add(id)) : hits;
  };

  readonly imprint: Actions["imprint"] = async (engram, entry, options = {}) => {
    const { mergeKey, op = mergeKey ? "upsert" : "add", timeoutMs: withinMs = ENGRAM_TIMEOUT_MS } = options;
    const request = this.#request("IMPRINT", engram, { op, entry, merge_key: mergeKey });
    const replies = await this.#hub.requests.send(request, { type: "IMPRINTED", withinMs });
    const [{ payload }] = successes(replies, engram, withinMs);
    return present({ id: textIn(payload.id), version: numberIn(payload.version) });
  };

  readonly callTool: Actions["callTool"] = async (effector, tool, args = {}, { timeoutMs = TOOL_TIMEOUT_MS } = {}) => {
    const request = this.#request("TOOL_CALL", effector, { tool, args }, { timeout_ms: timeoutMs });
    try {
      const [reply] = await this.#hub.requests.send(request, { type: "TOOL_RESULT", withinMs: timeoutMs });
      if (!reply) return { ok: false, error: silenceError(nameOf(effector), timeoutMs).message };
      const error = failureIn(reply);
      return error === undefined ? { ok: true, result: reply.payload.result ?? null } : { ok: false, error };
    } catch (error) {
      // Arguments that the bus cannot carry fail the call. Anything else means that the task itself is over.
      if (!(error instanceof CosmError && ["too_large", "invalid"].includes(error.code))) throw error;
      return { ok: false, error: briefReason(error) };
    }
  };

  readonly call: Actions["call"] = async (neuron, input) => {
    const task: Task = typeof neuron === "string" ? { neuron, input } : { ...neuron, input: input ?? neuron.input };
    const cause = this.#cause;
    const waiting = cause && [...waitingTracesOf(cause), cause.trace_id];
    if (waiting && waiting.length > DEEPEST_CALL) {
      const hint = "Look for neurons that call each other in a circle.";
      throw new CosmError("too_large", `Tasks are nested more than ${DEEPEST_CALL} deep`, hint);
    }
    const defaults = { onQuestion: "wait", abortSignal: this.subtaskSignal(), parent: cause } as const;
    const meta = present({ waiting_traces: waiting, ...task.meta });
    return outputOf(await this.#hub.dispatcher.wait({ ...defaults, ...task, meta }, this.id));
  };

  readonly dispatch: Actions["dispatch"] = async (task) => {
    this.checkLive();
    return this.#hub.dispatcher.send({ parent: this.#cause, ...task }, this.id);
  };

  /** `directed` names the receiver here, so the sender goes in `meta.from`. */
  #request(type: SignalType, target: Target, payload: Fields, meta: Fields = {}): Signal {
    this.checkLive();
    const directed = typeof target === "string" ? { id: target } : { type: target.kind };
    return newSignal(type, present(payload), { parent: this.#cause, directed, meta: { from: this.id, ...meta } });
  }
}
