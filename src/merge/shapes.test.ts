import { describe, expect, test } from "vitest";
import { merge, versionsOf } from "../testing/merges.ts";

type Case = [name: string, path: string, template: string];

const go = (code: string): string => `package a\n\n${code}\n`;

/** Each case is tried with the sides either way round, and with both kinds of line end. */
async function outcomesOf(path: string, template: string) {
  const outcomes = [];
  for (const lineEnd of ["\n", "\r\n"]) {
    const [base = "", ours = "", theirs = "", merged = ""] = versionsOf(template.replaceAll("\n", lineEnd));
    outcomes.push({ ...(await merge(path, [base, ours, theirs], { contracts: true })), merged, isSwapped: false });
    outcomes.push({ ...(await merge(path, [base, theirs, ours], { contracts: true })), merged, isSwapped: true });
  }
  return outcomes;
}

function checkMerges(cases: Case[]): void {
  const wordsOf = (text: string): string[] => (text.match(/\w+/g) ?? []).sort();
  test.each(cases)("merges %s", async (_name, path, template) => {
    for (const { text, conflicts, merged, isSwapped } of await outcomesOf(path, template)) {
      expect(conflicts).toEqual([]);
      if (isSwapped) expect(wordsOf(text)).toEqual(wordsOf(merged));
      else expect(text).toBe(merged);
    }
  });
}

function checkConflicts(cases: Case[]): void {
  test.each(cases)("refuses %s", async (_name, path, template) => {
    for (const { text, isMarked } of await outcomesOf(path, template)) expect(isMarked, text).toBe(true);
  });
}

describe("inside one symbol", () => {
  checkMerges([
    ["edits to touching lines", "a.go", go("func f() {\n\ta(«1¦2¦1¦2»)\n\tb(«1¦1¦3¦3»)\n}")],
    ["a new line below an edited one", "a.py", "def f():\n    a(«1¦2¦1¦2»)\n«¦¦    b()\n¦    b()\n»    c()\n"],
    ["a new line below a removed one", "a.py", "def f():\n    z()\n«    a()\n¦¦    a()\n    b()\n¦    b()\n»    c()\n"],
    ["a signature and a first line", "a.ts", "function f(a«¦, b = 1¦¦, b = 1») {\n  return a + «1¦1¦2¦2»;\n}\n"],
    ["an edit that holds the other", "a.py", "def f():\n    return g(«1¦2¦2¦2», h, «1¦1¦3¦3»)\n"],
    ["new quotes and an edit", "a.py", `def f(e):\n    assert «'x'¦"x"¦'x'¦"x"» in str(e«¦¦.value¦.value»)\n`],
    ["dropped semicolons and an edit", "a.js", "function f() {\n  a(«1¦1¦2¦2»)«;¦¦;¦»\n  b()«;¦¦;¦»\n}\n"],
    ["a wrapped call and an edit", "a.py", "x = g(«¦\n    ¦¦\n    »a,« ¦\n    ¦ ¦\n    »«1¦1¦2¦2»«¦,\n¦¦,\n»)\n"],
    [
      "a new guard and an edit under it",
      "a.ts",
      "function f(c) {\n«¦  if (c) {\n  ¦¦  if (c) {\n  »  a(«1¦1¦2¦2»);\n«¦  }\n¦¦  }\n»}\n",
    ],
    [
      "new indentation and a new line",
      "a.js",
      "function f() {\n«\t¦  ¦\t¦  »a();\n«¦¦\tb();\n¦  b();\n»«\t¦  ¦\t¦  »c();\n}\n",
    ],
    ["a comment and the code beside it", "a.go", go("func f() {\n\t// «old¦new¦old¦new»\n\ta(«1¦1¦2¦2»)\n}")],
    ["two lines of a doc comment", "a.go", go("// F «a¦b¦a¦b».\n// It «c¦c¦d¦d».\nfunc F() {}")],
    [
      "two additions to a docstring",
      "a.py",
      'def f():\n    """Go.\n«¦\n    One.\n¦\n    Two.\n¦\n    One.\n\n    Two.\n»    """\n',
    ],
    [
      "a removal of what was only restyled",
      "a.js",
      `«function f() {\n  a('x');\n}\n¦¦function f() {\n  a("x")\n}\n¦»g();\n`,
    ],
  ]);

  checkConflicts([
    ["two versions", "a.py", 'VERSION = "«1.0¦2.0¦1.1»"\n'],
    ["two numbers", "a.py", "VERSION = «1.0¦2.0¦1.1»\n"],
    ["two edits to one line", "a.go", go("func f() {\n\ta(«1¦2¦1», «1¦1¦3»)\n}")],
    ["two statements at one place", "a.ts", "function f() {\n  a();\n«¦  b();\n¦  c();\n»}\n"],
    ["two statements that start alike", "a.js", "function f() {\n  g(0);\n«¦  g(1);\n¦  g(2);\n»  g(3);\n}\n"],
    ["one statement in two blocks", "a.py", "def f(c):\n    if c:\n        a()\n«¦        b()\n¦    b()\n»"],
    ["two arguments at one place", "a.py", "x = g(\n    1,\n«¦    2,\n¦    3,\n»)\n"],
    ["a line beside code that grew", "a.py", "def f():\n    «a(1)¦a(2)\n    b()¦a(1)\n    c()»\n"],
    ["a line after a new block", "a.py", "def f():\n    «a()¦with lock:\n        a()¦a()\n    b()»\n"],
    [
      "a line in a removed block",
      "a.py",
      "def f(c):\n    if z:\n        z()\n«    if c:\n        a()\n¦¦    if c:\n        a()\n        b()\n»",
    ],
    ["a new use of a renamed local", "a.js", "function f() {\n  const «a¦b¦a» = 1;\n«¦¦  g(a);\n»  return 0;\n}\n"],
    ["a use of a dropped parameter", "a.py", "def f(a«, b¦¦, b»):\n    return a«¦¦ + b»\n"],
    [
      "a new line above a rewritten one",
      "a.js",
      "function f() {\n  a(1);\n«¦  b(2);\n¦»  «return¦return¦throw e»;\n}\n",
    ],
    ["one line added above and below", "a.py", "def f():\n«¦    log(x)\n¦»    a(«1¦1¦2»)\n«¦¦    log(x)\n»"],
    ["two lines of data", "a.py", 'SQL = """\nSelect\n«¦One\n¦Two\n»"""\n'],
    ["two doctest lines", "a.py", 'def f():\n    """Go.\n«¦    >>> a()\n¦    >>> b()\n»    """\n'],
    ["a removal of what became a tuple", "a.py", "«x = (1)\n¦¦x = (1,)\n»y = 2\n"],
    ["a removal of what became a rune", "a.go", go(`«const x = "a"\n¦¦const x = 'a'\n»const y = 2`)],
  ]);
});

