import { chunksOf, groupBy, once, unique } from "../../model/collections.ts";
import type { FactSource, FileResolution } from "../../model/index-tables.ts";
import type { Language } from "../../syntax/language.ts";
import { readerOf, sourceReaderOf } from "../../syntax/readers.ts";
import { layerChange, staleTopicKeys } from "../layers/changes.ts";
import { languageKey } from "../layers/keys.ts";
import { Linker } from "../layers/linker.ts";
import { TreeFacts } from "../layers/tree-facts.ts";
import { pathsWith } from "../paths.ts";
import type { CatalogSource } from "./catalog.ts";
import { changedPlaces, type FactChange, staleKeys } from "./changes.ts";
import { resolveFile } from "./edges.ts";
import { Layout } from "./layout.ts";

export type { FactChange } from "./changes.ts";

/** How many files' references are held at once. */
const BATCH = 32;

/** The files to resolve, each with the places in it. */
type Work = Map<string, FileResolution["names"]>;

const nothingIn = (path: string): FileResolution => ({ path, names: "all", edges: [], keys: [] });

/**
 * Gives what `changes` do to the edges: for the changed files, and for the others whose references now mean something
 * else. `base` is the tree before the changes, and stays so until the last result has been taken.
 */
export async function* resolveChanges(
  base: FactSource,
  changes: readonly FactChange[],
): AsyncGenerator<FileResolution> {
  const changed = new Map(changes.map((change) => [change.path, change]));
  const present = changes.filter(({ after }) => after).map(({ path }) => path);
  const basePaths = await base.paths();
  const paths = pathsWith(basePaths, new Map(changes.map(({ path, after }) => [path, after !== undefined])));
  const tree = new TreeFacts({ source: withChanges(base, changed), paths: async () => paths, unkeyed: present });

  const work: Work = new Map();
  const addUsers = async (keys: readonly number[]): Promise<void> => {
    const users = keys.length > 0 ? unique([...(await base.filesWithKeys(unique(keys))).values()].flat()) : [];
    for (const path of users) work.set(path, "all");
  };
  const stale: number[][] = [];
  for (const [language, own] of groupBy(changes, ({ path }) => readerOf(path)?.language)) {
    if (language) stale.push(await planLanguage(language, own, [basePaths, paths], work));
  }
  await addUsers(stale.flat());
  // Only a file that is resolved whole can have come to offer something else to the other layers.
  const whole = [...work].filter(([, names]) => names === "all").map(([path]) => path);
  const before = new TreeFacts({ source: base, paths: async () => basePaths, unkeyed: [] });
  await addUsers(await staleTopicKeys(before, tree, whole));

  for (const { path, after } of changes) if (!after && work.delete(path)) yield nothingIn(path);
  yield* resolveWork(new Linker(tree), work, async (batch) => {
    const unchanged = batch.filter((path) => !changed.has(path));
    const references = new Map(unchanged.length > 0 ? await base.references(unchanged) : []);
    for (const path of batch) if (changed.has(path)) references.set(path, changed.get(path)?.after?.references ?? "");
    return references;
  });
}

/** Adds one language's changed files to `work`, and gives the keys of the lookups that they may answer differently. */
async function planLanguage(
  language: Language,
  changes: readonly FactChange[],
  [before, after]: readonly [readonly string[], readonly string[]],
  work: Work,
): Promise<number[]> {
  const layouts = once(() => [Layout.of(language, before), Layout.of(language, after)] as const);
  const keys = changes.flatMap((change) => {
    const { names, staleKeys: stale } = layerChange(
      change,
      sourceReaderOf(change.path) ? changedPlaces(change) : "all",
    );
    work.set(change.path, names);
    return stale;
  });
  if (language.isData) return keys;
  const isReshaped = changes.some(
    (change) => !sourceReaderOf(change.path) && change.before?.declarations !== change.after?.declarations,
  );
  if (isReshaped) {
    for (const path of layouts()[1].sources) work.set(path, "all");
    return [...keys, languageKey(language.id)];
  }
  const rules = await language.resolution();
  const sources = changes.filter(({ path }) => sourceReaderOf(path));
  return keys.concat(sources.flatMap((change) => staleKeys(rules, change, layouts)));
}

async function* resolveWork(
  linker: Linker,
  work: Work,
  referencesOf: FactSource["references"],
): AsyncGenerator<FileResolution> {
  const { tree } = linker;
  for (const [language, own] of groupBy(work.keys(), (path) => sourceReaderOf(path)?.language)) {
    if (!language || language.isData) {
      await tree.load(own);
      for (const path of own) yield await linker.extend(nothingIn(path));
      continue;
    }
    const session = await tree.session(language, own.length);
    for (const batch of chunksOf(own, BATCH)) {
      const references = await referencesOf(batch);
      await session.catalog.loadFiles(batch);
      for (const path of batch) {
        yield await linker.extend(
          await resolveFile(session, path, references.get(path) ?? "", work.get(path) ?? "all"),
        );
      }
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
export function resolveFiles(source: FactSource, paths: readonly string[]): AsyncGenerator<FileResolution> {
  const tree = new TreeFacts({ source, paths: once(() => source.paths()), unkeyed: "all" });
  const work: Work = new Map(paths.map((path) => [path, "all"]));
  return resolveWork(new Linker(tree), work, (batch) => source.references(batch));
}
