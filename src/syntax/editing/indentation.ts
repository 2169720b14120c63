import { CosmError } from "../../model/errors.ts";
import type { Document } from "../document.ts";
import type { Span } from "../outline.ts";
import { closesBlock, indentAt, lineStarts, withLineFeeds } from "../parsing/lines.ts";
import { codeOnly } from "../parsing/scan.ts";
import { spanAt, textIn } from "../parsing/spans.ts";
import type { EditRules } from "./rules.ts";

/** Where text is going: the indentation of its outermost lines, and what each further level adds. */
export interface Margin {
  indent: string;
  unit: string;
}

/** Source as a caller gave it, with LF line ends and without a BOM or blank lines around it. */
export function cleaned(source: string): string {
  const text = withLineFeeds(source).replace(/^\uFEFF/, "");
  const first = text.search(/\S/);
  return first < 0 ? "" : text.slice(text.lastIndexOf("\n", first) + 1).trimEnd();
}

export function requireText(source: string, hint: string): string {
  const text = cleaned(source);
  if (text === "") throw new CosmError("invalid", "The new source is empty", hint);
  return text;
}

/** One level of indentation, as the code in `near` has it; else as the file does; else as the language does. */
export function unitOf({ text }: Document, rules: EditRules, near?: Span): string {
  const own = near && regularUnit(stepsIn(withLineFeeds(textIn(text, near)), rules));
  return own ?? commonest(stepsIn(withLineFeeds(text), rules)) ?? rules.defaults.indent;
}

export function commonest<Value>(values: readonly Value[]): Value | undefined {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([, left], [, right]) => right - left)[0]?.[0];
}

/** What the first line of each block adds to the indentation of the statement that opens it. */
function stepsIn(source: string, rules: EditRules): string[] {
  const opener = rules.indentedBlocks ? (rules.indentedBlocks.opener ?? /:$/) : /[{([]$/;
  const steps: string[] = [];
  let [outer, opens, depth] = ["", false, 0];
  for (const line of codeOnly(source, rules.scan(source)).split("\n")) {
    const code = line.trim();
    if (code === "") continue;
    const indent = indentAt(line, 0);
    if (opens && indent.length > outer.length && indent.startsWith(outer)) steps.push(indent.slice(outer.length));
    if (depth <= 0) outer = indent;
    if (rules.indentedBlocks) depth += (code.match(/[([{]/g)?.length ?? 0) - (code.match(/[)\]}]/g)?.length ?? 0);
    opens = depth <= 0 && opener.test(code);
  }
  return steps;
}

/** Undefined for uneven steps: scaling those could bring two levels together. */
function regularUnit(steps: readonly string[]): string | undefined {
  const [unit] = steps.toSorted((left, right) => left.length - right.length);
  return unit && steps.every((step) => step.replaceAll(unit, "") === "") ? unit : undefined;
}

/** Re-indents `cleaned` source. Lines inside a string that carries data are left as they are. */
export function fitted(given: string, { indent, unit }: Margin, rules: EditRules): string {
  const source = lostFirstIndent(given, indent) ? indent + given : given;
  const found = rules.scan(source);
  const base = indentAt(source, Math.max(0, codeOnly(source, found).search(/\S/)));
  const ownUnit = regularUnit(stepsIn(source, rules)) ?? unit;
  if (base === indent && ownUnit === unit) return source;

  const moved = (old: string): string => {
    let rest = old.startsWith(base) ? old.slice(base.length) : "";
    let levels = "";
    for (; rest.startsWith(ownUnit); rest = rest.slice(ownUnit.length)) levels += unit;
    return indent + levels + rest;
  };
  const docStrings = rules.indentedBlocks?.docStringsIn(source) ?? [];
  const starts = lineStarts(source);
  const lines = source.split("\n").map((line, index) => {
    const start = starts[index] ?? 0;
    const literal = spanAt(found.strings, start - 1);
    if (literal && !spanAt(docStrings, literal.start)) return line;
    if (line.trim() === "") return "";
    // The lines of a long comment keep their places relative to its first.
    const old = indentAt(source, (literal ?? spanAt(found.comments, start - 1))?.start ?? start);
    return line.startsWith(old) ? moved(old) + line.slice(old.length) : line;
  });
  return lines.join("\n");
}

/** Whether this is indented text that was trimmed, so that only its first line is flush left. */
function lostFirstIndent(source: string, indent: string): boolean {
  const [first = "", ...rest] = source.split("\n").filter((line) => line.trim() !== "");
  if (indent === "" || /^\s/.test(first) || rest.length === 0) return false;
  if (!rest.every((line) => line.startsWith(indent))) return false;
  const isAtMargin = (line = ""): boolean => indentAt(line, 0) === indent;
  const last = rest.at(-1) ?? "";
  return (isAtMargin(last) && closesBlock(last, indent.length)) || (!/[:{([,]\s*$/.test(first) && /^[@#/]/.test(first));
}
