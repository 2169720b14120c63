// What the model is sent: the entries of a run, cut down to fit.
import type { ModelMessage, ToolCallPart } from "ai";
import { numberText } from "../model/text.ts";
import type { Entry } from "./journal.ts";

/** Code is denser than prose, and each provider counts in its own way, so this errs towards too many tokens. */
const CHARACTERS_PER_TOKEN = 3;
/** Steps are dropped this many at a time, so that the start of the request, which providers cache, seldom changes. */
const STEPS_PER_CUT = 4;

export const estimatedTokens = (value: unknown): number =>
  Math.ceil(JSON.stringify(value).length / CHARACTERS_PER_TOKEN);

/** Keeps the start and the end, where the summary of a failure tends to be. */
export function bounded(text: string, most: number): string {
  if (text.length <= most) return text;
  const gap = `\n[${numberText(text.length - most)} characters left out]\n`;
  return (text.slice(0, most / 2) + gap + text.slice(-most / 2)).replace(/\p{Surrogate}/gu, "");
}

export function callsIn({ role, content }: ModelMessage): ToolCallPart[] {
  if (role !== "assistant" || typeof content === "string") return [];
  return content.filter((part) => part.type === "tool-call");
}

/** The calls of the last reply that have no result yet. They are counted, since some servers repeat their ids. */
export function pendingCalls(entries: readonly Entry[]): ToolCallPart[] {
  const messages = entries.flatMap(({ message }) => message ?? []);
  const last = messages.findLastIndex(({ role }) => role !== "tool");
  const reply = messages[last];
  return reply ? callsIn(reply).slice(messages.length - last - 1) : [];
}

/** Whether the model has ended its turn, and nobody has answered. */
export function hasStopped(entries: readonly Entry[]): boolean {
  const last = entries.findLast(({ message }) => message)?.message;
  return last?.role === "assistant" && callsIn(last).length === 0;
}

export function resultMessage({ toolCallId, toolName }: ToolCallPart, value: string, ok: boolean): ModelMessage {
  const output = { type: ok ? "text" : "error-text", value } as const;
  return { role: "tool", content: [{ type: "tool-result", toolCallId, toolName, output }] };
}

const LEFT_OUT: ModelMessage = {
  role: "user",
  content: "[Earlier steps are left out to save room. What they recorded stands: see it with diff.]",
};

/** Drops the oldest steps whole, so that no call loses its result. The last step and what a person said stay. */
export function contextOf(entries: readonly Entry[], mostTokens: number): ModelMessage[] {
  const said = entries.flatMap(({ message, pinned }) =>
    message ? [{ message, pinned, tokens: estimatedTokens(message) }] : [],
  );
  const replies = said.flatMap(({ message }, at) => (message.role === "assistant" ? [at] : []));
  const keptFrom = (start: number): typeof said => said.filter(({ pinned }, at) => pinned || at >= start);
  const fits = (start: number): boolean => keptFrom(start).reduce((sum, { tokens }) => sum + tokens, 0) <= mostTokens;
  if (replies.length < 2 || fits(0)) return said.map(({ message }) => message);
  const cuts = replies.filter((_, step) => step > 0 && step % STEPS_PER_CUT === 0);
  const start = cuts.find(fits) ?? replies.at(-1) ?? 0;
  const before = said.slice(0, start).flatMap(({ message, pinned }) => (pinned ? [message] : []));
  return [...before, LEFT_OUT, ...said.slice(start).map(({ message }) => message)];
}
