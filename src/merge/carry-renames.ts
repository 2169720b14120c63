import type { Site } from "../graph/resolve/sites.ts";
import { type View, withTexts } from "../graph/view.ts";
import { addressOf, leafOf, type Place } from "../model/code.ts";
import { unique } from "../model/collections.ts";
import type { MergeSide } from "./contracts.ts";
import { withoutNumbers } from "./match-symbols.ts";
import { type Uses, usesIn } from "./uses.ts";

/** New texts for the merged files in which `side`'s uses of renamed symbols take the new names and places. */
export async function carryRenames(
  side: MergeSide,
  merged: View,
  renames: readonly { from: Place; to: Place }[],
): Promise<Map<string, string>> {
  const newNames = new Map(renames.map(({ from, to }) => [addressOf(from), nameOf(to)]));
  const changed = new Set(side.paths);
  const edges = await side.view.edgesTo(renames.map(({ from }) => from));
  const texts = new Map<string, string>();
  const users = unique(edges.map(({ from }) => from.path)).filter((each) => changed.has(each));
  for (const path of users) {
    const [own, uses] = [await usesIn(side.view, path), await usesIn(merged, path)];
    if (!own || !uses) continue;
    let { text } = uses.document;
    for (const site of uses.sites.toReversed()) {
      const original =
        site.confidence === "exact" ? undefined : (own.counterpartOf(site, uses) ?? own.lookalikeOf(site, uses));
      if (original?.confidence !== "exact" || !original.target || original.viaAlias || original.viaField) continue;
      const name = newNames.get(addressOf(original.target));
      if (!name || site.text !== nameOf(original.target) || isTaken(name, original, own)) continue;
      text = text.slice(0, site.start) + (site.shorthand ? `${site.text}: ${name}` : name) + text.slice(site.end);
    }
    if (text !== uses.document.text) texts.set(path, text);
  }
  const moves = renames.filter(({ from, to }) => from.path !== to.path && !to.name.includes("."));
  for (const move of users.length > 0 ? moves : []) {
    const { carryMove } = await import("./refactor/carry-moves.ts");
    for (const [path, text] of await carryMove(await withTexts(merged, texts), move, users)) texts.set(path, text);
  }
  return texts;
}

function nameOf({ name }: Place): string {
  return leafOf(withoutNumbers(name));
}

/** Whether the new name already means something at the use. The use is then left, and reported as broken. */
function isTaken(name: string, site: Site, { document: { text, outline } }: Uses): boolean {
  if (text[site.start - 1] === ".") return false;
  const user = outline.symbols.find(({ qualifiedName }) => qualifiedName === site.from.name);
  const spans = [...outline.imports, ...(user ? [{ start: user.codeStart, end: user.end }] : [])];
  const words = spans.flatMap(
    ({ start, end }) => text.slice(start, end).match(/(?<![.\p{L}\p{N}_$])[\p{L}\p{N}_$]+/gu) ?? [],
  );
  return words.includes(name) || outline.symbols.some(({ qualifiedName }) => qualifiedName === name);
}
