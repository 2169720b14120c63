import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { member, PRICES, refusal, repository, SHOP, taxOf } from "../../testing/repository.ts";

const FILE = "shop/prices.py";

describe("commit", () => {
  test("records only the symbols, files or folders that are named", async () => {
    const alice = await repository();
    alice.write({
      [FILE]: PRICES.replace("// 10", "// 5").replace("len(items)", "7"),
      "docs/a.md": "a\n",
      "b.md": "b\n",
    });
    await alice.commit({ targets: ["Cart", "docs"] });
    expect(await alice.recorded(FILE)).toBe(PRICES.replace("len(items)", "7"));
    expect(await alice.changes()).toEqual(["added b.md", `modified ${FILE}#tax`]);
  });

  test("can name a symbol that is gone, or one of a new file", async () => {
    const alice = await repository();
    alice.write({ [FILE]: PRICES.replace("def discount(amount):\n    return 0\n\n\n", "").replace("// 10", "// 5") });
    alice.write({ "new.go": "package a\n\nfunc A() {}\n\nfunc B() { println() }\n" });
    await alice.commit({ targets: ["discount", "new.go#A"] });
    expect(await alice.recorded("new.go")).toBe("package a\n\nfunc A() {}\n");
    expect(await alice.changes()).toEqual(["added new.go#B", `modified ${FILE}#tax`]);
  });

  test("warns when what it records needs what it leaves unrecorded", async () => {
    const alice = await repository();
    alice.write({ [FILE]: `import math\n${PRICES.replace("amount // 10", "math.floor(amount)")}` });
    expect((await alice.commit({ targets: ["tax"] })).warnings).toMatchObject([
      { message: expect.stringContaining("tax uses math") },
    ]);
  });

  test("a deleted file in which another agent holds a symbol stays whole", async () => {
    const alice = await repository();
    await alice.run("lease.acquire", { symbols: ["tax"] });
    rmSync(join(alice.root, FILE));
    await refusal(alice.as("bob").commit(), "leased");
  });

  test("with nothing to record it makes no revision", async () => {
    const alice = await repository();
    expect((await alice.commit()).changed).toBe(false);
    await refusal(alice.commit({ targets: ["nowhere.py"] }), "not_found");
  });

  test.skipIf(process.platform === "win32")("records a run bit", async () => {
    const alice = await repository();
    chmodSync(join(alice.root, FILE), 0o755);
    expect((await alice.run("diff")).changes).toMatchObject([{ path: FILE, patch: "file → executable\n" }]);
    await alice.commit();
    expect(await alice.changes()).toEqual([]);
  });

  test("refuses a syntax error, markers and a file over the limit, by name", async () => {
    const alice = await repository();
    alice.type(FILE, "return 0", "return (");
    await refusal(alice.commit(), "syntax");
    alice.write({ "notes.txt": "<<<<<<< a\n1\n=======\n2\n>>>>>>> b\n", "big.bin": new Uint8Array(2000) });
    await refusal(alice.commit({ targets: ["notes.txt"] }), "conflict");
    await alice.run("config", { key: "limits.file_bytes", value: "1000" });
    expect((await refusal(alice.commit({ targets: ["big.bin"] }), "too_large")).message).toContain("big.bin");
    expect((await alice.commit({ targets: ["notes.txt"], allowMarkers: true })).changed).toBe(true);
  });

  test("a symbol keeps its id when it is renamed, or its file is, by hand", async () => {
    const alice = await repository();
    const { symbol_id } = await alice.run("show", { symbol: "Cart.total" });
    rmSync(join(alice.root, FILE));
    alice.write({ "shop/costs.py": PRICES });
    await alice.commit();
    alice.type("shop/costs.py", "class Cart", "class Basket");
    await alice.commit();
    expect((await alice.run("show", { symbol: "Basket.total" })).symbol_id).toBe(symbol_id);
  });

  test("is refused when work that landed meanwhile broke its new caller", async () => {
    const trunk = await repository();
    const bob = await member(trunk, "bob");
    trunk.write({ "shop/report.py": "from .prices import discount\n\n\ndef rebate():\n    return discount(50)\n" });
    await bob.edit("discount", "def discount(amount, rate):\n    return rate\n");
    await bob.run("land");
    expect((await refusal(trunk.commit(), "contract")).message).toMatch(/rebate.*discount|discount.*rebate/);
    trunk.type("shop/report.py", "50", "50, 1");
    expect((await trunk.commit()).changed).toBe(true);
  });
});

