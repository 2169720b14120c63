// The analysis of a file that differs from an analysed one inside a single top-level symbol, without parsing the rest.
import { isDeepStrictEqual } from "node:util";
import { type Analysis, analyse } from "./analyse.ts";
import type { Reference } from "./facts/form.ts";
import { pack, unpack } from "./facts/packing.ts";
import { joinLines, readLines } from "./facts/stored.ts";
import { hintsIn } from "./layers/hints.ts";
import type { OutlineSymbol, Span } from "./outline.ts";
import { countLineBreaks, endsLine, startsLine } from "./parsing/lines.ts";
import type { SourceReader } from "./readers.ts";

export interface AnalysedText extends Analysis {
  text: string;
}

/** The span of `before` outside which the two texts are the same. */
function changedSpan(before: string, after: string): Span {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before.charCodeAt(start) === after.charCodeAt(start)) start++;
  let same = 0;
  while (
    start + same < shorter &&
    before.charCodeAt(before.length - same - 1) === after.charCodeAt(after.length - same - 1)
  )
    same++;
  return { start, end: before.length - same };
}

function moved(symbol: OutlineSymbol, offset: number, lines: number, positions: number): OutlineSymbol {
  const { parent, start, end, nameStart, codeStart, body, startLine, endLine } = symbol;
  return {
    ...symbol,
    parent: parent < 0 ? parent : parent + positions,
    start: start + offset,
    end: end + offset,
    nameStart: nameStart + offset,
    codeStart: codeStart + offset,
    ...(body && { body: { start: body.start + offset, end: body.end + offset } }),
    startLine: startLine + lines,
    endLine: endLine + lines,
  };
}

/** The text before and after `kept`, without any other symbol. */
function surroundings({ text, outline }: AnalysedText, kept: OutlineSymbol): [string, string] {
  const tops = outline.symbols.filter(({ parent }) => parent < 0);
  const gaps = [...tops, undefined].map((symbol, at) => text.slice(tops[at - 1]?.end ?? 0, symbol?.start));
  const split = tops.indexOf(kept) + 1;
  return [gaps.slice(0, split).join(""), gaps.slice(split).join("")];
}

/** The references of a file's own code, whose lines count from the top of the file. */
function withLinesMoved(packed: string, pastLine: number, by: number): string {
  const move = (line: number): number => (line >= pastLine ? line + by : line);
  return pack(unpack<Reference>(packed).map((reference) => ({ ...reference, lines: reference.lines.map(move) })));
}

/**
 * Gives just what `analyse` would, or undefined where that is not sure. The changed symbol is analysed alone, as it was
 * and as it is. The first must give what the whole file gave, and the second must declare the same as the first.
 */
export async function reanalyse(
  reader: SourceReader,
  before: AnalysedText,
  text: string,
): Promise<Analysis | undefined> {
  const { symbols, imports, errors } = before.outline;
  if (!reader.language.symbolsStandAlone || errors.length > 0) return undefined;
  const change = changedSpan(before.text, text);
  const first = symbols.findIndex(({ parent, start, end }) => parent < 0 && start < change.start && change.end < end);
  const symbol = symbols[first];
  if (!symbol || !startsLine(before.text, symbol.start) || !endsLine(before.text, symbol.end)) return undefined;
  const growth = text.length - before.text.length;
  const [head, tail] = surroundings(before, symbol);
  const isMostOfFile = 3 * (head.length + symbol.end - symbol.start + tail.length) > text.length;
  // What a file offers other layers is worked out from all of it.
  if (isMostOfFile || hintsIn(before.text) || hintsIn(text)) return undefined;

  const was = await analyse(reader, head + before.text.slice(symbol.start, symbol.end) + tail);
  const is = await analyse(reader, head + text.slice(symbol.start, symbol.end + growth) + tail);
  const inPlace = ({ outline }: Analysis): OutlineSymbol[] =>
    outline.symbols.map((one) =>
      moved(one, symbol.start - head.length, symbol.startLine - 1 - countLineBreaks(head), first),
    );
  const [old, fresh] = [inPlace(was), inPlace(is)];
  const names = old.map(({ qualifiedName }) => qualifiedName);
  const references = readLines(before.facts.references);
  const [oldReferences, freshReferences] = [readLines(was.facts.references), readLines(is.facts.references)];
  const rest = first + old.length;
  const isFaithful =
    was.outline.errors.length + is.outline.errors.length === 0 &&
    isDeepStrictEqual(old, symbols.slice(first, rest)) &&
    (symbols[rest]?.parent ?? -1) < 0 &&
    names.every((name) => oldReferences.get(name) === references.get(name));
  const isContained =
    isDeepStrictEqual(
      names,
      fresh.map(({ qualifiedName }) => qualifiedName),
    ) &&
    fresh[0]?.start === symbol.start &&
    fresh[0].end === symbol.end + growth &&
    was.facts.declarations === is.facts.declarations;
  if (!isFaithful || !isContained) return undefined;

  const lines = (fresh[0]?.endLine ?? 0) - symbol.endLine;
  for (const name of names) {
    const packed = freshReferences.get(name);
    if (packed === undefined) references.delete(name);
    else references.set(name, packed);
  }
  const topLevel = references.get("");
  if (topLevel !== undefined && lines !== 0) references.set("", withLinesMoved(topLevel, symbol.endLine, lines));
  return {
    outline: {
      symbols: [
        ...symbols.slice(0, first),
        ...fresh,
        ...symbols.slice(rest).map((one) => moved(one, growth, lines, 0)),
      ],
      imports: imports.map((span) =>
        span.start < symbol.end ? span : { start: span.start + growth, end: span.end + growth },
      ),
      errors,
    },
    facts: { declarations: before.facts.declarations, references: joinLines(references) },
  };
}
