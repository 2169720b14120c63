// Disputes, written with git's conflict markers.
import { linesOf } from "../model/text.ts";
import { type Chunk, cleanText, isDispute, textFor } from "./chunks.ts";
import { type Hunk, hunksBetween } from "./hunks.ts";
import { SIDES, type Side } from "./versions.ts";

export interface Labels extends Record<Side, string> {
  /** With it, each conflict also shows the base's lines, as git's `diff3` style does. */
  base?: string;
}

export interface MarkerStyle {
  labels: Labels;
  size?: number;
  lineEnd: string;
}

/** Whole lines: those that are settled, or those that each side has in a conflict. */
type Passage = string[] | Record<Side, string[]>;

const endsLine = (text: string): boolean => /[\r\n]$/.test(text);

export function withMarkers(chunks: readonly Chunk[], base: string, style: MarkerStyle): string {
  const { labels, size = 7, lineEnd } = style;
  const passages = passagesOf(chunks);
  const origins = labels.base === undefined ? undefined : originsOf(passages, linesOf(base));
  const marker = (sign: string, label?: string): string =>
    sign.repeat(size) + (label === undefined ? "" : ` ${label.replace(/[\r\n]+/g, " ")}`) + lineEnd;
  const whole = (lines: readonly string[]): string => {
    const text = lines.join("");
    return text === "" || endsLine(text) ? text : text + lineEnd;
  };
  const written = passages.flatMap((passage, at) =>
    Array.isArray(passage)
      ? passage
      : [
          marker("<", labels.ours) + whole(passage.ours),
          origins ? marker("|", labels.base) + whole(origins[at] ?? []) : "",
          marker("=") + whole(passage.theirs) + marker(">", labels.theirs),
        ],
  );
  return written.join("");
}

/** Widens each dispute to whole lines. */
function passagesOf(chunks: readonly Chunk[]): Passage[] {
  const passages: Passage[] = [];
  let open: Chunk[] = [];
  const close = (): void => {
    const clean = cleanText(open);
    if (clean === undefined)
      passages.push(...narrowed(linesOf(textFor("ours", open)), linesOf(textFor("theirs", open))));
    else passages.push(linesOf(clean));
    open = [];
  };
  for (const chunk of chunks) {
    for (const piece of isDispute(chunk) ? [chunk] : linesOf(chunk)) {
      open.push(piece);
      if (!isDispute(piece) && endsLine(piece)) close();
    }
  }
  close();
  return passages;
}

/** Leaves the lines that both sides start and end with outside the conflict. */
function narrowed(ours: string[], theirs: string[]): Passage[] {
  const shortest = Math.min(ours.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < shortest && ours[head] === theirs[head] && endsLine(ours[head] ?? "")) head++;
  while (head + tail < shortest && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const middle = (lines: string[]): string[] => lines.slice(head, lines.length - tail);
  return [ours.slice(0, head), { ours: middle(ours), theirs: middle(theirs) }, ours.slice(ours.length - tail)];
}

/**
 * For each conflict, the lines of the base that it stands in place of. A dispute does not keep its base, so this goes by
 * each side's diff from the base. The price: a settled change that touches the conflict may lend it a line or two.
 */
function originsOf(passages: readonly Passage[], base: readonly string[]): string[][] {
  const spans = SIDES.map((side) => {
    const own = passages.map((passage) => (Array.isArray(passage) ? passage : passage[side]));
    const hunks = hunksBetween(base, own.flat());
    let end = 0;
    return own.map((lines) => {
      const from = lineInBase(hunks, end, "from");
      end += lines.length;
      return { from, to: lineInBase(hunks, end, "to"), isBlank: lines.join("").trim() === "" };
    });
  });
  return passages.map((_, at) => {
    const both = spans.flatMap((side) => side[at] ?? []);
    // A diff may put a removal on either side of the blank lines around it, so a side with text is the better guide.
    const guides = both.every(({ isBlank }) => isBlank) ? both : both.filter(({ isBlank }) => !isBlank);
    return base.slice(Math.max(...guides.map(({ from }) => from)), Math.min(...guides.map(({ to }) => to)));
  });
}

/** Where a boundary between lines was in the base. One that a hunk holds or touches goes to that hunk's `edge`. */
function lineInBase(hunks: readonly Hunk[], line: number, edge: "from" | "to"): number {
  const hunk = hunks.findLast(({ newFrom }) => newFrom <= line);
  if (!hunk) return line;
  return line <= hunk.newTo ? hunk[edge] : hunk.to + line - hunk.newTo;
}
