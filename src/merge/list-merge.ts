// Merges a list item by item, and an item that both sides changed by lines or through the lists inside it.
import { arrange, type Row } from "./arrange.ts";
import { type Chunk, type Conflict, cleanText, type Settle, settled } from "./chunks.ts";
import { fillFrame, frameOf, holdsSymbols, isPartOf, listsCorrespond, mergeFrames } from "./frames.ts";
import { type Source, symbolAround } from "./grammar.ts";
import { contentOf, type Item, type ItemList, itemsOf, withHeadingsApart } from "./items.ts";
import { mergeLines, SAME_LINES } from "./line-merge.ts";
import { changesNeighbours, isReindented } from "./list-hazards.ts";
import { layOut, type Placed } from "./spacing.ts";
import { mergeTokens } from "./token-merge.ts";
import { withoutStyle } from "./tokens.ts";
import { mapVersions, otherSide, SIDES, type Side, soleChange, type Versions } from "./versions.ts";

export interface MergeContext {
  settle: Settle;
  lineEnd: string;
  sameButForLayout(left: string, right: string): boolean;
}

/** Undefined when the versions cannot be cut into items. */
export function mergeSources(sources: Versions<Source>, context: MergeContext): Chunk[] | undefined {
  const { base, ours, theirs } = mapVersions(sources, (source) => itemsOf(source, source.root));
  if (!base || !ours || !theirs) return undefined;
  const lists = withHeadingsApart({ base, ours, theirs });
  return mergeRows(arrange(lists), lists, context);
}

function mergeRows(rows: readonly Row[], lists: Versions<ItemList>, context: MergeContext): Chunk[] {
  const placed = rows.flatMap((row) => place(row, lists, context) ?? []);
  return layOut(placed, lists, context.lineEnd);
}

function conflictAt(item: Item, reason: string): Conflict {
  const { symbol = item.entry && symbolAround(item.source.outline, item.entry), declares } = item;
  const subject = !symbol && declares.length === 1 ? ` (${declares[0]})` : "";
  return { symbol: symbol?.qualifiedName ?? "", reason: reason + subject };
}

function whole(row: Row, item: Item): Placed {
  return { row, chunks: [item.comment + item.code], trailer: [item.trailer] };
}

/** An item that only one side wants here. */
function disputed(row: Row, side: Side, reason: string, context: MergeContext): Placed | undefined {
  const item = row[side];
  if (!item) return undefined;
  const conflict = conflictAt(item, reason);
  const winner = context.settle(conflict);
  if (winner) return winner === side ? whole(row, item) : undefined;
  return { ...whole(row, item), only: { side, conflict } };
}

function place(row: Row, lists: Versions<ItemList>, context: MergeContext): Placed | undefined {
  const { base, ours, theirs, doubt } = row;
  if (ours && theirs)
    return base
      ? mergeItem(row, { base, ours, theirs }, context)
      : mergeTwins(row, { ours, theirs }, lists.base, context);
  const side = ours ? "ours" : "theirs";
  const item = row[side];
  if (!item) return undefined;
  if (!base) {
    if (doubt) return disputed(row, side, doubt.reason, context);
    return isCovered(item, side, lists) ? undefined : whole(row, item);
  }
  if (isPartOf(item, base) || isRestyled(base, item, context)) return undefined;
  // Names that the other side still imports have moved, and the new ones might have to follow them.
  const hasMoved = lists[otherSide(side)].items.some(({ declares }) =>
    declares.some((name) => base.declares.includes(name)),
  );
  const rest = item.role === "import" && !hasMoved ? withoutRemovedNames(base, item, context) : undefined;
  if (rest) return rest.length > 0 ? { ...whole(row, item), chunks: [item.comment, ...rest] } : undefined;
  return disputed(row, side, "one side removed what the other changed", context);
}

