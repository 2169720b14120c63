import { chunksOf, groupBy, once } from "../../model/collections.ts";
import type { FactSource, FileResolution } from "../../model/index-tables.ts";
import type { Language } from "../../syntax/language.ts";
import { readerOf, sourceReaderOf } from "../../syntax/readers.ts";
import type { CatalogSource } from "./catalog.ts";
import { changedPlaces, type FactChange, staleKeys } from "./changes.ts";
import { resolveFile } from "./edges.ts";
import { Layout } from "./layout.ts";
import { Session } from "./session.ts";

export type { FactChange } from "./changes.ts";

/** How many files' references are held at once. */
const BATCH = 32;

const nothingIn = (path: string): FileResolution => ({ path, names: "all", edges: [], keys: [] });

/**
 * Gives what `changes` do to the edges: for the changed files, and for the others whose references now mean something
 * else. `base` is the tree before the changes, and stays so until the last result has been taken.
 */
export async function* resolveChanges(
  base: FactSource,
  changes: readonly FactChange[],
): AsyncGenerator<FileResolution> {
  const paths = once(() => base.paths());
  for (const [language, own] of groupBy(changes, ({ path }) => readerOf(path)?.language)) {
    if (language) yield* resolveLanguage(language, base, await paths(), own);
  }
}

async function* resolveLanguage(
  language: Language,
  base: FactSource,
  basePaths: readonly string[],
  changes: readonly FactChange[],
): AsyncGenerator<FileResolution> {
  const rules = await language.resolution();
  const changed = new Map(changes.map((change) => [change.path, change]));
  const present = changes.filter(({ after }) => after).map(({ path }) => path);
  const layout = new Layout(language, [...basePaths.filter((path) => !changed.has(path)), ...present]);
  const layouts = once(() => [new Layout(language, basePaths), layout] as const);
  const sources = changes.filter(({ path }) => sourceReaderOf(path));
  const work = new Map(sources.filter(({ after }) => after).map((change) => [change.path, changedPlaces(change)]));

  const isReshaped = changes.some(
    ({ path, before, after }) => !sourceReaderOf(path) && before?.declarations !== after?.declarations,
  );
  const stale = isReshaped ? [] : [...new Set(sources.flatMap((change) => staleKeys(rules, change, layouts)))];
  const dependants = isReshaped
    ? layout.sources
    : stale.length > 0
      ? [...(await base.filesWithKeys(stale)).values()].flat()
      : [];
  for (const path of dependants) if (layout.sources.has(path)) work.set(path, "all");

  for (const { path } of changes) if (!work.has(path)) yield nothingIn(path);
  const session = await Session.open(rules, layout, withChanges(base, changed));
  if (work.size * 2 > layout.sources.size) await session.catalog.loadAll();
  else await session.catalog.loadChanged(present);
  for (const batch of chunksOf([...work.keys()], BATCH)) {
    const unchanged = batch.filter((path) => !changed.has(path));
    const references = unchanged.length > 0 ? await base.references(unchanged) : undefined;
    await session.catalog.loadFiles(batch);
    for (const path of batch) {
      const text = changed.get(path)?.after?.references ?? references?.get(path) ?? "";
      yield await resolveFile(session, path, text, work.get(path) ?? "all");
    }
  }
}

function withChanges(base: FactSource, changed: ReadonlyMap<string, FactChange>): CatalogSource {
  return {
    filesWithKeys: (keys) => base.filesWithKeys(keys),
    async declarations(paths): Promise<Map<string, string>> {
      const unchanged = paths.filter((path) => !changed.has(path));
      const found = new Map(unchanged.length > 0 ? await base.declarations(unchanged) : []);
      for (const path of paths) {
        const after = changed.get(path)?.after;
        if (after) found.set(path, after.declarations);
      }
      return found;
    },
  };
}

/**
 * Resolves `paths`, each whole, for a full index. `source` has the facts of the whole tree; its keys are not read.
 * Several calls, each with a share of the paths, give together what one call with all of them gives.
 */
export async function* resolveFiles(source: FactSource, paths: readonly string[]): AsyncGenerator<FileResolution> {
  const tree = await source.paths();
  for (const [language, own] of groupBy(paths, (path) => sourceReaderOf(path)?.language)) {
    if (!language) {
      yield* own.map(nothingIn);
      continue;
    }
    const session = await Session.open(await language.resolution(), new Layout(language, tree), source);
    await session.catalog.loadAll();
    for (const batch of chunksOf(own, BATCH)) {
      const references = await source.references(batch);
      for (const path of batch) yield await resolveFile(session, path, references.get(path) ?? "", "all");
    }
  }
}
