import { describe, expect, test } from "vitest";
import { member, PRICES, refusal, repository, type Seat, taxOf } from "../../testing/repository.ts";

const FILE = "shop/prices.py";
const intents = async (seat: Seat, input = {}) => (await seat.run("log", input)).revisions.map(({ intent }) => intent);

describe("log and blame", () => {
  test("follow a symbol through a rename and a move, and leave a successor of its name out", async () => {
    const alice = await repository();
    const { symbol_id } = await alice.run("show", { symbol: "tax" });
    await alice.as("bob").edit("tax", taxOf(5));
    await alice.run("rename", { symbol: "tax", name: "duty" });
    await alice.run("move", { symbol: "duty", path: "shop/duties.py" });
    const { symbol } = await alice.run("add", { path: FILE, source: "def tax():\n    pass\n", intent: "Another tax" });

    expect(await intents(alice, { target: "duty" })).toEqual([
      "Move duty to shop/duties.py",
      "Rename tax to duty",
      "Change tax",
      "Record shop",
    ]);
    expect(await intents(alice, { target: "tax" })).toEqual(["Another tax"]);
    expect((await alice.run("show", { symbol: "duty" })).symbol_id).toBe(symbol_id);
    expect(symbol?.symbol_id).not.toBe(symbol_id);
    const { entries } = await alice.run("blame", { target: "duty" });
    expect(entries.map(({ revision }) => revision?.intent)).toEqual(["Rename tax to duty", "Change tax"]);
  });

  test("a class's log has its methods' changes, and a removed symbol still has one", async () => {
    const alice = await repository();
    await alice.edit("Cart.size", "return 1", { body: true });
    await alice.run("remove", { symbol: "discount", intent: "Drop" });
    expect(await intents(alice, { target: "Cart" })).toEqual(["Change Cart.size", "Record shop"]);
    expect(await intents(alice, { target: "discount" })).toEqual(["Drop", "Record shop"]);
    expect(await intents(alice, { target: "README.md" })).toEqual(["Record shop"]);
  });

  test("merges that only carried a change, and other branches' work, are not listed", async () => {
    const trunk = await repository();
    const [bob, carol] = [await member(trunk, "bob"), await member(trunk, "carol")];
    await bob.edit("tax", taxOf(5));
    await carol.edit("tax", taxOf(4), { intent: "Never landed" });
    await trunk.edit("discount", "return 1", { body: true });
    await bob.run("sync");
    await bob.run("land");
    expect(await intents(trunk, { target: "tax" })).toEqual(["Change tax", "Record shop"]);
    expect(await intents(trunk, { target: "discount" })).toEqual(["Change discount", "Record shop"]);
    trunk.type(FILE, "len(items)", "0");
    const { entries } = await trunk.run("blame", { target: FILE });
    expect(entries.map(({ revision }) => revision?.agent_id)).toEqual(["bob", "alice", undefined, "owner", undefined]);
  });

  test("diff gives one revision's lines by symbol, with the file's line numbers", async () => {
    const alice = await repository();
    alice.write({ [FILE]: `import os\n${PRICES.replace("len(items)", "0")}` });
    await alice.commit();
    expect((await alice.run("diff", { rev: "HEAD" })).changes.map(({ address, patch }) => [address, patch])).toEqual([
      [undefined, "@@ -0,0 +1,1 @@\n+import os\n"],
      [
        `${FILE}#Cart.size`,
        "@@ -13,2 +14,2 @@\n     def size(self, items):\n-        return len(items)\n+        return 0\n",
      ],
    ]);
  });
});

