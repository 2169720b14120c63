// Parsing a long file twice would be most of a hook's time, and an edit seldom reaches more than a symbol or two.
import type { CodeSymbol } from "../../model/shapes.ts";
import { linesOf } from "../../model/text.ts";

export type KnownSymbol = Pick<CodeSymbol, "qualified_name" | "start_line" | "end_line" | "version">;

interface Excerpt {
  before: string;
  after: string;
  /** The symbols that `before` must still have, if it is to stand for the file. */
  symbols: KnownSymbol[];
}

/** Both texts without the outermost symbols that lie clear of the lines that differ. `known` are those of `before`. */
export function excerptOf(before: string, after: string, known: readonly KnownSymbol[]): Excerpt {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const most = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === fresh[head]) head++;
  while (head + tail < most && old.at(-tail - 1) === fresh.at(-tail - 1)) tail++;

  // Symbols that share lines stay or go together.
  const runs: { first: number; last: number; symbols: KnownSymbol[] }[] = [];
  for (const symbol of known.toSorted((left, right) => left.start_line - right.start_line)) {
    const run = runs.at(-1);
    if (run && symbol.start_line <= run.last) {
      run.last = Math.max(run.last, symbol.end_line);
      run.symbols.push(symbol);
    } else runs.push({ first: symbol.start_line, last: symbol.end_line, symbols: [symbol] });
  }
  // New lines may join the symbol on either side of them, so the nearest on each stays too.
  const gone = new Set([
    ...runs.filter(({ last }) => last <= head).slice(0, -1),
    ...runs.filter(({ first }) => first > old.length - tail).slice(1),
  ]);
  const isGone = new Array<boolean>(old.length).fill(false);
  for (const { first, last } of gone) isGone.fill(true, first - 1, last);
  const kept = (from: number, to: number): string =>
    old
      .slice(from, to)
      .filter((_, at) => !isGone[from + at])
      .join("");
  const around = (lines: readonly string[]): string =>
    kept(0, head) + lines.slice(head, lines.length - tail).join("") + kept(old.length - tail, old.length);
  return {
    before: around(old),
    after: around(fresh),
    symbols: runs.flatMap((run) => (gone.has(run) ? [] : run.symbols)),
  };
}