/** Whether two items differ in blank space, quotes and optional punctuation alone. */
function isRestyled(one: Item, other: Item, context: MergeContext): boolean {
  const plain = (item: Item): string =>
    item.source.lexicon ? withoutStyle(contentOf(item), item.source.lexicon) : contentOf(item);
  return context.sameButForLayout(plain(one), plain(other));
}

/** Whether the other side imports all of the same names from the same place, in a statement of another shape. */
function isCovered(item: Item, side: Side, lists: Versions<ItemList>): boolean {
  if (item.role !== "import" || item.comment + item.trailer !== "") return false;
  // A name that the base had was moved here from a statement, and the merge takes it out of that one.
  if (lists.base.items.some(({ declares }) => declares.some((name) => item.declares.includes(name)))) return false;
  const namesOf = (each: Item): string[] => {
    const entries = each.entry?.lists()[0]?.entries ?? [];
    return entries.length === each.declares.length
      ? entries.map(({ start, end }) => each.source.text.slice(start, end))
      : [];
  };
  const names = namesOf(item);
  return lists[otherSide(side)].items.some((other) => {
    const otherNames = other.key === item.key ? namesOf(other) : [];
    const isLarger = otherNames.length > names.length || side === "theirs";
    return names.length > 0 && isLarger && names.every((name) => otherNames.includes(name));
  });
}

/** An import that one side removed, with just the names that the other added: no chunks if there are none. */
function withoutRemovedNames(base: Item, item: Item, context: MergeContext): Chunk[] | undefined {
  const [old, fresh] = [frameOf(base), frameOf(item)];
  const [oldList, list] = [old?.lists[0], fresh?.lists[0]];
  if (!fresh || !oldList || !list || list.items.filter(({ entry }) => entry).length !== item.declares.length)
    return undefined;
  const rows = arrange({ base: oldList, ours: list, theirs: oldList }).filter(
    (row) => row.ours && row.ours.code !== row.base?.code,
  );
  if (rows.length === 0) return [];
  // A name put in another's place is an edit, not an addition.
  if (oldList.items.some((old) => !list.items.some(({ code }) => code === old.code))) return undefined;
  const added = rows.map(({ ours }) => ({ ours }));
  return fillFrame(
    [fresh.text],
    [mergeRows(added, { base: list, ours: list, theirs: { ...list, items: [] } }, context)],
  );
}

/** Two additions of one thing. */
function mergeTwins(
  row: Row,
  { ours, theirs }: Record<Side, Item>,
  olds: ItemList,
  context: MergeContext,
): Placed | undefined {
  if (isPartOf(theirs, ours)) return whole(row, ours);
  if (isPartOf(ours, theirs) || isRestyled(ours, theirs, context)) return whole(row, theirs);
  const conflict = conflictAt(ours, "both sides added it, differently");
  const merge = (part: "comment" | "code" | "trailer"): Chunk[] =>
    settled(mergeLines({ base: "", ours: ours[part], theirs: theirs[part] }, conflict), context.settle);
  // A name that the base had and only one side has was perhaps removed by the other, and a union would bring it back.
  const revives = olds.items.some(({ declares }) =>
    declares.some((name) => ours.declares.includes(name) !== theirs.declares.includes(name)),
  );
  const code =
    (ours.entry?.unites && theirs.entry?.unites && !revives && unite(ours, theirs, context)) || merge("code");
  return { row, chunks: [...merge("comment"), ...code], trailer: merge("trailer") };
}

