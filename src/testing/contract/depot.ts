import { expect, onTestFinished, type TestContext, test } from "vitest";
import { type Page, readPages, writePage } from "../../store/copy.ts";
import type { Depot } from "../../store/depot.ts";
import { insertRows, readMeta, takeNumbers, writeMeta } from "../../store/rows.ts";
import type { Store } from "../../store/store.ts";
import { universeOver } from "../../universe/local.ts";
import { emptyStore } from "../database.ts";
import { newId } from "../postgres.ts";
import { refusal } from "../repository.ts";
import { recording, taxEdit } from "./harness.ts";
import { everyAnswer } from "./reading.ts";

export async function pagesOf(store: Store) {
  const pages: Page[] = [];
  await readPages(store, async (page) => void pages.push(page));
  return pages;
}

export function depotContract(depotOf: (context: TestContext) => Promise<Depot>) {
  const newStore = async (context: TestContext) => {
    const store = await (await depotOf(context)).createStore(newId());
    onTestFinished(() => store.close());
    return store;
  };

  test("makes, opens and drops stores, which share nothing", async (context) => {
    const [depot, other, id] = [await depotOf(context), await newStore(context), newId()];
    const made = await depot.createStore(id);
    await made.write((db) => writeMeta(db, "name", "one"));
    await made.close();
    await refusal(depot.createStore(id), "exists");
    await refusal(depot.createStore("../x; drop"), "invalid");
    const opened = await depot.openStore(id);
    expect([...(await opened.read(readMeta)), ...(await other.read(readMeta))]).toEqual([["name", "one"]]);
    expect(await opened.integrityProblems()).toEqual([]);
    await opened.close();
    await depot.dropStore(id);
    await depot.dropStore(id);
    await refusal(depot.openStore(id), "not_found");
  });

  test("commits all of a write or none, also when a statement fails that nobody waited for", async (context) => {
    const store = await newStore(context);
    const row = { revision: "r", prompt: "p" };
    const twice = store.write(async (db) => {
      await writeMeta(db, "name", "lost");
      for (const _ of [1, 2]) await insertRows(db, "prompts", [row]);
    });
    await expect(twice).rejects.toThrow(/unique/i);
    expect(await pagesOf(store)).toEqual([]);
    const numbers = await Promise.all([1, 2, 3].map(() => store.write((db) => takeNumbers(db, "n", 2 ** 40))));
    expect(numbers).toEqual([1, 2 ** 40 + 1, 2 ** 41 + 1]);
  });

  test("runs no statement after its transaction has ended", async (context) => {
    const store = await newStore(context);
    const ended = await store.write(async (db) => db);
    await expect(insertRows(ended, "prompts", [{ revision: "r", prompt: "p" }])).rejects.toThrow(
      /has ended|already committed/,
    );
    expect(await pagesOf(store)).toEqual([]);
  });

  test("orders and keeps text as SQLite does", async (context) => {
    const texts = [
      "b",
      "B",
      "a\0",
      "a\u0001",
      "a\u0001\u0001",
      "a\u0002",
      "a",
      "é",
      "😀",
      "\uffff",
      "x\ud800",
      "_",
      "\\",
    ];
    const stores = [await newStore(context), (await emptyStore()).store];
    const rows = texts.map((text) => ({ revision: text, prompt: text }));
    for (const store of stores) await store.write((db) => insertRows(db, "prompts", rows));
    expect(await pagesOf(stores[0])).toEqual(await pagesOf(stores[1]));
  });

  test("takes a SQLite universe page by page, twice, and then gives the same rows and answers", async (context) => {
    const [{ store: source }, copy] = [await emptyStore(), await newStore(context)];
    const original = await universeOver(source);
    await recording()(original);
    await original.write(taxEdit(5));
    const keys = Array.from({ length: 5001 }, (_, at) => ({ file: 999, key: -(2 ** 45) + at }));
    await source.write((db) => insertRows(db, "index_keys", keys));
    const pages = await pagesOf(source);
    expect(pages.filter(({ table }) => table === "index_keys")).toHaveLength(2);
    for (const page of [...pages, ...pages]) await writePage(copy, page);
    expect(await pagesOf(copy)).toEqual(pages);
    expect(await everyAnswer(await universeOver(copy))).toEqual(await everyAnswer(original));
  });
}
