import type { OutlineSymbol, Span } from "../../outline.ts";
import { countBefore } from "../../parsing/spans.ts";
import type { Hints, Layer } from "../hints.ts";

/** What matters only beside a hint: exports and functions that pass a path on, or constant strings. */
const SUPPORTING: Partial<Record<Layer, RegExp>> = {
  http: /export default|module\.exports|\((?:\w+, )?(?:path|url|endpoint)[,)]/g,
  sql: / = ["'`]/g,
};
/** Constants and thin wrappers are no longer than this. */
const SHORT = 1000;
/** A longer function or variable is a bundle or embedded data. */
const LONGEST = 200_000;
const HOLDS_CODE = new Set(["Class", "Struct", "Interface", "Namespace"]);

/** The parts of a file that are worth reading: each function, variable or stretch between them that has a hint. */
export function regionsOf(text: string, symbols: readonly OutlineSymbol[], { layers, offsets }: Hints): Span[] {
  // A stub may be declared anywhere, and called under any name.
  if (layers.includes("rpc")) return [{ start: 0, end: text.length }];
  const cuts = [0];
  for (const { kind, start, end } of symbols) {
    if (start < (cuts.at(-1) ?? 0)) continue;
    cuts.push(start);
    if (!HOLDS_CODE.has(kind)) cuts.push(end);
  }
  const pieceAt = (offset: number): number => countBefore(cuts, (cut) => cut <= offset) - 1;
  const pieces = new Set(offsets.map(pieceAt));
  for (const { 0: found, index } of layers.flatMap((layer) => [
    ...(SUPPORTING[layer] ? text.matchAll(SUPPORTING[layer]) : []),
  ])) {
    const piece = pieceAt(index);
    const size = (cuts[piece + 1] ?? text.length) - (cuts[piece] ?? 0);
    if (size < SHORT || found.includes("export")) pieces.add(piece);
  }
  return [...pieces]
    .sort((left, right) => left - right)
    .map((piece) => ({ start: cuts[piece] ?? 0, end: cuts[piece + 1] ?? text.length }))
    .filter(({ start, end }) => end - start <= LONGEST);
}
