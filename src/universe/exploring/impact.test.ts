import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { InputOf } from "../../index.ts";
import { cosm } from "../../testing/cli.ts";
import { PRICES, refusal, repository, type Seat, SHOP, taxOf } from "../../testing/repository.ts";

const PRICES_PATH = "shop/prices.py";
const radius = async (seat: Seat, input: InputOf<"impact"> = {}) =>
  (await seat.run("impact", input)).impact.map(({ depth, address }) => `${depth} ${address}`);

describe("impact", () => {
  test("of several symbols, a file or a folder leaves them out of their own radius", async () => {
    const alice = await repository({
      ...SHOP,
      "main.py": "from shop.checkout import pay\n\ndef run():\n    pay([])\n",
    });
    const outside = ["1 shop/checkout.py#pay", "2 main.py#run"];
    expect(await radius(alice, { targets: ["tax", "Cart.total"] })).toEqual(outside);
    expect(await radius(alice, { targets: ["prices.py"] })).toEqual(outside);
    expect(await radius(alice, { targets: ["shop/"] })).toEqual(["1 main.py#run"]);
    expect((await alice.run("impact", { targets: ["tax"] })).symbol?.address).toBe("shop/prices.py#tax");
    expect((await alice.run("impact", { targets: ["prices.py"] })).symbol).toBeUndefined();
  });

  test("a symbol is not hidden by a file of its name", async () => {
    const alice = await repository({ ...SHOP, tax: "a script\n" });
    expect(await radius(alice, { symbol: "tax", depth: 1 })).toEqual(["1 shop/prices.py#Cart.total"]);
  });

  test("of the diff has the users of what changed, and not of what was only laid out anew", async () => {
    const alice = await repository();
    expect(await alice.run("impact")).toMatchObject({ symbols: [], impact: [] });
    alice.write({ [PRICES_PATH]: PRICES.replace("sum(items) + tax", "sum(items)  +  tax").replaceAll("\n", "\r\n") });
    expect(await alice.run("impact")).toMatchObject({ symbols: [], files: [], impact: [] });
    alice.write({ [PRICES_PATH]: PRICES.replace("// 10", "// 5") });
    expect(await radius(alice)).toEqual(["1 shop/prices.py#Cart.total", "2 shop/checkout.py#pay"]);
  });

  test("is paged for people, and whole for programs", async () => {
    const users = Array.from({ length: 130 }, (_, at) => `def f${at}(): base()\n`).join("");
    const { root } = await repository({ "a.py": `def base(): pass\n${users}` });
    expect(cosm(root, ["impact", "base"]).stdout).toContain(
      "1-100 of 130. Next page: cosm impact base --limit 100 --offset 100",
    );
    expect(cosm(root, ["impact", "base", "--json"]).json().impact).toHaveLength(130);
  });

  test("counts from an earlier revision", async () => {
    const alice = await repository();
    await alice.edit("tax", taxOf(5));
    expect(await radius(alice, { from: "HEAD~1", depth: 1 })).toEqual(["1 shop/prices.py#Cart.total"]);
  });

  test("of a removed symbol has its former users, in the diff and by name", async () => {
    const alice = await repository();
    alice.type(PRICES_PATH, taxOf(10), "");
    for (const targets of [[], ["tax"]]) {
      expect(await radius(alice, { targets })).toEqual(["1 shop/prices.py#Cart.total", "2 shop/checkout.py#pay"]);
    }
    expect(await alice.run("impact")).toMatchObject({
      removed: ["shop/prices.py#tax"],
      unresolved: { total: 1, uses: [{ address: "shop/prices.py#Cart.total", status: "missing" }] },
    });
    await refusal(radius(alice, { symbol: "levy" }), "not_found");
  });

  test("of a removed file has its importers, until they drop the import", async () => {
    const alice = await repository();
    rmSync(join(alice.root, PRICES_PATH));
    expect(await radius(alice)).toEqual(["1 shop/checkout.py", "1 shop/checkout.py#pay"]);
    alice.write({ "shop/checkout.py": "def pay(items):\n    return 0\n" });
    expect(await radius(alice)).toEqual([]);
  });

  test("a changed import changes the symbols that it redirects, and no others", async () => {
    const alice = await repository(`
      --- a.ts
      export const rate = () => 1;
      --- b.ts
      export const rate = () => 2;
      --- use.ts
      import { rate } from "./a";
      export const total = () => rate();
      export const other = () => 0;
    `);
    alice.type("use.ts", "./a", "./b");
    expect((await alice.run("impact")).symbols.map(({ address }) => address)).toEqual(["use.ts#total"]);
  });
});

describe("an empty answer", () => {
  test.each(["impact", "callers", "affected-tests"] as const)("of %s says what could hide a user", async (name) => {
    const alice = await repository({
      "store.py": "class Store:\n    def flush(self):\n        pass\n",
      "job.py": "import sys\r\n\r\ndef run(anything):\r\n    sys.stdout.flush()\r\n    anything.flush()\r\n",
      "old.py": Buffer.from("# Größe\nstore.flush()\n", "latin1"),
      "wide.py": Buffer.from("\uFEFFstore.flush()\n", "utf16le"),
      "unrelated.py": Buffer.from("# Größe\nstore.flush_all()\n", "latin1"),
      "broken.py": "def fine():\n    pass\n\nflush ((( if\n",
      "notes.txt": "flush",
      "other-language.ts": "export const run = (it: any) => it.flush();\n",
    });
    const { unresolved, unparsed, page } = await alice.run(name, {
      symbol: "flush",
      targets: name === "impact" ? [] : ["flush"],
    });
    expect(page.total).toBe(0);
    expect(unresolved.uses.filter(({ path }) => path !== "broken.py")).toEqual([
      { name: "flush", address: "job.py#run", path: "job.py", line: 5, status: "unknown", text: "anything.flush()" },
    ]);
    expect(unparsed.map(({ path }) => path)).toEqual(["broken.py", "old.py", "wide.py"]);
  });

  test.each(["flush", "calls", "function", "class", "größe"])(
    "counts the unresolved uses of a method named %s",
    async (name) => {
      const alice = await repository({
        "a.ts": `export class A { ${name}() {} }\nexport const run = (it: any) => it.${name}();\n`,
      });
      expect((await alice.run("callers", { symbol: `A.${name}` })).unresolved.total).toBe(1);
    },
  );

  test("about a file that could not be parsed says so", async () => {
    const alice = await repository({ "old.py": Buffer.from("# Größe\ndef a(): pass\n", "latin1") });
    expect((await alice.run("impact", { targets: ["old.py"] })).unparsed).toEqual([
      { path: "old.py", reason: "not UTF-8" },
    ]);
  });

  test("follows the disk, and names a file too large to search", async () => {
    const alice = await repository({ "a.py": "def flush():\n    pass\n", "b.py": "def run(it):\n    it.flush()\n" });
    await alice.run("config", { key: "limits.parse_bytes", value: "100" });
    alice.write({ "b.py": "def run(it):\n    pass\n", "generated.py": "x = 1\n".repeat(50) });
    expect(await alice.run("impact", { symbol: "flush" })).toMatchObject({
      unresolved: { total: 0 },
      unparsed: [{ path: "generated.py", reason: "over limits.parse_bytes (100); not searched" }],
    });
  });
});
