import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { planLines, scanLines } from "../../cli/render/reports.ts";
import { exploringOperations } from "../../operations/exploring.ts";
import { operations } from "../../operations/table.ts";
import { refusal, repository, SHOP } from "../../testing/repository.ts";

const TESTED = { ...SHOP, "test_pay.py": "from shop.checkout import pay\n\ndef test_pay():\n    pay([])\n" };

describe("plan", () => {
  test("puts each symbol after all that it depends on, and a cycle in one step", async () => {
    const alice = await repository(`
      --- a.py
      def base(): pass
      def all_of_it(): base(); even(1)
      def even(n): base(); odd(n)
      def odd(n): even(n)
      def recursive(): base(); recursive()
      --- test_a.py
      from a import base, odd
      def test_it(): base(); odd(1)
    `);
    expect(planLines(await alice.run("plan", { targets: ["base"] })).map((line) => line.replace(/ +/g, " "))).toEqual([
      "a.py#base: 5 steps, 1 cycle",
      "Wave 1",
      " 1. change a.py#base",
      "Wave 2",
      " 2. cycle 2 symbols that depend on each other after 1",
      " check ↻ a.py#even",
      " check ↻ a.py#odd",
      " 3. check a.py#recursive after 1",
      "Wave 3",
      " 4. check a.py#all_of_it after 1, 2",
      " 5. test test_a.py#test_it after 1, 2",
    ]);
  });

  test("starts from words, given as a task or as a phrase, but a mistyped name is an error", async () => {
    const alice = await repository(TESTED);
    for (const input of [{ task: "raise the tax" }, { targets: ["raise the tax"] }]) {
      expect((await alice.run("plan", input)).steps[0].symbols).toMatchObject([{ qualified_name: "tax", depth: 0 }]);
    }
    await refusal(alice.run("plan", { targets: ["taxx"] }), "not_found");
    await refusal(alice.run("plan", { task: "zebra xylophone" }), "not_found");
  });
});

test("analyze gives a file's symbols, neighbours, tests, errors and unresolved uses", async () => {
  const alice = await repository({ ...TESTED, "main.py": "from shop.checkout import pay\npay([])\n" });
  alice.write({ "shop/checkout.py": `${SHOP["shop/checkout.py"]}\ndef send(mail):\n    mail.post()\n\ndef (:\n` });
  expect(await alice.run("analyze", { path: "checkout.py" })).toMatchObject({
    language: "Python",
    symbols: [
      { qualified_name: "pay", outside_users: 2 },
      { qualified_name: "send", users: 0 },
    ],
    uses: [{ path: "shop/prices.py", symbols: ["Cart", "Cart.total"] }],
    used_by: [{ path: "main.py", symbols: ["pay"] }],
    tests: [{ path: "test_pay.py", cases: 1, depth: 1 }],
    unresolved: [{ name: "post", line: 8 }],
    errors: [{ line: 10 }],
  });
});

describe("scan", () => {
  test("says what it skipped and why", async () => {
    const alice = await repository({
      ".gitignore": "build/\n",
      "a.py": "def a(): pass\n",
      "broken.py": "def b(): pass\n\ndef (:\n",
      "big.py": "x = 1\n".repeat(50),
      "old.py": Buffer.from("# Größe\n", "latin1"),
      "build/out.py": "",
      "vendor/.git/HEAD": "",
    });
    await alice.run("config", { key: "limits.parse_bytes", value: "100" });
    expect(scanLines(await alice.run("scan")).map((line) => line.replace(/\d syntax errors?/, "errors"))).toEqual([
      "Indexed 2 of 5 files: 2 symbols, 2 edges",
      "  Python  2 files  2 symbols",
      "With syntax errors (1)",
      "  broken.py  errors, from line 3; the rest is indexed",
      "Too large to parse (1)",
      "  big.py  over limits.parse_bytes (100)",
      "Not UTF-8 (1)",
      "  old.py",
      "Nested repositories (1)",
      "  vendor/",
      "Ignored (1)",
      "  build",
      "No parser (1)",
      "  .gitignore",
    ]);
  });

  test("with force, rebuilds an index that has lost its edges", async () => {
    const alice = await repository();
    const { edges } = await alice.run("scan");
    const database = new Database(join(alice.root, ".cosm", "universe.db"));
    database.exec("delete from index_edges");
    database.close();
    expect((await alice.run("scan")).edges).toBeLessThan(edges);
    expect(await alice.run("scan", { force: true })).toMatchObject({ rebuilt: true, edges });
  });
});

test("answers fit the schemas that their operations declare", async () => {
  const alice = await repository(TESTED);
  const input = { symbol: "tax", targets: ["tax"], target: "tax", path: "prices.py", limit: 1 };
  for (const name of [
    "impact" as const,
    ...(Object.keys(exploringOperations) as (keyof typeof exploringOperations)[]),
  ]) {
    const answer = await alice.run(name, name === "path" ? { from: "pay", to: "tax" } : input);
    expect(operations[name].output.parse(answer), name).toEqual(answer);
  }
});
