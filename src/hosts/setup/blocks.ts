// A block of lines in someone else's text file.
import { lineEndOf } from "../../merge/line-ends.ts";

const inFormOf = (text: string, block: string): string => block.replaceAll("\n", lineEndOf(text) ?? "\n");

/** After a blank line at the end, and ending as the text did, so that `withoutBlock` gives back the same bytes. */
export function withBlock(text: string, block: string): string {
  if (text === "") return `${block}\n`;
  const body = text.replace(/(\r\n?|\n)$/, "");
  return body + inFormOf(text, `\n\n${block}`) + text.slice(body.length);
}

/** `end` is before the block's last line end. */
export function withoutBlock(text: string, start: number, end: number): string {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  if (before === "") return after.replace(/^(\r\n?|\n){1,2}/, "");
  return before.replace(/(\r\n|\r(?!\n)|(?<!\r)\n){1,2}$/, "") + after;
}

export function withBlockReplaced(text: string, start: number, end: number, block: string): string {
  const isSame = text.slice(start, end).replace(/\r\n?/g, "\n") === block;
  return isSame ? text : text.slice(0, start) + inFormOf(text, block) + text.slice(end);
}
