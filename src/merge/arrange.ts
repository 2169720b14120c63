// Decides the order of a merged list.
import { compareText, groupBy } from "../model/collections.ts";
import { hunksBetween } from "./hunks.ts";
import { contentOf, type Item, type ItemList } from "./items.ts";
import { matchItems, mayComeFrom } from "./match-items.ts";
import { otherSide, SIDES, type Side, type Versions } from "./versions.ts";

/** One item across the versions that have it. */
export interface Row extends Partial<Versions<Item>> {
  /** Why its place is in dispute, and the side that put it here. */
  doubt?: { side: Side; reason: string };
}

/** An item that a side added or moved. */
interface Arrival {
  row: Row;
  item: Item;
  side: Side;
  /** Its place among the base's items: twice the index of the next, plus one if it takes that one's place. */
  slot: number;
  /** How tightly it holds to what precedes it, less how tightly to what follows. */
  pull: number;
}

/** What lies before an item that both sides left in place, and after the previous such. */
interface Region {
  arrivals: Record<Side, Arrival[]>;
  /** Base items that a side removed or moved away. */
  departures: Row[];
  anchor?: Row;
}

/** Every item of the three versions, in the merged order. Items that a side removed are still there. */
export function arrange(lists: Versions<ItemList>): Row[] {
  const rows = lists.base.items.map((base): Row => ({ base }));
  const [ours, theirs] = [placeSide(rows, lists, "ours"), placeSide(rows, lists, "theirs")];
  const arrivals = [...ours.arrivals, ...theirs.arrivals];
  const byIndex = groupBy(arrivals, ({ slot }) => slot >> 1);
  const regions: Region[] = [];
  let region: Region = { arrivals: { ours: [], theirs: [] }, departures: [] };
  for (const [at, row] of [...rows, undefined].entries()) {
    for (const arrival of byIndex.get(at) ?? []) region.arrivals[arrival.side].push(arrival);
    if (row && (ours.departed.has(row) || theirs.departed.has(row))) region.departures.push(row);
    else {
      regions.push({ ...region, anchor: row });
      region = { arrivals: { ours: [], theirs: [] }, departures: [] };
    }
  }
  pairAdditions(ours.arrivals, theirs.arrivals, isSameDeclaration);
  for (const { arrivals: here } of regions) pairAdditions(here.ours, here.theirs, isSameText);

  const moved = new Set(arrivals.map(({ row }) => row));
  const isSeparated = lists.ours.separator !== "";
  // A row that both sides placed keeps the earlier place, which is before every use on either side.
  const merged = regions.flatMap((each, at) => [
    ...each.departures.filter((row) => !moved.has(row)),
    ...orderRegion(each, regions[at - 1]?.anchor, isSeparated),
    ...(each.anchor ? [each.anchor] : []),
  ]);
  return [...new Set(merged)];
}

/** Fills in one side of the rows, and finds what it added, moved and removed. */
function placeSide(rows: Row[], lists: Versions<ItemList>, side: Side): { arrivals: Arrival[]; departed: Set<Row> } {
  const { items } = lists[side];
  const rowsByBase = new Map(rows.map((row) => [row.base, row]));
  const matches = matchItems(lists.base.items, items);
  const own = items.map((item) => Object.assign(rowsByBase.get(matches.get(item)) ?? {}, { [side]: item }) as Row);
  const breaks = (at: number): number => (at > 0 ? (items[at]?.spaceBefore.split("\n").length ?? 9) : 0);
  const hunks = hunksBetween(rows, own);
  const arrivals = hunks.flatMap(({ from, to, newFrom, newTo }) =>
    items.slice(newFrom, newTo).map((item, at): Arrival => {
      const pull = breaks(newTo) - breaks(newFrom);
      return { row: own[newFrom + at] ?? {}, item, side, slot: 2 * from + Number(to > from), pull };
    }),
  );
  return { arrivals, departed: new Set(hunks.flatMap(({ from, to }) => rows.slice(from, to))) };
}

function isSameText(ours: Item, theirs: Item): boolean {
  return contentOf(ours) === contentOf(theirs);
}

function isSameDeclaration(ours: Item, theirs: Item): boolean {
  if (ours.key === undefined) return false;
  return isSameText(ours, theirs) || ours.declares.some((name) => theirs.declares.includes(name));
}

/** Makes one row of two additions that are the same thing. */
function pairAdditions(ours: Arrival[], theirs: Arrival[], isSame: (ours: Item, theirs: Item) => boolean): void {
  const isUnpaired = ({ row }: Arrival): boolean => !row.base && !(row.ours && row.theirs);
  const identityOf = ({ item }: Arrival): string => item.key ?? item.code;
  const candidates = groupBy(ours.filter(isUnpaired), identityOf);
  for (const arrival of theirs.filter(isUnpaired)) {
    const twin = candidates
      .get(identityOf(arrival))
      ?.find((each) => isUnpaired(each) && isSame(each.item, arrival.item));
    if (twin) arrival.row = Object.assign(twin.row, { theirs: arrival.item });
  }
}

