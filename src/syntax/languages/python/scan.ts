import type { Span } from "../../outline.ts";
import { lineEndAt, textStart } from "../../parsing/lines.ts";
import { codeOnly, type Problem, type Scan, TOO_DEEP } from "../../parsing/scan.ts";
import { firstLineProblem, type LogicalLine } from "./line-rules.ts";

/** CPython's own limit. */
const MAX_BRACKETS = 200;

export interface PythonScan extends Scan {
  lines: LogicalLine[];
}

/** Scans, and applies the rules of lines and indentation, which the grammar does not enforce. */
export function scan(text: string): PythonScan {
  const found = scanLiterals(text);
  const { lines, problem } = logicalLines(codeOnly(text, found));
  return { ...found, lines, problem: found.problem ?? problem ?? firstLineProblem(lines) };
}

/** Whether a statement is a string and nothing else. */
export function isDocString({ code }: LogicalLine): boolean {
  return /^[rRuU]?"+$/.test(code);
}

function scanLiterals(text: string): Scan {
  const found: Scan = { comments: [], strings: [] };
  const opener = /[#"']/g;
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    const start = match.index;
    const closed = match[0] === "#" ? undefined : stringEnd(text, start, 0);
    const span: Span = { start, end: closed ?? lineEndAt(text, start) };
    if (match[0] === "#") found.comments.push(span);
    else found.strings.push(span);
    if (match[0] !== "#" && !closed) found.problem ??= { offset: start, message: "This string is never closed" };
    opener.lastIndex = span.end;
  }
  return found;
}

function stringEnd(text: string, start: number, nesting: number): number | undefined {
  const mark = text.charAt(start);
  const quote = text.startsWith(mark.repeat(3), start) ? mark.repeat(3) : mark;
  const isFormatted = /(?:^|\W)(?:[ft]r?|r[ft])$/i.test(text.slice(Math.max(0, start - 3), start));
  for (let at = start + quote.length; at < text.length; at++) {
    const character = text[at];
    if (character === mark && text.startsWith(quote, at)) return at + quote.length;
    if (character === "\\") at += text.startsWith("\r\n", at + 1) ? 2 : Number(text[at + 1] !== "{");
    else if (quote === mark && (character === "\n" || character === "\r")) return undefined;
    else if (isFormatted && character === "{") {
      const end = text[at + 1] === "{" ? at + 1 : fieldEnd(text, at, nesting);
      if (end === undefined) return undefined;
      at = end;
    }
  }
  return undefined;
}

/** The closing brace of an f-string's field, which since Python 3.12 may hold strings in the same quotes. */
function fieldEnd(text: string, open: number, nesting: number): number | undefined {
  if (nesting > 20) return undefined;
  let depth = 0;
  let isInFormat = false;
  for (let at = open; at < Math.min(text.length, open + 5000); at++) {
    const character = text.charAt(at);
    if (isInFormat && character === "{") at = fieldEnd(text, at, nesting + 1) ?? text.length;
    else if (!isInFormat && "([{".includes(character)) depth++;
    else if ((isInFormat ? "}" : ")]}").includes(character) && --depth === 0) return at;
    else if (character === ":" && depth === 1) isInFormat = true;
    else if (isInFormat) continue;
    else if (character === "#") at = lineEndAt(text, at);
    else if (character === '"' || character === "'") {
      const end = stringEnd(text, at, nesting + 1);
      if (end === undefined) return undefined;
      at = end - 1;
    }
  }
  return undefined;
}

function logicalLines(code: string): { lines: LogicalLine[]; problem?: Problem } {
  const lines: LogicalLine[] = [];
  const open: number[] = [];
  let problem: Problem | undefined;
  let from = textStart(code);
  for (const { 0: token, index } of code.matchAll(/[()[\]{}]|\\?(?:\r\n?|\n)|$/g)) {
    if (token === "(" || token === "[" || token === "{") {
      if (open.push(index) > MAX_BRACKETS) problem ??= { offset: index, message: TOO_DEEP };
    } else if (token === ")" || token === "]" || token === "}") {
      const opener = code[open.pop() ?? -1];
      if (opener !== "([{"[")]}".indexOf(token)]) problem ??= { offset: index, message: `Unmatched \`${token}\`` };
    } else if (token === "" || (open.length === 0 && !token.startsWith("\\"))) {
      const line = code.slice(from, index);
      const margin = /^\s*(?:\\\s+)*/.exec(line)?.[0] ?? "";
      const indent = /^(?:[ \t]*\f)*([ \t]*)/.exec(margin)?.[1] ?? "";
      const content = line.slice(margin.length).trimEnd();
      const start = from + margin.length;
      if (content !== "") lines.push({ start, end: start + content.length, indent, code: content });
      from = index + token.length;
    }
  }
  const unclosed = open.at(-1);
  if (unclosed !== undefined) problem ??= { offset: unclosed, message: `\`${code[unclosed]}\` is never closed` };
  return { lines, problem };
}
