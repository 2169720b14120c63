import type { Document } from "../document.ts";
import type { OutlineSymbol, Span } from "../outline.ts";
import { isLineEnd, lineBreakAt, textStart } from "../parsing/lines.ts";

/** Whether a span runs from the first column of one line to the end of another. */
export function hasOwnLines(text: string, { start, end }: Span): boolean {
  return (start === textStart(text) || isLineEnd(text[start - 1])) && (end === text.length || isLineEnd(text[end]));
}

/** A symbol's text as it is shown: whole lines with their line ends, unless it shares a line. */
export function sourceOf({ text }: Document, symbol: OutlineSymbol): string {
  return text.slice(symbol.start, symbol.end) + (hasOwnLines(text, symbol) ? lineBreakAt(text, symbol.end) : "");
}
