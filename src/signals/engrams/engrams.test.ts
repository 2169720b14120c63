import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, type TestContext, test } from "vitest";
import { openSqlite } from "../../model/sqlite-file.ts";
import { testBus } from "../../testing/dendrites.ts";
import { realDatabases } from "../../testing/postgres.ts";
import { type Fields, newEventId } from "../envelope.ts";
import { engram } from "../participants/engram.ts";
import type { ImprintOp } from "../participants/payloads.ts";

const newDatabase = realDatabases();

function newFile() {
  const folder = mkdtempSync(join(tmpdir(), "cosm-engram-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "notes.db");
}

async function open(store: string, id = "notes") {
  const opened = await engram({ id, store }).open();
  onTestFinished(() => opened.close());
  const hits = (query = {}, filters = {}, minConfidence = 0) => opened.recall({ query, filters, minConfidence });
  return {
    ...opened,
    hits,
    write: (op: ImprintOp, entry: Fields, mergeKey?: string, traceId = "trc_a") =>
      opened.imprint({ id: newEventId(), traceId, op, entry, mergeKey }),
    contents: async (...recall: Parameters<typeof hits>) => (await hits(...recall)).map(({ entry }) => entry.content),
  };
}

describe.for<[string, (context: TestContext) => Promise<string> | string]>([
  ["memory", () => "memory"],
  ["SQLite", () => `sqlite:${newFile()}`],
  ["PostgreSQL", (context) => newDatabase(context)],
])("an engram in %s", ([name, newStore]) => {
  test("adds, appends, upserts, merges and deletes", async (context) => {
    const { write, contents, hits } = await open(await newStore(context));
    expect(await write("add", { id: "a", content: 1 })).toEqual({ id: "a", version: 1 });
    await expect(write("add", { id: "a", content: 0 })).rejects.toMatchObject({ code: "exists" });
    expect((await write("append", { id: "a", content: 2 })).id).toMatch(/^eng_[0-9A-Z]{26}$/);
    await expect(write("merge", { content: 0 }, "k")).rejects.toMatchObject({ code: "not_found" });
    await expect(write("upsert", { content: 0 })).rejects.toMatchObject({ code: "invalid" });
    await write("upsert", { content: "gone" }, "k");
    await write("upsert", { content: { list: [1, 2], deep: { x: 1 } }, tags: ["old"] }, "k");
    await write("merge", { content: { list: [2, 3], deep: { y: 2 } }, tags: ["new"] }, "k");
    expect(await hits({ merge_key: "k" })).toMatchObject([
      { entry: { version: 3, tags: ["old", "new"], content: { list: [1, 2, 3], deep: { x: 1, y: 2 } } } },
    ]);
    await write("delete", {}, "k");
    await write("delete", { id: "a" });
    expect([await write("delete", { id: "a" }), await contents()]).toEqual([{}, [2]]);
  });

  test("finds by text, tag, time and confidence, across pages, and keeps any text", async (context) => {
    const { write, contents } = await open(await newStore(context));
    const odd = JSON.parse('{"__proto__": "a\\u0000\\u0001\\r\\n\\ud83c?"}');
    await write("add", { content: odd }, "\0?\ud83c");
    await write("add", { content: "ÉTÉ", tags: ["a", "b"] });
    await write("add", { content: { season: "un été chaud" }, tags: ["a"] });
    for (let count = 0; count < 200; count++) await write("add", { content: count });
    expect(await contents({ text: "été" })).toEqual(["ÉTÉ", { season: "un été chaud" }]);
    expect(await contents({ text: "été" }, {}, 0.5)).toEqual(["ÉTÉ"]);
    expect(await contents({ tag: "a" }, { tags: ["b"] })).toEqual(["ÉTÉ"]);
    expect(await contents({ top_k: 2 }, { since: "2001-01-01" })).toEqual([199, 198]);
    expect(await contents({}, { until: "2001-01-01" })).toEqual([]);
    await write("merge", { content: { constructor: 1 } }, "\0?\ud83c");
    expect(JSON.stringify(await contents({ merge_key: "\0?\ud83c" }))).toBe(
      JSON.stringify([{ ...odd, constructor: 1 }]),
    );
  });

  test("a rollback restores entries exactly, and spares what is committed or another's", async (context) => {
    const { write, hits, contents, commit, rollback } = await open(await newStore(context));
    for (const key of ["x", "y", "z"]) await write("upsert", { content: { key } }, key, "trc_kept");
    await commit("trc_kept");
    const before = await hits();
    await write("upsert", { content: { n: 1 } }, "y");
    await write("merge", { content: { m: 2 } }, "y");
    await write("delete", {}, "x");
    await write("append", { content: "new" });
    expect([await rollback("trc_a"), await rollback("trc_a"), await rollback("trc_kept")]).toEqual([4, 0, 0]);
    expect(await hits()).toEqual(before);
    await write("upsert", { content: "mine" }, "z");
    await write("upsert", { content: "theirs" }, "z", "trc_b");
    expect([await rollback("trc_a"), await contents({ merge_key: "z" })]).toEqual([0, ["theirs"]]);
  });

  test("replicas hold each write once, and the three modes of recall cross the bus", async (context) => {
    const bus = await testBus();
    const store = await newStore(context);
    await bus.join(engram({ id: "notes", store }), engram({ id: "other", store }));
    const { imprint, recall } = await bus.join(engram({ id: "notes", store }));
    await imprint("notes", { content: "a long note" }, { op: "append" });
    await imprint("other", { content: "note" });
    await bus.seen("IMPRINTED", 3);
    const contents = async (mode: "all" | "merge") =>
      (await recall({ kind: "keyvalue" }, { text: "note" }, { mode })).map(({ entry }) => entry.content);
    expect(await recall("notes")).toHaveLength(1);
    await expect.poll(() => contents("all")).toEqual(["note", "a long note", "a long note"]);
    await expect.poll(() => contents("merge")).toEqual(["note", "a long note"]);
    await expect(imprint("notes", {}, { op: "merge", mergeKey: "k" })).rejects.toThrow("No entry has the merge key k");
  });

  if (name === "memory") return;
  test("entries and the journal outlast the process", async (context) => {
    const store = await newStore(context);
    const first = await open(store);
    await first.write("add", { content: "kept" }, undefined, "trc_kept");
    await first.write("add", { content: "undone" });
    await first.close();
    const { commit, rollback, contents } = await open(store);
    await commit("trc_kept");
    expect([await rollback("trc_kept"), await rollback("trc_a"), await contents()]).toEqual([0, 1, ["kept"]]);
  });
});

test("the journal keeps only the newest writes", async () => {
  const { write, rollback } = await open("memory");
  for (let count = 0; count < 11_000; count++) await write("upsert", { content: count }, "k");
  expect(await rollback("trc_a")).toBe(10_001);
});

test("refuses a newer format, another kind of file and an unknown store", async () => {
  const file = newFile();
  await (await open(`sqlite:${file}`)).close();
  openSqlite(file).exec("update engram_format set version = 2").close();
  await expect(open(`sqlite:${file}`)).rejects.toMatchObject({ code: "newer_format" });
  writeFileSync(file, "This is no database, and it is long enough to have had a header.");
  await expect(open(`sqlite:${file}`)).rejects.toThrow("Cannot keep an engram");
  expect(() => engram({ id: "notes", store: "redis://a:secret@b" })).toThrow(
    /^The engram notes names no kind of store$/,
  );
});
