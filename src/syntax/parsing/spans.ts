import type { Span } from "../outline.ts";

export interface TextEdit extends Span {
  text: string;
}

/** How many of the first items satisfy `isBefore`, which must hold for a prefix of them and no others. */
export function countBefore<Item>(items: readonly Item[], isBefore: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The one of these sorted, disjoint spans that holds the character at `offset`. */
export function spanAt<Item extends Span>(spans: readonly Item[], offset: number): Item | undefined {
  const span = spans[countBefore(spans, ({ end }) => end <= offset)];
  return span && span.start <= offset ? span : undefined;
}

export function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function byStart(left: Span, right: Span): number {
  return left.start - right.start || left.end - right.end;
}

export function textIn(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}

/** Applies edits that do not overlap, given in any order. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = "";
  let at = 0;
  for (const edit of edits.toSorted(byStart)) {
    result += text.slice(at, edit.start) + edit.text;
    at = Math.max(at, edit.end);
  }
  return result + text.slice(at);
}

/** Text of the same length and lines, with `filler` for every other character. */
export function blanked(text: string, filler = " "): string {
  return text.replace(/[^\r\n]+/g, (run) => filler.repeat(run.length));
}
