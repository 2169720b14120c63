import { expect, test } from "vitest";
import { pagesOf } from "../testing/contract/depot.ts";
import { emptyStore } from "../testing/database.ts";
import { refusal } from "../testing/repository.ts";
import { type Page, writePage } from "./copy.ts";
import { insertRows } from "./rows.ts";

test.each<Partial<Page>>([
  { table: "sqlite_schema" },
  { columns: ["file", "file"] },
  { columns: ["file", 'key") values (1, 1); --'] },
  { rows: [[1]] },
  { rows: [[1, "2"]] },
  { rows: [[1, null]] },
  { rows: [[1, 2 ** 63]] },
])("a page with %j is refused", async (fault) => {
  const { store } = await emptyStore();
  await refusal(
    writePage(store, { table: "index_keys", columns: ["file", "key"], rows: [[1, 2]], ...fault }),
    "invalid",
  );
  expect(await pagesOf(store)).toEqual([]);
});

test("large rows come a few to a page", async () => {
  const { store } = await emptyStore();
  const rows = ["a", "b", "c"].map((revision) => ({ revision, prompt: revision.repeat(3_000_000) }));
  await store.write((db) => insertRows(db, "prompts", rows));
  expect((await pagesOf(store)).map((page) => page.rows.map(([revision]) => revision))).toEqual([["a", "b"], ["c"]]);
});