describe("among symbols", () => {
  checkMerges([
    [
      "a split import",
      "a.py",
      "«from x import a, b¦from x import a\nfrom x import b¦from x import a, b¦from x import a\nfrom x import b»\nA = «1¦2¦1¦2»\nB = «1¦1¦2¦2»\n",
    ],
    [
      "a split import that gained a name",
      "a.py",
      "«from x import a, b¦from x import a\nfrom x import b¦from x import a, b, c¦from x import a, c\nfrom x import b»\n",
    ],
    ["first imports", "a.go", 'package a\n«¦\nimport _ "io"\n¦\nimport _ "os"\n¦\nimport _ "io"\n\nimport _ "os"\n»'],
    [
      "methods of two types with one name",
      "a.go",
      go("type A int\ntype B int«¦\n\nfunc (A) M() {}¦\n\nfunc (B) M() {}¦\n\nfunc (A) M() {}\n\nfunc (B) M() {}»"),
    ],
    ["valued constants", "a.go", go("const (\n\tA = 1\n«¦\tB = 2\n¦\tC = 3\n¦\tB = 2\n\tC = 3\n»)")],
    [
      "a realigned struct and a new tag",
      "a.go",
      go('type T struct {\n\tA «¦   ¦¦   »int«¦¦ `json:"a"`¦ `json:"a"`»\n«¦\tLong int\n¦¦\tLong int\n»}'),
    ],
    ["a string enum", "a.ts", 'enum E {\n  A = "a",\n«¦  B = "b",\n¦  C = "c",\n¦  B = "b",\n  C = "c",\n»}\n'],
    [
      "a getter and a setter",
      "a.ts",
      "class A {\n  n = 1;\n«¦  get x() { return 1; }\n¦  set x(v) {}\n¦  get x() { return 1; }\n  set x(v) {}\n»}\n",
    ],
    ["a default and a named import", "a.ts", 'import «¦X, ¦¦X, »{ a«¦¦, b¦, b» } from "./x";\n'],
    [
      "a barrel",
      "a.ts",
      'export * from "./a";\n«¦export * from "./b";\n¦export * from "./c";\n¦export * from "./b";\nexport * from "./c";\n»',
    ],
    [
      "a directive and an import",
      "a.tsx",
      '«¦import a from "a";\n¦"use client";\n¦"use client";\nimport a from "a";\n»export const A = () => <p>it\'s</p>;\n',
    ],
    ["exported names", "a.js", "module.exports = { a«¦, b¦, c¦, b, c» };\n"],
    ["methods of an empty class", "a.ts", "class A {«¦\n  a() {}\n¦\n  b() {}\n¦\n  a() {}\n  b() {}\n»}\n"],
    [
      "methods in place of pass",
      "a.py",
      "class A:\n«    pass\n¦    def a(self):\n        return 1\n¦    def b(self):\n        return 2\n¦    def a(self):\n        return 1\n\n    def b(self):\n        return 2\n»",
    ],
    ["a docstring and an import", "a.py", '«¦import os\n¦"""Doc."""\n¦"""Doc."""\nimport os\n»import sys\n'],
    [
      "imports for types",
      "a.py",
      "if TYPE_CHECKING:\n    from a import A\n«¦    from b import B\n¦    from c import C\n¦    from b import B\n    from c import C\n»",
    ],
    [
      "a renamed class and a new method",
      "a.py",
      "class «A¦B¦A¦B»:\n    def f(self):\n        return 1\n«¦¦\n    def g(self):\n        return 2\n¦\n    def g(self):\n        return 2\n»",
    ],
    [
      "a new base and a first member",
      "a.ts",
      "class A «¦extends Error ¦¦extends Error »{\n«¦¦  b() {}\n¦  b() {}\n»  a() {}\n}\n",
    ],
    [
      "keys of an empty object",
      "a.json",
      '{\n  "d": {«¦\n    "a": 1\n  ¦\n    "b": 2\n  ¦\n    "a": 1,\n    "b": 2\n  »}\n}\n',
    ],
    ["a new key after a removed one", "a.json", '{\n  "a": 1«,\n  "b": 2¦¦,\n  "b": 2,\n  "c": 3¦,\n  "c": 3»\n}\n'],
  ]);

  checkConflicts([
    [
      "one method twice",
      "a.go",
      go("type A int«¦\n\nfunc (A) M() {}¦»\n\nfunc f() {}\n\nfunc g() {}«¦¦\n\nfunc (a *A) M() {}»"),
    ],
    [
      "one case twice",
      "a.go",
      go(
        "func f(n int) {\n\tswitch n {\n«¦\tcase 2:\n\t\ta()\n¦»\tcase 1:\n\t\tb()\n\t\tb()\n«¦¦\tcase 2:\n\t\tc()\n»\t}\n}",
      ),
    ],
    [
      "a removed field and a new use",
      "a.go",
      go("type T struct {\n\tA int\n«\tB int\n¦¦\tB int\n»}\n\nfunc f() {}«¦¦\n\nfunc g(t T) int { return t.B }»"),
    ],
    [
      "a removed method and a new call",
      "a.py",
      "class A:\n«    def a(self):\n        return 1\n\n¦¦    def a(self):\n        return 1\n\n»    def b(self):\n        return 2\n«¦¦\n    def c(self):\n        return self.a()\n»",
    ],
    [
      "a removed class and a new method",
      "a.ts",
      "«class A {\n  a() {}\n}\n¦¦class A {\n  a() {}\n  b() {}\n}\n»export {};\n",
    ],
    [
      "a renamed local and a distant use",
      "a.go",
      go("func f() {\n\t«a¦b¦a» := 1\n\tprint(«a¦b¦a»)\n\tprint(2)\n\tprint(3)\n«¦¦\tprint(a)\n»}"),
    ],
    [
      "a renamed parameter and a distant use",
      "a.py",
      "def f(«a¦b¦a»):\n    print(«a¦b¦a»)\n    print(2)\n    print(3)\n«¦¦    print(a)\n»",
    ],
    [
      "a renamed constant and a distant use",
      "a.ts",
      "export function f() {\n  const «a¦b¦a» = 1;\n  g(«a¦b¦a»);\n  g(2);\n  g(3);\n«¦¦  g(a);\n»}\n",
    ],
    ["one name from two modules", "a.py", "«¦from a import x\n¦»import m\nimport n\n«¦¦from b import x\n»"],
    [
      "an import and a function of one name",
      "a.ts",
      '«¦import { f } from "./f";\n¦»const a = 1;\nconst b = 2;\n«¦¦function f() {}\n»',
    ],
    ["two default exports", "a.js", "«¦export default 1;\n¦»const a = 1;\nconst b = 2;\n«¦¦export default 2;\n»"],
    ["two routes", "a.js", "app.use(a);\n«¦app.use(b);\n¦app.use(c);\n»"],
    ["automatic values", "a.py", "class E(Enum):\n    A = auto()\n«¦    B = auto()\n¦    C = auto()\n»"],
    ["two renames", "a.py", "def «f¦g¦h»(a, b):\n    return a + b\n"],
    [
      "a function made plain and a new await",
      "a.py",
      "«async ¦¦async »def f():\n    a()\n    b()\n«¦¦    await c()\n»",
    ],
    ["two parameters", "a.ts", "function f(\n  a: 1,\n«¦  b: 2,\n¦  c: 3,\n») {}\n"],
    ["one keyword twice", "a.py", "f(\n«¦    k=1,\n¦»    a=1,\n    b=2,\n«¦¦    k=2,\n»)\n"],
  ]);
});
