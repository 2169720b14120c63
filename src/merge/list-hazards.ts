// Signs that a list must not be merged item by item.
import type { Row } from "./arrange.ts";
import type { ItemList } from "./items.ts";
import { itemOf } from "./spacing.ts";
import { allOf, SIDES, type Side, type Versions } from "./versions.ts";

/** Where indentation has meaning, one side's items would not fit among the other's. */
export function isReindented(lists: Versions<ItemList>): boolean {
  if (lists.base.separator) return false;
  const indents = allOf(lists).flatMap(({ items }) => {
    const first = items.find(({ entry }) => entry);
    return /[\r\n]([ \t]*)$/.exec(first?.spaceBefore ?? "")?.slice(1) ?? [];
  });
  return new Set(indents).size > 1;
}

/** Whether the sides changed statements that are next to each other, and so likely to depend on one another. */
export function changesNeighbours(rows: readonly Row[]): boolean {
  const changersOf = ({ base, ours, theirs }: Row): Side[] =>
    ours?.code === theirs?.code ? [] : SIDES.filter((side) => ({ ours, theirs })[side]?.code !== base?.code);
  const changers = rows.filter((row) => itemOf(row)?.role === "statement").map(changersOf);
  return changers.some((sides, at) => sides.some((side) => changers[at - 1]?.some((other) => other !== side)));
}
