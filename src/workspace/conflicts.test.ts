import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { member, PRICES, refusal, repository, SHOP, taxOf } from "../testing/repository.ts";

const FILE = "shop/prices.py";
const both = (rate: number, cut: number) => PRICES.replace("// 10", `// ${rate}`).replace("return 0", `return ${cut}`);

/** Bob's branch conflicts with the trunk in two symbols, and the trunk has a change that merges. */
async function inConflict(lineEnd = "\n") {
  const trunk = await repository({ ...SHOP, [FILE]: PRICES.replaceAll("\n", lineEnd) });
  const bob = await member(trunk, "bob");
  trunk.write({ [FILE]: both(5, 1).replaceAll("\n", lineEnd), "NEWS.md": "News\n" });
  await trunk.commit({ intent: "Raise both" });
  bob.write({ [FILE]: both(4, 2).replaceAll("\n", lineEnd) });
  await bob.commit({ intent: "Raise them more" });
  return { trunk, bob };
}

describe("on a branch", () => {
  test("a conflict names the symbol and both intents, and leaves the trunk alone", async () => {
    const { trunk, bob } = await inConflict();
    const { message } = await refusal(bob.run("land"), "conflict");
    expect(message).toContain(`${FILE}#tax between alice ("Raise both") and bob ("Raise them more")`);
    expect([await trunk.recorded(FILE), bob.read(FILE)]).toEqual([both(5, 1), both(4, 2)]);
  });

  test("sync writes markers, which nothing records by accident", async () => {
    const { bob } = await inConflict();
    await refusal(bob.run("sync"), "conflict");
    expect(bob.read(FILE)).toMatch(/^<{7} bob\n.*\/\/ 4\n={7}\n.*\/\/ 5\n>{7} main$/m);
    expect((await bob.run("status")).conflicts.map(({ address }) => address)).toEqual([
      `${FILE}#tax`,
      `${FILE}#discount`,
    ]);
    await refusal(bob.commit({ allowSyntaxErrors: true }), "conflict");
    await refusal(bob.run("land"), "conflict");
    bob.write({ [FILE]: both(4, 2) });
    await refusal(bob.commit(), "conflict");
  });

  test.each(["\n", "\r\n"])("resolve takes a side or new text, symbol by symbol (%j)", async (lineEnd) => {
    const { trunk, bob } = await inConflict(lineEnd);
    await refusal(bob.run("sync"), "conflict");
    await refusal(bob.run("resolve", { target: "discount", source: "def discount(:\n" }), "syntax");
    const first = await bob.run("resolve", { target: "discount", source: "def discount(amount):\n    return 3\n" });
    expect(first).toMatchObject({ changed: false, left: [`${FILE}#tax`] });
    expect(await bob.run("resolve", { target: "tax", side: "theirs" })).toMatchObject({ changed: true, left: [] });
    expect(await bob.changes()).toEqual([]);
    await bob.run("land");
    expect(await trunk.recorded(FILE)).toBe(both(5, 3).replaceAll("\n", lineEnd));
  });

  test("editing the markers away and committing settles it too", async () => {
    const { trunk, bob } = await inConflict();
    await refusal(bob.run("sync"), "conflict");
    bob.write({ [FILE]: both(3, 3), "README.md": "Mine\n" });
    await bob.commit();
    await bob.run("land");
    expect([await trunk.recorded(FILE), await trunk.recorded("README.md"), await trunk.recorded("NEWS.md")]).toEqual([
      both(3, 3),
      "Mine\n",
      "News\n",
    ]);
  });

  test("a sync can be given up, and other unrecorded work stays", async () => {
    const { bob } = await inConflict();
    bob.write({ "README.md": "Mine\n" });
    await refusal(bob.run("sync"), "conflict");
    await bob.run("sync", { abort: true });
    expect([bob.read(FILE), existsSync(join(bob.root, "NEWS.md"))]).toEqual([both(4, 2), false]);
    expect(await bob.changes()).toEqual(["modified README.md"]);
  });

  test("markers are never mixed into unrecorded work", async () => {
    const { bob } = await inConflict();
    bob.type(FILE, "len(items)", "0");
    expect((await refusal(bob.run("sync"), "conflict")).hint).toContain("cosm commit");
    expect(bob.read(FILE)).not.toContain("<<<<<<<");
  });

  test.each(["ours", "theirs"] as const)("a heading's underline is not taken for a marker (%s)", async (side) => {
    const trunk = await repository({ "a.md": "Start\n\nx\n\nEnd\n" });
    const bob = await member(trunk, "bob");
    trunk.type("a.md", "x", "Theirs\n------\ny");
    await trunk.commit();
    bob.type("a.md", "x", "Changes\n=======\nmine");
    await bob.commit();
    const expected = (side === "ours" ? bob : trunk).read("a.md");
    await refusal(bob.run("sync"), "conflict");
    await bob.run("resolve", { side });
    expect(await bob.recorded("a.md")).toBe(expected);
  });

  test.each([
    ["\n", ""],
    ["\r", "\r"],
    ["\r\n", ""],
  ])("a side comes back byte for byte (%j, ending in %j)", async (end, last) => {
    const text = (value: string) => `one${end}two${end}${value}${last}`;
    const trunk = await repository({ "a.txt": text("base") });
    const bob = await member(trunk, "bob");
    for (const [seat, value] of [
      [trunk, "theirs"],
      [bob, "ours"],
    ] as const) {
      seat.write({ "a.txt": text(value) });
      await seat.commit();
    }
    await refusal(bob.run("sync"), "conflict");
    await bob.run("resolve", { side: "theirs" });
    expect(await bob.recorded("a.txt")).toBe(text("theirs"));
  });

  test("a deletion or a binary file needs a choice", async () => {
    const trunk = await repository({ "a.bin": "\0a", "b.txt": "b\n" });
    const bob = await member(trunk, "bob");
    trunk.write({ "a.bin": "\0trunk" });
    rmSync(join(trunk.root, "b.txt"));
    await trunk.commit();
    bob.write({ "a.bin": "\0bob", "b.txt": "bob\n" });
    await bob.commit();
    await refusal(bob.run("sync"), "conflict");
    await refusal(bob.commit(), "conflict");
    bob.write({ "a.bin": "\0both" });
    await bob.run("resolve", { target: "b.txt", side: "ours" });
    await bob.run("land");
    expect([await trunk.recorded("a.bin"), await trunk.recorded("b.txt")]).toEqual(["\0both", "bob\n"]);
  });
});

