// A frame is an item's code with a hole in place of each list inside it.
import { type Chunk, type Conflict, isDispute, textFor } from "./chunks.ts";
import { contentOf, type Item, type ItemList, itemsOf } from "./items.ts";
import { mergeLines } from "./line-merge.ts";
import { allOf, mapVersions, SIDES, soleChange, type Versions } from "./versions.ts";

export interface Frame {
  /** A hole is its list's index between two NULs, which no text file holds. */
  text: string;
  lists: ItemList[];
  /** The text of each list. */
  texts: string[];
  /** Where in `text` a symbol's name is, and what it is. */
  name?: { at: number; text: string };
}

const HOLE = /\0(\d+)\0/;

export function frameOf({ source, entry, code, symbol }: Item): Frame | undefined {
  if (!entry) return undefined;
  const frame: Frame = { text: "", lists: [], texts: [] };
  const end = entry.start + code.length;
  let done = entry.start;
  const copyUpTo = (offset: number): void => {
    if (symbol && symbol.nameStart >= done && symbol.nameStart < offset) {
      const isAsWritten = source.text.startsWith(symbol.name, symbol.nameStart);
      if (isAsWritten) frame.name = { at: frame.text.length + symbol.nameStart - done, text: symbol.name };
    }
    frame.text += source.text.slice(done, offset);
  };
  for (const found of entry.lists()) {
    // A comment on the line of the opening bracket stays there, whatever becomes of the first entry.
    const opening = /^.*\S(?=[ \t]*[\r\n])/.exec(source.text.slice(found.start, found.entries[0]?.start ?? found.end));
    const span = { ...found, start: found.start + (opening?.[0].length ?? 0), end: Math.min(found.end, end) };
    const list = itemsOf(source, span);
    if (!list || span.start < done) return undefined;
    copyUpTo(span.start);
    frame.text += `\0${frame.lists.length}\0`;
    frame.lists.push(list);
    frame.texts.push(source.text.slice(span.start, span.end));
    done = span.end;
  }
  copyUpTo(end);
  return frame;
}

/** Whether each list is the same list in all three versions, as far as can be told. */
export function listsCorrespond(frames: Versions<Frame>): boolean {
  const olds = frames.base.texts;
  const known = new Set(olds);
  return SIDES.every((side) => {
    const { texts } = frames[side];
    const hasShifted = texts.some((text, at) => text !== olds[at] && text.trim() !== "" && known.has(text));
    return texts.length === olds.length && !hasShifted;
  });
}

/** A symbol's decorators, its name and the rest of it merge apart, though they share a line or touch. */
export function mergeFrames(frames: Versions<Frame>, conflict: Conflict): Chunk[] {
  const name = soleChange(mapVersions(frames, (frame) => frame.name?.text));
  if (name === undefined || allOf(frames).some((frame) => !frame.name)) {
    return mergeLines(
      mapVersions(frames, ({ text }) => text),
      conflict,
    );
  }
  const parts = mapVersions(frames, ({ text, name: own = { at: 0, text: "" } }) => {
    const lineStart = /^.*[\r\n][ \t]*/s.exec(text.slice(0, own.at))?.[0].length ?? 0;
    return {
      above: text.slice(0, lineStart),
      rest: text.slice(lineStart, own.at) + name + text.slice(own.at + own.text.length),
    };
  });
  return (["above", "rest"] as const).flatMap((part) =>
    mergeLines(
      mapVersions(parts, (each) => each[part]),
      conflict,
    ),
  );
}

export function fillFrame(frame: readonly Chunk[], fillings: readonly Chunk[][]): Chunk[] {
  const fill = (text: string): Chunk[] =>
    text.split(HOLE).flatMap((part, at) => (at % 2 === 0 ? [part] : (fillings[Number(part)] ?? [])));
  return frame.flatMap((chunk) => {
    if (!isDispute(chunk)) return fill(chunk);
    const [ours, theirs] = [fill(chunk.ours), fill(chunk.theirs)];
    return [{ ...chunk, ours: textFor("ours", ours), theirs: textFor("theirs", theirs) }];
  });
}

export function holdsSymbols({ source: { outline }, entry, symbol }: Item): boolean {
  if (!entry) return false;
  return outline.symbols.some((each) => each !== symbol && each.start > entry.start && each.end <= entry.end);
}

/** Whether `part` is `whole`, or `whole` without some of the symbols inside it. */
export function isPartOf(part: Item, whole: Item): boolean {
  if (contentOf(part) === contentOf(whole)) return true;
  if (part.comment !== whole.comment || part.trailer !== whole.trailer || !holdsSymbols(whole)) return false;
  const [small, large] = [frameOf(part), frameOf(whole)];
  if (!small || !large || small.text !== large.text) return false;
  return large.lists.every(({ items }, index) => {
    const wanted = small.lists[index]?.items ?? [];
    let found = 0;
    for (const item of items) {
      const next = wanted[found];
      if (next && next.key === item.key && isPartOf(next, item)) found++;
      else if (!item.symbol) return false;
    }
    return found === wanted.length;
  });
}