describe("an old editor buffer", () => {
  test("cannot undo another agent's edit, unless that is meant", async () => {
    const alice = await repository();
    await alice.edit("tax", taxOf(5));
    alice.write({ [FILE]: PRICES.replace("return 0", "return 1") });
    await refusal(alice.as("bob").commit(), "stale");
    expect((await alice.as("bob").commit({ revert: true })).changes).toHaveLength(2);
  });

  test("cannot drop what another agent just added, or changed in a plain file", async () => {
    const alice = await repository();
    await alice.run("add", { path: FILE, source: "def more():\n    pass\n", intent: "Add" });
    alice.type("README.md", "Prices", "Costs");
    await alice.commit();
    alice.write({ [FILE]: PRICES.replace("return 0", "return 1"), "README.md": SHOP["README.md"] });
    for (const target of [FILE, "README.md"]) await refusal(alice.as("bob").commit({ targets: [target] }), "stale");
    await alice.as("bob").run("restore", { targets: ["more"] });
    expect((await alice.as("bob").commit({ targets: [FILE] })).changes).toMatchObject([
      { address: `${FILE}#discount` },
    ]);
  });

  test("cannot undo several edits either", async () => {
    const alice = await repository();
    for (const divisor of [5, 4]) await alice.edit("tax", taxOf(divisor));
    alice.write({ [FILE]: PRICES.replace("return 0", "return 1") });
    await refusal(alice.as("bob").commit(), "stale");
  });

  test("taking one's own change back is no mistake", async () => {
    const alice = await repository();
    await alice.edit("tax", taxOf(5));
    alice.write({ [FILE]: PRICES });
    expect((await alice.commit()).changed).toBe(true);
  });
});

describe("restore", () => {
  test("brings back one symbol, or a deleted file, and can itself be undone", async () => {
    const alice = await repository();
    const changed = PRICES.replace("// 10", "// 5").replace("return 0", "return 1");
    alice.write({ [FILE]: changed });
    rmSync(join(alice.root, "README.md"));
    await alice.run("restore", { targets: ["README.md"] });
    await alice.run("restore", { targets: ["tax"] });
    expect(await alice.changes()).toEqual([`modified ${FILE}#discount`]);
    await alice.run("op.undo");
    expect(alice.read(FILE)).toBe(changed);
  });

  test("from an old revision it leaves an unrecorded change", async () => {
    const alice = await repository();
    await alice.run("remove", { symbol: "discount", intent: "Drop" });
    await alice.edit("tax", taxOf(5));
    await alice.run("restore", { targets: ["discount"], rev: "HEAD~2" });
    expect(alice.read(FILE)).toBe(PRICES.replace("// 10", "// 5"));
    expect(await alice.changes()).toEqual([`added ${FILE}#discount`]);
  });

  test("of a folder spares new files, and of any kind spares a holder's unrecorded work", async () => {
    const alice = await repository();
    alice.write({ "shop/new.py": "x = 1\n", [FILE]: PRICES.replace("// 10", "// 5") });
    await alice.run("lease.acquire", { symbols: ["tax"] });
    await refusal(alice.as("bob").run("restore", { targets: ["shop"] }), "leased");
    await alice.run("restore", { targets: ["shop"] });
    expect([alice.read(FILE), existsSync(join(alice.root, "shop/new.py"))]).toEqual([PRICES, true]);
  });
});
