import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { initUniverse } from "../../index.ts";
import { dump, universeFile, withDatabase } from "../../testing/database.ts";
import { refusal, repository, scratch, taxOf } from "../../testing/repository.ts";

async function damagedBy(statement: string) {
  const alice = await repository();
  await alice.edit("tax", taxOf(5));
  const graph = await alice.run("graph.export");
  withDatabase(universeFile(alice.root), (database) => expect(database.prepare(statement).run().changes).not.toBe(0));
  return { alice, graph };
}

const TAX_PIECE = "cast(bytes as text) like 'def tax%// 5%'";

test.each([
  [`update pieces set bytes = x'00' where ${TAX_PIECE}`, "piece", /Piece \d+/],
  [`update pieces set codec = 1 where ${TAX_PIECE}`, "content", /shop\/prices.py in revision .* does not match/],
  [`delete from pieces where ${TAX_PIECE}`, "content", /shop\/prices.py/],
  ["delete from contents where size = 0", "content", /shop\/__init__.py in revision .* is missing/],
  ["delete from trees where cast(entries as text) like '%prices.py%'", "tree", /folder shop\//],
  ["update trees set entries = x'00'", "tree", /folder \.\//],
  ["update revisions set agent_id = 'another' where sequence = 1", "revision", /does not match its hash/],
  ["update revisions set parents = '[' where sequence = 2", "revision", /Revision/],
  ["delete from revisions where sequence = 1", "revision", /lost its parent/],
  ["delete from revisions where sequence = 2", "branch", /Branch main/],
  ["delete from branches", "branch", /main/],
])("names what is stored and cannot be repaired, after: %s", async (statement, kind, message) => {
  const { alice } = await damagedBy(statement);
  const before = dump(universeFile(alice.root));
  const { ok, problems, repaired } = await alice.run("fsck", { repair: true });
  expect(problems).toContainEqual({ kind, message: expect.stringMatching(message), repairable: false });
  expect({ ok, repaired }).toEqual({ ok: false, repaired: [] });
  expect(dump(universeFile(alice.root))).toBe(before);
});

test.each([
  ["delete from index_symbols where name = 'tax'", /symbols of shop\/prices.py/],
  ["update index_edges set exact = 0 where to_name = 'tax'", /edges from shop\/prices.py/],
  ["delete from index_keys", /lookups of shop\/checkout.py/],
  ["insert into index_files values (99, 'gone.py', 'none', '')", /gone.py/],
  ["update analyses set outline = '{'", /cached parse of shop\/prices.py/],
  ["delete from analyses", /cached parse/],
  ["update meta set value = 'none' where key = 'index.tree'", /another tree/],
])("names what is derived and rebuilds only that, after: %s", async (statement, message) => {
  const { alice, graph } = await damagedBy(statement);
  const stored = () => dump(universeFile(alice.root)).match(/^INSERT INTO "(?!index_|analyses|meta).*/gm);
  const before = stored();
  const { problems } = await alice.run("fsck");
  expect(problems).toContainEqual({ kind: "index", message: expect.stringMatching(message), repairable: true });
  expect(await alice.run("fsck", { repair: true })).toEqual({ ok: true, problems: [], repaired: problems });
  expect(await alice.run("graph.export")).toEqual(graph);
  expect(stored()).toEqual(before);
});

test("damaged bytes are never written out as a file", async () => {
  const { alice } = await damagedBy(`update pieces set bytes = x'00' where ${TAX_PIECE}`);
  await refusal(alice.run("materialize", { dir: scratch() }), "damaged");
});

test("a damaged backup does not take the universe's place", async () => {
  const alice = await repository();
  const { file: from } = await alice.run("backup", { file: join(scratch(), "backup.db") });
  writeFileSync(from, readFileSync(from, "latin1").replace("amount // 10", "amount // 99"), "latin1");
  const before = dump(universeFile(alice.root));
  await refusal(initUniverse(alice.root, { from }), "damaged");
  expect(dump(universeFile(alice.root))).toBe(before);
});
