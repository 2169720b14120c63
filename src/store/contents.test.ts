import fc from "fast-check";
import { expect, test } from "vitest";
import { sha256 } from "../model/hash.ts";
import { dump, emptyStore, universeFile, withDatabase } from "../testing/database.ts";
import { PRICES, refusal, repository, taxOf } from "../testing/repository.ts";
import { readContents, storeContents } from "./contents.ts";

const contentOf = (bytes: Uint8Array, cuts: number[] = []) => ({ hash: sha256(bytes), bytes, cuts });

test("any bytes come back, wherever they are cut", async () => {
  const { store } = await emptyStore();
  // Repeats make pieces that are shared, and ones long enough to be compressed.
  const bytes = fc
    .tuple(fc.uint8Array({ maxLength: 40 }), fc.constantFrom(1, 2, 500))
    .map(([unit, times]) => Buffer.concat(Array(times).fill(unit)));
  const cuts = fc.array(fc.oneof(fc.integer({ min: -2, max: 50 }), fc.nat(20_000)));
  const batches = fc.array(fc.tuple(bytes, cuts), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(batches, async (batch) => {
      const contents = batch.map((parts) => contentOf(...parts));
      await store.write((db) => storeContents(db, contents));
      const hashes = contents.map(({ hash }) => hash);
      const read = await store.read((db) => readContents(db, hashes));
      for (const { hash, bytes } of contents) expect(read.get(hash)?.toString("hex")).toBe(bytes.toString("hex"));
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("a file of more pieces than one statement takes comes back", async () => {
  const { store } = await emptyStore();
  const numbers = Array.from({ length: 1234 }, (_, at) => at);
  const content = contentOf(
    Buffer.from(Uint32Array.from(numbers).buffer),
    numbers.map((at) => at * 4),
  );
  await store.write((db) => storeContents(db, [content]));
  expect((await store.read((db) => readContents(db, [content.hash]))).get(content.hash)).toEqual(content.bytes);
});

test("an edit stores only the piece that changed", async () => {
  const alice = await repository({ "prices.py": PRICES });
  const pieces = () =>
    withDatabase(universeFile(alice.root), (database) =>
      database.prepare<[], string>("select cast(bytes as text) from pieces order by id").pluck().all(),
    );
  const { length } = pieces();
  await alice.edit("tax", taxOf(5));
  expect(
    pieces()
      .slice(length)
      .map((piece) => piece.trim()),
  ).toEqual([taxOf(5).trim()]);
});

test.each([
  ["pieces", "bytes = x'00' where id = new.id"],
  ["contents", "pieces = '[1]' where hash = new.hash"],
  ["trees", "entries = cast('[]' as blob) where hash = new.hash"],
  ["revisions", "intent = 'garbled' where hash = new.hash"],
])("a row of %s that is garbled as it is written stops the transaction", async (table, change) => {
  const alice = await repository({ "prices.py": PRICES });
  const file = universeFile(alice.root);
  withDatabase(file, (database) =>
    database.exec(`create trigger garble after insert on ${table} begin update ${table} set ${change}; end`),
  );
  const before = dump(file);
  await refusal(alice.edit("tax", taxOf(5)), "damaged");
  expect(dump(file)).toBe(before);
  expect(alice.read("prices.py")).toBe(PRICES);
});

test("a new file is not acknowledged on top of a damaged piece that it shares", async () => {
  const { file, store } = await emptyStore();
  await store.write((db) => storeContents(db, [contentOf(Buffer.from("shared one"), [7])]));
  withDatabase(file, (database) => database.exec("update pieces set bytes = x'00' where id = 1"));
  await refusal(
    store.write((db) => storeContents(db, [contentOf(Buffer.from("shared two"), [7])])),
    "damaged",
  );
});
