import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { merge, versionsOf } from "../testing/merges.ts";
import { mergeFile } from "./merge-file.ts";

const cases = readFileSync(new URL("fixtures/model-labelled-merges.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(cases)("$id", async ({ path, base, ours, theirs, expect: expected, merged }) => {
  for (const texts of [
    [base, ours, theirs],
    [base, theirs, ours],
  ]) {
    const { text, conflicts, isMarked } = await merge(path, texts, { contracts: true });
    if (conflicts.length === 0) expect(merged).toContain(text);
    else expect([expected === "clean", isMarked]).toEqual([false, true]);
  }
});

test.each([
  ["a.go", 'package a\n\nimport «"fmt"¦(\n\t"fmt"\n\t"os"\n)¦(\n\t"fmt"\n\t"io"\n)¦(\n\t"fmt"\n\t"io"\n\t"os"\n)»\n'],
  ["a.go", 'package a\n\nvar m = map[string]int{\n\t"a": 1,\n«¦\t"b": 2,\n¦\t"c": 3,\n¦\t"b": 2,\n\t"c": 3,\n»}\n'],
  ["a.py", "from x import «a¦a, b¦a, c¦a, b, c»\n"],
  ["a.py", "«¦from x import a, b\n¦from x import a, c\n¦from x import a, b, c\n»import y\n"],
  ["a.py", "import y\n«from x import a, b\n¦from x import a\n¦from x import b\n¦»"],
  ["a.py", "# Licence\n«¦import a\n¦import b\n¦import a\nimport b\n»import c\n"],
  ["a.py", "if T:«¦  # why¦¦  # why»\n    «import a¦import a¦import b¦import b»\n"],
  ["a.py", "class A:\n«¦    @cache\n¦¦    @cache\n»    def f(self«¦¦, x¦, x»):\n        pass\n"],
  ["a.py", '__all__ = ["a"«¦, "b"¦, "c"¦, "b", "c"»]\n'],
  ["a.ts", "export const «f¦g¦f¦g» = (n: number) => n + «1¦1¦2¦2»;\n"],
  ["a.ts", "interface A {\n  a: 1;\n«¦  b: 2;\n¦  c: 3;\n¦  b: 2;\n  c: 3;\n»}\n"],
  ["a.ts", "const a = [«1,2¦1, 2¦1,3¦1, 3»];\n"],
  ["a.json", '{«"a": 1, "b": 2¦"a": 1¦"a": 1, "b": 2, "__proto__": 3¦"a": 1, "__proto__": 3»}'],
  ["a.txt", "«¦\uFEFF¦¦\uFEFF»«a\nb\n¦a\r\nb\r\n¦a\nc\n¦a\r\nc\r\n»"],
])("merges %s: %j", async (path, template) => {
  const versions = versionsOf(template);
  expect(await merge(path, versions)).toMatchObject({ text: versions[3], conflicts: [] });
});

test.each([
  ["a.go", "package a\n\ntype P struct {\n\tX int\n«¦\tY int\n¦\tZ int\n»}\n\nvar p = P{1«¦, 2¦, 2»}\n"],
  ["a.go", 'package a\n\nimport "os"\n\nvar a = «os.Args¦1¦os.Args»\n\nvar b = «os.Args¦os.Args¦2»\n'],
  ["a.py", "class E(Enum):\n    A = 1\n«¦    B = 2\n¦    C = 2\n»"],
  ["a.py", "def f():\n    «a()¦b()\n    c()¦a()\n    d()»\n    e()\n"],
  ["a.py", "def f():\n«    a()\n¦¦    b()\n»    e()\n"],
  ["a.ts", "const o = {\n  a: 1,\n«¦  ...rest,\n¦  b: 2,\n»};\n"],
  ["a.ts", "interface A {\n  «name¦title¦label»: string;\n}\n"],
  ["a.py", "x = 1\n«def f(a, b):\n    return a + b\n¦¦if x:\n    def f(a, b):\n        return a + b\n»"],
  ["a.ts", 'import { «a, b¦a¦a, b, c» } from "«./x¦./y¦./y»";\n'],
  ["a.ts", '«¦export { a } from "./old";\n¦»export { «a¦z¦a, b» } from "./x";\n'],
  ["a.json", '{"a": [1«¦, 2¦, 3»]}'],
  ["a.txt", "a\n«¦b\n¦c\n»"],
])("refuses %s: %j", async (path, template) => {
  expect((await merge(path, versionsOf(template))).isMarked).toBe(true);
});

test("settles one conflict and marks the other", async () => {
  const versions = versionsOf("A = «1¦2¦3»\nB = «1¦2¦3»\n");
  const { text, conflicts } = await merge("a.py", versions, {
    labels: { ours: "ann", theirs: "bo" },
    prefer: ({ symbol }) => (symbol === "A" ? "theirs" : undefined),
  });
  expect(text).toBe("A = 3\n<<<<<<< ann\nB = 2\n=======\nB = 3\n>>>>>>> bo\n");
  expect(conflicts.map(({ symbol }) => symbol)).toEqual(["B"]);
});

test("keeps bytes that are not UTF-8, and does not merge binary files", async () => {
  const run = (ours: string) => {
    const [base, mine, theirs] = ["\xe9\n-\nb\n", ours, "\xe9\n-\n\xfe\n"].map((text) => Buffer.from(text, "latin1"));
    return mergeFile({ path: "a.py", base, ours: mine, theirs });
  };
  expect(await run("\xff\n-\nb\n")).toEqual({ bytes: Buffer.from("\xff\n-\n\xfe\n", "latin1"), conflicts: [] });
  expect(await run("\0")).toMatchObject({ bytes: Buffer.from("\0"), conflicts: [{ symbol: "" }] });
});
