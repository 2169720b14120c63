// A revision's intent and lineage as a git commit's message, and back.
import { unique } from "../../model/collections.ts";
import type { Lineage, Revision } from "../../model/shapes.ts";
import { plural } from "../../model/text.ts";

const TRAILERS = {
  intent: "Cosm-Intent",
  agent_id: "Cosm-Agent",
  model: "Cosm-Model",
  run_id: "Cosm-Run",
  trace_id: "Cosm-Trace",
  tokens: "Cosm-Tokens",
  cost_usd: "Cosm-Cost-USD",
  prompt: "Cosm-Prompt",
  revision: "Cosm-Revision",
} as const;
type Field = keyof typeof TRAILERS;

export const REVISION_TRAILER = TRAILERS.revision;

export type Described = Lineage & Pick<Revision, "intent" | "agent_id"> & { revision?: string };

/** A trailer is one line, so any other value is written as a JSON string. */
const quoted = (value: string): string =>
  /^$|^["\s]|\s$|[\p{Cc}\u2028\u2029]/u.test(value) ? JSON.stringify(value) : value;

function unquoted(value: string): string {
  try {
    return value.startsWith('"') ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

const subjectOf = (intent: string): string => intent.trim().split(/[\r\n]/, 1)[0] ?? "";

function valuesOf(revisions: readonly Described[], field: Field): string[] {
  const values = revisions.flatMap((revision) => revision[field] ?? []);
  if (field === "intent") return unique(values.map((intent) => subjectOf(String(intent))));
  if (field !== "tokens" && field !== "cost_usd") return unique(values.map(String));
  return values.length === 0 ? [] : [String(values.reduce((sum: number, value) => sum + Number(value), 0))];
}

function summaryOf(revisions: readonly Described[]): string {
  const [first = "", ...others] = unique(revisions.map(({ intent }) => intent.trim()));
  if (others.length === 0) return first;
  const list = [first, ...others].map((intent) => `- ${intent.replaceAll("\n", "\n  ")}`);
  return `${subjectOf(first)}, and ${plural(others.length, "more change")}\n\n${list.join("\n")}`;
}

/**
 * The message for one commit of `revisions`, oldest first. `message` takes the place of their intents above the
 * trailers. `isExport` names the revision, by which an import knows the commit for the revision itself.
 */
export function commitMessageOf(
  revisions: readonly Described[],
  { prompts = false, message = summaryOf(revisions), isExport = false } = {},
): string {
  const trailers = (Object.keys(TRAILERS) as Field[])
    .filter((field) => (prompts || field !== "prompt") && (isExport || field !== "revision"))
    .flatMap((field) => valuesOf(revisions, field).map((value) => `${TRAILERS[field]}: ${quoted(value)}\n`));
  // Git takes no NUL in a message.
  return `${message.replaceAll("\0", " ").trim()}\n\n${trailers.join("")}`;
}

/** What a commit's message says. A trailer with several values, as after a squash, says nothing of the whole. */
export function readMessage(message: string): Partial<Described> & { intent: string } {
  const text = message.trimEnd();
  const start = text.lastIndexOf("\n\n");
  const lines = start < 0 ? [] : text.slice(start + 2).split("\n");
  const linesOf = (name: string): string[] => lines.filter((line) => line.startsWith(`${name}: `));
  const value = (field: Field): string | undefined => {
    const [line, ...others] = linesOf(TRAILERS[field]);
    return line && others.length === 0 ? unquoted(line.slice(TRAILERS[field].length + 2)) : undefined;
  };
  const amount = (field: Field, isValid: (number: number) => boolean): number | undefined => {
    const number = Number(value(field));
    return isValid(number) && number >= 0 ? number : undefined;
  };
  const ours = new Set(Object.values(TRAILERS).flatMap(linesOf));
  const rest = lines.filter((line) => !ours.has(line)).join("\n");
  const body = ours.size === 0 ? text : `${text.slice(0, start)}\n\n${rest}`.trimEnd();
  return {
    intent: body || (value("intent") ?? ""),
    agent_id: value("agent_id"),
    model: value("model"),
    run_id: value("run_id"),
    trace_id: value("trace_id"),
    tokens: amount("tokens", Number.isSafeInteger),
    cost_usd: amount("cost_usd", Number.isFinite),
    prompt: value("prompt"),
    revision: value("revision"),
  };
}
