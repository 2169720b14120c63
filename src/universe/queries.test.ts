import { describe, expect, test } from "vitest";
import type { Operation } from "../operations/operation.ts";
import { operations } from "../operations/table.ts";
import { refusal, repository, type Seat } from "../testing/repository.ts";

const radius = async (seat: Seat, symbol: string, depth?: number) =>
  (await seat.run("impact", { symbol, depth })).impact.map((one) => `${one.depth} ${one.confidence} ${one.address}`);

const SINKS = `
  --- sink.ts
  export interface Sink { write(line: string): void }
  export class Disk implements Sink { write(line: string) { return size(line); } }
  export class Memory implements Sink { write(line: string) {} }
  export function size(line: string) { return line.length; }
  --- use.ts
  import { Memory, type Sink } from "./sink";
  export function flush(sink: Sink) { sink.write("a"); }
  export function remember() { new Memory().write("b"); }
  flush(new Memory());
`;

describe("the blast radius", () => {
  test("has an interface's callers for each implementation, and code outside any symbol", async () => {
    const alice = await repository(SINKS);
    expect(await radius(alice, "Disk.write")).toEqual(["1 likely use.ts#flush", "2 likely use.ts"]);
    expect(await radius(alice, "size", 2)).toEqual(["1 exact sink.ts#Disk.write", "2 likely use.ts#flush"]);
  });

  test("reflects the disk at once, and a depth over the limit is refused", async () => {
    const alice = await repository(SINKS);
    alice.write({ "more.ts": 'import { size } from "./sink";\nexport const wide = () => size("");\n' });
    alice.type("sink.ts", "return size(line);", "");
    expect(await radius(alice, "size")).toEqual(["1 exact more.ts#wide"]);
    await refusal(radius(alice, "size", 21), "too_large");
  });

  test("ends in a cycle", async () => {
    const alice = await repository({ "a.py": "def a():\n    b()\n\ndef b():\n    a()\n" });
    expect(await radius(alice, "a", 20)).toEqual(["1 exact a.py#b"]);
  });
});

describe("naming a symbol", () => {
  test("any unique suffix will do, and a mistake gets candidates or near names", async () => {
    const alice = await repository({
      "odd #1/a.ts": "export class A { #hide() {} run() {} }\nexport function run() {}\n",
    });
    for (const symbol of ["A.#hide", "#hide", "a.ts#A.#hide", "odd #1/a.ts#A.#hide"]) {
      expect((await alice.run("show", { symbol })).qualified_name).toBe("A.#hide");
    }
    expect((await refusal(alice.run("show", { symbol: "run" }), "ambiguous")).details.candidates).toHaveLength(2);
    expect((await alice.run("show", { symbol: "#run" })).kind).toBe("Function");
    expect((await refusal(alice.run("show", { symbol: "a.RUN" }), "not_found")).hint).toContain("A.run");
  });

  test("outline says why a file has no symbols", async () => {
    const alice = await repository({
      "old.py": Buffer.from("# Größe\ndef a(): pass\n", "latin1"),
      "big.py": "x = 1\n".repeat(50),
    });
    await alice.run("config", { key: "limits.parse_bytes", value: "100" });
    expect((await alice.run("outline", { path: "old.py" })).unparsed).toBe("it is not UTF-8");
    expect((await alice.run("outline", { path: "big.py" })).unparsed).toContain("limits.parse_bytes");
    expect((await alice.run("fsck")).ok).toBe(true);
  });
});

describe("context", () => {
  test("has the source, the call sites and the signatures used", async () => {
    const { text } = await (await repository()).run("context", { symbol: "Cart.total" });
    expect(text).toBe(`shop/prices.py#Cart.total (Method, lines 10-11)
    def total(self, items):
        return sum(items) + tax(sum(items))

Used by:
shop/checkout.py
 pay 5: return Cart().total(items)

Uses:
shop/prices.py
 def tax(amount):
`);
  });

  test("keeps to its budget, and says what it left out", async () => {
    const callers = Array.from({ length: 200 }, (_, at) => `def caller${at}():\n    return "<|endoftext|>", base()\n`);
    const alice = await repository({ "a.py": ["def base():\n    pass\n", ...callers].join("\n") });
    const { text, tokens } = await alice.run("context", { symbol: "base", budget: 300 });
    expect(tokens).toBeLessThanOrEqual(300);
    expect(text).toMatch(/Left out: 1\d\d users\.\n$/);
  });
});

test("answers fit the schemas that their operations declare", async () => {
  const alice = await repository();
  const calls = {
    "lease.acquire": { symbols: ["tax"] },
    edit: { symbol: "tax", source: "return 1", body: true, intent: "Change" },
    status: {},
    outline: { path: "prices.py" },
    show: { symbol: "tax" },
    "universe.inspect": { symbol: "tax" },
    "graph.export": {},
    diff: { rev: "HEAD" },
    log: { target: "tax" },
    blame: { target: "tax" },
    "op.log": {},
    stack: {},
    "workspace.list": {},
    gc: {},
  };
  for (const [name, input] of Object.entries(calls)) {
    const operation: Operation = operations[name as keyof typeof calls];
    const answer = await alice.run(name as keyof typeof calls, input);
    expect(operation.output.parse(answer), name).toEqual(answer);
  }
  for (const [name, operation] of Object.entries(operations)) expect(operation.name).toBe(name);
});

test("an index that threads parsed and resolved equals one made in a single thread", async () => {
  const module = (at: number) =>
    `import { f${at + 1} } from "./m${at + 1}";\n// ${"x".repeat(2500)}\nexport const f${at} = () => f${at + 1}();\n`;
  const alice = await repository(Object.fromEntries(Array.from({ length: 250 }, (_, at) => [`m${at}.ts`, module(at)])));
  expect((await alice.run("graph.export")).edges.filter(({ kind }) => kind === "calls")).toHaveLength(249);
  expect((await alice.run("fsck")).problems).toEqual([]);
});

test("a short name means the class and not its constructor, and code and not the table that it is named after", async () => {
  const alice = await repository({
    "Till.java": "class Till {\n  Till() {}\n  void sales() {}\n}\n",
    "schema.sql": "CREATE TABLE sales (id int);\n",
  });
  const addressOf = async (symbol: string) => (await alice.run("show", { symbol })).address;
  expect(await addressOf("Till")).toBe("Till.java#Till");
  expect(await addressOf("Till.Till")).toBe("Till.java#Till.Till");
  expect(await addressOf("sales")).toBe("Till.java#Till.sales");
  expect(await addressOf("schema.sql#sales")).toBe("schema.sql#sales");
});

test("where letter case means nothing, a call in another case is listed as unresolved", async () => {
  const alice = await repository({
    "a.php": "<?php\nclass Jar { function hit() {} }\nfunction go(Jar $j) { $j->HIT(); }\n",
  });
  expect((await alice.run("impact", { symbol: "Jar.hit" })).unresolved).toMatchObject({ uses: [{ line: 3 }] });
});
