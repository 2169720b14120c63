import { describe, expect, test, vi } from "vitest";
import { edgesIn } from "../../testing/edges.ts";
import { viewOf } from "../../testing/project.ts";
import { withTexts } from "../view.ts";
import { sitesIn } from "./sites.ts";

const repeat = (count: number, line: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => line(at)).join("\n");

interface Sample {
  path: string;
  prelude: string;
  /** Declares a function that returns an expression. */
  define(name: string, returned: string): string;
}

const samples: Sample[] = [
  {
    path: "a.go",
    prelude: "package a\ntype T struct{}\nfunc (t T) next() T { return t }\nfunc start(...any) T { panic(0) }\n",
    define: (name, returned) => `var ${name} = func() T { return ${returned} }\n`,
  },
  {
    path: "a.py",
    prelude: "class T:\n    def next(self): return self\ndef start(*_) -> T: pass\n",
    define: (name, returned) => `def ${name}():\n    return ${returned}\n`,
  },
  {
    path: "a.ts",
    prelude: "class T { next() { return this; } }\ndeclare function start(..._: unknown[]): T;\n",
    define: (name, returned) => `function ${name}() {\n  return ${returned};\n}\n`,
  },
];

describe.each(samples)("$path", { timeout: 60_000 }, ({ path, prelude, define }) => {
  const callsIn = (text: string) => edgesIn({ [path]: prelude + text }, ["calls"]);
  const neighbour = define("after", "start()");

  test("ten thousand nested brackets leave the symbols around them", async () => {
    expect(await callsIn(define("deep", `${"start(".repeat(10_000)}${")".repeat(10_000)}`) + neighbour)).toContain(
      "after calls start",
    );
  });

  test("what is nested deeper than the walk goes at once is still found", async () => {
    expect(await callsIn(define("deep", `${"(".repeat(150)}start()${")".repeat(150)}`))).toEqual(["deep calls start"]);
  });

  test("a very long chain resolves as far as it can", async () => {
    const text = define("chain", `start()${".next()".repeat(500)}`);
    expect(await callsIn(text)).toEqual(["chain calls T.next", "chain calls start"]);
    expect(
      (await sitesIn(await viewOf({ [path]: prelude + text }), path)).filter((site) => site.text === "next"),
    ).toHaveLength(500);
  });

  test("how far inference goes does not depend on the order of the functions", async () => {
    const links = Array.from({ length: 400 }, (_, at) =>
      define(`f${at}`, `${at === 0 ? "start" : `f${at - 1}`}().next()`),
    );
    const forwards = await callsIn(links.join(""));
    expect(forwards).toContain("f20 calls T.next");
    expect(await callsIn(links.toReversed().join(""))).toEqual(forwards);
  });

  test("a symbol may have thousands of callers", async () => {
    expect(await callsIn(repeat(5000, (at) => define(`f${at}`, "start()")))).toHaveLength(5000);
  });

  test("a syntax error keeps the edges around it", async () => {
    expect(await callsIn(define("broken", "start(] +") + neighbour)).toContain("after calls start");
  });

  test.each(["\r\n", "\r"])("a BOM, astral characters, odd names and the line end %j change nothing", async (end) => {
    const text = prelude + define("__proto__", 'start("😀").next()') + define("constructor", "__proto__()");
    const edgesOf = async (saved: string) => (await viewOf({ [path]: saved })).allEdges();
    expect(await callsIn(text.slice(prelude.length))).toContain("constructor calls __proto__");
    expect(await edgesOf(`\uFEFF${text.replaceAll("\n", end)}`)).toEqual(await edgesOf(text));
  });
});

test("cycles of bases, aliases and types end", async () => {
  const files = {
    "a.ts": `
      export { loop } from "./b";
      class A extends B { f() { this.g(); this.none(); } }
      class B extends A { g() {} }
      type X = Y; type Y = X | X[];
      interface Box<T extends { item: unknown }> { item: [T["item"], T["item"]] }
      interface Knot extends Box<Knot> {}
      function use(x: X, knot: Knot) { x.f(); knot.item[0].f(); }`,
    "b.ts": 'export { loop } from "./a";\nimport { loop as l } from "./a";\nl();',
    "a.go":
      "package a\ntype A struct{ *B }\ntype B struct{ *A }\nfunc (B) g() {}\ntype C D\ntype D C\ntype D struct{}\ntype C = D\nfunc h(a A, c C) { a.g(); c.g(); c() }",
    "a.py": "class A(B):\n    def p(self): self.q()\nclass B(A):\n    def q(self): pass\nx = y\ny = x\nx.q()\n",
  };
  expect(await edgesIn(files, ["calls"])).toEqual(["A.f calls B.g", "A.p calls B.q", "h calls B.g"]);
});

test("long lines of re-exports and of bases, and types that double at each step, end", {
  timeout: 60_000,
}, async () => {
  const barrels = Array.from({ length: 1000 }, (_, at) => [`b${at}.ts`, `export * from "./b${at + 1}";`]);
  const files = {
    ...Object.fromEntries(barrels),
    "b1000.ts": "export function end() {}",
    "a.ts": `import { end } from "./b0";
      class C0 { f() {} }
      ${repeat(1000, (at) => `class C${at + 1} extends C${at} {}`)}
      type D0<T> = T;
      ${repeat(60, (at) => `type D${at + 1}<T> = D${at}<[T, T]> | D${at}<T[]>;`)}
      function use(near: C20, far: C1000, wide: D60<C0>) { end(); near.f(); far.f(); wide[0].f(); }`,
  };
  expect(await edgesIn(files, ["calls"])).toEqual(["use calls C0.f", "use calls b1000.ts#end"]);
});

test.each(["go.mod", "package.json", "tsconfig.json", "pyproject.toml", "setup.cfg"])(
  "a damaged %s declares nothing",
  async (name) => {
    for (const text of [
      "",
      "null",
      "[".repeat(50_000),
      '{ "exports": 1, "extends": {}, "compilerOptions": { "paths": { "*": 1 } }',
      "tool = 1",
    ]) {
      const sources = {
        "a.ts": 'import "x"; function f() { f(); }',
        "a.py": "import x\ndef g(): g()",
        "a.go": 'package a\nimport "x"\nfunc h() { h() }',
      };
      expect(await edgesIn({ ...sources, [name]: text }, ["calls"])).toEqual(["f calls f", "g calls g", "h calls h"]);
    }
  },
);

test("a type with many methods asks for the interfaces that it may satisfy in one batch", async () => {
  const text = `package a\ntype T struct{}\n${repeat(200, (at) => `func (T) M${at}() {}`)}\n`;
  const base = await viewOf({ "b.go": "package a\ntype I interface{ M7() }\n", "c.go": "package a\n" });
  const lookups = vi.spyOn(base, "filesWithKeys");
  const view = await withTexts(base, [["a.go", text]]);
  expect(await view.edgesTo([{ path: "b.go", name: "I.M7" }])).toMatchObject([{ from: { name: "T.M7" } }]);
  expect(lookups.mock.calls.length).toBeLessThan(6);
});
