// What the Receptors share: turning a person's words into a task, and its replies back into words.
import { CosmError } from "../../model/errors.ts";
import { isFields } from "../codec.ts";
import { outputOf } from "../dendrite/tasks.ts";
import type { Fields, Signal } from "../envelope.ts";
import type { Answer, Question, Task } from "../participants/context.ts";
import { checkName } from "../participants/names.ts";
import { textIn } from "../participants/payloads.ts";

export interface ReceptorSpec {
  id: string;
  /** Who is given its tasks. With neither this nor `capabilities`, any axon that is `catchAll`. */
  neuron?: string;
  capabilities?: readonly string[];
  /** For each task, 30 seconds by default. */
  timeoutMs?: number;
}

export function checkReceptor({ id }: ReceptorSpec): void {
  checkName("a receptor's id", id);
}

export function taskOf({ id, neuron, capabilities, timeoutMs }: ReceptorSpec, input: Fields): Task {
  return { neuron, capabilities, timeoutMs, input, meta: { from: id, receptor: id } };
}

export function objectIn(text: string): Fields {
  try {
    const value: unknown = JSON.parse(text);
    if (isFields(value)) return value;
  } catch {
    // It is refused below, in the same words as any other JSON that is no object.
  }
  throw new CosmError("usage", "That is not a JSON object", 'Write it as {"prompt": "Hello"}.');
}

/** What a person typed: a JSON object as it is, and words as a prompt. */
export function inputIn(words: string): Fields {
  if (words.trimStart().startsWith("{")) return objectIn(words);
  return words.trim() ? { prompt: words } : {};
}

/** An output that is one text is that text, and any other is JSON. An ERROR is thrown. */
export function replyText(reply: Signal): string {
  const output = outputOf(reply);
  const values = Object.values(output);
  const text = [output.response, output.text, values.length === 1 && values[0]].find((one) => typeof one === "string");
  return text ?? JSON.stringify(output, null, 2);
}

/** A field of a question on one line, so that an asker cannot pass its text off as another field. */
export const fieldText = (value: unknown): string =>
  typeof value === "string" && !value.includes("\n") ? value : JSON.stringify(value ?? "");

export function questionText({ type, directed, payload: { question, action, scope, reason } }: Question): string {
  const who = fieldText(directed?.id ?? "A neuron");
  if (type === "CLARIFICATION") return `${who} asks: ${textIn(question) ?? fieldText(question)}`;
  const [within, why] = [scope, reason].map((field) => (field ? ` ${fieldText(field)}` : ""));
  return `${who} asks to ${fieldText(action)}${within}.${why} Yes or no?`;
}

/** Undefined for words that neither grant nor deny a permission. */
export function answerIn(words: string, { type }: Question): Answer | undefined {
  if (type === "CLARIFICATION") return { answer: words };
  const [, yes, no] = /^(?:(y|yes)|(n|no))[.!]?$/i.exec(words.trim()) ?? [];
  return yes || no ? { granted: Boolean(yes) } : undefined;
}
