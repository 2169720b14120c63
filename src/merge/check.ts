// Looks for what is wrong with a merged text although neither side had it wrong.
import { groupBy } from "../model/collections.ts";
import { linesOf } from "../model/text.ts";
import type { EntryList, Fault } from "../syntax/merge-rules.ts";
import type { OutlineSymbol, Span } from "../syntax/outline.ts";
import type { Chunk, Conflict } from "./chunks.ts";
import { declaredBy, type Source, symbolAround, symbolOf } from "./grammar.ts";
import { joinStretches, type Stretch, stretchesOf, weave } from "./line-merge.ts";
import { mapVersions, SIDES, type Side, soleChange, type Versions } from "./versions.ts";

/** A conflict found in a merged text, and where in it. */
export interface Flaw extends Span {
  conflict: Conflict;
}

/** Whether a merged text is beyond suspicion, which saves parsing the three versions that it came from. */
export function isPlainlySound(merged: Source, sides: Record<Side, string>): boolean {
  if (merged.outline.errors.length > 0 || repeatsIn(merged, merged.root).length > 0) return false;
  return blendedEntries(merged, merged.root, sides).length === 0 && merged.faults().length === 0;
}

export function flawsOf(merged: Source, sources: Versions<Source>): Flaw[] {
  const errorCounts = mapVersions(sources, ({ outline }) => outline.errors.length);
  // Nothing can be told from a tree that a side has broken.
  if (SIDES.some((side) => errorCounts[side] > errorCounts.base)) return [];
  const { errors } = merged.outline;
  const faults =
    errors.length > Math.max(errorCounts.ours, errorCounts.theirs)
      ? errors.map(({ offset }) => ({ start: offset, end: offset, message: "they make a syntax error" }))
      : [...newFaults(merged, sources), ...shiftedPositions(merged, sources)];
  return faults.map((fault) => flawAt(merged, fault, `together, ${fault.message}`));
}

function flawAt({ outline }: Source, { start, end }: Span, reason: string): Flaw {
  const symbol = symbolAround(outline, { start, end });
  const isWhole = symbol && (start === end || symbol.codeStart >= start);
  return { ...(isWhole ? symbol : { start, end }), conflict: { symbol: symbol?.qualifiedName ?? "", reason } };
}

/** The entries that neither side has word for word. Only inside those can the sides have got in each other's way. */
function blendedEntries({ text }: Source, list: EntryList, sides: Record<Side, string>): EntryList["entries"] {
  const cursors = { ours: 0, theirs: 0 };
  return list.entries.filter(({ start, end }) => {
    const code = text.slice(start, end);
    return !SIDES.some((side) => {
      // Searching on from the last find keeps this linear in a file of many entries.
      const at = sides[side].indexOf(code, cursors[side]);
      if (at >= 0) cursors[side] = at;
      return at >= 0 || sides[side].includes(code);
    });
  });
}

function repeatsIn(source: Source, list: EntryList): Fault[] {
  const claims = list.entries.flatMap((entry) =>
    declaredBy(entry, entry.declares ? undefined : symbolOf(source, entry)).map((name) => ({ name, entry })),
  );
  return [...groupBy(claims, ({ name }) => name)]
    .filter(([, group]) => group.length > 1)
    .flatMap(([name, group]) =>
      group.map(({ entry: { start, end } }) => ({ start, end, message: `${name} is declared twice` })),
    );
}

function listsIn(list: EntryList, within: (list: EntryList) => EntryList["entries"]): EntryList[] {
  return [list, ...within(list).flatMap((entry) => entry.lists().flatMap((inner) => listsIn(inner, within)))];
}

function allLists({ root }: Source): EntryList[] {
  return listsIn(root, ({ entries }) => entries);
}

function blendedLists(merged: Source, { ours, theirs }: Versions<Source>): EntryList[] {
  return listsIn(merged.root, (list) => blendedEntries(merged, list, { ours: ours.text, theirs: theirs.text }));
}

