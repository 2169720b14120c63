import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { repository, SHOP } from "../../testing/repository.ts";

const TESTED = { ...SHOP, "test_pay.py": "from shop.checkout import pay\n\ndef test_pay():\n    pay([])\n" };
const dataOf = (page: string) => JSON.parse(/id="picture">(.*?)<\/script>/s.exec(page)?.[1] ?? "");

describe("what is drawn", () => {
  test("a symbol's neighbourhood, grouped by file", async () => {
    const { text } = await (await repository(TESTED)).run("visualize", { target: "tax" });
    expect(text).toBe(`flowchart LR
  subgraph cluster0["shop/checkout.py"]
    n0("pay")
  end
  subgraph cluster1["shop/prices.py"]
    n1("Cart.total")
    n2("tax"):::focus
  end
  n0 --> n1
  n1 --> n2
  classDef focus fill:#dbeafe,stroke:#2563eb,color:#0f172a
`);
  });

  test("everything by module, with tests only when asked, and within a limit", async () => {
    const alice = await repository(TESTED);
    const ids = async (input: object) =>
      dataOf((await alice.run("visualize", { format: "html", ...input })).text).nodes.map(
        ({ id }: { id: string }) => id,
      );
    expect(await ids({})).toEqual(["shop/__init__.py", "shop/checkout.py", "shop/prices.py"]);
    expect(await ids({ by: "folder", tests: true })).toEqual(["./", "shop/"]);
    expect(await ids({ target: "test_pay.py" })).toEqual(["shop/checkout.py#pay", "test_pay.py#test_pay"]);
    expect(await alice.run("visualize", { limit: 2 })).toMatchObject({ nodes: 2, edges: 1, left_out: { nodes: 1 } });
  });

  test("no two nodes overlap, in layers or in circles", async () => {
    for (const count of [10, 200]) {
      const source = Array.from({ length: count }, (_, at) => `def f${at}(): f${at >> 1}()\n`).join("");
      const alice = await repository({ "a.py": source });
      const { nodes, style } = dataOf((await alice.run("visualize", { target: "a.py", format: "html" })).text);
      const overlaps = (one: Record<string, number>, other: Record<string, number>) =>
        style === "circles"
          ? Math.hypot(one.x - other.x, one.y - other.y) < (one.width + other.width) / 2
          : Math.abs(one.x - other.x) < (one.width + other.width) / 2 && Math.abs(one.y - other.y) < one.height;
      const pairs = nodes.flatMap((one: never, at: number) =>
        nodes.slice(0, at).filter((other: never) => overlaps(one, other)),
      );
      expect([nodes.length, style, pairs]).toEqual([count, count === 10 ? "layers" : "circles", []]);
    }
  });

  test("a repository with no code gives an empty picture", async () => {
    const alice = await repository({ "README.md": "Nothing yet.\n" });
    for (const format of ["mermaid", "dot", "html"] as const)
      expect((await alice.run("visualize", { format })).nodes).toBe(0);
  });
});

test("a name is text in every format", async () => {
  const name = '</script><b>"x"] --> \\N &lt; `y` $&';
  const alice = await repository({ "a.test.ts": `test(${JSON.stringify(name)}, () => {});\n` });
  const drawn = async (format: "mermaid" | "dot" | "html") =>
    (await alice.run("visualize", { target: "a.test.ts", format })).text;
  const [{ qualified_name: label }] = (await alice.run("outline", { path: "a.test.ts" })).symbols;

  const inMermaid = /n0\("([\w #;/-]*)"\)/.exec(await drawn("mermaid"))?.[1];
  expect(inMermaid?.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code))).toBe(label);
  const inDot = /n0 \[label=("(?:[^"\\]|\\["\\])*"),/.exec(await drawn("dot"))?.[1] ?? "";
  expect(JSON.parse(inDot)).toBe(label.replaceAll("&", "&amp;"));

  const page = await drawn("html");
  expect(dataOf(page).nodes[0].label).toBe(label);
  expect(page).not.toMatch(/<b>|https?:|innerHTML/);
  const script = /<script type="module">(.*?)<\/script>/s.exec(page)?.[1] ?? "";
  expect(page).toContain(
    `default-src 'none'; script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`,
  );
});
