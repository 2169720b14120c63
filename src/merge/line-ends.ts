import { anyChange, mapVersions, SIDES, type Versions } from "./versions.ts";

/** The line end that most lines of `text` have; undefined when it has none. */
export function lineEndOf(text: string): string | undefined {
  if (!text.includes("\r")) return text.includes("\n") ? "\n" : undefined;
  const counts = new Map<string, number>();
  for (const [end] of text.matchAll(/\r\n?|\n/g)) counts.set(end, (counts.get(end) ?? 0) + 1);
  return [...counts].sort((left, right) => right[1] - left[1])[0]?.[0];
}

/** Turns the line ends `from` into `to`, and leaves any others as they are. */
export function convertLineEnds(text: string, from: string | undefined, to: string | undefined): string {
  return from && to && from !== to ? text.replace(/\r\n?|\n/g, (end) => (end === from ? to : end)) : text;
}

/** When a side converted the file's line ends, converts the other versions too, so that only real edits differ. */
export function withMergedLineEnds(texts: Versions<string>): { texts: Versions<string>; lineEnd: string } {
  const ends = mapVersions(texts, lineEndOf);
  const lineEnd = anyChange({ ...ends, ours: ends.ours ?? ends.base }) ?? ends.base ?? "\n";
  const isUniform = (text: string): boolean => (lineEnd === "\n" ? !text.includes("\r\n") : !/(?<!\r)\n/.test(text));
  const isTidied = !isUniform(texts.base) && SIDES.some((side) => ends[side] === lineEnd && isUniform(texts[side]));
  const convert = (text: string, version: keyof Versions<string>): string =>
    convertLineEnds(isTidied ? text.replace(/\r?\n/g, lineEnd) : text, ends[version], lineEnd);
  return { texts: mapVersions(texts, convert), lineEnd };
}
