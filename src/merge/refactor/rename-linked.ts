// Renaming where files include one another as text. A macro can use a name in ways that no graph shows, so the rename
// is refused unless every spelling of the name, in the files that may use it, is accounted for.
import { addressOf, leafOf } from "../../model/code.ts";
import type { Document } from "../../syntax/document.ts";
import { lineFinder } from "../../syntax/parsing/lines.ts";
import { type Located, mentions, plainName, type Workbench, wordPattern } from "./workbench.ts";

const BY_HAND = "Rename it by hand, then commit.";

export async function checkLinkedRename(
  bench: Workbench,
  family: readonly Located[],
  newName: string,
  isRenamed: (path: string, offset: number) => boolean,
): Promise<void> {
  const { view } = bench;
  const { name, kind } = bench.subject.symbol;
  await checkRivals(bench, family);
  const taken = (await view.symbolsWithLeaf(newName)).find(
    (other) =>
      bench.isOwnLanguage(other.path) && (kind === "Method" ? !other.name.includes(".") : other.kind !== "Method"),
  );
  if (taken) throw bench.refusal(`${addressOf(taken)} already has that name`, "Choose another name.", "exists");
  for (const path of await bench.filesUsing(family, name)) {
    const doc = await view.document(path);
    if (!doc) continue;
    const code = bench.code(doc.text);
    if (bench.changed.has(path) && mentions(code, newName)) {
      throw bench.refusal(`${path} already uses ${newName}`, "Choose another name.", "exists");
    }
    const others = await namesakesIn(bench, doc);
    const stray = [...code.matchAll(new RegExp(wordPattern(name), "gu"))].find(
      ({ index }) =>
        !isRenamed(path, index) &&
        !others.has(index) &&
        !doc.outline.imports.some(({ start, end }) => start <= index && index < end),
    );
    if (stray)
      throw bench.refusal(`could not tell whether ${path}:${lineFinder(doc.text)(stray.index)} means it`, BY_HAND);
  }
}

/** Where the name is surely that of something else. */
async function namesakesIn(bench: Workbench, doc: Document): Promise<Set<number>> {
  const { name } = bench.subject.symbol;
  const declared = doc.outline.symbols.filter((each) => each.name === name && each.kind === bench.subject.symbol.kind);
  const sites = (await bench.sitesIn(doc.path)).filter(
    ({ confidence, status }) => confidence === "exact" || status === "external",
  );
  return new Set([...declared.map(({ nameStart }) => nameStart), ...sites.map(({ start }) => start)]);
}

/** Refuses a use that may mean a namesake instead, and a method that answers to a base outside the tree. */
async function checkRivals(bench: Workbench, family: readonly Located[]): Promise<void> {
  const { view } = bench;
  const own = new Set(family.map(addressOf));
  const unsure = (await view.edgesTo(family)).filter(({ confidence }) => confidence === "likely");
  const rival = (await view.edgesFrom(unsure.map(({ from }) => from))).find(
    ({ to }) => leafOf(plainName(to.name)) === bench.subject.symbol.name && !own.has(addressOf(to)),
  );
  if (rival) throw bench.refusal(`${addressOf(rival.from)} may mean ${addressOf(rival.to)} instead`, BY_HAND);
  for (const member of family) {
    const { doc, symbol } = member;
    const head = bench.code(doc.text.slice(symbol.nameStart, symbol.body?.start ?? symbol.end));
    if (!/\b(?:override|final)\b/.test(head) || (await view.edgesFrom([member])).some(({ kind }) => kind === "extends"))
      continue;
    throw bench.refusal(`${addressOf(member)} overrides a method from outside the tree`, "Keep its name.");
  }
}
