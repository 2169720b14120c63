// Edits to the lists that imports are made of: names between commas, and statements on lines of their own.
import { compareText } from "../../model/collections.ts";
import type { Span } from "../outline.ts";
import { indentAt, lineEndAt, lineStartAt, skipBlanks, skipSpace, startsLine } from "../parsing/lines.ts";
import { type TextEdit, textIn } from "../parsing/spans.ts";
import { lineDeletion } from "./remove.ts";

/** Formatters sort by code unit, without regard to case, or constants, then classes, then the rest. */
const ORDERS: ((key: string) => string)[] = [
  (key) => key,
  (key) => key.toLowerCase(),
  (key) => `${/^[A-Z][A-Z\d_]+\b/.test(key) ? 0 : /^[A-Z]/.test(key) ? 1 : 2}${key.toLowerCase()}`,
];

/** Where `key` goes among `keys`: its sorted place if they are sorted, else the end. */
export function placeAmong(keys: readonly string[], key: string): number {
  for (const order of ORDERS) {
    const ordered = keys.map(order);
    const isSorted = ordered.every((each, index) => compareText(ordered[index - 1] ?? each, each) <= 0);
    if (isSorted) return ordered.filter((each) => each <= order(key)).length;
  }
  return keys.length;
}

export function insertion(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}

/** Adds a line to some that are there, as the one at `index`. Comments above a line stay with it, after the first. */
export function lineInsertion(text: string, lines: readonly Span[], index: number, line: string): TextEdit {
  const previous = lines[index - 1];
  if (previous) return insertion(lineEndAt(text, previous.end), `\n${indentAt(text, previous.start)}${line}`);
  const first = lines[0]?.start ?? 0;
  return insertion(lineStartAt(text, first), `${indentAt(text, first)}${line}\n`);
}

/** Adds to a list in its sorted place, if it is sorted. */
export function listInsertion(text: string, items: readonly Span[], item: string): TextEdit[] {
  const keyOf = (written: string): string => written.replace(/^type\s+/, "");
  const keys = items.map((each) => keyOf(textIn(text, each)));
  return listInsertionAt(text, items, placeAmong(keys, keyOf(item)), item);
}

/** Adds to a list that has at least one item, keeping its layout and its habit of a trailing comma. */
export function listInsertionAt(text: string, items: readonly Span[], index: number, item: string): TextEdit[] {
  const [next, last] = [items[index], items.at(-1)];
  if (!last) return [];
  const isVertical = items.every(({ start }) => startsLine(text, start)) && isLastOnLine(text, last);
  if (!isVertical) return [next ? insertion(next.start, `${item}, `) : insertion(last.end, `, ${item}`)];
  if (next || text[skipBlanks(text, last.end)] === ",") return [lineInsertion(text, items, index, `${item},`)];
  return [insertion(last.end, ","), lineInsertion(text, items, index, item)];
}

function isLastOnLine(text: string, { end }: Span): boolean {
  return /^\s*,?\s*(?:$|#|\/\/)/.test(text.slice(end, lineEndAt(text, end)));
}

/** Removes one item from a list that has others. */
export function listDeletion(text: string, items: readonly Span[], item: Span): TextEdit[] {
  const index = items.findIndex(({ start }) => start === item.start);
  const previous = items[index - 1];
  const comma = skipSpace(text, item.end);
  const hasComma = text[comma] === ",";
  if (startsLine(text, item.start) && isLastOnLine(text, item)) {
    if (hasComma) return [lineDeletion(text, item)];
    // A list without brackets, continued by backslashes, must not end in a comma.
    if (previous && /#|\/\//.test(text.slice(previous.end, item.start))) return [lineDeletion(text, item)];
  }
  if (previous && !/#|\/\//.test(text.slice(previous.end, item.start))) {
    return [{ start: previous.end, end: item.end, text: "" }];
  }
  return [{ start: item.start, end: hasComma ? skipBlanks(text, comma + 1) : item.end, text: "" }];
}

/** Adds a first import after `offset`, with blank lines between it and whatever is on either side. */
export function firstImportInsertion(text: string, offset: number, statement: string, gapBelow: number): TextEdit {
  const next = skipSpace(text, offset);
  const isAtTop = startsLine(text, offset);
  const below = next === text.length ? "\n" : "\n".repeat(gapBelow + 1);
  const end = next === text.length || !startsLine(text, next) ? next : lineStartAt(text, next);
  return { start: offset, end, text: (isAtTop ? "" : "\n\n") + statement + below };
}
