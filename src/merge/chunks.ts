// A merge in the making: settled text, and disputes between the sides.
import { linesOf } from "../model/text.ts";
import type { Side } from "./versions.ts";

export interface Conflict {
  /** The qualified name, or "" outside any symbol. */
  symbol: string;
  reason: string;
}

export interface Dispute extends Record<Side, string> {
  conflict: Conflict;
}

export type Chunk = string | Dispute;

/** The side that wins a conflict; undefined leaves it to be marked. */
export type Settle = (conflict: Conflict) => Side | undefined;

export function isDispute(chunk: Chunk): chunk is Dispute {
  return typeof chunk !== "string";
}

export function cleanText(chunks: readonly Chunk[]): string | undefined {
  return chunks.some(isDispute) ? undefined : chunks.join("");
}

/** The text as it would be if one side won every dispute. */
export function textFor(side: Side, chunks: readonly Chunk[]): string {
  return chunks.map((chunk) => (isDispute(chunk) ? chunk[side] : chunk)).join("");
}

export function settled(chunks: readonly Chunk[], settle: Settle): Chunk[] {
  return chunks.map((chunk) => {
    const winner = isDispute(chunk) && settle(chunk.conflict);
    return winner ? chunk[winner] : chunk;
  });
}

/** Writes git's markers around each dispute, widened to whole lines. */
export function withMarkers(chunks: readonly Chunk[], labels: Record<Side, string>, lineEnd: string): string {
  const output: string[] = [];
  let open: Chunk[] = [];
  const close = (): void => {
    output.push(cleanText(open) ?? marked(textFor("ours", open), textFor("theirs", open), labels, lineEnd));
    open = [];
  };
  for (const chunk of chunks) {
    for (const piece of isDispute(chunk) ? [chunk] : linesOf(chunk)) {
      open.push(piece);
      if (!isDispute(piece) && /[\r\n]$/.test(piece)) close();
    }
  }
  close();
  return output.join("");
}

function marked(oursText: string, theirsText: string, labels: Record<Side, string>, lineEnd: string): string {
  const [ours, theirs] = [linesOf(oursText), linesOf(theirsText)];
  const shortest = Math.min(ours.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < shortest && ours[head] === theirs[head] && /[\r\n]$/.test(ours[head] ?? "")) head++;
  while (head + tail < shortest && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const middle = (lines: string[]): string => {
    const text = lines.slice(head, lines.length - tail).join("");
    return text === "" || /[\r\n]$/.test(text) ? text : text + lineEnd;
  };
  const label = (side: Side): string => labels[side].replace(/[\r\n]+/g, " ") + lineEnd;
  return [
    ours.slice(0, head).join(""),
    `<<<<<<< ${label("ours")}${middle(ours)}=======${lineEnd}${middle(theirs)}>>>>>>> ${label("theirs")}`,
    ours.slice(ours.length - tail).join(""),
  ].join("");
}
