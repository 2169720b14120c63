import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { member, PRICES, refusal, repository, type Seat, seatAt, taxOf } from "../../testing/repository.ts";

const FILE = "shop/prices.py";
const taxed = (divisor: number) => PRICES.replace("// 10", `// ${divisor}`);

/** Collects a day from now, so that nothing is spared for having happened in the same millisecond. */
async function collect(seat: Seat, keepDays = 0) {
  vi.setSystemTime(Date.now() + 86_400_000);
  onTestFinished(() => void vi.useRealTimers());
  const { removed } = await seat.run("gc", { keepDays });
  expect((await seat.run("fsck")).problems).toEqual([]);
  return removed;
}

function stateFilesWith({ root }: Seat, text: string) {
  const folder = join(root, ".cosm");
  // The -shm file holds no rows, and Windows cannot read it while it is locked.
  const names = readdirSync(folder).filter((name) => !name.endsWith("-shm"));
  return names.filter((name) => readFileSync(join(folder, name)).includes(text));
}

async function withDeletedBranch() {
  const alice = await repository();
  await alice.run("switch", { branch: "idea", create: true });
  await alice.edit("tax", taxOf(777_333), { lineage: { prompt: "A passing thought" } });
  await alice.run("switch", { branch: "main" });
  await alice.run("branch", { name: "idea", delete: true, force: true });
  return alice;
}

describe("gc keeps", () => {
  test("all of history, with its symbols' ids", async () => {
    const alice = await repository();
    const { symbol } = await alice.edit("tax", taxOf(5));
    await alice.run("rename", { symbol: "tax", name: "levy" });
    await (await member(alice, "bob")).edit("discount", "return 1", { body: true });
    expect(await collect(alice)).toMatchObject({ revisions: 0, trees: 0, contents: 0, pieces: 0 });
    expect(await alice.recorded(FILE, "HEAD~2")).toBe(PRICES);
    expect((await alice.run("show", { symbol: "levy", rev: "bob" })).symbol_id).toBe(symbol?.symbol_id);
  });

  test("the base of a file that is held back, though no revision has it", async () => {
    const alice = await repository();
    const bob = await member(alice, "bob");
    alice.type(FILE, "// 10", "// 3");
    await bob.edit("tax", taxOf(5));
    await bob.run("land");
    await alice.edit("discount", "return 1", { body: true });
    await collect(bob);
    await refusal(alice.run("sync"), "conflict");
    await alice.run("resolve", { side: "ours" });
    expect(alice.read(FILE)).toBe(taxed(3).replace("return 0", "return 1"));
  });

  test.each([
    ["settled", (bob: Seat) => bob.run("resolve", { side: "theirs" }), taxed(5), "# Store\n\nPrices.\n\nPaying.\n"],
    ["given up", (bob: Seat) => bob.run("sync", { abort: true }), taxed(3), "# Shop\n\nPrices.\n\nPaying.\n"],
  ])("what a sync under way needs in order to be %s", async (_end, finish, prices, readme) => {
    const alice = await repository();
    const bob = await member(alice, "bob");
    bob.write({ [FILE]: taxed(3) });
    bob.type("README.md", "Checkout", "Paying");
    await bob.commit();
    alice.write({ [FILE]: taxed(5) });
    alice.type("README.md", "Shop", "Store");
    await alice.commit();
    await refusal(bob.run("sync"), "conflict");
    await collect(alice);
    await finish(bob);
    expect([bob.read(FILE), bob.read("README.md")]).toEqual([prices, readme]);
    expect(await bob.changes()).toEqual([]);
  });

  test("a deleted branch while that can be undone", async () => {
    const alice = await withDeletedBranch();
    await collect(alice, 2);
    await alice.run("op.undo");
    expect(await alice.recorded(FILE, "idea")).toBe(taxed(777_333));
  });

  test("work that a restore replaced while that can be undone", async () => {
    const alice = await repository();
    alice.write({ [FILE]: taxed(3) });
    await alice.run("restore", { targets: [FILE] });
    await collect(alice, 2);
    await alice.run("op.undo");
    expect(alice.read(FILE)).toBe(taxed(3));
  });
});

test("gc drops a deleted branch once it is old enough, and undoing the deletion is then refused", async () => {
  const alice = await withDeletedBranch();
  expect(stateFilesWith(alice, "777333")).not.toEqual([]);
  expect(await collect(alice)).toMatchObject({ revisions: 1, contents: 1, pieces: 1 });
  expect([...stateFilesWith(alice, "777333"), ...stateFilesWith(alice, "A passing thought")]).toEqual([]);
  await expect(alice.run("op.undo")).rejects.toThrow();
  expect((await alice.run("fsck")).problems).toEqual([]);
});

test("an erased prompt is in no file, though another has the universe open", async () => {
  const alice = await repository();
  const other = await seatAt(alice.root, "bob");
  const { revision } = await alice.edit("tax", taxOf(5), { lineage: { prompt: "Said in confidence. ".repeat(500) } });
  await other.edit("discount", "return 1", { body: true, lineage: { prompt: "Said in public" } });
  expect(stateFilesWith(alice, "in confidence")).not.toEqual([]);
  await alice.run("prompt.erase", { revisions: [revision] });
  expect(stateFilesWith(alice, "in confidence")).toEqual([]);
  expect((await other.run("log")).revisions.map(({ prompt }) => prompt)).toEqual([
    "Said in public",
    undefined,
    undefined,
  ]);
  expect((await alice.run("fsck")).problems).toEqual([]);
});
