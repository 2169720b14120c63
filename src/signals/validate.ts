import type * as z from "zod";
import { isFields } from "./codec.ts";
import type { Fields } from "./envelope.ts";
import { PAYLOADS } from "./payloads.ts";
import { type Entry, entriesOf, type Path } from "./recording.ts";
import { envelopeSchema } from "./schema.ts";
import { isSignalType } from "./types.ts";

export interface Problem {
  line: number;
  /** Such as `payload.hits[0].id`; empty when it is the whole Signal. */
  field: string;
  message: string;
}

export interface Validation {
  valid: boolean;
  signals: number;
  errors: Problem[];
  /** What receivers tolerate. */
  warnings: Problem[];
}

type Finding = [path: Path, message: string];

const KINDS: Record<string, string> = {
  string: "text",
  object: "an object",
  array: "a list",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
};

function wording(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined || issue.code === "custom") return "is missing";
  if (issue.code === "invalid_type") return `must be ${KINDS[issue.expected] ?? issue.expected}`;
  if (issue.code === "too_small") return `must be at least ${issue.minimum}`;
  if (issue.code === "too_big") return `must be at most ${issue.maximum}`;
  if (issue.code === "invalid_value" && issue.path[0] !== "type") return `must be one of ${issue.values.join(", ")}`;
  return issue.message;
}

function breaches(schema: z.ZodType, value: unknown, under: Path = []): Finding[] {
  const issues = schema.safeParse(value, { reportInput: true }).error?.issues ?? [];
  return issues.map((issue) => [[...under, ...(issue.path as Path)], wording(issue)]);
}

function errorsOf(value: unknown): Finding[] {
  if (!isFields(value)) return [[[], value === undefined ? "is not JSON" : "is not an object"]];
  const { type, payload = {} } = value;
  const inPayload = isSignalType(type) && isFields(payload) ? breaches(PAYLOADS[type], payload, ["payload"]) : [];
  return [...breaches(envelopeSchema, value), ...inPayload];
}

function warningsOf(signal: Fields, entry: Entry, firsts: Map<unknown, Entry>): Finding[] {
  const unknown = Object.keys(signal).filter((key) => !Object.hasOwn(envelopeSchema.shape, key));
  const found = unknown.map((key): Finding => [[key], "is not in the envelope, and receivers drop it"]);
  const first = firsts.get(signal.id) ?? entry;
  if (first !== entry) found.push([["id"], `repeats that of line ${first.lineOf(["id"])}`]);
  if (typeof signal.parent_id === "string" && !firsts.has(signal.parent_id))
    found.push([["parent_id"], "names a Signal that is not here"]);
  if (signal.type === "THOUGHT_DELTA") found.push([["type"], "is retired, and newer peers drop it"]);
  return found;
}

function problemsOf(entry: Entry, findings: Finding[]): Problem[] {
  return findings.map(([path, message]) => {
    const steps = path.map((step, at) => (typeof step === "number" ? `[${step}]` : at === 0 ? step : `.${step}`));
    return { line: entry.lineOf(path), field: steps.join(""), message };
  });
}

/** Checks the text of one Signal, an array of them, or JSON lines: each envelope, and each payload by its type. */
export function validateSignals(text: string): Validation {
  const entries = entriesOf(text);
  const firsts = new Map<unknown, Entry>();
  for (const entry of entries) {
    const id = isFields(entry.value) ? entry.value.id : undefined;
    if (typeof id === "string" && !firsts.has(id)) firsts.set(id, entry);
  }
  const errors = entries.flatMap((entry) => problemsOf(entry, errorsOf(entry.value)));
  const warnings = entries.flatMap((entry) =>
    isFields(entry.value) ? problemsOf(entry, warningsOf(entry.value, entry, firsts)) : [],
  );
  return { valid: errors.length === 0, signals: entries.length, errors, warnings };
}
