import type { Entry, EntryList, Fault, Lexicon } from "../syntax/merge-rules.ts";
import type { Outline, OutlineSymbol, Span } from "../syntax/outline.ts";
import { sourceReaderOf } from "../syntax/readers.ts";

/** One version of a file, parsed. It is good only while it is lent. */
export interface Source {
  text: string;
  outline: Outline;
  root: EntryList;
  faults(): Fault[];
  /** Absent for data, whose values never merge by tokens. */
  lexicon?: Lexicon;
}

/** Parses a text and lends it to `use`. */
export type Grammar = <Result>(text: string, use: (source: Source) => Result) => Result;

/** Undefined for a file that can only be merged by lines. */
export async function grammarOf(path: string): Promise<Grammar | undefined> {
  const reader = sourceReaderOf(path);
  if (!reader) return /\.jsonc?$/i.test(path) ? (await import("./json.ts")).jsonGrammar : undefined;
  if (reader.language.isData) return undefined;
  const [parser, rules] = await Promise.all([reader.language.parser(), reader.language.merging()]);
  return (text, use) =>
    parser.parse(text, reader.extension, (tree, outline) =>
      use({
        text,
        outline,
        root: { start: 0, end: text.length, entries: rules.entries(tree, text) },
        faults: () => rules.faults?.(tree, text) ?? [],
        lexicon: rules.lexicon,
      }),
    );
}

/** The innermost symbol that holds a span. */
export function symbolAround({ symbols }: Outline, { start, end }: Span): OutlineSymbol | undefined {
  let [low, high] = [0, symbols.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((symbols[middle]?.start ?? 0) <= start) low = middle + 1;
    else high = middle;
  }
  let symbol = symbols[low - 1];
  while (symbol && symbol.end < end) symbol = symbols[symbol.parent];
  return symbol;
}

/** The symbol that an entry declares, if it is one. */
export function symbolOf({ outline }: Source, entry: Entry): OutlineSymbol | undefined {
  // One character is spared for a terminator that only the entry counts as its own.
  const symbol = symbolAround(outline, { start: entry.start, end: entry.end - 1 });
  return symbol && symbol.nameStart >= entry.start && symbol.nameStart < entry.end ? symbol : undefined;
}

/** An overload's name lies outside its later entries, so the rules' word comes before the outline's. */
export function declaredBy(entry: Entry, symbol: OutlineSymbol | undefined): readonly string[] {
  return entry.declares ?? (symbol ? [symbol.qualifiedName.replace(/~\d+$/, "")] : []);
}
