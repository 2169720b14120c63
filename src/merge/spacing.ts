// Puts the blank space and the separators back between the items of a merged list.
import type { Row } from "./arrange.ts";
import type { Chunk, Conflict } from "./chunks.ts";
import type { Item, ItemList } from "./items.ts";
import { allOf, anyChange, mapVersions, otherSide, SIDES, type Side, type Versions } from "./versions.ts";

/** A row that is in the merged list. */
export interface Placed {
  row: Row;
  /** Its comment and code. */
  chunks: Chunk[];
  trailer: Chunk[];
  /** When it is disputed whether it is there at all: the side that has it. */
  only?: { side: Side; conflict: Conflict };
}

export function layOut(placed: readonly Placed[], lists: Versions<ItemList>, lineEnd: string): Chunk[] {
  const spaces = new Spaces(lists);
  const lastEntry = placed.findLast(({ row }) => itemOf(row)?.entry);
  const { separator } = lists.ours;
  const endsInSeparator = changeAmong(lists, ({ items }) => items.findLast(({ entry }) => entry)?.separator);
  const afterComment = (previous: Placed | undefined, space: string): string => {
    const item = previous && itemOf(previous.row);
    const isCommented = previous && (!item?.entry || previous.trailer.some((chunk) => chunk !== ""));
    return isCommented && !/[\r\n]/.test(space) && !spaces.followed(previous.row, space) ? lineEnd + space : space;
  };

  const chunks = placed.flatMap((each, at): Chunk[] => {
    const previous = placed[at - 1];
    const item = itemOf(each.row);
    const space = previous
      ? (spaces.between(previous.row, each.row) ?? (separator ? " " : lineEnd))
      : (changeAmong(lists, ({ items: [first] }) =>
          !first?.entry === !item?.entry ? first?.spaceBefore : undefined,
        ) ??
        item?.spaceBefore ??
        "");
    const isSeparated = item?.entry && (each !== lastEntry || endsInSeparator);
    const all = [
      afterComment(previous, space),
      ...each.chunks,
      isSeparated ? item.separator || separator : "",
      ...each.trailer,
    ];
    if (!each.only) return all;
    const { side, conflict } = each.only;
    return [{ ours: "", theirs: "", [side]: all.join(""), conflict }];
  });
  const last = changeAmong(lists, (list) =>
    list.items.length > 0 === placed.length > 0 ? list.spaceAfter : undefined,
  );
  return [...chunks, afterComment(placed.at(-1), last ?? "")];
}

export function itemOf({ base, ours, theirs }: Row): Item | undefined {
  return ours ?? theirs ?? base;
}

/** Merges a matter of layout on which some versions may have nothing to say. */
function changeAmong<Value>(versions: Versions<Value>, read: (value: Value) => string | undefined): string | undefined {
  const { base, ours, theirs } = mapVersions(versions, read);
  return anyChange({ base, ours: ours ?? base, theirs: theirs ?? base }) ?? ours ?? theirs;
}

/** The blank space that the versions have between items. */
class Spaces {
  private readonly next = new Map<Item | undefined, Item>();
  private readonly firsts: Set<Item | undefined>;
  private readonly lists: Versions<ItemList>;

  constructor(lists: Versions<ItemList>) {
    this.lists = lists;
    this.firsts = new Set(allOf(lists).map(({ items }) => items[0]));
    for (const { items } of allOf(lists)) {
      for (const [at, item] of items.entries()) if (at > 0) this.next.set(items[at - 1], item);
    }
  }

  between(left: Row, right: Row): string | undefined {
    const neighbours = mapVersions(this.lists, (_list, version) => {
      const item = right[version];
      return item && this.next.get(left[version]) === item ? item.spaceBefore : undefined;
    });
    const reflowed = this.reflowedSpace(neighbours);
    return reflowed ?? changeAmong(neighbours, (space) => space) ?? this.betweenStrangers(left, right);
  }

  /** Whether some version has this very space after the row. */
  followed(row: Row, space: string): boolean {
    return SIDES.some((side) => {
      const item = row[side];
      return item && (this.next.get(item)?.spaceBefore ?? this.lists[side].spaceAfter) === space;
    });
  }

  /** When one side spread a list over lines, the other side's entries get a line each too. */
  private reflowedSpace(neighbours: Versions<string | undefined>): string | undefined {
    const opening = mapVersions(this.lists, ({ items }) => items[0]?.spaceBefore ?? "");
    const isSpread = mapVersions(opening, (space) => /[\r\n]/.test(space));
    const side = SIDES.find((each) => isSpread[each] && !isSpread[otherSide(each)] && !isSpread.base);
    return side && this.lists.ours.separator ? (neighbours[side] ?? opening[side]) : undefined;
  }

  private betweenStrangers(left: Row, right: Row): string | undefined {
    const [one, other] = [itemOf(left), itemOf(right)];
    const spaces = [this.next.get(one)?.spaceBefore, this.firsts.has(other) ? undefined : other?.spaceBefore]
      .filter((space) => space !== undefined)
      .sort((first, second) => first.length - second.length);
    const isShort = (item: Item | undefined): boolean => !!item?.entry && !/[\r\n]/.test(item.comment + item.code);
    const isHead = (item: Item | undefined): boolean => item?.role === "import" || item?.role === "header";
    const areAlike = isHead(one) ? isHead(other) : isShort(one) && isShort(other);
    const chosen = !left.base && !right.base && areAlike ? spaces[0] : spaces.at(-1);
    if (chosen !== undefined || !other) return chosen;
    const lineEnd = /\r\n?|\n/.exec(other.spaceBefore)?.[0];
    // With no example to follow, symbols of several lines get a blank line between them.
    const needsBlank = other.symbol && !isShort(other) && !/\n\s*\n/.test(other.spaceBefore);
    return lineEnd && (needsBlank ? lineEnd : "") + other.spaceBefore;
  }
}
