import { expect, test } from "vitest";
import { documentOf, namesIn, symbolOf } from "../../testing/documents.ts";
import { addImport, insertSource, newFileText, removeImport, replaceBody } from "../editing/index.ts";

test.each([
  [
    "A.java",
    "package a;\n\nclass A {}\n",
    "import static b.B.c;",
    "package a;\n\nimport static b.B.c;\n\nclass A {}\n",
  ],
  ["A.java", "import a.A;\nimport c.C;\n", "import b.*;", "import a.A;\nimport b.*;\nimport c.C;\n"],
  ["A.cs", "// Notice\n\nnamespace N;\n", "System", "// Notice\n\nusing System;\n\nnamespace N;\n"],
  ["A.cs", "/// Doc\nclass A {}\n", "using B = C.D;", "using B = C.D;\n\n/// Doc\nclass A {}\n"],
  ["a.php", "<?php\n\nnamespace A;\n\nclass X {}\n", "B\\C", "<?php\n\nnamespace A;\n\nuse B\\C;\n\nclass X {}\n"],
  ["a.php", "<?php\nuse A\\{B, C};\n", "use A\\C;", "<?php\nuse A\\{B, C};\n"],
])("%s: an import joins %j", async (path, text, spec, expected) => {
  expect(await addImport(await documentOf(path, text), spec)).toBe(expected);
});

test("one name leaves a group of uses", async () => {
  expect(await removeImport(await documentOf("a.php", "<?php\nuse A\\{B, C};\n"), "A\\B")).toBe("<?php\nuse A\\{C};\n");
});

test.each([
  ["A.cs", "namespace N\n{\n  class A {}\n}\n", "class B {}", "namespace N\n{\n  class A {}\n\n  class B {}\n}\n"],
  ["a.php", "<?php\nf();\n?>\n<p>\n", "function g() {}", "<?php\nf();\n\nfunction g() {}\n\n?>\n<p>\n"],
])("%s: a symbol is added inside the namespace and the tags", async (path, text, source, expected) => {
  expect(await insertSource(await documentOf(path, text), source)).toBe(expected);
});

test("statements take the place of an arrow", async () => {
  const doc = await documentOf("A.cs", "class A\n{\n  int F() => 1;\n}\n");
  expect(await replaceBody(doc, symbolOf(doc, "A.F"), "return 2;")).toBe(
    "class A\n{\n  int F() {\n    return 2;\n  }\n}\n",
  );
});

test.each([
  ["src/main/java/shop/cart/A.java", "package shop.cart;\n"],
  ["src/main/java/A.java", ""],
  ["a.php", "<?php\n"],
])("a new %s starts with %j", async (path, text) => {
  expect(await newFileText(path, undefined)).toBe(text);
});

test.each([
  ["A.java", "class A {}\nvoid f() {}\n"],
  ["A.cs", "namespace N { void F() {} }\n"],
  ["A.cs", "#if A\nclass A {}\n"],
])("%s: %j is an error, though the grammar takes it", async (path, text) => {
  expect((await documentOf(path, text)).outline.errors).toHaveLength(1);
});

test.each([
  [
    "A.cs",
    "class A\n#if X\n : I\n#else\n : J\n#endif\n{\n#if Y\n int F() {\n#else\n long F() {\n#endif\n }\n}\n",
    ["A", "A.F"],
  ],
  ["a.php", "Hi <?php if ($a): // x ?> it's { <?php endif ?><?php function f() {} ?>", ["f"]],
])("%s: %j parses", async (path, text, names) => {
  const doc = await documentOf(path, text);
  expect([doc.outline.errors, namesIn(doc)]).toEqual([[], names]);
});

test.each([
  [
    "E.java",
    "enum E {\n  P,\n  Q,\n}\n",
    "int f() { return 1; }",
    "enum E {\n  P,\n  Q;\n\n  int f() { return 1; }\n}\n",
  ],
  [
    "e.hpp",
    "class E {\n public:\n  void a();\n\n private:\n  int n;\n};\n",
    "void b();",
    "class E {\n public:\n  void a();\n  void b();\n\n private:\n  int n;\n};\n",
  ],
])("%s: a member is added where it can be used", async (path, text, source, expected) => {
  const doc = await documentOf(path, text);
  expect(await insertSource(doc, source, { where: "into", symbol: symbolOf(doc, "E") })).toBe(expected);
});
