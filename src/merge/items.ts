// Cuts a list into items: its entries, each with the comments and the blank space that go with it.
import { groupBy } from "../model/collections.ts";
import type { Entry, EntryList, Role } from "../syntax/merge-rules.ts";
import type { OutlineSymbol } from "../syntax/outline.ts";
import { declaredBy, type Source, symbolOf } from "./grammar.ts";
import { allOf, mapVersions, type Versions } from "./versions.ts";

/** In the file: `spaceBefore`, `comment`, `code`, `separator`, `trailer`. */
export interface Item {
  source: Source;
  /** Absent for a comment that stands alone, whose text is then its `code`. */
  entry?: Entry;
  symbol?: OutlineSymbol;
  role: Role | "comment";
  key?: string;
  declares: readonly string[];
  spaceBefore: string;
  /** The comment just above, and the blank space up to the code. */
  comment: string;
  code: string;
  separator: string;
  /** The comment that ends its last line. */
  trailer: string;
}

export interface ItemList {
  items: Item[];
  spaceAfter: string;
  separator: string;
}

/** What a change to an item is a change of. Separators and spacing belong to the list. */
export function contentOf({ comment, code, trailer }: Item): string {
  return comment + code + trailer;
}

/** Undefined when a separator is not right after its entry, as the list could then not be put together again. */
export function itemsOf(source: Source, list: EntryList): ItemList | undefined {
  const { text } = source;
  const separator = list.separator ?? "";
  const items: Item[] = [];
  let done = list.start;
  for (const [at, entry] of list.entries.entries()) {
    const code = text.slice(entry.start, entry.end).trimEnd();
    const symbol = symbolOf(source, entry);
    const gap = text.slice(done, entry.start);
    // What opens a file is about the file, unless it is a symbol's own documentation.
    const attached = done === 0 && !symbol ? gap.length : attachedFrom(gap, (symbol?.start ?? entry.start) - done);
    const space = addComment(items, source, gap.slice(0, attached)) + /^\s*/.exec(gap.slice(attached))?.[0];
    const next = list.entries[at + 1];
    const rest = text.slice(entry.start + code.length, next?.start ?? list.end);
    const written = separator ? (/^\s*,/.exec(rest)?.[0] ?? "") : "";
    if (entry.start < done || (next && separator && !written)) return undefined;
    const restOfLine = (next ? /^.*(?=[\r\n])/ : /^.*/).exec(rest.slice(written.length))?.[0] ?? "";
    const trailer = restOfLine.trimEnd();
    items.push({
      source,
      entry,
      symbol,
      role: entry.positional ? "statement" : (entry.role ?? (symbol ? "declaration" : "statement")),
      key: entry.key ?? symbol?.qualifiedName.replace(/~\d+$/, ""),
      declares: declaredBy(entry, symbol),
      spaceBefore: space,
      comment: gap.slice(attached).trimStart(),
      code,
      separator: written,
      trailer,
    });
    done = entry.start + code.length + written.length + trailer.length;
  }
  return { items, separator, spaceAfter: addComment(items, source, text.slice(done, list.end)) };
}

/** Where the comment that belongs to the next entry starts: after the last blank line above its symbol. */
function attachedFrom(gap: string, symbolStart: number): number {
  const blankLines = [...gap.slice(0, Math.max(symbolStart, 0)).matchAll(/(?:\r\n|\r(?!\n)|\n)[ \t]*(?=[\r\n])/g)];
  return blankLines.at(-1)?.index ?? 0;
}

/** Adds the comment in `gap`, if there is one, and returns the blank space that is left. */
function addComment(items: Item[], source: Source, gap: string): string {
  const code = gap.trim();
  if (code === "") return gap;
  const start = gap.length - gap.trimStart().length;
  const blank = { comment: "", separator: "", trailer: "" };
  items.push({ source, role: "comment", declares: [], spaceBefore: gap.slice(0, start), code, ...blank });
  return gap.slice(start + code.length);
}

/**
 * A side that puts a new entry between a comment and the entry below shows that the comment is a heading. It is then
 * an item of its own in every version, or else two such sides would each bring a copy of it.
 */
export function withHeadingsApart(lists: Versions<ItemList>): Versions<ItemList> {
  const identityOf = (item: Item): string => item.key ?? item.code;
  const commented = (list: ItemList): Item[] => list.items.filter((item) => item.comment !== "");
  const inBase = groupBy(commented(lists.base), (item) => item.comment);
  const headed = new Set<string>();
  for (const list of allOf(lists).slice(1)) {
    const present = new Set(list.items.map(identityOf));
    for (const [comment, [item, twin]] of groupBy(commented(list), (each) => each.comment)) {
      const [old, oldTwin] = inBase.get(comment) ?? [];
      if (!item || !old || twin || oldTwin || identityOf(item) === identityOf(old)) continue;
      if (present.has(identityOf(old))) headed.add(identityOf(old)).add(identityOf(item));
    }
  }
  if (headed.size === 0) return lists;
  return mapVersions(lists, (list) => {
    const items: Item[] = [];
    for (const item of list.items) {
      if (!headed.has(identityOf(item))) items.push(item);
      else {
        const spaceBefore = addComment(items, item.source, item.spaceBefore + item.comment);
        items.push({ ...item, spaceBefore, comment: "" });
      }
    }
    return { ...list, items };
  });
}
