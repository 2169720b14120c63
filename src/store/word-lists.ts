// The cache behind full-text search. The first search fills it, so that recording a folder does not pay for it.
import { compiledOnce, forLists, insertRows } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";

export type WordList = Tables["word_lists"];

export function wordListsOf(db: Db, contents: readonly string[]): Promise<WordList[]> {
  return forLists(contents, (some) => db.selectFrom("word_lists").selectAll().where("content", "in", some).execute());
}

const wordsRows = compiledOnce((db, [content, reader]: [string, string]) =>
  db.selectFrom("word_lists").select("words").where("content", "=", content).where("reader", "=", reader),
);

export async function wordListAt(db: Db, { content, reader }: Omit<WordList, "words">): Promise<string | undefined> {
  return (await wordsRows(db, [content, reader]))[0]?.words;
}

export async function storeWordLists(db: Db, lists: readonly WordList[]): Promise<void> {
  await insertRows(db, "word_lists", lists, "skip");
}
