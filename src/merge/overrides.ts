// An override is tied to what it overrides by its name alone, so no site shows the tie.
import { sitesIn } from "../graph/resolve/sites.ts";
import type { View } from "../graph/view.ts";
import { addressOf, leafOf, type Place } from "../model/code.ts";
import type { IndexedEdge } from "../model/index-tables.ts";
import type { BrokenUse, MergeSide } from "./contracts.ts";
import { withoutNumbers } from "./match-symbols.ts";

export interface Rename {
  from: Place;
  to: Place;
}

function isOverride({ kind, from, to }: IndexedEdge): boolean {
  const isMember = from.name.includes(".") && leafOf(withoutNumbers(from.name)) === leafOf(withoutNumbers(to.name));
  return isMember && (kind === "extends" || kind === "implements");
}

function ownerOf({ path, name }: Place): Place {
  return { path, name: name.slice(0, Math.max(0, name.lastIndexOf("."))) };
}

async function has(view: View, place: Place): Promise<boolean> {
  return (await view.symbolsAt([place])).length > 0;
}

/** The methods of `side` that override renamed ones and still have the old name, each with the place it should take. */
export async function overridesToRename(side: MergeSide, merged: View, renames: readonly Rename[]): Promise<Rename[]> {
  const family = new Map(renames.map((rename) => [addressOf(rename.from), rename]));
  const left: Rename[] = [];
  for (const renamed of family.values()) {
    const name = leafOf(withoutNumbers(renamed.to.name));
    if (name === leafOf(withoutNumbers(renamed.from.name))) continue;
    for (const { from } of (await side.view.edgesTo([renamed.from])).filter(isOverride)) {
      if (family.has(addressOf(from))) continue;
      const to = { path: from.path, name: `${ownerOf(from).name}.${name}` };
      if (await has(merged, from)) {
        const parents = (await merged.edgesFrom([from])).filter(isOverride);
        const hasOtherParent = parents.some((edge) => !family.has(addressOf(edge.to)));
        if (hasOtherParent || !side.paths.includes(from.path) || (await has(merged, to))) continue;
        left.push({ from, to });
      }
      family.set(addressOf(from), { from, to });
    }
  }
  return left;
}

/** The new overrides of `side` whose method `other` took out of the base class, so that nothing reaches them. */
export async function orphanedOverrides(side: MergeSide, other: MergeSide, merged: View): Promise<BrokenUse[]> {
  const methods = (await side.view.symbolsIn(other.paths)).filter(({ kind }) => kind === "Method");
  const kept = new Set((await merged.symbolsAt(methods)).map(addressOf));
  const gone = methods.filter((method) => !kept.has(addressOf(method)));
  if (gone.length === 0) return [];
  const broken: BrokenUse[] = [];
  for (const edge of (await side.view.edgesTo(gone)).filter(isOverride)) {
    const { from: user, to: target } = edge;
    if (edge.kind !== "extends" || !side.paths.includes(user.path) || (await has(other.view, user))) continue;
    const [method] = await merged.symbolsAt([user]);
    if (!method || !(await isSurelyLost(side.view, merged, edge))) continue;
    const reason = `${addressOf(user)} overrides ${addressOf(target)}, which was removed or renamed`;
    broken.push({ user, line: method.startLine, target, reason });
  }
  return broken;
}

/** The language, or a base from outside the tree, may go on calling a method that the tree's own base has dropped. */
async function isSurelyLost(before: View, merged: View, { from, to }: IndexedEdge): Promise<boolean> {
  const base = ownerOf(to);
  const [symbol] = await merged.symbolsAt([base]);
  const language = (await merged.document(base.path))?.reader.language;
  if (symbol?.kind !== "Class" || (await language?.merging())?.contracts.builtInMethods?.test(leafOf(to.name)))
    return false;
  const members = (await merged.symbolsIn([base.path])).filter(({ parent }) => parent === base.name);
  const mayBeRenamed = (await before.symbolsAt(members)).length < members.length;
  const stillOverrides = (await merged.edgesFrom([from])).filter(isOverride);
  const knownParents = new Set((await before.edgesFrom([from])).map((edge) => addressOf(edge.to)));
  // A parent that it did not have before is the same method, moved up the hierarchy.
  if (stillOverrides.some((edge) => !mayBeRenamed || !knownParents.has(addressOf(edge.to)))) return false;
  const hasOutsideBase = (await sitesIn(merged, base.path)).some(
    (site) => site.from.name === base.name && site.kind === "extends" && site.status !== "resolved",
  );
  return mayBeRenamed || !hasOutsideBase;
}
