// Answers kept in an Engram, so that nobody is asked the same thing twice.
import { createHash } from "node:crypto";
import { compareText } from "../../model/collections.ts";
import { isFields } from "../codec.ts";
import type { Actions, Answer, Question } from "../participants/context.ts";
import { fieldsIn, present, textIn } from "../participants/payloads.ts";
import { answerIn, payloadOf } from "./answers.ts";

/** An engram that is away should not keep a question from being asked for long. */
const PATIENCE_MS = 2000;
const LAST_TIME_MS = 8.64e15;

function sorted(_name: string, value: unknown): unknown {
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([left], [right]) => compareText(left, right)));
}

/** The same only for the same asker and the same action and scope, or the same question and context. */
export function keyOf({ type, directed, payload }: Question): string {
  const asked = type === "PERMISSION" ? [payload.action, payload.scope] : [payload.question, payload.context];
  const text = JSON.stringify([type, directed?.id, asked], sorted);
  return `answer:${createHash("sha256").update(text).digest("hex")}`;
}

export async function recallAnswer(actions: Actions, engram: string, question: Question): Promise<Answer | undefined> {
  const key = keyOf(question);
  const hits = await actions.recall(engram, { merge_key: key }, { deadlineMs: PATIENCE_MS });
  // An engram of another make may ignore the query, and give whatever it has.
  const kept = hits.map(({ entry }) => fieldsIn(entry.content)).find((content) => content.key === key);
  if (!kept) return undefined;
  const isFresh = kept.expires_at === undefined || Date.parse(textIn(kept.expires_at) ?? "") > Date.now();
  return isFresh ? answerIn(question.type, fieldsIn(kept.reply)) : undefined;
}

export async function keepAnswer(actions: Actions, engram: string, question: Question, answer: Answer): Promise<void> {
  const key = keyOf(question);
  const { ttlMs } = answer;
  const content = present({
    key,
    asked: question.payload,
    reply: payloadOf(question.type, answer),
    expires_at: ttlMs === undefined ? undefined : new Date(Math.min(Date.now() + ttlMs, LAST_TIME_MS)).toISOString(),
  });
  await actions.imprint(engram, { content, tags: ["answer"] }, { mergeKey: key, timeoutMs: PATIENCE_MS });
}
