import { describe, expect, test } from "vitest";
import { PRICES, refusal, repository, SHOP, taxOf } from "../../testing/repository.ts";

const FILE = "shop/prices.py";

describe("edit", () => {
  test("changes one symbol on disk and in the record, and keeps its id", async () => {
    const alice = await repository();
    const before = await alice.run("show", { symbol: "tax" });
    const { symbol, changes } = await alice.edit("tax", taxOf(5));
    expect(alice.read(FILE)).toBe(PRICES.replace("// 10", "// 5"));
    expect(await alice.recorded(FILE)).toBe(alice.read(FILE));
    expect(symbol).toMatchObject({ symbol_id: before.symbol_id, signature_hash: before.signature_hash });
    expect(changes).toMatchObject([{ op: "modified", address: `${FILE}#tax` }]);
  });

  test("takes a body, or one piece of text", async () => {
    const alice = await repository();
    await alice.edit("discount", "return 1", { body: true });
    await alice.run("edit", {
      symbol: "Cart.size",
      replace: "len(items)",
      with: "len(set(items))",
      intent: "Count kinds",
    });
    expect(alice.read(FILE)).toBe(PRICES.replace("return 0", "return 1").replace("len(items)", "len(set(items))"));
  });

  test("writing back what show gave makes no revision", async () => {
    const alice = await repository({ [FILE]: `\uFEFF${PRICES.replaceAll("\n", "\r\n").trimEnd()}` });
    for (const symbol of ["tax", "Cart", "Cart.size"]) {
      expect((await alice.edit(symbol, (await alice.run("show", { symbol })).source)).changed).toBe(false);
    }
    expect((await alice.run("log")).revisions).toHaveLength(1);
  });

  test("a dry run shows the lines and changes nothing", async () => {
    const alice = await repository();
    const { changes } = await alice.edit("tax", taxOf(5), { dryRun: true });
    expect(changes[0]?.patch).toBe(
      "@@ -1,2 +1,2 @@\n def tax(amount):\n-    return amount // 10\n+    return amount // 5\n",
    );
    expect(alice.read(FILE)).toBe(PRICES);
    expect((await alice.run("op.log")).operations).toHaveLength(1);
  });

  test("refuses a new syntax error unless told otherwise", async () => {
    const alice = await repository();
    expect((await refusal(alice.edit("discount", "def discount(:\n    pass\n"), "syntax")).message).toContain("line 5");
    expect(alice.read(FILE)).toBe(PRICES);
    await alice.edit("discount", "def discount(:\n    pass\n", { allowSyntaxErrors: true });
    await alice.edit("tax", taxOf(5));
    expect(alice.read(FILE)).toContain("// 5");
  });

  test("refuses text that declares nothing, or a name that is taken", async () => {
    const alice = await repository();
    await refusal(alice.edit("discount", "# gone\n"), "invalid");
    await refusal(alice.edit("discount", taxOf(3)), "exists");
    await refusal(
      alice.run("add", { path: FILE, into: "Cart", source: "def size(self):\n    pass\n", intent: "Again" }),
      "exists",
    );
  });

  test("reports the callers that a new signature breaks", async () => {
    const alice = await repository();
    const { warnings } = await alice.edit("tax", "def tax(amount, rate):\n    return amount // rate\n");
    expect(warnings).toMatchObject([{ code: "broken_use", address: `${FILE}#Cart.total` }]);
  });
});

describe("what an edit is based on", () => {
  test("a reading of a class counts for its methods", async () => {
    const alice = await repository();
    await alice.run("show", { symbol: "Cart" });
    await alice.as("bob").edit("Cart.size", "return 0", { body: true });
    await refusal(alice.edit("Cart.size", "return 1", { body: true }), "stale");
    await alice.edit("Cart.total", "return 1", { body: true });
    await refusal(alice.edit("Cart", "class Cart:\n    pass\n"), "stale");
  });

  test("an agent's own edit of a method leaves its reading of the class current", async () => {
    const alice = await repository();
    await alice.run("show", { symbol: "Cart" });
    await alice.edit("Cart.size", "return 1", { body: true });
    expect((await alice.edit("Cart", "class Cart:\n    def total(self, items):\n        return 0\n")).changed).toBe(
      true,
    );
  });

  test("a past revision, or a context that was cut short, is no reading", async () => {
    const alice = await repository();
    await alice.run("show", { symbol: "Cart" });
    await alice.as("bob").edit("Cart.size", `return ${"1 + ".repeat(100)}1`, { body: true });
    await alice.run("show", { symbol: "Cart.size", rev: "HEAD" });
    await alice.run("context", { symbol: "Cart.size", budget: 70 });
    await refusal(alice.edit("Cart.size", "return 1", { body: true }), "stale");
    await alice.run("context", { symbol: "Cart.size" });
    await alice.edit("Cart.size", "return 1", { body: true });
  });

  test("an unrecorded change must be read before it is replaced", async () => {
    const alice = await repository();
    alice.type(FILE, "// 10", "// 7");
    await refusal(alice.edit("tax", taxOf(5)), "stale");
    await alice.run("show", { symbol: "tax" });
    await alice.edit("tax", taxOf(5));
    expect(await alice.changes()).toEqual([]);
  });
});

