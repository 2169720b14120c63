import { describe, expect, test } from "vitest";
import { documentOf, symbolOf } from "../../testing/documents.ts";
import { sameButForLayout } from "../layout.ts";
import {
  addImport,
  insertSource,
  newFileText,
  removeImport,
  removeSymbol,
  replaceBody,
  replaceSymbol,
  replaceWithin,
} from "./index.ts";

const P = "package a\n\n";

// biome-ignore format: one case a line reads best
describe("replaceSymbol", () => {
  test.each([
    ["a.py", "class A:\n\tdef f(self):\n\t\tpass\n", "A.f", "def f(self):\n    if x:\n        y()\n", "class A:\n\tdef f(self):\n\t\tif x:\n\t\t\ty()\n"],
    ["a.py", "def f():\n  pass\n", "f", "\uFEFF\n\n        def f():\n            go()\n\n", "def f():\n  go()\n"],
    ["a.py", "class A:\n    def f(s): pass\n", "A.f", 'def f(s):\n    """Doc\n    more"""\n    return """a\n b"""', 'class A:\n    def f(s):\n        """Doc\n        more"""\n        return """a\n b"""\n'],
    ["a.py", "class A:\n    def f(s):\n        pass\n", "A.f", "@cache\n    def f(s):\n        go()", "class A:\n    @cache\n    def f(s):\n        go()\n"],
    ["a.ts", "class A {\r\n  /** Old. */\r\n  f() {}\r\n}\r\n", "A.f", "f() {\n\treturn `a\n\tb`;\n}", "class A {\r\n  f() {\r\n    return `a\r\n\tb`;\r\n  }\r\n}\r\n"],
    ["a.ts", "class A {\n  f() {}\n}\n", "A.f", "f() {\n    go();\n  }", "class A {\n  f() {\n    go();\n  }\n}\n"],
    ["a.js", "function a(){}function b(){}", "a", "function a(){1} // one\n", "function a(){1} // one\nfunction b(){}"],
    ["a.ts", "const a = 1, b = 2;\n", "b", "const b = 3;", "const a = 1, b = 3;\n"],
    ["a.go", `${P}const (\n\tA = 1\n)\n`, "A", "// A is two.\nconst A = 2", `${P}const (\n\t// A is two.\n\tA = 2\n)\n`],
  ])("%s %j", async (path, text, name, source, expected) => {
    const doc = await documentOf(path, text);
    expect(await replaceSymbol(doc, symbolOf(doc, name), source)).toBe(expected);
  });

  test("empty source points at remove", async () => {
    const doc = await documentOf("a.py", "x = 1\n");
    await expect(replaceSymbol(doc, symbolOf(doc, "x"), " \n")).rejects.toMatchObject({ hint: expect.stringContaining("cosm remove") });
  });
});

// biome-ignore format: one case a line reads best
test.each([
  ["a.go", `${P}func f() { old() }\n`, "a()\nb()", `${P}func f() {\n\ta()\n\tb()\n}\n`],
  ["a.go", `${P}func f() {\n\told()\n}\n`, "{\n    if a {\n        b()\n    }\n}", `${P}func f() {\n\tif a {\n\t\tb()\n\t}\n}\n`],
  ["a.go", `${P}func f() {\n\told()\n}\n`, "{}", `${P}func f() {}\n`],
  ["a.py", "def f(): return 1\n", "a()\nreturn 2", "def f():\n    a()\n    return 2\n"],
  ["a.py", "def f():  # why\n  old()\n", "      new()", "def f():  # why\n  new()\n"],
  ["a.ts", "const f = () => 1;\n", "2", "const f = () => 2;\n"],
  ["a.ts", "const f = () => 1;\n", "return 2;", "const f = () => {\n  return 2;\n};\n"],
  ["a.ts", "const f = { a: 1 };\n", "{ a: 2 }", "const f = { a: 2 };\n"],
])("replaceBody %s %j", async (path, text, body, expected) => {
  const doc = await documentOf(path, text);
  expect(await replaceBody(doc, symbolOf(doc, "f"), body)).toBe(expected);
});

test("replaceWithin needs exactly one match in the symbol, line ends aside", async () => {
  const doc = await documentOf("a.py", "def f():\r\n    a()\r\n    a()\r\ndef g(): b()\r\n");
  const replace = (old: string) => replaceWithin(doc, symbolOf(doc, "f"), old, "c()\n    d()");
  expect(await replace("a()\n    a()")).toBe("def f():\r\n    c()\r\n    d()\r\ndef g(): b()\r\n");
  await expect(replace("a()")).rejects.toMatchObject({ code: "ambiguous", details: { lines: [2, 3] } });
  await expect(replace("b()")).rejects.toMatchObject({ code: "not_found" });
});

