import { expect, test } from "vitest";
import { moveSymbol, renameSymbol } from "../../../merge/refactor/index.ts";
import { checksFor } from "../../../testing/refactoring.ts";

const rename = checksFor(renameSymbol);

test("a rename takes the prototypes, the calls and the macros' bodies, and no static namesake", () =>
  rename.check(
    "parse.c#parse",
    "scan",
    `
    --- parse.h
    int «parse→scan»(const char *text);
    #define PARSE_EMPTY() «parse→scan»("")
    --- parse.c
    #include <parse.h>
    int «parse→scan»(const char *text) { return 0; }
    --- main.c
    #include "parse.h"
    int (*reader)(const char *) = «parse→scan»;
    int main(void) { return «parse→scan»("parse"); }
    --- old.c
    extern int «parse→scan»(const char *text);
    --- other.c
    static int parse(void) { return 1; }
    int other(void) { return parse(); }
    `,
  ));

test("a method is renamed with its overrides and its definition", () =>
  rename.check(
    "a.h#Shape.area",
    "size",
    `
    --- a.h
    struct Shape { virtual int «area→size»() = 0; };
    struct Box : Shape { int «area→size»() override; };
    struct Map { int area() { return 0; } };
    --- a.cpp
    #include "a.h"
    int Box::«area→size»() { return 1; }
    int sum(Shape* shape, Map map) { return shape->«area→size»() + map.area(); }
    `,
  ));

test("a struct is renamed with the tag that shares its name", () =>
  rename.check(
    "a.c#Node",
    "Link",
    `
    --- a.c
    typedef struct «Node→Link» { struct «Node→Link» *next; } «Node→Link»;
    int size(«Node→Link» *node) { return sizeof(«Node→Link»); }
    `,
  ));

test.each([
  ["dead code", "a.c#f", "int f(void);\n#if 0\nint x = f();\n#endif\n", /could not tell whether a.c:3/],
  ["a local that would capture it", "a.c#f", "int f(void);\nint h(int g) { return f(); }\n", /already uses g/],
  ["a pasted name", "a.c#op_add", "void op_add(void);\n#define OP(x) op_##x()\n", /paste/],
  [
    "a template's call",
    "a.cpp#A.f",
    "struct A { void f(); };\ntemplate <class T> void h(T t) { t.f(); }\n",
    /could not tell/,
  ],
  ["an outside base", "a.cpp#A.f", "struct A : Lib { void f() override; };\n", /outside the tree/],
  ["a constructor", "a.cpp#A", "struct A { A(); };\n", /could not tell/],
])("a rename is refused for %s", async (_why, address, text, message) => {
  await expect(rename.run(address, "g", { [address.split("#")[0] ?? ""]: text })).rejects.toThrow(message);
});

test("a move is refused", async () => {
  const files = { "a.c": "void f(void) {}\n", "b.c": "" };
  await expect(checksFor(moveSymbol).run("a.c#f", "b.c", files)).rejects.toThrow(/depends on the build/);
});
