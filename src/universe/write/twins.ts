import { declaredBy, grammarOf, type Source, symbolOf } from "../../merge/grammar.ts";
import { groupBy } from "../../model/collections.ts";
import type { Document } from "../../syntax/document.ts";
import type { EntryList } from "../../syntax/merge-rules.ts";

/** The names that are declared twice in one scope, by the language's rules: an overload or a setter is no repeat. */
function repeatsIn(source: Source, { entries }: EntryList): string[] {
  const declared = entries.map((entry) => ({ entry, symbol: symbolOf(source, entry) }));
  const names = declared.flatMap(({ entry, symbol }) =>
    symbol ? declaredBy(entry, symbol).map((key) => ({ key, symbol })) : [],
  );
  const here = [...groupBy(names, ({ key }) => key).values()].flatMap(([first, ...repeats]) =>
    repeats.map(() => first?.symbol.qualifiedName ?? ""),
  );
  const holders = declared.filter(({ symbol }) => symbol && ["Class", "Interface", "Namespace"].includes(symbol.kind));
  return [...here, ...holders.flatMap(({ entry }) => entry.lists().flatMap((list) => repeatsIn(source, list)))];
}

export async function newlyRepeated(before: Document | undefined, after: Document): Promise<string[]> {
  const grammar = await grammarOf(after.path);
  const [old = [], fresh = []] = [before?.text ?? "", after.text].map((text) =>
    grammar?.(text, (source) => repeatsIn(source, source.root)),
  );
  const count = (names: string[], name: string): number => names.filter((one) => one === name).length;
  return fresh.filter((name) => count(fresh, name) > count(old, name));
}
