// A Signal in one line. Payloads are anyone's, so nothing is assumed of them.
import { clipped } from "../../model/text.ts";
import { OPEN_QUESTIONS } from "../dendrite/answers.ts";
import type { Fields, Signal, SignalType } from "../envelope.ts";
import { fieldsIn } from "../participants/payloads.ts";

const LONGEST = 160;

/** Bounded, since it is kept after its Signal has gone. */
export const nameIn = (value: unknown): string | undefined =>
  typeof value === "string" && value !== "" ? clipped(value, 200) : undefined;

function words(...values: unknown[]): string {
  const given = values.filter((value) => value !== undefined && value !== null);
  const texts = given.map((value) => (typeof value === "string" ? value : JSON.stringify(value)));
  return texts.filter((text) => text !== "{}" && text !== "[]").join(" ");
}

function eventWords({ snapshot }: Fields): string {
  const { event, molecule, step, tool, subject, address, branch, intent, description, summary } = fieldsIn(snapshot);
  return event === undefined
    ? words(snapshot)
    : words(event, molecule, step, tool, subject, address, branch, intent, description, summary);
}

const WORDS: Partial<Record<SignalType, (payload: Fields) => string>> = {
  TASK: ({ input }) => words(input),
  TASK_OFFER: ({ capabilities, input }) => words(capabilities, input),
  TASK_AWARDED: ({ input }) => words(input),
  AGENT_OUTPUT: ({ output }) => words(output),
  FINAL: ({ result }) => words(result),
  ERROR: ({ code, message }) => words(code, message),
  CLARIFICATION: ({ question }) => words(question),
  CLARIFICATION_ANSWER: ({ answer }) => words(answer),
  PERMISSION: ({ action, scope }) => words(action, scope),
  PERMISSION_DECISION: ({ granted, reason }) => words(granted === true ? "granted" : "denied", reason),
  TOOL_CALL: ({ tool, args }) => words(tool, args),
  TOOL_RESULT: ({ tool, result, error }) => words(tool, error ?? result),
  RECALL: ({ query }) => words(query),
  RECALLED: ({ hits, error }) => words(error ?? `${Array.isArray(hits) ? hits.length : 0} found`),
  IMPRINT: ({ op, entry }) => words(op, fieldsIn(entry).content ?? entry),
  IMPRINTED: ({ op, id, error }) => words(op, error ?? id),
  REGISTER: ({ role, capabilities }) => words(role, capabilities),
  CONTEXT_SYNC: eventWords,
};

export function describe({ type, payload }: Signal): string {
  const text = (WORDS[type] ?? words)(payload);
  return clipped(text.slice(0, 4 * LONGEST).replace(/\s+/g, " "), LONGEST);
}

export function isFailure({ type, payload }: Signal): boolean {
  return type === "ERROR" || (["TOOL_RESULT", "RECALLED", "IMPRINTED"].includes(type) && Boolean(payload.error));
}

/** Looking for open questions is no run, and those who reply are no engram. */
export function isAboutQuestions({ directed, payload }: Signal): boolean {
  return directed?.type === OPEN_QUESTIONS || payload.engram_id === OPEN_QUESTIONS;
}