function unite(oursItem: Item, theirsItem: Item, context: MergeContext): Chunk[] | undefined {
  const [ours, theirs] = [frameOf(oursItem), frameOf(theirsItem)];
  const [oursList, theirsList] = [ours?.lists[0], theirs?.lists[0]];
  if (!ours || !theirs || !oursList || !theirsList) return undefined;
  // Frames may differ in brackets and quotes alone; the one that has brackets holds either list.
  const [oursWords, theirsWords] = [ours, theirs].map(({ text }) => text.replace(/[\s()"';]/g, ""));
  if (oursWords !== theirsWords) return undefined;
  const [frame, plainer] = theirs.text.length > ours.text.length ? [theirs, oursList] : [ours, theirsList];
  const lists = { base: { ...plainer, items: [] }, ours: oursList, theirs: theirsList };
  return fillFrame(
    [frame.text],
    [mergeRows(arrange(lists), frame === ours ? lists : { ...lists, base: oursList }, context)],
  );
}

function mergeItem(row: Row, items: Versions<Item>, context: MergeContext): Placed | undefined {
  const conflict = conflictAt(items.ours, SAME_LINES);
  const merge = (part: "comment" | "trailer"): Chunk[] => {
    const texts = mapVersions(items, (item) => item[part]);
    const byLines = mergeLines(texts, conflict);
    const { lexicon } = items.base.source;
    const text = cleanText(byLines) ?? (lexicon && mergeTokens(texts, lexicon));
    return text === undefined ? settled(byLines, context.settle) : [text];
  };
  // Each side removed some of an import's names, and together they removed all.
  const isEmptied =
    items.base.entry?.unites &&
    items.base.role === "import" &&
    SIDES.every((side) =>
      items[side].declares.every(
        (name) => items.base.declares.includes(name) && !items[otherSide(side)].declares.includes(name),
      ),
    ) &&
    items.ours.declares.length > 0;
  if (isEmptied) return undefined;
  return { row, chunks: [...merge("comment"), ...mergeCode(items, conflict, context)], trailer: merge("trailer") };
}

function mergeCode(items: Versions<Item>, conflict: Conflict, context: MergeContext): Chunk[] {
  const codes = mapVersions(items, ({ code }) => code);
  const sole = soleChange(codes);
  if (sole !== undefined) return [sole];
  // The lines of a container may line up with the wrong members, and those of a set may repeat a name.
  const isContainer = items.base.entry?.unites || holdsSymbols(items.base);
  const ended = mapVersions(codes, (code) => code + context.lineEnd);
  const byLines = mergeLines(ended, conflict);
  const clean = cleanText(byLines)?.slice(0, -context.lineEnd.length);
  if (clean !== undefined && !isContainer) return [clean];

  const strict = isContainer ? context : { ...context, settle: () => undefined };
  const bySyntax = mergeThroughLists(items, conflict, strict);
  if (bySyntax && cleanText(bySyntax) !== undefined) return bySyntax;
  if (clean !== undefined) return [clean];
  const { lexicon } = items.base.source;
  const byTokens = lexicon && !isContainer ? mergeTokens(codes, lexicon) : undefined;
  if (byTokens !== undefined) return [byTokens];
  const reformatter = SIDES.find((side) => context.sameButForLayout(codes.base, codes[side]));
  if (reformatter) return [codes[otherSide(reformatter)]];
  if (bySyntax && isContainer) return bySyntax;
  const chunks = mergeLines(codes, conflict);
  return settled(chunks, context.settle);
}

function mergeThroughLists(items: Versions<Item>, conflict: Conflict, context: MergeContext): Chunk[] | undefined {
  const { base, ours, theirs } = mapVersions(items, frameOf);
  if (!base || !ours || !theirs || !listsCorrespond({ base, ours, theirs })) return undefined;
  const fillings: Chunk[][] = [];
  for (const [at, baseList] of base.lists.entries()) {
    const sole = soleChange(mapVersions({ base, ours, theirs }, ({ texts }) => texts[at]));
    const [oursList, theirsList] = [ours.lists[at], theirs.lists[at]];
    if (!oursList || !theirsList) return undefined;
    const lists = withHeadingsApart({ base: baseList, ours: oursList, theirs: theirsList });
    if (isReindented(lists)) return undefined;
    const rows = sole === undefined ? arrange(lists) : [];
    if (!holdsSymbols(items.base) && changesNeighbours(rows)) return undefined;
    fillings.push(sole === undefined ? mergeRows(rows, lists, context) : [sole]);
  }
  return fillFrame(settled(mergeFrames({ base, ours, theirs }, conflict), context.settle), fillings);
}
