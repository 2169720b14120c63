// What a git commit did to each symbol, and which symbol is which across it.
import { sameEntry } from "../../model/files.ts";
import { descendsFrom } from "../../store/ancestry.ts";
import { readRevision, type StoredRevision } from "../../store/revisions.ts";
import type { Tables } from "../../store/schema.ts";
import { compare, type Difference, type Rename } from "../difference.ts";
import { type ChangeRow, changeRows } from "../history/changes.ts";
import { Identities } from "../identity.ts";
import { Code, placeOf } from "../position.ts";
import type { Snapshot } from "../snapshot.ts";

/**
 * The key in `meta` of the first revision whose ids were in use before its past was imported. That past has other ids
 * for whatever it renamed, so a merge takes its ids from a parent that descends from this revision.
 */
export const ID_ANCHOR = "ids.anchor";

type Parents = readonly [StoredRevision, ...StoredRevision[]];
type FormerId = Omit<Tables["former_ids"], "revision">;

export interface SymbolHistory {
  identities: Identities;
  rows: Omit<ChangeRow, "sequence">[];
  formerIds: FormerId[];
}

export async function historyOfNew(
  snapshot: Snapshot,
  tree: string,
  parents: Parents,
  renames: readonly Rename[],
): Promise<SymbolHistory> {
  const base = await parentWithIdsInUse(snapshot, parents);
  const others = parents.filter((parent) => parent !== base);
  const newcomers = others[0] && new Identities(snapshot, others[0].identities);
  const difference = await compare(Code.of(snapshot, base), tree, { renames, newcomers });
  const paths = difference.files.map(({ path }) => path);
  const formerIds: FormerId[][] = [];
  for (const other of others) {
    // Ids that descend from the same ones seldom differ, and comparing with every parent would double an import's time.
    const isCutOff = other.parents.length === 0;
    formerIds.push(
      await (isCutOff
        ? formerIdsByComparing(difference.after, other)
        : formerIdsIn(other.hash, difference.after, Code.of(snapshot, other), paths)),
    );
  }
  const rows = changeRows(await ownPart(difference, others), false);
  return { identities: difference.after.identities, rows, formerIds: formerIds.flat() };
}

/** For a revision that was stored before its parents. It keeps its ids, since leases and later revisions use them. */
export async function historyOfStored(
  snapshot: Snapshot,
  revision: StoredRevision,
  [first, ...others]: Parents,
): Promise<SymbolHistory> {
  const code = Code.of(snapshot, revision);
  const difference = await ownPart(await compare(Code.of(snapshot, first), code.tree), others);
  for (const change of difference.symbols)
    if (change.after) change.id = await code.identities.idIn(change.after.document, change.after.symbol);
  const formerIds: FormerId[][] = [];
  for (const parent of [first, ...others]) formerIds.push(await formerIdsByComparing(code, parent));
  return { identities: code.identities, rows: changeRows(difference, false), formerIds: formerIds.flat() };
}

async function parentWithIdsInUse({ db, meta }: Snapshot, parents: Parents): Promise<StoredRevision> {
  const anchor = parents.length > 1 && meta.get(ID_ANCHOR);
  if (!anchor) return parents[0];
  const older = await readRevision(db, anchor);
  for (const parent of parents) if (await descendsFrom(db, parent, older)) return parent;
  return parents[0];
}

/** A merge's own changes are those that no parent has. What it only carries stays its author's. */
async function ownPart(difference: Difference, others: readonly StoredRevision[]): Promise<Difference> {
  const { snapshot } = difference.before;
  let { files, symbols } = difference;
  for (const other of others) {
    const code = Code.of(snapshot, other);
    const entries = await Promise.all(files.map(({ path }) => snapshot.trees.entry(other.tree, path)));
    files = files.filter(({ after }, at) => !sameEntry(after, entries[at]));
    const paths = new Set(files.map(({ path }) => path));
    symbols = symbols.filter(({ place }) => paths.has(place.path));
    const theirs = await Promise.all(symbols.map(({ place }) => code.at(place)));
    symbols = symbols.filter(({ after }, at) => after?.symbol.version !== theirs[at]?.symbol.version);
  }
  return { ...difference, files, symbols };
}

async function formerIdsByComparing(code: Code, parent: StoredRevision): Promise<FormerId[]> {
  const { snapshot, tree } = code;
  const { after } = await compare(Code.of(snapshot, parent), tree);
  const paths = (await snapshot.trees.list(tree)).map(({ path }) => path);
  return formerIdsIn(parent.hash, code, after, paths);
}

/** The symbols in `paths` that are at the same place in both, under different ids. */
async function formerIdsIn(parent: string, code: Code, former: Code, paths: string[]): Promise<FormerId[]> {
  const found: FormerId[] = [];
  for (const path of paths) {
    const document = !(await code.identities.agreesWith(former.identities, path)) && (await code.document(path));
    if (!document) continue;
    const ids = await Promise.all(document.outline.symbols.map((symbol) => code.identities.idIn(document, symbol)));
    for (const [at, symbol] of document.outline.symbols.entries()) {
      if (ids[at] === (await former.identities.idIn(document, symbol))) continue;
      const old = await former.at(placeOf({ document, symbol }));
      const id = old && (await former.identities.idIn(old.document, old.symbol));
      // A symbol that was renamed may have left its name to a new one.
      if (id && (old.symbol.version === symbol.version || !ids.includes(id)))
        found.push({ symbol_id: ids[at] ?? "", parent, former_id: id });
    }
  }
  // Whatever else has one of those former ids here is not what had it there.
  const translated = new Set(found.map(({ symbol_id }) => symbol_id));
  const taken = found.filter(({ former_id }) => !translated.has(former_id));
  return [...found, ...taken.map(({ former_id }) => ({ symbol_id: former_id, parent, former_id: "" }))];
}