describe("in a folder that follows the trunk", () => {
  async function heldBack() {
    const trunk = await repository();
    const bob = await member(trunk, "bob");
    trunk.type(FILE, "// 10", "// 4");
    await bob.edit("tax", taxOf(5), { intent: "Raise it" });
    await bob.run("land");
    return trunk;
  }

  test("a file whose unrecorded work conflicts stays as it is, and status says so", async () => {
    const trunk = await heldBack();
    expect((await trunk.run("status")).held_back).toEqual([
      { path: FILE, reason: `unrecorded work conflicts in ${FILE}#tax` },
    ]);
    expect((await refusal(trunk.commit(), "conflict")).message).toContain("Raise it");
    await trunk.edit("discount", "return 1", { body: true });
    expect([trunk.read(FILE), await trunk.recorded(FILE)]).toEqual([both(4, 1), both(5, 1)]);
  });

  test("sync marks it, resolve settles it, and commit records it", async () => {
    const trunk = await heldBack();
    expect((await refusal(trunk.run("sync"), "conflict")).message).toContain('bob ("Raise it")');
    await refusal(trunk.commit({ allowSyntaxErrors: true }), "conflict");
    await trunk.run("resolve", { target: FILE, side: "ours" });
    await trunk.commit();
    expect(await trunk.recorded(FILE)).toBe(both(4, 0));
    expect(await trunk.run("status")).toMatchObject({ changes: [], held_back: [], conflicts: [] });
  });

  test("restore drops the unrecorded side", async () => {
    const trunk = await heldBack();
    await trunk.run("restore", { targets: [FILE] });
    expect(await trunk.run("status")).toMatchObject({ changes: [], held_back: [] });
    expect(trunk.read(FILE)).toBe(both(5, 0));
  });
});
