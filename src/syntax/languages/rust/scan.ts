import { MAX_BRACKET_DEPTH, type Scan, TOO_DEEP } from "../../parsing/scan.ts";

const CHARACTER = String.raw`'(?:[^'\\\r\n]|\\(?:u\{\w{1,8}\}|x\w\w|.))'`;
const TOKEN = String.raw`[()[\]{}"]|//[^\r\n]*|/\*|\b[bc]?r#*"|${CHARACTER}`;

/** Block comments nest, and a quote may start a lifetime, so the scanner for other languages of this look will not do. */
export function scan(text: string): Scan {
  const found: Scan = { comments: [], strings: [] };
  const tokens = new RegExp(TOKEN, "gu");
  let depth = 0;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const { 0: token, index: start } = match;
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth = Math.max(0, depth - 1);
    else {
      tokens.lastIndex = endOf(text, token, tokens.lastIndex);
      (token.startsWith("/") ? found.comments : found.strings).push({ start, end: tokens.lastIndex });
    }
    if (depth > MAX_BRACKET_DEPTH) found.problem ??= { offset: start, message: TOO_DEEP };
  }
  return found;
}

function endOf(text: string, opener: string, from: number): number {
  if (opener === "/*") return commentEnd(text, from);
  if (opener.startsWith("/") || opener.startsWith("'")) return from;
  if (opener !== '"') {
    const closer = `"${opener.replace(/[^#]/g, "")}`;
    const at = text.indexOf(closer, from);
    return at < 0 ? from : at + closer.length;
  }
  for (let at = from; at < text.length; at++) {
    if (text[at] === '"') return at + 1;
    if (text[at] === "\\") at++;
  }
  return from;
}

function commentEnd(text: string, from: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = from;
  for (let depth = 1; depth > 0; ) {
    const mark = marks.exec(text);
    if (!mark) return text.length;
    depth += mark[0] === "/*" ? 1 : -1;
  }
  return marks.lastIndex;
}
