// What a side changed in a piece of code, layout aside, and whether two such changes get in each other's way.
import { groupBy } from "../model/collections.ts";
import { type Hunk, hunksBetween } from "./hunks.ts";
import { breaksLine, indentOf, type Token } from "./tokens.ts";

export interface Edit extends Hunk {
  added: Token[];
  /** The first and last base line that it changes. New lines of their own lie halfway between two. */
  first: number;
  last: number;
  /** Whether it puts in lines, or moves one to another block. */
  grows: boolean;
  /** Whether it puts in whole lines of code, with nothing left of any that were there. */
  isNewCode: boolean;
  indent: string | undefined;
}

/** Lines are compared first, since tokens alone would line up the brackets of unrelated statements. */
export function editsBetween(olds: readonly Token[], news: readonly Token[]): Edit[] {
  const [oldLines, newLines] = [linesOf(olds), linesOf(news)];
  const hunks = hunksBetween(oldLines.keys, newLines.keys).flatMap((lines) => {
    const [from = 0, to = 0] = [oldLines.starts[lines.from], oldLines.starts[lines.to]];
    const [newFrom = 0, newTo = 0] = [newLines.starts[lines.newFrom], newLines.starts[lines.newTo]];
    return hunksBetween(keysOf(olds.slice(from, to)), keysOf(news.slice(newFrom, newTo))).map((hunk) => ({
      from: from + hunk.from,
      to: from + hunk.to,
      newFrom: newFrom + hunk.newFrom,
      newTo: newFrom + hunk.newTo,
    }));
  });
  return hunks.map((hunk) => editOf(hunk, olds, news));
}

export function keysOf(tokens: readonly Token[]): string[] {
  return tokens.map(({ key }) => key);
}

function linesOf(tokens: readonly Token[]): { keys: string[]; starts: number[] } {
  const lines = [...groupBy(tokens, ({ line }) => line).values()];
  const starts = [0];
  for (const { length } of lines) starts.push((starts.at(-1) ?? 0) + length);
  return { keys: lines.map((line) => keysOf(line).join("\0")), starts };
}

function editOf(hunk: Hunk, olds: readonly Token[], news: readonly Token[]): Edit {
  const { from, to, newFrom, newTo } = hunk;
  const added = news.slice(newFrom, newTo);
  const startsLine = (tokens: readonly Token[], at: number): boolean =>
    at === 0 || at === tokens.length - 1 || breaksLine(tokens[at]?.space ?? "");
  const [before, after] = [olds[from - 1]?.line ?? -1, olds[from]?.line ?? 0];
  const [isAlone, endsAlone] = [startsLine(news, newFrom), startsLine(news, newTo)];
  const between = (before + after) / 2;
  const [first, last] =
    to > from ? [after, olds[to - 1]?.line ?? 0] : [isAlone ? between : before, endsAlone ? between : after];
  const depthOf = (token: Token | undefined): string | undefined => /^\n[ \t]*/.exec(token?.key ?? "")?.[0];
  const grows =
    added.length > 0 &&
    (added[0]?.line !== added.at(-1)?.line ||
      (to === from ? isAlone && endsAlone : depthOf(olds[from]) !== depthOf(added[0])));
  const isNewCode = isAlone && endsAlone && added.some(({ isProse }) => !isProse);
  return { ...hunk, added, first, last, grows, isNewCode, indent: indentOf((added[0] ?? olds[from])?.space ?? "") };
}

export function isSameEdit(one: Edit, other: Edit): boolean {
  return (
    one.from === other.from && one.to === other.to && keysOf(one.added).join("\0") === keysOf(other.added).join("\0")
  );
}

/** Whether both sides added one line of code at places that the diffs tell apart. It would be merged in twice. */
export function addSameLine(ours: readonly Edit[], theirs: readonly Edit[]): boolean {
  const newLinesOf = (edits: readonly Edit[]): string[] =>
    edits
      .flatMap(({ added, isNewCode }) => (isNewCode ? linesOf(added).keys : []))
      .filter((key) => /\w.*\0.*\w/.test(key));
  const known = new Set(newLinesOf(ours));
  return newLinesOf(theirs).some((line) => known.has(line));
}

/** Whether two different edits share a line, or could only be combined by guessing an order or a block. */
export function collide(one: Edit, other: Edit): boolean {
  const distance = Math.max(one.first - other.last, other.first - one.last);
  if (distance <= 0 || (one.from === other.from && one.to === other.to)) return true;
  if (distance > 1) return false;
  if ((one.grows && (other.grows || other.isNewCode)) || (other.grows && one.isNewCode)) return true;
  // Lines added at the end of a block that the other side removed would join whatever is above.
  const [upper, lower] = one.first < other.first ? [one, other] : [other, one];
  return upper.added.length === 0 && lower.grows && upper.indent !== lower.indent;
}
