import fc from "fast-check";
import { expect, test } from "vitest";
import type { Entry } from "../model/files.ts";
import { sha256 } from "../model/hash.ts";
import { emptyStore } from "../testing/database.ts";
import { refusal } from "../testing/repository.ts";
import { EMPTY_TREE, type TreeEdit, Trees } from "./trees.ts";

type Model = Map<string, Entry>;

const fileOf = (text: string): Entry => ({ kind: "file", hash: sha256(text) });
const names = fc.constantFrom("a", "a.b", "__proto__", "constructor", "😀");
const paths = fc.array(names, { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
const entries = fc.record(
  { kind: fc.constantFrom("file", "executable", "link"), hash: fc.constantFrom(sha256("1"), sha256("2"), EMPTY_TREE) },
  { noNullPrototype: true },
);
const edits = fc.array(fc.tuple(paths, fc.option(entries, { nil: undefined, freq: 2 })), { maxLength: 5 });

function edited(model: Model, batch: readonly TreeEdit[]) {
  return new Map([...new Map([...model, ...batch])].filter(([, entry]) => entry)) as Model;
}

const hasClash = (model: Model) =>
  [...model.keys()].some((file) => [...model.keys()].some((path) => path.startsWith(`${file}/`)));

function differences(old: Model, next: Model) {
  const all = [...new Set([...old.keys(), ...next.keys()])];
  return all
    .map((path) => ({ path, before: old.get(path), after: next.get(path) }))
    .filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after));
}

const sorted = <Item extends { path: string }>(items: Item[]) =>
  items.toSorted((left, right) => (left.path < right.path ? -1 : 1));

test("updating, storing, listing and comparing agree with a plain map", async () => {
  const { store } = await emptyStore();
  const property = fc.asyncProperty(fc.array(edits, { maxLength: 8 }), (batches) =>
    store.write(async (db) => {
      let [tree, model]: [string, Model] = [EMPTY_TREE, new Map()];
      for (const batch of batches) {
        const [writer, reader, next] = [new Trees(db, new Map()), new Trees(db, new Map()), edited(model, batch)];
        if (hasClash(next)) {
          await refusal(writer.update(tree, batch), "conflict");
          continue;
        }
        const updated = await writer.update(tree, batch);
        await writer.store(updated);
        expect(new Map((await reader.list(updated)).map(({ path, ...entry }) => [path, entry]))).toEqual(next);
        expect(sorted(await reader.diff(tree, updated))).toEqual(sorted(differences(model, next)));
        for (const [path] of batch) expect(await reader.entry(updated, path)).toEqual(next.get(path));
        expect(await writer.update(EMPTY_TREE, [...next].reverse()), "a name depends on the files alone").toBe(updated);
        [tree, model] = [updated, next];
      }
    }),
  );
  await fc.assert(property, { seed: 2, numRuns: 120 });
});

test("a file and a folder can trade places in one update", async () => {
  const { store } = await emptyStore();
  await store.read(async (db) => {
    const trees = new Trees(db, new Map());
    const entry = fileOf("text");
    const withFile = await trees.update(EMPTY_TREE, [["a", entry]]);
    const withFolder = await trees.update(withFile, [
      ["a/b", entry],
      ["a", undefined],
    ]);
    expect(await trees.diff(withFile, withFolder)).toEqual([
      { path: "a", before: entry },
      { path: "a/b", after: entry },
    ]);
    expect(
      await trees.update(withFolder, [
        ["a", entry],
        ["a/b", undefined],
      ]),
    ).toBe(withFile);
  });
});