// biome-ignore format: one case a line reads best
test.each([
  ["a.py", "", "", "def n(): pass", "def n(): pass\n"],
  ["a.py", "import os", "", "def n():\n  pass", "import os\n\n\ndef n():\n    pass\n"],
  ["a.py", "x = 1\n\n# Run.\nif __name__ == '__main__':\n    n()\n", "", "def n():\n    pass", "x = 1\n\n\ndef n():\n    pass\n\n\n# Run.\nif __name__ == '__main__':\n    n()\n"],
  ["a.py", "A = 1\nB = 2\n", "after A", "N = 3", "A = 1\nN = 3\nB = 2\n"],
  ["a.py", "class A: pass\n", "into A", "def n(s):\n    pass", "class A:\n    def n(s):\n        pass\n"],
  ["a.py", "class A: x = 1\n", "into A", "def n(s):\n    pass", "class A:\n    x = 1\n\n    def n(s):\n        pass\n"],
  ["a.py", "class A:\n  def f(s):\n    pass\n", "into A", "def n(s):\n    pass", "class A:\n  def f(s):\n    pass\n\n  def n(s):\n    pass\n"],
  ["a.ts", "class A {}\n", "into A", "n() {}", "class A {\n  n() {}\n}\n"],
  ["a.ts", "class A { f() {} }\n", "into A", "n() {}", "class A {\n  f() {}\n\n  n() {}\n}\n"],
  ["a.ts", "interface A {\n  f(): void;\n}\n", "into A", "n(): void;", "interface A {\n  f(): void;\n  n(): void;\n}\n"],
  ["a.ts", "describe('A', () => {\n});\n", "into A", "it('n', () => {});", "describe('A', () => {\n  it('n', () => {});\n});\n"],
  ["a.go", `${P}type A struct{}\n\nfunc (A) f() {}\n\nvar x int\n`, "into A", "func (A) n() {}", `${P}type A struct{}\n\nfunc (A) f() {}\n\nfunc (A) n() {}\n\nvar x int\n`],
  ["a.go", `${P}// Doc.\nconst (\n\tA = 1\n)\n`, "before A", "func n() {}", `${P}func n() {}\n\n// Doc.\nconst (\n\tA = 1\n)\n`],
])("insertSource %s %j %s", async (path, text, place, source, expected) => {
  const doc = await documentOf(path, text);
  const [where, name] = place.split(" ");
  expect(await insertSource(doc, source, name ? { where, symbol: symbolOf(doc, name) } : undefined)).toBe(expected);
});

// biome-ignore format: one case a line reads best
test.each([
  ["a.py", "class A:\n    # Doc.\n    def f(s): pass\n", "A.f", "class A:\n    pass\n"],
  ["a.py", "class A:\n    x = 1\n\n    def f(s): pass\n\n\ny = 1\n", "A.f", "class A:\n    x = 1\n\n\ny = 1\n"],
  ["a.py", "a = 1; b = 2\n", "a", "b = 2\n"],
  ["a.ts", "\uFEFFlet a;\n\nlet b;\n", "a", "\uFEFFlet b;\n"],
  ["a.ts", "export const a = 1, b = 2;\n", "a", "export const b = 2;\n"],
  ["a.ts", "go()\nconst a = 1\n;[1].map(go)\n", "a", "go()\n;[1].map(go)\n"],
  ["a.ts", "go()\r\nconst a = 1;\r\n// Why.\r\n(go)()\r\n", "a", "go()\r\n// Why.\r\n;(go)()\r\n"],
  ["a.js", "const b = function () {}\nfunction a() {}\n`x`.trim()\n", "a", "const b = function () {}\n;`x`.trim()\n"],
  ["a.ts", "function b() {}\nconst a = 1;\n[1].map(b);\n", "a", "function b() {}\n[1].map(b);\n"],
  ["a.ts", "class A {\n  x = 1\n  f() {}\n  *g() {}\n}\n", "A.f", "class A {\n  x = 1\n  ;*g() {}\n}\n"],
  ["a.ts", "class A {\n  e() {}\n  f() {}\n  *g() {}\n}\n", "A.f", "class A {\n  e() {}\n  *g() {}\n}\n"],
  ["a.ts", "class A {\n  f() {}\n\n  g() {}\n}\n", "A.g", "class A {\n  f() {}\n}\n"],
  ["a.go", `${P}var (\n\ta = 1\n)\n\nvar b int\n`, "a", `${P}var b int\n`],
])("removeSymbol %s %j", async (path, text, name, expected) => {
  const doc = await documentOf(path, text);
  expect(await removeSymbol(doc, symbolOf(doc, name))).toBe(expected);
});