describe("lineage", () => {
  async function withLineage() {
    const alice = await repository();
    await alice.edit("tax", taxOf(5), {
      lineage: { prompt: "Raise the TAX", model: "m1", run_id: "r1", tokens: 100, cost_usd: 0.1 },
    });
    await alice
      .as("bob")
      .edit("tax", taxOf(4), { intent: "Again", lineage: { model: "m2", trace_id: "t2", tokens: 20, cost_usd: 0.2 } });
    return alice;
  }

  test("why adds up who, what for and at what cost", async () => {
    const answer = await (await withLineage()).run("why", { symbol: "tax" });
    expect(answer).toMatchObject({ agents: ["bob", "alice", "owner"], tokens: 120, cost_usd: 0.3 });
    expect(answer.revisions[1]).toMatchObject({ prompt: "Raise the TAX", model: "m1" });
  });

  test("log filters by each part", async () => {
    const alice = await withLineage();
    for (const filter of [{ by: "alice" }, { model: "m1" }, { run: "r1" }, { prompt: "the tax" }, { minTokens: 50 }]) {
      expect(await intents(alice, filter)).toEqual(["Change tax"]);
    }
    for (const filter of [{ trace: "t2" }, { minCost: 0.15 }]) expect(await intents(alice, filter)).toEqual(["Again"]);
  });

  test("impact covers all that a model wrote, wherever it is now", async () => {
    const alice = await withLineage();
    await alice.as("carol").run("rename", { symbol: "tax", name: "duty" });
    const { symbols, impact } = await alice.run("impact", { model: "m2" });
    expect([symbols, impact].map((list) => list?.map(({ qualified_name }) => qualified_name))).toEqual([
      ["duty"],
      ["Cart.total", "pay"],
    ]);
  });

  test("a prompt can be erased, and the revision keeps its hash", async () => {
    const alice = await withLineage();
    const { erased } = await alice.run("prompt.erase", { run: "r1" });
    const [revision] = (await alice.run("log", { run: "r1" })).revisions;
    expect([revision?.revision, revision?.prompt]).toEqual([erased[0], undefined]);
  });
});

describe("undo", () => {
  test("keeps later work, and stops rather than overwrite it", async () => {
    const alice = await repository();
    const first = await alice.edit("tax", taxOf(5));
    await alice.as("bob").edit("discount", "return 1", { body: true });
    await alice.run("undo");
    expect(alice.read(FILE)).toBe(PRICES.replace("return 0", "return 1"));
    expect((await alice.run("undo", { revision: first.revision })).changed).toBe(false);
    const second = await alice.edit("tax", taxOf(4));
    await alice.as("bob").edit("tax", taxOf(3), { intent: "Bob's rate" });
    expect((await refusal(alice.run("undo", { revision: second.revision }), "conflict")).message).toContain(
      "Bob's rate",
    );
  });

  test("takes all by one agent or run in one revision, or none of them", async () => {
    const alice = await repository();
    const bob = alice.as("bob");
    await bob.edit("tax", taxOf(5), { lineage: { run_id: "r" } });
    await alice.edit("discount", "return 1", { body: true });
    await bob.edit("tax", taxOf(4), { lineage: { run_id: "r" } });
    await bob.run("rename", { symbol: "Cart.size", name: "count" });
    await alice.run("undo", { run: "r" });
    expect(alice.read(FILE)).toBe(PRICES.replace("return 0", "return 1").replace("size", "count"));
    await alice.run("undo", { by: "bob" });
    expect(alice.read(FILE)).toBe(PRICES.replace("return 0", "return 1"));
    await refusal(alice.run("undo", { by: "bob" }), "not_found");
  });

  test("of a rename reaches later callers; of an addition is refused while it has one", async () => {
    const alice = await repository();
    const renamed = await alice.run("rename", { symbol: "tax", name: "duty" });
    const added = await alice.run("add", { path: FILE, source: "def fee():\n    return 1\n", intent: "Add" });
    await alice.as("bob").edit("discount", "return duty(fee())", { body: true });
    await refusal(alice.run("undo", { revision: added.revision }), "contract");
    await alice.run("undo", { revision: renamed.revision });
    expect(alice.read(FILE)).toContain("return tax(fee())");
  });

  test("any operation can be undone, an undo too", async () => {
    const trunk = await repository();
    const bob = await member(trunk, "bob");
    await bob.edit("tax", taxOf(5));
    await trunk.edit("discount", "return 1", { body: true });
    await bob.run("sync");
    await bob.run("op.undo");
    expect(bob.read(FILE)).toBe(PRICES.replace("// 10", "// 5"));
    await bob.run("land");
    await bob.run("op.undo");
    expect(await trunk.recorded(FILE)).toBe(PRICES.replace("return 0", "return 1"));
    await trunk.as("bob").run("op.undo");
    expect(trunk.read(FILE)).toContain("// 5");

    await trunk.run("config", { key: "limits.depth", value: "3" });
    await trunk.run("op.undo");
    expect((await trunk.run("config")).settings["limits.depth"]).toBe(20);
    await trunk.run("branch", { name: "side" });
    await trunk.run("branch", { name: "side", delete: true });
    await trunk.run("op.undo");
    expect((await trunk.run("branch")).branches.map(({ branch }) => branch)).toEqual(["main", "bob", "side"]);
    await refusal(trunk.run("op.undo", { id: 1 }), "invalid");
  });
});