function newFaults(merged: Source, sources: Versions<Source>): Fault[] {
  const faultsIn = (source: Source, lists: EntryList[]): Fault[] => [
    ...source.faults(),
    ...lists.flatMap((list) => repeatsIn(source, list)),
  ];
  if (faultsIn(merged, blendedLists(merged, sources)).length === 0) return [];
  const byMessage = (source: Source): Map<string, Fault[]> =>
    groupBy(faultsIn(source, allLists(source)), ({ message }) => message);
  const [ours, theirs] = [byMessage(sources.ours), byMessage(sources.theirs)];
  return [...byMessage(merged)].flatMap(([message, faults]) =>
    faults.length > Math.max(ours.get(message)?.length ?? 0, theirs.get(message)?.length ?? 0) ? faults : [],
  );
}

/** A positional entry that a side added was written for one index, and must still have it. */
function shiftedPositions(merged: Source, sources: Versions<Source>): Fault[] {
  const keysOf = ({ entries }: EntryList): unknown[] =>
    entries.flatMap(({ positional, key }) => (positional ? [key] : []));
  const suspects = blendedLists(merged, sources).filter((list) => keysOf(list).length > 0);
  if (suspects.length === 0) return [];
  const known = mapVersions(sources, (source) => allLists(source).map(keysOf));
  return suspects.flatMap((list) => {
    const keys = keysOf(list);
    const shared = (others: unknown[]): number => others.filter((key) => keys.includes(key)).length;
    const own = mapVersions(known, (all) => all.toSorted((left, right) => shared(right) - shared(left))[0] ?? []);
    const isShifted = SIDES.some((side) =>
      own[side].some((key, at) => !own.base.includes(key) && keys.includes(key) && keys[at] !== key),
    );
    return isShifted
      ? [{ start: list.start, end: list.end, message: "they shift entries whose position is their meaning" }]
      : [];
  });
}

/** Whether a line merge put an edit in the wrong symbol, as it may when the other side added a lookalike. */
export function misplacesEdit(merged: Source, sources: Versions<Source>): boolean {
  const byName = ({ outline }: Source): Map<string, OutlineSymbol[]> =>
    groupBy(outline.symbols, ({ qualifiedName }) => qualifiedName.replace(/~\d+/g, ""));
  const named = mapVersions(sources, byName);
  return [...byName(merged)].some(([name, symbols]) => {
    const versionsOf = (group: OutlineSymbol[] = []): string => group.map(({ version }) => version).join();
    const versions = mapVersions(named, (each) => versionsOf(each.get(name)));
    const expected = soleChange(versions);
    return versions.base !== "" && expected !== undefined && expected !== versionsOf(symbols);
  });
}

/** Turns the flawed parts of a merged text into disputes between what each side has there. */
export function disputeFlaws(merged: string, sides: Record<Side, string>, flaws: readonly Flaw[]): Chunk[] {
  const lines = mapVersions({ ...sides, base: merged }, linesOf);
  const lineAt = (offset: number): number => linesOf(merged.slice(0, offset + 1)).length - 1;
  const places = flaws.map(({ start, end, conflict }) => ({
    from: lineAt(start),
    to: lineAt(Math.max(start, end - 1)) + 1,
    conflict,
  }));
  const overlaps = (left: Pick<Stretch, "from" | "to">, right: Pick<Stretch, "from" | "to">): boolean =>
    left.from <= right.to && right.from <= left.to;
  const differences = stretchesOf(lines);
  const near = places.filter((place) => differences.some((difference) => overlaps(place, difference)));
  // A flaw in text that both sides have as it is comes from changes elsewhere, and any of them may be the cause.
  const stretches =
    near.length > 0
      ? joinStretches([...differences, ...near.map(({ from, to }) => ({ from, to, hunks: [] }))])
      : differences;
  return weave(lines, stretches, ({ base, ours, theirs }, stretch) => {
    const place = near.length > 0 ? near.find((each) => overlaps(each, stretch)) : places[0];
    return place ? { ours, theirs, conflict: place.conflict } : base;
  });
}
