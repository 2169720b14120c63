// Reading the conflicts that are marked in a file.
import { CosmError } from "../model/errors.ts";

export type Side = "ours" | "theirs";

/** Text that both sides agree on, or one marked conflict. */
export type Part = string | Record<Side | "marked", string>;

const CONFLICT = /(?<=^|^\uFEFF)<{7} .*(?:\r\n?|\n)([\s\S]*?)^>{7} .*(?:\r\n?|\n|$)/gm;
const DIVIDER = /^={7}(?:\r\n?|\n)/gm;

/**
 * `theirs` is the whole file that came in. It tells a marker from text that looks like one: a sample of a conflict, or
 * the line under a heading of seven letters.
 */
export function partsOf(path: string, text: string, theirs: string): Part[] {
  const known = theirs.replaceAll("\r", "");
  const isTheirs = (some: string): boolean => known.includes(some.replaceAll("\r", "").trimEnd());
  const parts: Part[] = [];
  let end = 0;
  for (const { 0: marked, 1: inside = "", index } of text.matchAll(CONFLICT)) {
    const splits = [...inside.matchAll(DIVIDER)].map((divider) => ({
      ours: inside.slice(0, divider.index),
      theirs: inside.slice(divider.index + divider[0].length),
    }));
    if (splits.length === 0 || isTheirs(marked)) continue;
    const split = splits.length === 1 ? splits[0] : splits.find((one) => isTheirs(one.theirs));
    if (!split)
      throw new CosmError(
        "conflict",
        `A conflict in ${path} has several ======= lines`,
        "Settle that one by editing the file.",
      );
    parts.push(text.slice(end, index), { ...split, marked });
    end = index + marked.length;
  }
  return [...parts, text.slice(end)];
}

export function textWith(parts: readonly Part[], side: Side | "marked"): string {
  return parts.map((part) => (typeof part === "string" ? part : part[side])).join("");
}
