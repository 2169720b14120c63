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
  return {
    identities: difference.after.identities,
    rows: changeRows(await ownPart(difference, others), false),
    formerIds: await formerIdsIn(others, difference.after, paths),
  };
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
  const paths = (await snapshot.trees.list(code.tree)).map(({ path }) => path);
  const ofFirst = await differingIds(code, difference.after, paths);
  return {
    identities: code.identities,
    rows: changeRows(difference, false),
    formerIds: [...ofFirst.map((ids) => ({ ...ids, parent: first.hash })), ...(await formerIdsIn(others, code, paths))],
  };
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

async function formerIdsIn(parents: readonly StoredRevision[], code: Code, paths: string[]): Promise<FormerId[]> {
  const found: FormerId[] = [];
  for (const parent of parents)
    for (const ids of await differingIds(code, Code.of(code.snapshot, parent), paths))
      found.push({ ...ids, parent: parent.hash });
  return found;
}

/** The symbols in `paths` that are in both, under different ids. */
async function differingIds(code: Code, former: Code, paths: string[]): Promise<Omit<FormerId, "parent">[]> {
  const found: Omit<FormerId, "parent">[] = [];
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
        found.push({ symbol_id: ids[at] ?? "", former_id: id });
    }
  }
  return found;
}