describe("around unrecorded work", () => {
  test("it stays on disk, and stays unrecorded", async () => {
    const alice = await repository();
    alice.type(FILE, "len(items)", "99");
    alice.write({ [FILE]: `import os\n${alice.read(FILE)}` });
    await alice.edit("Cart.total", "return 1", { body: true });
    const edited = PRICES.replace("sum(items) + tax(sum(items))", "1");
    expect(await alice.recorded(FILE)).toBe(edited);
    expect(alice.read(FILE)).toBe(`import os\n${edited.replace("len(items)", "99")}`);
    expect(await alice.changes()).toEqual([`modified ${FILE}`, `modified ${FILE}#Cart.size`]);
  });

  test("a half-typed symbol elsewhere in the file does not stop an edit", async () => {
    const alice = await repository();
    alice.type(FILE, "return 0", "return (0 +");
    await alice.edit("tax", taxOf(5));
    expect(await alice.recorded(FILE)).toBe(PRICES.replace("// 10", "// 5"));
    expect(alice.read(FILE)).toBe(PRICES.replace("// 10", "// 5").replace("return 0", "return (0 +"));
  });

  test("a symbol that exists only on disk is recorded by its edit", async () => {
    const alice = await repository();
    alice.write({ [FILE]: `${PRICES}\n\ndef one():\n    return 1\n\n\ndef two():\n    return 2\n` });
    await alice.run("show", { symbol: "two" });
    await alice.edit("two", "return 22", { body: true });
    expect(await alice.recorded(FILE)).toBe(`${PRICES}\n\ndef two():\n    return 22\n`);
    expect(await alice.changes()).toEqual([`added ${FILE}#one`]);
  });

  test("a rename reaches an unrecorded caller, which stays unrecorded", async () => {
    const alice = await repository();
    alice.type(FILE, "return 0", "return tax(1)");
    await alice.run("rename", { symbol: "tax", name: "duty" });
    expect(await alice.recorded(FILE)).toBe(PRICES.replaceAll("tax", "duty"));
    expect(alice.read(FILE)).toContain("return duty(1)");
    expect(await alice.changes()).toEqual([`modified ${FILE}#discount`]);
  });
});

describe("add, remove and apply", () => {
  test("a new Go file gets its folder's package clause", async () => {
    const alice = await repository({ "go.mod": "module m\n", "route/a.go": "package routing\n" });
    const { symbol } = await alice.run("add", { path: "route/b.go", source: "func B() {}", intent: "Add B" });
    expect(symbol?.address).toBe("route/b.go#B");
    expect(alice.read("route/b.go")).toBe("package routing\n\nfunc B() {}\n");
  });

  test("add never writes over an ignored file, or outside the workspace", async () => {
    const alice = await repository({ ...SHOP, ".gitignore": "local.py\n" });
    alice.write({ "local.py": "KEY = 1\n" });
    await refusal(alice.run("add", { path: "local.py", source: "def a():\n    pass\n", intent: "Add" }), "exists");
    expect(alice.read("local.py")).toBe("KEY = 1\n");
    for (const path of ["../out.py", ".git/hook.py", "shop/.COSM/a.py"]) {
      await refusal(alice.run("add", { path, source: "def a():\n    pass\n", intent: "Add" }), "unsafe_path");
    }
  });

  test("remove names the callers, and needs force", async () => {
    const alice = await repository();
    const error = await refusal(alice.run("remove", { symbol: "tax", intent: "Drop" }), "contract");
    expect(error.details.callers).toEqual([`${FILE}#Cart.total`]);
    expect((await alice.run("remove", { symbol: "tax", intent: "Drop", force: true })).warnings).toHaveLength(1);
  });

  test("a batch is one revision, or nothing", async () => {
    const alice = await repository();
    const edits = [
      { op: "add_import", path: FILE, spec: "math" },
      { op: "edit", symbol: "Cart.total", replace: "tax(sum(items))", with: "math.pi" },
      { op: "remove", symbol: "tax" },
    ] as const;
    const error = await refusal(
      alice.run("apply", { edits: [...edits, { op: "remove", symbol: "nothing" }], intent: "Batch" }),
      "not_found",
    );
    expect(error.message).toContain("edit 4 of 4");
    expect(alice.read(FILE)).toBe(PRICES);
    await alice.run("apply", { edits: [...edits], intent: "Batch" });
    expect(alice.read(FILE)).toMatch(/^import math\n\n+def discount/);
    expect((await alice.run("log")).revisions).toHaveLength(2);
  });
});

describe("secrets", () => {
  const token = `ghp_${"a1B2c3".repeat(6)}`;

  test("one in code or a prompt is refused without being repeated", async () => {
    const alice = await repository();
    const error = await refusal(alice.edit("discount", `return "${token}"`, { body: true }), "secret");
    expect(JSON.stringify([error.message, error.details])).not.toContain(token);
    expect(error.message).toContain("Line 6");
    await refusal(alice.edit("tax", taxOf(5), { lineage: { prompt: `use ${token}` } }), "secret");
  });

  test("one that was allowed does not stop later edits beside it", async () => {
    const alice = await repository();
    await alice.edit("discount", `return "${token}"`, { body: true, allowSecrets: true });
    expect((await alice.edit("tax", taxOf(5))).changed).toBe(true);
  });
});
