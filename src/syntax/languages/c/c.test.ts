import { expect, test } from "vitest";
import { documentOf, namesIn, symbolOf } from "../../../testing/documents.ts";
import { edgesIn } from "../../../testing/edges.ts";
import { merge, versionsOf } from "../../../testing/merges.ts";
import { addImport, insertSource, removeSymbol } from "../../editing/index.ts";

test.each([
  ["a.c", "API lua_State *(open) (int n);\nl_sinline int two(void) { return va_arg(a, char *); }", ["open", "two"]],
  ["a.cpp", "API_EXPORT(int) f() { return 1; }\nREGISTER(f)\nvoid g() { new T*[n]; (a->*b)(); }", ["f", "g"]],
  ["a.h", "class W : public QObject {\n  Q_OBJECT\nsignals:\n  void done();\n};", ["W", "W.done"]],
  ["a.h", "enum op {\n  OPS(AS_ENUM)\n  LAST\n};\nint new(int class);", ["op", "new"]],
  ["a.c", "#if A\nint f(int a) {\n#else\nint f(void) {\n#endif\n  return 0;\n}", ["f"]],
])("macros and conditions in %s hide no symbol and are no error", async (path, text, names) => {
  const doc = await documentOf(path, text);
  expect([doc.outline.errors, namesIn(doc)]).toEqual([[], names]);
});

test.each([
  ["a semicolon", "void b() {\n  x()\n  y();\n}"],
  ["an inner brace", "void b() {\n  if (x) {\n    y();\n}"],
  ["the last brace", "void b() {\n  y();\n"],
])("a function that lacks %s is an error, and keeps its neighbours", async (_what, broken) => {
  const doc = await documentOf("a.cpp", `namespace n {\nvoid a() {}\n${broken}\nvoid c() {}\n}\n`);
  expect([doc.outline.errors.length, namesIn(doc)]).toEqual([1, ["n", "n.a", "n.b", "n.c"]]);
});

test("a declaration that declares nothing is walked once", async () => {
  const text = 'constexpr int f() { return 1; }\nvoid g() { static_assert(f(), ""); }';
  expect(await edgesIn({ "a.cpp": text }, ["calls"])).toEqual(["g calls f"]);
});

test("a header's additions go inside its guard and its linkage block", async () => {
  const header = (include: string, added: string) =>
    `#ifndef A_H\n#define A_H\n\n${include}#ifdef __cplusplus\nextern "C" {\n#endif\n\nint a(void);\n${added}\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n`;
  const doc = await documentOf("a.h", header("", ""));
  expect(await insertSource(doc, "int b(void);")).toBe(header("", "int b(void);\n"));
  expect(await addImport(doc, "<stdio.h>")).toBe(header("#include <stdio.h>\n\n", ""));
});

test("a symbol is removed with the macro that qualifies it, and without one that stands alone", async () => {
  const doc = await documentOf("a.c", "DECLARE(x)\nAPI Thing *a(void);\nint b(void);\n");
  expect(await removeSymbol(doc, symbolOf(doc, "a"))).toBe("DECLARE(x)\nint b(void);\n");
});

test.each([
  [
    "includes",
    "a.c",
    "#include <a.h>\n«¦#include <b.h>\n¦#include <c.h>\n¦#include <b.h>\n#include <c.h>\n»\nint x;\n",
  ],
  [
    "prototypes in a guard",
    "a.h",
    "#ifndef A\n#define A\nint a(void);\n«¦int b(void);\n¦int c(void);\n¦int b(void);\nint c(void);\n»#endif\n",
  ],
  [
    "overloads",
    "a.cpp",
    "class A {\n public:\n  void f();\n«¦  void f(int);\n¦  void f(char);\n¦  void f(int);\n  void f(char);\n»};\n",
  ],
  ["numbered enumerators", "a.c", "enum e {\n  A = 1,\n«¦  B = 2,\n¦  C = 3,\n¦  B = 2,\n  C = 3,\n»};\n"],
])("%s that are added side by side merge", async (_what, path, template) => {
  const versions = versionsOf(template);
  expect(await merge(path, versions)).toMatchObject({ text: versions[3], conflicts: [] });
});

test.each([
  ["enumerators", "enum e {\n  A,\n«¦  B,\n¦  C,\n»};\n"],
  ["one value taken twice", "enum e {\n  A = 1,\n«¦  B = 2,\n¦  C = 2,\n»};\n"],
  ["fields", "struct s {\n  int a;\n«¦  int b;\n¦  int c;\n»};\n"],
  ["one name defined twice", "«¦int f(int a) { return a; }\n\n¦»int x;\nint y;\n«¦¦\nint f(void) { return 0; }\n»"],
  [
    "a new call and a new parameter",
    "int f(int a«¦, int b¦») { return a; }\n\nint x;\n«¦¦\nint g(void) { return f(1); }\n»",
  ],
  [
    "a new call and a removal",
    "«int f(void) { return 1; }\n\n¦¦int f(void) { return 1; }\n\n»int x;\nint y;\n«¦¦\nint g(void) { return f(); }\n»",
  ],
])("%s are a conflict", async (_what, template) => {
  expect((await merge("a.c", versionsOf(template), { contracts: true })).conflicts).not.toEqual([]);
});
