import { diffSymbols, type SymbolChange } from "../merge/changes.ts";
import { addressOf, type Place } from "../model/code.ts";
import type { FileChange } from "../model/files.ts";
import { type Document, symbolNamed } from "../syntax/document.ts";
import { type Identities, successorId } from "./identity.ts";
import { Code, type Located, placeOf } from "./position.ts";

export interface Rename {
  from: Place;
  to: Place;
}

export interface FileDifference extends FileChange {
  documents: { before?: Document; after?: Document };
}

export interface SymbolDifference extends SymbolChange {
  id: string;
  /** Where it is afterwards, or was if it is gone. */
  place: Place;
}

/** How one tree differs from another, by file and by symbol. */
export interface Difference {
  before: Code;
  /** With ids carried over to wherever their symbols went. */
  after: Code;
  files: FileDifference[];
  symbols: SymbolDifference[];
}

export function fileOp({ before, after }: FileDifference): "added" | "removed" | "modified" {
  if (before && after) return "modified";
  return after ? "added" : "removed";
}

/** Whether a file's change can be told by symbol: not where a side exists but is not parsed. */
export function isBySymbol({ before, after, documents }: FileDifference): boolean {
  return (!before || documents.before !== undefined) && (!after || documents.after !== undefined);
}

/**
 * `renames` are known to have happened, whatever the text suggests. A new symbol takes its id from `newcomers`, which
 * in a merge are the identities of the side that brings it.
 */
export async function compare(
  before: Code,
  tree: string,
  { renames = [], newcomers }: { renames?: readonly Rename[]; newcomers?: Identities } = {},
): Promise<Difference> {
  const { snapshot } = before;
  const changes = await snapshot.trees.diff(before.tree, tree);
  await snapshot.analyses.of(
    changes.flatMap(({ path, before: old, after }) => [
      { path, entry: old },
      { path, entry: after },
    ]),
  );
  const files: FileDifference[] = [];
  for (const change of changes) {
    const [old, fresh] = [change.before, change.after].map((entry) => snapshot.document({ path: change.path, entry }));
    files.push({ ...change, documents: { before: await old, after: await fresh } });
  }
  const matched = withRenames(await diffSymbols(files.map(({ documents }) => documents)), files, renames);

  const vacated = matched.flatMap(({ before: old, after }) =>
    old && after && addressOf(placeOf(old)) !== addressOf(placeOf(after)) ? [placeOf(old)] : [],
  );
  const cleared = await before.identities.with(
    vacated.map((place) => ({ ...place, id: successorId(place, before.tree) })),
  );
  const symbols: SymbolDifference[] = [];
  const carried: (Place & { id: string })[] = [];
  for (const change of matched) {
    const origin = change.before ?? change.after;
    if (!origin) continue;
    const identities = change.before ? before.identities : (newcomers ?? cleared);
    const id = await identities.idIn(origin.document, origin.symbol);
    const place = placeOf(change.after ?? origin);
    symbols.push({ ...change, id, place });
    if (change.after && id !== (await cleared.idIn(change.after.document, change.after.symbol)))
      carried.push({ ...place, id });
  }
  return { before, after: new Code(snapshot, tree, await cleared.with(carried)), files, symbols };
}

function withRenames(
  changes: SymbolChange[],
  files: readonly FileDifference[],
  renames: readonly Rename[],
): SymbolChange[] {
  const documents = new Map(files.map(({ path, documents: pair }) => [path, pair]));
  const locate = (side: "before" | "after", { path, name }: Place): Located | undefined => {
    const document = documents.get(path)?.[side];
    const symbol = document && symbolNamed(document, name);
    return symbol && { document, symbol };
  };
  const known = renames.flatMap(({ from, to }): SymbolChange[] => {
    const [before, after] = [locate("before", from), locate("after", to)];
    const hasLeft = changes.some((change) => change.before?.symbol === before?.symbol && change.op !== "modified");
    return before && after && hasLeft
      ? [{ op: from.path === to.path ? "renamed" : "moved", before, after, layoutOnly: false }]
      : [];
  });
  if (known.length === 0) return changes;
  const keyOf = (side: string, located: Located): string => `${side} ${addressOf(placeOf(located))}`;
  const taken = new Set(
    known.flatMap(({ before, after }) => [before && keyOf("before", before), after && keyOf("after", after)]),
  );
  const rest = changes.flatMap((change): SymbolChange[] => {
    const before = change.before && !taken.has(keyOf("before", change.before)) ? change.before : undefined;
    const after = change.after && !taken.has(keyOf("after", change.after)) ? change.after : undefined;
    if (before === change.before && after === change.after) return [change];
    return before || after ? [{ op: before ? "removed" : "added", before, after, layoutOnly: false }] : [];
  });
  return [...known, ...rest];
}
