import { countBefore } from "./spans.ts";

export function isLineEnd(character: string | undefined): boolean {
  return character === "\n" || character === "\r";
}

function isBlank(character: string | undefined): boolean {
  return character === " " || character === "\t" || character === "\f";
}

/** Where the first line starts: after the BOM, if there is one. */
export function textStart(text: string): number {
  return text.startsWith("\uFEFF") ? 1 : 0;
}

export function skipBlanks(text: string, offset: number): number {
  let at = offset;
  while (isBlank(text[at])) at++;
  return at;
}

export function skipBlanksBack(text: string, offset: number): number {
  let at = offset;
  while (isBlank(text[at - 1])) at--;
  return at;
}

/** Skips white space of any kind, line ends included. */
export function skipSpace(text: string, offset: number): number {
  let at = offset;
  while (isBlank(text[at]) || isLineEnd(text[at])) at++;
  return at;
}

export function skipSpaceBack(text: string, offset: number): number {
  let at = offset;
  while (isBlank(text[at - 1]) || isLineEnd(text[at - 1])) at--;
  return at;
}

/** Whether only blanks come before `offset` on its line. */
export function startsLine(text: string, offset: number): boolean {
  const at = skipBlanksBack(text, offset);
  return at <= textStart(text) || isLineEnd(text[at - 1]);
}

/** Whether only blanks come after `offset` on its line. */
export function endsLine(text: string, offset: number): boolean {
  const at = skipBlanks(text, offset);
  return at >= text.length || isLineEnd(text[at]);
}

/** Whether the code at `offset` closes a block: a bracket, or the word `end` on its own. */
export function closesBlock(text: string, offset: number): boolean {
  return /^(?:[)\]}]|end[ \t]*(?:$|#))/.test(text.slice(offset, lineEndAt(text, offset)));
}

/** Whether the code at `offset` is the first of a block, given where the code before it ends. */
export function opensBlock(text: string, previousEnd: number, offset: number): boolean {
  const isIndented = indentAt(text, previousEnd).length < indentAt(text, offset).length;
  return isIndented || /[{([:]/.test(text.charAt(previousEnd - 1));
}

export function lineStartAt(text: string, offset: number): number {
  const first = textStart(text);
  let at = offset;
  while (at > first && !isLineEnd(text[at - 1])) at--;
  return at;
}

/** Where the line's own text ends, before its line end. */
export function lineEndAt(text: string, offset: number): number {
  let at = offset;
  while (at < text.length && !isLineEnd(text[at])) at++;
  return at;
}

/** The line end that starts at `offset`, or "". */
export function lineBreakAt(text: string, offset: number): string {
  if (text.startsWith("\r\n", offset)) return "\r\n";
  return isLineEnd(text[offset]) ? text.charAt(offset) : "";
}

/** The indentation of the line that holds `offset`. */
export function indentAt(text: string, offset: number): string {
  const start = lineStartAt(text, offset);
  return text.slice(start, skipBlanks(text, start));
}

export function countLineBreaks(text: string): number {
  return text.match(/\r\n?|\n/g)?.length ?? 0;
}

export function withLineFeeds(text: string): string {
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

export function lineStarts(text: string): number[] {
  const starts = [textStart(text)];
  const lineBreak = /\r\n?|\n/g;
  while (lineBreak.test(text)) starts.push(lineBreak.lastIndex);
  return starts;
}

/** Gives the line, counted from 1, of any offset into `text`. */
export function lineFinder(text: string): (offset: number) => number {
  const starts = lineStarts(text);
  return (offset) => countBefore(starts, (start) => start <= offset) || 1;
}
