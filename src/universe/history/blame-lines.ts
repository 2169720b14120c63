// Which revision wrote each line of a symbol. Each line is traced through the innermost symbol that holds it.
import { createHash } from "node:crypto";
import { diffArrays } from "diff";
import { leafOf, type Place } from "../../model/code.ts";
import { linesOf } from "../../model/text.ts";
import { pieceWithPrefix, readPieces } from "../../store/contents.ts";
import { readRevision, type StoredRevision } from "../../store/revisions.ts";
import { withLineFeeds } from "../../syntax/parsing/lines.ts";
import { Code, type Located, type Position, placeOf } from "../position.ts";
import type { Snapshot } from "../snapshot.ts";
import type { ChangeRow } from "./changes.ts";
import { type SymbolVisit, storyOf } from "./walk.ts";

const split = (text: string): string[] => linesOf(text).map((line) => line.replace(/[\r\n]+$/, ""));

export const textLines = (located: Located | undefined): string[] =>
  located ? split(located.document.text.slice(located.symbol.start, located.symbol.end)) : [];

/** For each line of `lines`, the index of the same line in `other`, if it is there. Indentation is not authorship. */
function align(lines: string[], other: string[]): (number | undefined)[] {
  // A diff takes time by the square of what differs, and a line that one side lacks can match nothing.
  const sharedWith = (own: string[], others: string[]): { text: string; at: number }[] => {
    const texts = new Set(others.map((line) => line.trim()));
    return own.map((line, at) => ({ text: line.trim(), at })).filter(({ text }) => texts.has(text));
  };
  const [left, right] = [sharedWith(lines, other), sharedWith(other, lines)];
  const aligned: (number | undefined)[] = lines.map(() => undefined);
  let [inLeft, inRight] = [0, 0];
  for (const { added, removed, count } of diffArrays(
    left.map(({ text }) => text),
    right.map(({ text }) => text),
  )) {
    if (!added && !removed)
      for (const [step, { at }] of left.slice(inLeft, inLeft + count).entries())
        aligned[at] = right[inRight + step]?.at;
    if (!added) inLeft += count;
    if (!removed) inRight += count;
  }
  return aligned;
}

/** One symbol, on the way back through its history. */
interface Trace {
  id: string;
  lines: string[];
  /** Where its first line is among those of the symbol that is blamed. */
  offset: number;
  /** Its recorded lines that are in none of its members. */
  own: number[];
  /** Where it was before the oldest change that has been seen; undefined if that change brought it. */
  place?: Place;
  oldest?: StoredRevision;
}

async function tracesOf({ disk, recorded }: Position, outer: Located): Promise<Trace[]> {
  const { document, symbol: whole } = outer;
  const symbols = document.outline.symbols.filter(({ start, end }) => start >= whole.start && end <= whole.end);
  const owners: unknown[] = [];
  for (const symbol of symbols) for (let line = symbol.startLine; line <= symbol.endLine; line++) owners[line] = symbol;
  const traces: Trace[] = [];
  for (const symbol of symbols) {
    const place = placeOf({ document, symbol });
    const lines = textLines({ document, symbol });
    const own = align(lines, textLines(await recorded.at(place))).flatMap((index, at) =>
      index !== undefined && owners[symbol.startLine + at] === symbol ? [at] : [],
    );
    traces.push({
      id: await disk.identities.idIn(document, symbol),
      lines,
      offset: symbol.startLine - whole.startLine,
      own,
      place,
    });
  }
  return traces;
}

/** A file is stored cut at its symbols, and a version is a hash of text, so parsing is only the last resort. */
async function linesAt(snapshot: Snapshot, revision: string, place: Place, version?: string | null): Promise<string[]> {
  if (version === null) return [];
  const piece = version && (await pieceWithPrefix(snapshot.db, version));
  if (piece) return split(Buffer.from(piece).toString());
  const code = Code.of(snapshot, await readRevision(snapshot.db, revision));
  const entry = await snapshot.trees.entry(code.tree, place.path);
  const [pieces = []] = version && entry ? (await readPieces(snapshot.db, [entry.hash])).values() : [];
  const run = version && runWithVersion(pieces, leafOf(place.name), version);
  return run ? split(run) : textLines(await code.at(place));
}

/** The text of a symbol with members: consecutive pieces, of which the first has its name. */
function runWithVersion(pieces: readonly Uint8Array[], name: string, version: string): string | undefined {
  const texts = pieces.map((piece) => withLineFeeds(Buffer.from(piece).toString()));
  for (const [first, opening] of texts.entries()) {
    const hash = opening.includes(name) && createHash("sha256");
    for (let last = first; hash && last < texts.length; last++) {
      hash.update(texts[last] ?? "");
      if (hash.copy().digest("hex").startsWith(version)) return texts.slice(first, last + 1).join("");
    }
  }
  return undefined;
}

const placeBefore = ({ path, name, old_path, old_name }: ChangeRow): Place => ({
  path: old_path ?? path,
  name: old_name ?? name,
});

/** Those of the trace's lines that the revision has and none of its parents had. */
async function writtenBy(
  snapshot: Snapshot,
  { hash, parents }: StoredRevision,
  trace: Trace,
  row?: ChangeRow,
): Promise<Set<number>> {
  const place = row ?? trace.place;
  const then = place ? await linesAt(snapshot, hash, place, row?.new_version) : [];
  const inherited: (number | undefined)[][] = [];
  for (const parent of row ? parents : []) {
    // A merge's row tells of one parent only.
    const version = parents.length === 1 ? row?.old_version : undefined;
    for (const before of row
      ? [placeBefore(row), ...(version === undefined && row.old_path !== null ? [row] : [])]
      : [])
      inherited.push(align(then, await linesAt(snapshot, parent, before, version)));
  }
  return new Set(
    align(trace.lines, then).flatMap((index, at) =>
      index === undefined || inherited.some((one) => one[index] !== undefined) ? [] : [at],
    ),
  );
}

/** For each line of the symbol; undefined for one that is not recorded. */
export async function authorsOfLines(position: Position, located: Located): Promise<(StoredRevision | undefined)[]> {
  const { snapshot, revision: head } = position;
  const traces = await tracesOf(position, located);
  const byId = new Map(traces.map((trace) => [trace.id, trace]));
  const authors: (StoredRevision | undefined)[] = [];
  const follow = async ({ revision, absorbedBy }: SymbolVisit, trace: Trace, row?: ChangeRow): Promise<void> => {
    // What a commit absorbed was written by the revision, not by the commit.
    const open = trace.own.filter((at) => (authors[trace.offset + at] ?? absorbedBy) === absorbedBy);
    const written = open.length > 0 ? await writtenBy(snapshot, revision, trace, row) : new Set();
    for (const at of open) if (written.has(at)) authors[trace.offset + at] = revision;
    if (row && !absorbedBy) trace.place = row.op === "added" ? undefined : placeBefore(row);
    if (row || written.size > 0) trace.oldest = revision;
  };
  for await (const visit of storyOf(snapshot.db, head, [...byId.keys()])) {
    for (const row of visit.rows) {
      const trace = byId.get(row.symbol_id);
      if (trace) await follow(visit, trace, row);
    }
    if (visit.revision.parents.length === 0) for (const trace of traces) await follow(visit, trace);
  }
  // The space between two members is no symbol's change, and goes with the line after it.
  for (const { own, offset, oldest } of traces.toReversed())
    for (const at of own.toReversed()) authors[offset + at] ??= authors[offset + at + 1] ?? oldest;
  return authors;
}
