// An answer in the three shapes that it has: ours, the payload of its own Signal, and the input of a resuming TASK.
import { CosmError } from "../../model/errors.ts";
import { isFields } from "../codec.ts";
import type { Fields, Signal, SignalType } from "../envelope.ts";
import type { Answer, Question } from "../participants/context.ts";
import { fieldsIn, numberIn, present, textIn } from "../participants/payloads.ts";

type Kind = Question["type"];

/** Every Dendrite with an open question answers a RECALL for this kind of engram, so that latecomers can find it. */
export const OPEN_QUESTIONS = "open-questions";

export const answerTypeOf = (kind: Kind): SignalType =>
  kind === "PERMISSION" ? "PERMISSION_DECISION" : "CLARIFICATION_ANSWER";

export function payloadOf(kind: Kind, answer: Answer): Fields {
  if (kind === "CLARIFICATION" && "answer" in answer) return { answer: answer.answer ?? null };
  if (kind === "PERMISSION" && "granted" in answer) {
    return present({ granted: answer.granted === true, reason: answer.reason, ttl_ms: answer.ttlMs });
  }
  const hint = kind === "PERMISSION" ? "Grant it or deny it." : "Answer it in words.";
  throw new CosmError("usage", `That is no answer to a ${kind}`, hint);
}

/** Only `true` grants. A lifetime that cannot be read is none, so that a slip is not remembered for good. */
export function answerIn(kind: Kind, fields: Fields): Answer {
  const lifetime = fields.ttl_ms ?? undefined;
  const ttlMs = lifetime === undefined ? undefined : (numberIn(lifetime) ?? 0);
  if (kind === "CLARIFICATION") return { answer: fields.answer, ttlMs };
  return { granted: fields.granted === true, reason: textIn(fields.reason), ttlMs };
}

/** What `signal` answers, if it is an answer of the right kind or a TASK that resumes. */
export function answerFrom(kind: Kind, { type, payload, meta }: Signal): Answer | undefined {
  if (type === answerTypeOf(kind)) return answerIn(kind, { ttl_ms: meta.ttl_ms, ...payload });
  const given = type === "TASK" && isFields(payload.input) && payload.input[kind.toLowerCase()];
  return isFields(given) ? answerIn(kind, given) : undefined;
}

/** `input` with the answer added. `sent` is the input of the TASK that brought the answer, which may say more. */
export function resumedInput(input: Fields, { type, payload }: Question, answer: Answer, sent: Fields = {}): Fields {
  const name = type.toLowerCase();
  const asked =
    type === "PERMISSION" ? { action: payload.action, scope: payload.scope } : { question: payload.question };
  return { ...input, [name]: present({ ...fieldsIn(sent[name]), ...asked, ...payloadOf(type, answer) }) };
}
