// Works out which lookups a change to some files may answer differently.
import type { Facts, FileResolution } from "../../model/index-tables.ts";
import { foldersAbove } from "../../syntax/facts/paths.ts";
import type { ResolutionRules } from "../../syntax/facts/rules.ts";
import { readLines, readPreamble, splitEntry } from "../../syntax/facts/stored.ts";
import { existenceKey, headerKey, leadKey, nameKey, tagReaderKey } from "./keys.ts";
import type { Layout } from "./layout.ts";
import { SourceFile } from "./source-file.ts";

/** A file that was added (no `before`), removed (no `after`) or changed. */
export interface FactChange {
  path: string;
  before?: Facts;
  after?: Facts;
}

function differing(before: ReadonlyMap<string, string>, after: ReadonlyMap<string, string>): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter((name) => before.get(name) !== after.get(name));
}

/** The places of a file to resolve again for the sake of their own text. */
export function changedPlaces({ before, after }: FactChange): FileResolution["names"] {
  if (!before || !after) return "all";
  const [was, is] = [readPreamble(before.declarations), readPreamble(after.declarations)];
  if (was.header !== is.header || was.tags !== is.tags) return "all";
  return differing(readLines(before.references), readLines(after.references));
}

/** The keys of the files that looked at what changed in one source file. */
export function staleKeys(
  rules: ResolutionRules,
  { path, before, after }: FactChange,
  layouts: () => readonly [Layout, Layout],
): number[] {
  if (before?.declarations === after?.declarations) return [];
  const [was, is] = [before, after].map((facts) => facts && new SourceFile(path, facts.declarations));
  const versions = [was, is].filter((file) => file !== undefined);
  const modules = versions.map((file) => rules.moduleOf(file));
  // A header decides what each of the file's declarations means, and to whom.
  const isWhole = !was || !is || JSON.stringify(was.header) !== JSON.stringify(is.header);
  const entries = isWhole
    ? versions.flatMap((file) => [...file.entries().keys()])
    : differing(was.entries(), is.entries());
  const keys = entries
    .map(splitEntry)
    .flatMap(({ name, module }) =>
      (module === undefined ? [path, ...modules] : [module]).map((scope) => nameKey(scope, name)),
    );

  const tagsOf = (file?: SourceFile): Map<string, string> =>
    new Map(file?.tags().map((tag) => [JSON.stringify(tag), tag[0]]));
  const [oldTags, newTags] = [tagsOf(was), tagsOf(is)];
  for (const pair of differing(oldTags, newTags)) keys.push(tagReaderKey(oldTags.get(pair) ?? newTags.get(pair) ?? ""));

  if (isWhole) keys.push(...modules.map(headerKey));
  return was && is ? keys : keys.concat(layoutKeys(rules, path, modules, layouts()));
}

function layoutKeys(
  rules: ResolutionRules,
  path: string,
  modules: readonly string[],
  layouts: readonly [Layout, Layout],
): number[] {
  const [before, after] = layouts;
  const folders = foldersAbove(path).filter((folder) => before.hasFolder(folder) !== after.hasFolder(folder));
  const related = [...modules, ...foldersAbove(path).slice(0, 1)];
  const led = related.filter((module) => layouts.some(({ filesIn }) => rules.filesOf(module, filesIn)?.[0] === path));
  return [...[path, ...folders].map((each) => existenceKey(each, rules.folderFiles)), ...led.map(leadKey)];
}
