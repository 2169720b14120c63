// Choosing some of the changes between two trees, by symbol, file or folder.
import { namesAddress } from "../../graph/lookup.ts";
import type { SymbolChange } from "../../merge/changes.ts";
import { pickChanges } from "../../merge/pick.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { groupBy } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { isWithin } from "../../model/files.ts";
import type { TreeEdit } from "../../store/trees.ts";
import { enclosingSymbols } from "../../syntax/document.ts";
import type { OutlineSymbol } from "../../syntax/outline.ts";
import { type Difference, type FileDifference, isBySymbol, type SymbolDifference } from "../difference.ts";
import { type Located, placeOf } from "../position.ts";

export interface Selection {
  symbol(change: SymbolDifference): boolean;
  /** Whether to take what is no symbol's: imports, other text, the run bit, or all of a file that is not parsed. */
  file(file: FileDifference): boolean;
}

/** Whether a change is to one of these symbols, or to one inside it. */
export function isAtOrIn({ before, after }: SymbolChange, places: readonly Place[]): boolean {
  const isHit = ({ document, symbol }: Located): boolean =>
    [symbol, ...enclosingSymbols(document, symbol)].some(({ qualifiedName }) =>
      places.some(({ path, name }) => path === document.path && name === qualifiedName),
    );
  return (before !== undefined && isHit(before)) || (after !== undefined && isHit(after));
}

/** What `queries` name on either side of a difference; with none, everything. */
export async function selectionOf(difference: Difference, queries: readonly string[]): Promise<Selection> {
  const places: Place[] = [];
  for (const query of queries) places.push(await placeOnEitherSide(difference, query));
  const isChosen = (path: string): boolean =>
    queries.length === 0 || places.some((one) => one.name === "" && isWithin(path, one.path));
  return {
    file: ({ path }) => isChosen(path),
    symbol: (change) => isChosen(change.place.path) || isAtOrIn(change, places),
  };
}

async function placeOnEitherSide({ before, after, symbols }: Difference, query: string): Promise<Place> {
  const { trees } = before.snapshot;
  if (query === "" || (await trees.has(after.tree, query)) || (await trees.has(before.tree, query)))
    return { path: query, name: "" };
  try {
    return await after.findPlace(query);
  } catch (error) {
    const wasThere = symbols.some(({ before: old }) => old && namesAddress(query, addressOf(placeOf(old))));
    if (error instanceof CosmError && error.code === "not_found" && wasThere) return before.findPlace(query);
    throw error;
  }
}

/** The tree before the difference, with only the selected changes made. */
export async function applySelection({ before, files, symbols }: Difference, selection: Selection): Promise<string> {
  const { snapshot } = before;
  const byPath = groupBy(
    symbols.flatMap((change) => [change.before, change.after].flatMap((side) => (side ? [{ side, change }] : []))),
    ({ side }) => side.document.path,
  );
  const edits: TreeEdit[] = [];
  for (const file of files) {
    const sides = isBySymbol(file) ? (byPath.get(file.path) ?? []) : [];
    const kept = new Set(sides.filter(({ change }) => selection.symbol(change)).map(({ side }) => side.symbol));
    const takesRest = selection.file(file);
    if (takesRest && kept.size === sides.length) edits.push([file.path, file.after]);
    else if (kept.size > 0 || (takesRest && file.before && file.after)) {
      const kind = ((takesRest && file.after) || file.before || file.after)?.kind;
      edits.push([file.path, snapshot.contents.draft(await partOf(file, kept, takesRest), kind)]);
    }
  }
  return snapshot.trees.update(before.tree, edits);
}

/** A new file comes with the header and imports that its symbols need, and a deleted one keeps them for the rest. */
async function partOf(
  { documents: { before, after } }: FileDifference,
  kept: Set<OutlineSymbol>,
  takesRest: boolean,
): Promise<string> {
  const document = before ?? after;
  if (!document) return "";
  const empty = { ...document, text: "", outline: { symbols: [], imports: [], errors: [] } };
  const isKept = (change: SymbolChange): boolean =>
    [change.before, change.after].some((side) => side && kept.has(side.symbol));
  return pickChanges(before ?? empty, after ?? empty, isKept, before && after ? takesRest : !before);
}