function orderRegion(region: Region, previous: Row | undefined, isSeparated: boolean): Row[] {
  const { arrivals } = region;
  const rowsOf = {
    ours: new Set(arrivals.ours.map(({ row }) => row)),
    theirs: new Set(arrivals.theirs.map(({ row }) => row)),
  };
  const isShared = ({ row, side }: Arrival): boolean => rowsOf[otherSide(side)].has(row);
  const own = {
    ours: arrivals.ours.filter((each) => !isShared(each)),
    theirs: arrivals.theirs.filter((each) => !isShared(each)),
  };
  markDoubts(own, region.departures, isSeparated);
  for (const side of SIDES) markCrossings(own[side], arrivals[side].filter(isShared), region.departures);

  const rows: Row[] = [];
  const rest = { ...arrivals };
  while (rest.ours.length + rest.theirs.length > 0) {
    const [ours = [], theirs = []] = SIDES.map((side) => {
      const shared = rest[side].findIndex(isShared);
      return shared < 0 ? rest[side] : rest[side].slice(0, shared);
    });
    const next = [rest.ours[ours.length], rest.theirs[theirs.length]].filter((each) => each !== undefined);
    for (const { row } of [...interleave(ours, theirs, previous), ...next]) rows.push(row);
    [rest.ours, rest.theirs] = [rest.ours.slice(ours.length + 1), rest.theirs.slice(theirs.length + 1)];
  }
  return rows;
}

function markDoubts(own: Record<Side, Arrival[]>, departures: readonly Row[], isSeparated: boolean): void {
  const mark = (reason: string, applies: (item: Item) => boolean): void => {
    if (!SIDES.every((side) => own[side].some(({ item }) => applies(item)))) return;
    for (const { row, item, side } of [...own.ours, ...own.theirs]) if (applies(item)) row.doubt ??= { side, reason };
  };
  const isStatement = (item: Item): boolean => item.role === "statement";
  // Between commas, one entry with a fixed place (a spread, say) overrides its neighbours or is overridden by them.
  const fixesAll = isSeparated && [...own.ours, ...own.theirs].some(({ item }) => isStatement(item));
  mark("both sides added code at one place, and its order matters", (item) => fixesAll || isStatement(item));
  for (const { base, ours, theirs } of departures) {
    if (!base || ours || theirs) continue;
    if (base.role !== "import")
      mark("both sides replaced the same code, differently", (item) => item.role === base.role);
    for (const { row, item, side } of [...own.ours, ...own.theirs]) {
      if (!row.base && mayComeFrom(item, base))
        row.doubt ??= { side, reason: "one side removed what the other changed" };
    }
  }
}

/** Both sides added a statement: one above an old statement, and the other below what it made of that, or the reverse. */
function markCrossings(own: readonly Arrival[], shared: readonly Arrival[], departures: readonly Row[]): void {
  const statements = own.filter(({ item }) => item.role === "statement");
  const isAbove = (one?: Item, other?: Item): boolean => (one?.entry?.start ?? 0) < (other?.entry?.start ?? 0);
  for (const { row, item, side } of shared.filter((each) => each.item.role === "statement")) {
    const kept = departures.filter((old) => !old[side] && old[otherSide(side)]?.role === "statement");
    const isCrossed = kept.some((old) =>
      statements.every((each) => isAbove(item, each.item) !== isAbove(row[otherSide(side)], old[otherSide(side)])),
    );
    for (const each of isCrossed ? statements : [])
      each.row.doubt ??= { side, reason: "both sides added one statement, at different places" };
  }
}

const RANKS = { comment: 2, header: 0, import: 1, declaration: 2, statement: 2 };

/** Headers, then imports, then the rest. Within each, a side's run is kept together. */
function interleave(ours: Arrival[], theirs: Arrival[], previous: Row | undefined): Arrival[] {
  if (ours.length === 0 || theirs.length === 0) return [...ours, ...theirs];
  const [oursByRank, theirsByRank] = [byRank(ours), byRank(theirs)];
  return [0, 1, 2].flatMap((rank) => {
    const runs = [oursByRank.get(rank), theirsByRank.get(rank)].filter((run) => run !== undefined);
    return runs.sort((left, right) => compareRuns(left, right, previous)).flat();
  });
}

/** A comment goes with the entry below it, and nothing overtakes what its own side put before it. */
function byRank(run: readonly Arrival[]): Map<number, Arrival[]> {
  let highest = 0;
  return groupBy(run, (arrival) => {
    const isHeading = arrival.item.role === "comment";
    const leader = isHeading ? run.slice(run.indexOf(arrival)).find(({ item }) => item.entry) : arrival;
    highest = Math.max(highest, RANKS[(leader ?? arrival).item.role]);
    return highest;
  });
}

function compareRuns(left: readonly Arrival[], right: readonly Arrival[], previous: Row | undefined): number {
  const [one, other] = [left[0], right[0]];
  if (!one || !other) return 0;
  const continues = ({ item }: Arrival): number =>
    Number(item.symbol !== undefined && item.symbol.name === previous?.base?.symbol?.name);
  // A statement may use anything, as a main guard does, while nothing new on the other side can need it.
  const runsCode = (run: readonly Arrival[]): number =>
    Number(run.some(({ item }) => item.role === "statement" && !item.key));
  const areImports = one.item.role === "import" && other.item.role === "import";
  return (
    one.slot - other.slot ||
    continues(other) - continues(one) ||
    runsCode(left) - runsCode(right) ||
    other.pull - one.pull ||
    (areImports
      ? compareText(one.item.key ?? "", other.item.key ?? "") || compareText(one.item.code, other.item.code)
      : 0)
  );
}
