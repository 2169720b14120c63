import { linesOf } from "../model/text.ts";
import type { Chunk, Conflict } from "./chunks.ts";
import { type Hunk, hunksBetween } from "./hunks.ts";
import { mapVersions, SIDES, type Side, soleChange, type Versions } from "./versions.ts";

export const SAME_LINES = "both sides changed the same lines";

/** A run of base lines, and the changes that the sides made to it. */
export interface Stretch {
  from: number;
  to: number;
  hunks: (Hunk & { side: Side })[];
}

/** As in git, changes that overlap or touch conflict unless they are the same. */
export function mergeLines(texts: Versions<string>, conflict: Conflict): Chunk[] {
  const sole = soleChange(texts);
  if (sole !== undefined) return [sole];
  const lines = mapVersions(texts, linesOf);
  return weave(lines, stretchesOf(lines), (versions) => {
    return soleChange(versions) ?? { ours: versions.ours, theirs: versions.theirs, conflict };
  });
}

export function stretchesOf(lines: Versions<string[]>): Stretch[] {
  const hunks = SIDES.flatMap((side) => hunksBetween(lines.base, lines[side]).map((hunk) => ({ ...hunk, side })));
  return joinStretches(hunks.map((hunk) => ({ from: hunk.from, to: hunk.to, hunks: [hunk] })));
}

/** Sorts stretches, and makes one of those that touch. */
export function joinStretches(stretches: readonly Stretch[]): Stretch[] {
  const joined: Stretch[] = [];
  for (const { from, to, hunks } of stretches.toSorted((left, right) => left.from - right.from)) {
    const last = joined.at(-1);
    if (last && from <= last.to) {
      last.to = Math.max(last.to, to);
      last.hunks.push(...hunks);
    } else joined.push({ from, to, hunks: [...hunks] });
  }
  return joined;
}

/** The base, with each stretch replaced by what `decide` makes of its three versions. */
export function weave(
  lines: Versions<string[]>,
  stretches: readonly Stretch[],
  decide: (texts: Versions<string>, stretch: Stretch) => Chunk,
): Chunk[] {
  const chunks: Chunk[] = [];
  let done = 0;
  for (const stretch of stretches) {
    const { from, to } = stretch;
    const texts = mapVersions(lines, (own, version) => {
      const hunks = stretch.hunks.filter(({ side }) => side === version);
      const [first, last] = [hunks[0], hunks.at(-1)];
      if (!first || !last) return lines.base.slice(from, to).join("");
      return own.slice(first.newFrom - (first.from - from), last.newTo + (to - last.to)).join("");
    });
    chunks.push(lines.base.slice(done, from).join(""), decide(texts, stretch));
    done = to;
  }
  return [...chunks, lines.base.slice(done).join("")];
}
