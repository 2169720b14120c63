import { expect, test } from "vitest";
import { addressOf } from "../../model/code.ts";
import { checkEdges } from "../../testing/edges.ts";
import { viewOf } from "../../testing/project.ts";
import { blastRadius } from "../blast-radius.ts";
import { findSymbol } from "../lookup.ts";

const PARSER = `
  --- include/kit/parse.h
  #ifndef PARSE_H
  #define PARSE_H
  int parse(const char *text);
  #endif
  --- include/kit/all.h
  #include "parse.h"
  #include "all.h"
  --- src/parse.c
  #include <kit/parse.h>
  int parse(const char *source) { return 0; }
  --- src/other.c
  static int parse(const char *text) { return 1; }
  int other(void) { return parse(""); }
  --- app/main.c
  #include "kit/all.h"
  int main(void) { return parse("parse()"); /* other() */ }
`;

test("a call reaches the prototype and the definition, through includes, and no static namesake", () =>
  checkEdges(PARSER, [
    "main calls include/kit/parse.h#parse",
    "main calls src/parse.c#parse",
    "other calls parse",
    "parse implements include/kit/parse.h#parse",
    "parse references src/parse.c#parse",
  ]));

test("a definition's radius holds its prototype, and a prototype's its definition", async () => {
  const view = await viewOf(PARSER);
  const radiusOf = async (path: string) => (await blastRadius(view, [{ path, name: "parse" }], 1)).map(addressOf);
  expect(await radiusOf("src/parse.c")).toEqual(["app/main.c#main", "include/kit/parse.h#parse"]);
  expect(await radiusOf("include/kit/parse.h")).toEqual(["app/main.c#main", "src/parse.c#parse"]);
});

test("a name means its definition, unless there are two", async () => {
  await expect(findSymbol(await viewOf(PARSER), "parse")).rejects.toMatchObject({ code: "ambiguous" });
  const view = await viewOf(PARSER.replace("static int parse", "static int other_parse"));
  expect(addressOf(await findSymbol(view, "parse"))).toBe("src/parse.c#parse");
});

test("two programs keep their own definitions of one name", () =>
  checkEdges(
    `
    --- one/util.h
    void run(void);
    --- one/util.c
    #include "util.h"
    void run(void) {}
    --- one/main.c
    #include "util.h"
    extern void stop(void);
    int main(void) { run(); stop(); }
    --- one/stop.c
    void stop(void) {}
    --- two/util.h
    void run(void);
    --- two/util.c
    #include "util.h"
    void run(void) {}
    void stop(void) {}
    --- one/tool.c
    void stop(void) {}
    int main(void) { stop(); }
    `,
    [
      "main calls one/util.h#run",
      "main calls one/util.c#run",
      "main calls stop",
      "main calls stop",
      "main calls one/stop.c#stop?",
    ],
  ));

test("each platform's definition is likely, and so is one that nothing declares", () =>
  checkEdges(
    `
    --- os.h
    int now(void);
    --- posix.c
    #include "os.h"
    int now(void) { return 1; }
    int undeclared(void) { return 1; }
    --- win.c
    #include "os.h"
    int now(void) { return 2; }
    static int hidden(void) { return 2; }
    --- use.c
    #include "os.h"
    int use(void) { return now() + undeclared() + hidden(); }
    `,
    ["use calls os.h#now", "use calls posix.c#now?", "use calls win.c#now?", "use calls posix.c#undeclared?"],
  ));

test("a static prototype is tied to its own file's definition, and a local hides a function", () =>
  checkEdges(
    `
    --- a.c
    static int step(int);
    int walk(void) { return step(1); }
    int given(int (*step)(int)) { return step(1); }
    int inner(void) { { int (*step)(int) = 0; step(1); } return walk(); }
    int step(int n) { return n; }
    --- b.c
    int step(int n) { return n; }
    `,
    ["walk calls step", "walk calls step~2", "inner calls walk"],
  ));

test("functions passed by name are references, and a call through a field is a use of its struct", () =>
  checkEdges(
    `
    --- ops.h
    typedef struct ops ops;
    extern const ops table;
    --- ops.c
    #include "ops.h"
    struct ops { int (*open_it)(void); };
    static int open_it(void) { return 0; }
    const ops table = { .open_it = open_it };
    int use(void) { return table.open_it(); }
    `,
    [
      "table references open_it",
      "table references ops",
      "use references ops",
      "use references table",
      "use references ops.h#table",
      "table references ops.c#table",
      "ops references ops.c#ops",
    ],
  ));

test("macros are called, and call what their bodies name but for their parameters", () =>
  checkEdges(
    `
    --- log.h
    static inline void emit(int level) {}
    static inline void each(void) {}
    #define LOG(each, ...) do { \\
        emit(1); each(); \\
      } while (0)
    #define cast(t, e) ((t)(e))
    --- a.c
    #include "log.h"
    void a(void) { LOG(1, 2); }
    void b(void) { cast(char *, a()); list_for_each(p, q) { emit(2); } }
    #if 0
    void dead(void) { a(); }
    #endif
    void c(int x) {
    #ifdef A
      if (x) {
    #else
      if (b()) {
    #endif
        a();
      }
    }
    `,
    [
      "LOG calls emit",
      "a calls log.h#LOG",
      "b calls log.h#cast",
      "b calls a",
      "b calls log.h#emit",
      "c calls a",
      "c calls b",
    ],
  ));

test("a struct and a function may share a name, and an enumerator counts toward its enum", () =>
  checkEdges(
    `
    --- a.c
    struct stat { int size; };
    int stat(struct stat *out);
    typedef enum { RED, BLUE } color;
    typedef struct node_s { struct node_s *next; } node;
    int size(node *n) { struct stat s; return stat(&s) + BLUE; }
    `,
    [
      "size calls stat~2",
      "size uses_type stat",
      "size uses_type node",
      "stat~2 uses_type stat",
      "size references color",
    ],
  ));
