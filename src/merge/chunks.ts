// A merge in the making: settled text, and disputes between the sides.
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
