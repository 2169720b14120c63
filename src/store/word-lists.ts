// The cache behind full-text search. The first search fills it, so that recording a folder does not pay for it.
import { compareText } from "../model/collections.ts";
import { compiledOnce, insertRows } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";

export type WordList = Tables["word_lists"];

export function listedContents(db: Db): Promise<Omit<WordList, "words">[]> {
  return db.selectFrom("word_lists").select(["content", "reader"]).execute();
}

const wordsRows = compiledOnce((db, [content, reader]: [string, string]) =>
  db.selectFrom("word_lists").select("words").where("content", "=", content).where("reader", "=", reader),
);

export async function wordListAt(db: Db, { content, reader }: Omit<WordList, "words">): Promise<string | undefined> {
  return (await wordsRows(db, [content, reader]))[0]?.words;
}

/** `marks` hold no character that means something in a `like` pattern. */
export async function listsHolding(db: Db, marks: readonly string[]): Promise<WordList[]> {
  const lists = await db
    .selectFrom("word_lists")
    .selectAll()
    .where((row) => row.or(marks.map((mark) => row("words", "like", `%${mark}%`))))
    .execute();
  return lists.sort(
    (left, right) => compareText(left.content, right.content) || compareText(left.reader, right.reader),
  );
}

export async function storeWordLists(db: Db, lists: readonly WordList[]): Promise<void> {
  await insertRows(db, "word_lists", lists, "skip");
}
