import { markOf, matchesIn, type WordMatch, wordListOf } from "../../graph/search/words.ts";
import type { Place } from "../../model/code.ts";
import { batchesBySize, groupBy } from "../../model/collections.ts";
import { optimiseIfLong } from "../../model/optimiser.ts";
import { listedContents, listsHolding, type WordList } from "../../store/word-lists.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import { analysisKeyOf, keyText } from "../analyses.ts";
import type { Code } from "../position.ts";
import { Snapshot } from "../snapshot.ts";

/** The places in the source files of `code` that have any of `words`. Lists that had to be made go into the draft. */
export async function wordMatches({ snapshot, tree }: Code, words: readonly string[]): Promise<(Place & WordMatch)[]> {
  const { db, draft } = snapshot;
  const files = (await snapshot.trees.list(tree)).flatMap((entry) => {
    const key = sourceReaderOf(entry.path) && analysisKeyOf({ path: entry.path, entry });
    return key ? { ...key, path: entry.path, entry } : [];
  });
  const copies = groupBy(files, keyText);
  const listed = new Set((await listedContents(db)).map(keyText));
  const unlisted = [...copies].flatMap(([key, [file]]) => (file && !listed.has(key) ? file : []));
  const sizes = await snapshot.contents.sizes(unlisted.map(({ content }) => content));
  const made: WordList[] = [];
  for (const batch of batchesBySize(unlisted, ({ content }) => sizes.get(content) ?? 0)) {
    // A snapshot keeps every document that it has read, so each batch has its own.
    const scratch = await Snapshot.open(db, draft);
    for (const file of batch) {
      optimiseIfLong();
      const document = await scratch.document(file);
      made.push({ content: file.content, reader: file.reader, words: document ? wordListOf(document) : "" });
    }
  }
  for (const list of made) draft.wordLists.push(list);
  return [...(await listsHolding(db, words.map(markOf))), ...made].flatMap((list) => {
    const matches = matchesIn(list.words, words);
    return (copies.get(keyText(list)) ?? []).flatMap(({ path }) => matches.map((match) => ({ ...match, path })));
  });
}
