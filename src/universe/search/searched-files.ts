// What a search reads of each source file. A process that stays reads it again only for the files that have changed.
import { wordListOf } from "../../graph/search/words.ts";
import { batchesBySize, groupBy, Recent } from "../../model/collections.ts";
import type { Entry } from "../../model/files.ts";
import type { IndexedSymbol } from "../../model/index-tables.ts";
import { optimiseIfLong } from "../../model/optimiser.ts";
import { originOf } from "../../store/memory.ts";
import { wordListsOf } from "../../store/word-lists.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import { type AnalysisKey, analysisKeyOf, keyText } from "../analyses.ts";
import type { Code } from "../position.ts";
import { Snapshot } from "../snapshot.ts";

export interface SearchedFile extends AnalysisKey {
  path: string;
  entry: Entry;
  symbols: IndexedSymbol[];
  /** Its word list, once a search has needed that. */
  words?: string;
}

/** Beyond this many files, one query for every symbol is quicker than asking by path. */
const MOST_ASKED_BY_PATH = 200;

/** By store, since copies of a universe have the same name. */
const latest = new Recent<{ tree?: string; files: SearchedFile[] }>(4);

export async function searchedFiles(code: Code): Promise<SearchedFile[]> {
  const { snapshot, tree } = code;
  const store = `${originOf(snapshot.db).name} ${snapshot.meta.get("index.by")}`;
  const held = await latest.get(store, async () => ({ files: [] }));
  if (held.tree === tree) return held.files;
  const known = new Map(held.files.map((file) => [file.path, file]));
  const fresh: SearchedFile[] = [];
  const files = (await snapshot.trees.list(tree)).flatMap((entry) => {
    const { path } = entry;
    const old = known.get(path);
    if (old?.content === entry.hash && old.entry.kind === entry.kind) return old;
    const key = sourceReaderOf(path) && analysisKeyOf({ path, entry });
    const file = key && { ...key, path, entry, symbols: [] };
    if (file) fresh.push(file);
    return file ?? [];
  });
  const view = await code.view();
  const symbols = fresh.length > MOST_ASKED_BY_PATH ? view.allSymbols() : view.symbolsIn(fresh.map(({ path }) => path));
  const byPath = groupBy(await symbols, ({ path }) => path);
  for (const file of fresh) file.symbols = byPath.get(file.path) ?? [];
  Object.assign(held, { tree, files });
  return files;
}

/** Gives each file its word list. Lists that had to be made go into the draft. */
export async function addWordLists({ db, draft, contents }: Snapshot, files: readonly SearchedFile[]): Promise<void> {
  const lacking = groupBy(
    files.filter(({ words }) => words === undefined),
    keyText,
  );
  const give = (key: AnalysisKey, words: string): void => {
    for (const file of lacking.get(keyText(key)) ?? []) file.words = words;
    lacking.delete(keyText(key));
  };
  const firsts = (): SearchedFile[] => [...lacking.values()].flatMap(([file]) => file ?? []);
  for (const list of await wordListsOf(
    db,
    firsts().map(({ content }) => content),
  ))
    give(list, list.words);
  const sizes = await contents.sizes(firsts().map(({ content }) => content));
  for (const batch of batchesBySize(firsts(), ({ content }) => sizes.get(content) ?? 0)) {
    // A snapshot keeps every document that it has read, so each batch has its own.
    const scratch = await Snapshot.open(db, draft);
    for (const file of batch) {
      optimiseIfLong();
      const document = await scratch.document(file);
      const words = document ? wordListOf(document) : "";
      draft.wordLists.push({ content: file.content, reader: file.reader, words });
      give(file, words);
    }
  }
}
