import type { Site } from "../graph/resolve/sites.ts";
import { type View, withTexts } from "../graph/view.ts";
import { addressOf, leafOf, type Place } from "../model/code.ts";
import { unique } from "../model/collections.ts";
import { applyEdits, type TextEdit } from "../syntax/parsing/spans.ts";
import type { MergeSide } from "./contracts.ts";
import { withoutNumbers } from "./match-symbols.ts";
import { overridesToRename, type Rename } from "./overrides.ts";
import { type Uses, usesIn } from "./uses.ts";

/** New texts for the merged files in which `side`'s uses and overrides of renamed symbols take the new names and places. */
export async function carryRenames(
  side: MergeSide,
  merged: View,
  renames: readonly Rename[],
): Promise<Map<string, string>> {
  const overrides = await overridesToRename(side, merged, renames);
  const [newNames, overrideNames] = [namesIn(renames), namesIn(overrides)];
  const changed = new Set(side.paths);
  const edges = await side.view.edgesTo([...renames, ...overrides].map(({ from }) => from));
  const texts = new Map<string, string>();
  const users = unique([...edges, ...overrides].map(({ from }) => from.path)).filter((each) => changed.has(each));
  for (const path of users) {
    const [own, uses] = [await usesIn(side.view, path), await usesIn(merged, path)];
    if (!own || !uses) continue;
    const edits = uses.document.outline.symbols.flatMap(({ qualifiedName, name, nameStart }): TextEdit[] => {
      const text = overrideNames.get(addressOf({ path, name: qualifiedName }));
      return text ? [{ start: nameStart, end: nameStart + name.length, text }] : [];
    });
    for (const site of uses.sites) {
      // An override still has its old name in the merged tree, so its uses still resolve there.
      const isResolved = site.confidence === "exact";
      const original = isResolved ? site : (own.counterpartOf(site, uses) ?? own.lookalikeOf(site, uses));
      if (original?.confidence !== "exact" || !original.target || original.viaAlias || original.viaField) continue;
      const name = (isResolved ? overrideNames : newNames).get(addressOf(original.target));
      if (!name || site.text !== nameOf(original.target) || isTaken(name, original, isResolved ? uses : own)) continue;
      edits.push({ start: site.start, end: site.end, text: site.shorthand ? `${site.text}: ${name}` : name });
    }
    if (edits.length > 0) texts.set(path, applyEdits(uses.document.text, edits));
  }
  const moves = renames.filter(({ from, to }) => from.path !== to.path && !to.name.includes("."));
  for (const move of users.length > 0 ? moves : []) {
    const { carryMove } = await import("./refactor/carry-moves.ts");
    for (const [path, text] of await carryMove(await withTexts(merged, texts), move, users)) texts.set(path, text);
  }
  return texts;
}

function namesIn(renames: readonly Rename[]): Map<string, string> {
  return new Map(renames.map(({ from, to }) => [addressOf(from), nameOf(to)]));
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