// biome-ignore format: one case a line reads best
describe("imports", () => {
  const undone = [
    ["a.go", `${P}func f() {}\n`, "fmt", `${P}import "fmt"\n\nfunc f() {}\n`],
    ["a.go", `${P}import (\n\t"fmt"\n\t"os"\n)\n`, '"io"', `${P}import (\n\t"fmt"\n\t"io"\n\t"os"\n)\n`],
    ["a.go", `${P}import (\n\t"fmt"\n)\n`, 'import y "x.io/y"', `${P}import (\n\t"fmt"\n\n\ty "x.io/y"\n)\n`],
    ["a.py", '#!/bin/python\n"""Doc."""\n\nx = 1\n', "os.path", '#!/bin/python\n"""Doc."""\n\nimport os.path\n\nx = 1\n'],
    ["a.py", "# About f.\ndef f(): pass\n", "os", "import os\n\n\n# About f.\ndef f(): pass\n"],
    ["a.py", "from __future__ import annotations\n", "abc", "from __future__ import annotations\n\nimport abc\n"],
    ["a.py", "import os\n", "from __future__ import annotations", "from __future__ import annotations\n\nimport os\n"],
    ["a.py", "from m import a, c\n", "from m import b", "from m import a, b, c\n"],
    ["a.py", "from m import (\n    c,  # see\n    a,\n)\n", "from m import b as d", "from m import (\n    c,  # see\n    a,\n    b as d,\n)\n"],
    ["a.ts", "'use client'\n\ngo()\n", 'import a from "a"', "'use client'\n\nimport a from 'a'\n\ngo()\n"],
    ["a.ts", 'import { b } from "m";\n', 'import a, { c } from "m"', 'import a, { b, c } from "m";\n'],
    ["a.ts", 'import a from "m";\n', 'import { c } from "m"', 'import a, { c } from "m";\n'],
    ["a.ts", 'import {\n  a,\n  b\n} from "m";\n', 'import { c } from "m"', 'import {\n  a,\n  b,\n  c\n} from "m";\n'],
    ["a.ts", 'import a from "a";\nimport z from "./z";\n', 'import type { B } from "./b"', 'import a from "a";\nimport type { B } from "./b";\nimport z from "./z";\n'],
    ["a.js", 'const { a } = require("m");\n', 'const { b: c } = require("m")', 'const { a, b: c } = require("m");\n'],
  ];

  test.each(undone)("add to and remove from %s %j", async (path, text, spec, expected) => {
    expect(await addImport(await documentOf(path, text), spec)).toBe(expected);
    expect(await removeImport(await documentOf(path, expected), spec)).toBe(text);
  });

  test.each([
    ["a.go", `${P}import "os"\n`, "fmt", `${P}import (\n\t"fmt"\n\t"os"\n)\n`],
    ["a.ts", 'import type { A, B } from "m";\n', 'import { B } from "m"', 'import { type A, B } from "m";\n'],
  ])("add to %s %j", async (path, text, spec, expected) => {
    expect(await addImport(await documentOf(path, text), spec)).toBe(expected);
  });

  test.each(["a.go", "a.py", "a.ts"])("%s refuses what is no import, or is not there", async (path) => {
    const doc = await documentOf(path, "");
    await expect(addImport(doc, "x = f(1) + 2")).rejects.toMatchObject({ code: "invalid" });
    await expect(removeImport(doc, "absent")).rejects.toMatchObject({ code: "not_found" });
  });
});

test("a new Go file takes its package from a sibling, or from its folder", async () => {
  expect(await newFileText("x/b.go", await documentOf("x/a_test.go", "package route_test\n"))).toBe("package route\n");
  expect(await newFileText("my-api/b.go", undefined)).toBe("package myapi\n");
  expect(await newFileText("b.py", undefined)).toBe("");
});

test.each([
  ["a.py", "if a:\n  b()\n  c()", "if a:\n\tb( )\n\n\tc()", true],
  ["a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()", false],
  ["a.py", "x = 'a b'", "x = 'a  b'", false],
  ["a.py", "# a\nb()", "# a b()", false],
  ["a.go", "func f() { a() }", "func f() {\n\ta()\n}", true],
  ["a.go", "func f() { return a }", "func f() { return\na }", false],
  ["a.ts", "f() { return a }", "f() {\n  return a\n}", true],
  ["a.ts", "f() { return a }", "f() { return\na }", false],
  ["a.tsx", "x = <p>a</p>", "x = <p>\n  a\n</p>", true],
  ["a.tsx", "x = <p>a</p>", "x = <p> a</p>", false],
])("sameButForLayout %s %j %j", async (path, left, right, expected) => {
  expect(await sameButForLayout((await documentOf(path, "")).reader, left, right)).toBe(expected);
});
