import { expect, test } from "vitest";
import { documentOf, namesIn } from "../../testing/documents.ts";

test.each([
  ["a.py", "def f():\nreturn 1\n", "Expected an indented block"],
  ["a.py", "def f():\n    # nothing\n", "Expected an indented block"],
  ["a.py", "x = 1\n  y = 2\n", "Unexpected indentation"],
  ["a.py", "if a:\n    b\n  c\n", "matches no outer block"],
  ["a.py", "if a:\n\tb\n c\n", "Tabs and spaces"],
  ["a.py", "x =\ny\n", "mid-expression"],
  ["a.py", "try:\n  a\nb\n", "Expected `except`"],
  ["a.py", "a\nelse: b\n", "no statement to continue"],
  ["a.py", "class A:\n  return 1\n", "outside a function"],
  ["a.py", "def f()\n", "Expected `:`"],
  ["a.py", "print 'a'\n", "Python 2"],
  ["a.py", "x = 'a\n", "never closed"],
  ["a.py", "x = pass\n", "keyword"],
  ["a.py", "def f(a=1, b): pass\n", "without a default"],
  ["a.py", "f(a=1, b)\n", "follows a keyword argument"],
  ["a.go", "func f() {}\n", "package clause"],
  ["a.go", "package a\nx := 1\n", "inside a function"],
  ["a.go", 'package a\nvar x int\nimport "os"\n', "Imports must come before"],
  ["a.go", "package a\nfunc f() {\n\tif x {\n\t}\n\telse {\n\t}\n}\n", "else"],
  ["a.go", "package a\nfunc f()\n{\n}\n", "inside a function"],
  ["a.ts", "function f( {\n", "Expected"],
])("%s rejects %j", async (path, text, message) => {
  expect((await documentOf(path, text)).outline.errors[0]?.message).toContain(message);
});

test.each([
  ["a.go", "package a\nvar x = new(f(1))\nvar y = new([]int{1})\nvar z = new(struct{ a struct{} })"],
  ["a.py", "def f():\r  return 1\r"],
  ["a.py", "class A[T = int]: pass\nmatch = print\nNone\nprint >> a, b\n"],
  ["a.js", "with (a) {}\nreturn <p>it's</p>"],
  ["a.d.ts", "export const a: number;"],
])("%s accepts %j", async (path, text) => {
  expect((await documentOf(path, text)).outline.errors).toEqual([]);
});

test.each([
  ["else if", `if (a) {}${" else if (a) {}".repeat(20_000)}`],
  ["arrows", `x = ${"a => ".repeat(20_000)}1`],
  ["type arguments", `let x: ${"A<B, ".repeat(20_000)}C${">".repeat(20_000)}`],
  ["elements", `x = ${"<a>".repeat(20_000)}`],
  ["templates", `x = ${"`${".repeat(20_000)}`],
])("deeply nested %s do not overflow the native stack", async (_name, text) => {
  expect((await documentOf("a.tsx", text)).outline.errors[0]?.message).toContain("too deeply");
});

test("a minified file has all its symbols", async () => {
  const text = Array.from({ length: 20_000 }, (_, index) => `function f${index}(){return 1}`).join("");
  expect(namesIn(await documentOf("a.js", text))).toHaveLength(20_000);
});
