import { type CompiledQuery, sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { asCosmError } from "../../model/errors.ts";
import { sha256 } from "../../model/hash.ts";
import type { Db } from "../../store/schema.ts";
import { openSqliteStore } from "../../store/sqlite.ts";
import type { Store } from "../../store/store.ts";
import { dump, universeFile } from "../../testing/database.ts";
import { member, PRICES, repository, type Seat, taxOf } from "../../testing/repository.ts";
import { universeOver } from "../local.ts";
import type { WriteRequest } from "../requests.ts";

const FILE = "shop/prices.py";
const TAXED = PRICES.replace("// 10", "// 5");
const fileOf = (text: string) => ({ kind: "file" as const, hash: sha256(text) });

async function storeOf({ root }: Seat) {
  const store = await openSqliteStore(universeFile(root));
  onTestFinished(() => store.close());
  return store;
}

/** Calls `step` after each statement that writes, and on both sides of each commit. */
function stepping(store: Store, step: (name: string) => void): Store {
  const watch = (db: Db) => {
    const executor = db.getExecutor();
    const execute = executor.executeQuery.bind(executor);
    executor.executeQuery = async <Row>(query: CompiledQuery) => {
      const result = await execute<Row>(query);
      if (result.numAffectedRows !== undefined) step("statement");
      return result;
    };
    return db;
  };
  return {
    ...store,
    async write(work) {
      const result = await store.write(async (db) => {
        const pending = await work(watch(db));
        step("before the commit");
        return pending;
      });
      step("after the commit");
      return result;
    },
  };
}

function requestOf(more: Pick<WriteRequest, "action" | "at">): WriteRequest {
  const lineage = { prompt: "Halve it" };
  return { agent: "alice", requestId: "the same", operation: more.action.type, intent: "Try", lineage, ...more };
}

function commitOf(text: string) {
  const file = { path: FILE, base: fileOf(PRICES), entry: fileOf(text), bytes: Buffer.from(text) };
  return requestOf({ action: { type: "commit", targets: [] }, at: { files: [file] } });
}

const WRITES: Record<string, (alice: Seat) => Promise<WriteRequest>> = {
  async edit(alice) {
    await alice.run("lease.acquire", { symbols: ["tax"], ttl: 3600 });
    const action = { type: "edit" as const, edits: [{ op: "edit" as const, symbol: "tax", source: taxOf(5) }] };
    return { ...requestOf({ action }), options: { release: true } };
  },
  commit: async () => commitOf(TAXED),
  async land(alice) {
    await (await member(alice, "bob")).edit("tax", taxOf(5));
    return requestOf({ action: { type: "land", branch: "bob" } });
  },
  async undo(alice) {
    await alice.edit("tax", taxOf(5));
    const { revision } = await alice.edit("tax", taxOf(2));
    return requestOf({ action: { type: "undo", revision } });
  },
};

test.each(Object.entries(WRITES))(
  "%s: a fault at any statement leaves no trace, and a retry after a lost answer applies once",
  async (_name, prepare) => {
    const alice = await repository();
    const request = await prepare(alice);
    const file = universeFile(alice.root);
    const [before, { operations }] = [dump(file), await alice.run("op.log")];
    let steps: string[] = [];
    let failAt = 0;
    const universe = await universeOver(
      stepping(await storeOf(alice), (name) => {
        if (steps.push(name) === failAt) throw new Error("injected fault");
      }),
    );
    while (steps.at(-1) !== "after the commit") {
      expect(dump(file), `after a fault at step ${failAt}`).toBe(before);
      [steps, failAt] = [[], failAt + 1];
      await expect(universe.write(request)).rejects.toThrow("injected fault");
    }
    expect(failAt).toBeGreaterThan(10);

    const after = dump(file);
    const receipt = await universe.write(request);
    expect(dump(file)).toBe(after);
    expect(receipt).toMatchObject({ changed: true, revision: await universe.revisionOf({ revision: "main" }) });
    expect((await alice.run("op.log")).operations).toHaveLength(operations.length + 1);
    expect(await alice.recorded(FILE)).toBe(TAXED);
    expect((await alice.run("fsck")).problems).toEqual([]);
  },
);

test("a request that is sent twice at once applies once", async () => {
  const alice = await repository();
  const [first, second] = await Promise.all([1, 2].map(() => alice.universe.write(commitOf(TAXED))));
  expect(second).toEqual(first);
  expect((await alice.run("log")).revisions).toHaveLength(2);
});

test("a full database refuses the write, says so, and takes it once there is room", async () => {
  const alice = await repository();
  const store = await storeOf(alice);
  const universe = await universeOver(store);
  const limitPages = (pages: number) => store.read((db) => sql.raw(`pragma max_page_count = ${pages}`).execute(db));
  const text = `${PRICES}\nTABLE = "${Array.from({ length: 2000 }, (_, at) => sha256(String(at))).join(" ")}"\n`;
  const before = dump(universeFile(alice.root));

  await limitPages(1);
  const error = await universe.write(commitOf(text)).catch(asCosmError);
  expect(error).toMatchObject({ code: "io", hint: expect.stringContaining("Free some space") });
  expect(dump(universeFile(alice.root))).toBe(before);

  await limitPages(1_000_000);
  await universe.write(commitOf(text));
  expect(await alice.recorded(FILE)).toBe(text);
  expect((await alice.run("fsck")).problems).toEqual([]);
});
