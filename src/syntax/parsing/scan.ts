import type { Span } from "../outline.ts";
import { applyEdits, blanked, textIn } from "./spans.ts";

export interface Problem {
  offset: number;
  message: string;
}

/** What one pass over the characters finds. It needs no grammar, so it works on fragments and on broken text. */
export interface Scan {
  comments: Span[];
  /** String literals and their like, quotes included. */
  strings: Span[];
  /** The first fault seen. Such text is not given to the parser, which would miss the fault or choke on it. */
  problem?: Problem;
}

/** Parsers, and the code that walks their trees, recurse once or more for each open bracket. */
export const MAX_BRACKET_DEPTH = 500;

export const TOO_DEEP = "The code is nested too deeply to be parsed";

/** A scanner for a language whose comments start with a slash, given a pattern for its string literals. */
export function slashCommentScanner(stringLiteral: RegExp): (text: string) => Scan {
  const token = new RegExp(String.raw`[()[\]{}]|//[^\r\n]*|/\*[\s\S]*?(?:\*/|$)|${stringLiteral.source}`, "g");
  return (text) => {
    const scan: Scan = { comments: [], strings: [] };
    let depth = 0;
    for (const { 0: found, index: start } of text.matchAll(token)) {
      const span = { start, end: start + found.length };
      if ("([{".includes(found)) depth++;
      else if (")]}".includes(found)) depth = Math.max(0, depth - 1);
      else (found.startsWith("/") ? scan.comments : scan.strings).push(span);
      if (depth > MAX_BRACKET_DEPTH) scan.problem ??= { offset: start, message: TOO_DEEP };
    }
    return scan;
  };
}

/** The text with spaces for its comments and quotes for its strings, so that a pattern meets only code. */
export function codeOnly(text: string, { comments, strings }: Scan): string {
  return applyEdits(text, [
    ...comments.map((span) => ({ ...span, text: blanked(textIn(text, span)) })),
    ...strings.map((span) => ({ ...span, text: '"'.repeat(span.end - span.start) })),
  ]);
}

/** From each opening bracket of `code` (see `codeOnly`) to its closing one. Unmatched brackets are left out. */
export function bracketPairs(code: string): Map<number, number> {
  const pairs = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: bracket, index } of code.matchAll(/[()[\]{}]/g)) {
    const opener = "([{"[")]}".indexOf(bracket)];
    if (!opener) {
      open.push(index);
      continue;
    }
    // Looking a little way down the stack steps over a bracket that was never closed.
    const near = open.slice(-4);
    const found = near.findLastIndex((offset) => code[offset] === opener);
    const [start] = found < 0 ? [] : open.splice(found - near.length);
    if (start !== undefined) pairs.set(start, index);
  }
  return pairs;
}
