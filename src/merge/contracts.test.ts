import { expect, test } from "vitest";
import { viewOf } from "../testing/project.ts";
import { brokenContracts, brokenUses, carryRenames } from "./contracts.ts";

type Files = Record<string, string>;

async function sidesOf(base: Files, ours: Files, theirs: Files) {
  const sideOf = async (files: Files) => ({ view: await viewOf({ ...base, ...files }), paths: Object.keys(files) });
  return {
    ours: await sideOf(ours),
    theirs: await sideOf(theirs),
    merged: await viewOf({ ...base, ...ours, ...theirs }),
  };
}

const py = (signature: string) => ({ "a.py": `def ${signature}:\n    return 0\n` });
const pyCaller = { "b.py": "from a import f\n\n\ndef user(n):\n    return f(n, b=2)\n" };
const ts = (code: string) => ({ "a.ts": `${code}\n` });
const tsCaller = { "b.ts": 'import { f } from "./a";\n\nexport const user = (s: string) => f(s);\n' };
const tsF = ts("export function f(a: string) {}");
const go = (code: string, path = "a.go") => ({ [path]: `package a\n\n${code}\n` });
const java = (member: string) => ({ "I.java": `class I {\n  ${member}\n}\n` });
const javaCaller = { "C.java": "class C {\n  void user(I i) { i.a(); }\n}\n" };
const rust = (code: string) => ({
  "Cargo.toml": '[package]\nname = "a"\n',
  "src/lib.rs": "mod a;\nmod b;\n",
  "src/a.rs": `${code}\n`,
});
const goI = (methods: string) => go(`type I interface{ ${methods} }\n\nfunc Take(i I) {}`);
const goT = (use: string) =>
  go(`type T int\n\nfunc (T) A() {}\n\nfunc (T) C() {}\n\nfunc New() T { return 0 }\n\nfunc user() { ${use} }`, "b.go");

test.each<[string, Files, Files, Files, string[]]>([
  ["a Java method made private", java("public void a() {}"), java("private void a() {}"), javaCaller, ["C.user"]],
  ["a Java method made final", java("public void a() {}"), java("public final void a() {}"), javaCaller, []],
  [
    "a Java constant removed",
    { "I.java": "enum I { A, B }\n" },
    { "I.java": "enum I { A }\n" },
    { "C.java": "class C {\n  I user() { return I.B; }\n}\n" },
    ["C.user"],
  ],
  [
    "a C# method left without a modifier",
    { "a.cs": "class I {\n  public void A() {}\n}\n" },
    { "a.cs": "class I {\n  void A() {}\n}\n" },
    { "b.cs": "class C {\n  void User(I i) { i.A(); }\n}\n" },
    ["C.User"],
  ],
  [
    "a `pub` dropped",
    rust("pub fn f() {}"),
    rust("fn f() {}"),
    { "src/b.rs": "fn user() { crate::a::f() }\n" },
    ["user"],
  ],
  [
    "a trait that gained a method",
    rust("pub trait T {\n    fn a();\n}"),
    rust("pub trait T {\n    fn a();\n    fn b();\n}"),
    { "src/b.rs": "struct S;\nimpl crate::a::T for S {\n    fn a() {}\n}\n" },
    ["impl T for S"],
  ],
  ["a required parameter", py("f(a, b)"), py("f(a, b, c)"), pyCaller, ["user"]],
  ["a renamed keyword", py("f(a, b)"), py("f(a, c)"), pyCaller, ["user"]],
  ["a renamed function", py("f(a, b)"), py("g(a, b)"), pyCaller, ["user"]],
  ["an optional parameter", py("f(a, b)"), py("f(a, b, c=1)"), pyCaller, []],
  ["another type", tsF, ts("export function f(a: string[]) {}"), tsCaller, ["user"]],
  ["a wider type", tsF, ts("export function f(a: string | number) {}"), tsCaller, []],
  ["an export taken back", tsF, ts("function f(a: string) {}\nexport const g = f;"), tsCaller, ["user"]],
  [
    "a dropped re-export",
    { ...ts('export { f } from "./c";'), "c.ts": tsF["a.ts"] },
    ts("export {};"),
    tsCaller,
    ["user"],
  ],
  [
    "a method added to an interface",
    ts("export interface I {\n  a(): void;\n}"),
    ts("export interface I {\n  a(): void;\n  b(): void;\n}"),
    { "b.ts": 'import type { I } from "./a";\n\nexport class C implements I {\n  a() {}\n}\n' },
    ["C"],
  ],
  [
    "a result that is used",
    go("func F() int { return 1 }"),
    go("func F() (int, error) { return 1, nil }"),
    go("func user() int {\n\treturn F()\n}", "b.go"),
    ["user"],
  ],
  [
    "a result that is not",
    go("func F() int { return 1 }"),
    go("func F() (int, error) { return 1, nil }"),
    go("func user() {\n\tF()\n}", "b.go"),
    [],
  ],
  ["a method added to an implicit interface", goI("A()"), goI("A(); B()"), goT("Take(New())"), ["user"]],
  ["the same, for a type that is not used as one", goI("A()"), goI("A(); B()"), goT("New().A()"), []],
  ["the same, for a type that has the method", goI("A()"), goI("A(); C()"), goT("Take(New())"), []],
  [
    "a parameter retyped along with what is passed to it",
    ts("export function f(a: string) {}\nexport declare function g(): string;"),
    ts("export function f(a: number) {}\nexport declare function g(): number;"),
    { "b.ts": 'import { f, g } from "./a";\n\nexport const user = () => f(g());\n' },
    [],
  ],
  [
    "one name in two files",
    {},
    go("func F() {}\n\nfunc init() {}"),
    go("func F() {}\n\nfunc init() {}", "b.go"),
    ["F"],
  ],
])("%s", async (_name, base, change, use, users) => {
  for (const sides of [await sidesOf(base, change, use), await sidesOf(base, use, change)]) {
    expect((await brokenContracts(sides)).map(({ user }) => user.name)).toEqual(users);
  }
});

async function usersBroken(base: Files, change: Files, use: Files): Promise<string[][]> {
  const orders = [await sidesOf(base, change, use), await sidesOf(base, use, change)];
  return Promise.all(orders.map(async (sides) => (await brokenContracts(sides)).map(({ user }) => user.name)));
}

const [STRING, NUMBER] = ["function f(): string", "function f(): number"];
const PROMISE = "async function f(): Promise<string>";

test.each<[string, string, string, boolean]>([
  [STRING, NUMBER, "function user(): string { return f(); }", true],
  [STRING, NUMBER, "const user = (): string => f();", true],
  [STRING, NUMBER, "function user() { f(); }", false],
  [
    STRING,
    NUMBER,
    "function user(a: boolean) {\r\n  let b = a\r\n  f() // why\r\n  if (a) f();\r\n  a && f();\r\n}",
    false,
  ],
  [STRING, NUMBER, "function user() { setTimeout(() => f()); }", false],
  [STRING, "function f(): void", "function user() { return f().length; }", true],
  ["function f(): string | null", STRING, "function user() { return f(); }", false],
  ["function f()", STRING, "function user() { return f().length; }", false],
  [STRING, PROMISE, "function user() { return f().length; }", true],
  [STRING, PROMISE, "function user() { console.log(f()); }", true],
  [STRING, PROMISE, "function user() { f(); }", false],
  [STRING, PROMISE, "async function user() { return (await f()).length; }", false],
  [STRING, PROMISE, "async function user() { return f(); }", false],
  [STRING, PROMISE, "async function user() { const p = f(); return await p; }", false],
  [PROMISE, "async function f(): Promise<number>", "async function user() { return (await f()).length; }", true],
  [PROMISE, "async function f(): Promise<number>", "async function user() { await f(); }", false],
  [PROMISE, STRING, "function user() { return f().then(String); }", true],
  ["const f = () =>", "const f = async () =>", "function user() { const n = f(); return n + 1; }", true],
  ["function f()", "async function f()", "function user() { return f().then(String); }", false],
  ["function f()", "function* f()", "function user() { return f()[0]; }", true],
  ["function f()", "function* f()", "function user() { return [...f()]; }", false],
])("a TypeScript result: %s to %s against %j", async (old, fresh, caller, isBroken) => {
  const [base, change] = [ts(`export ${old} { return g(); }`), ts(`export ${fresh} { return g(); }`)];
  const users = isBroken ? ["user"] : [];
  const use = { "b.ts": `import { f } from "./a";\n\nexport ${caller}\n` };
  expect(await usersBroken(base, change, use)).toEqual([users, users]);
});

const [PLAIN, ASYNC, YIELDS] = ["def f():\n    return [1]", "async def f():\n    return [1]", "def f():\n    yield 1"];
const returning = (type: string) => `class Name(str): ...\ndef f() -> ${type}: ...`;

test.each<[string, string, string, boolean]>([
  [PLAIN, ASYNC, "return a.f() + [1]", true],
  [PLAIN, ASYNC, "return a.f()", true],
  [PLAIN, ASYNC, "a.f()", true],
  [PLAIN, ASYNC, "return await a.f()", false],
  [PLAIN, ASYNC, "await asyncio.gather(a.f())", false],
  [PLAIN, `@blocking\n${ASYNC}`, "return a.f()", false],
  [PLAIN, YIELDS, "return len(a.f())", true],
  [PLAIN, YIELDS, "a.f()", true],
  [PLAIN, YIELDS, "for x in a.f(): pass", false],
  [PLAIN, "def f():\n    def g():\n        yield 1\n    return list(g())", "return a.f()[0]", false],
  [returning("str"), returning("int"), "return a.f().upper()", true],
  [returning("str"), returning("int"), "a.f()", false],
  [returning("str"), returning("Name"), "return a.f().upper()", false],
  [returning("float"), returning("int"), "return a.f() + 1", false],
])("a Python result: %j to %j against %s", async (old, fresh, statement, isBroken) => {
  const users = isBroken ? ["user"] : [];
  const use = { "b.py": `import a\n\nasync def user():\n    ${statement}\n` };
  expect(await usersBroken({ "a.py": `${old}\n` }, { "a.py": `${fresh}\n` }, use)).toEqual([users, users]);
});

test("trusts a result whose consumer was retyped with it", async () => {
  const both = (type: string) => ts(`export declare function f(): ${type};\nexport function g(a: ${type}) {}`);
  const use = { "b.ts": 'import { f, g } from "./a";\n\nexport const user = () => g(f());\n' };
  expect(await usersBroken(both("string"), both("number"), use)).toEqual([[], []]);
});

const pyClass = (head: string, method: string) => `class ${head}:\n    def ${method}(self): return 1\n`;
const cart = (method: string, head = "Cart") => ({ "a.py": pyClass(head, method) });
const heir = (method: string) => ({ "b.py": `from a import Cart\n${pyClass("C(Cart)", method)}` });
const emptyCart = (head: string, above = "") => ({ "a.py": `${above}class ${head}: ...\n` });

test.each<[string, Files, Files, Files, string[]]>([
  ["renamed by hand", cart("size"), cart("count"), heir("size"), ["C.size"]],
  ["removed", cart("size"), emptyCart("Cart"), heir("size"), ["C.size"]],
  ["moved up", cart("size"), emptyCart("Cart(Top)", pyClass("Top", "size")), heir("size"), []],
  ["built in", cart("__repr__"), emptyCart("Cart"), heir("__repr__"), []],
  ["left to an outside base", cart("get", "Cart(dict)"), emptyCart("Cart(dict)"), heir("get"), []],
])("a new override of a method that was %s", async (_name, base, change, use, users) => {
  expect(await usersBroken(base, change, use)).toEqual([users, users]);
});

test.each([
  [
    "py",
    pyClass("Cart", "NAME"),
    `from a import Cart\nclass C(Cart):\n    def NAME(self): return super().NAME()\n${pyClass("D(C)", "NAME")}${pyClass("E", "Size")}n = D().NAME() + E().Size()\n`,
  ],
  [
    "ts",
    "export interface Cart {\n  NAME(): number;\n}\n",
    'import type { Cart } from "./a";\nclass C implements Cart {\n  NAME() { return 1; }\n}\nnew C().NAME();\n',
  ],
  [
    "go",
    "package a\n\ntype Cart interface {\n\tNAME() int\n}\n",
    "package a\n\ntype C int\n\nfunc (C) NAME() int { return 1 }\n\nfunc use(c C) Cart { c.NAME(); return c }\n",
  ],
])("carries a rename into new overrides and their uses: %s", async (extension, parent, heirs) => {
  const [a, b] = [`a.${extension}`, `b.${extension}`];
  const spelled = (path: string, text: string, name: string) => ({ [path]: text.replaceAll("NAME", name) });
  const { theirs, merged } = await sidesOf(
    spelled(a, parent, "Size"),
    spelled(a, parent, "Count"),
    spelled(b, heirs, "Size"),
  );
  const rename = { from: { path: a, name: "Cart.Size" }, to: { path: a, name: "Cart.Count" } };
  expect(Object.fromEntries(await carryRenames(theirs, merged, [rename]))).toEqual(spelled(b, heirs, "Count"));
});

test.each([
  ["has the new name too", `${pyClass("C(Cart)", "size")}    def count(self): ...\n`],
  ["has it from another parent too", pyClass("Other", "size") + pyClass("C(Cart, Other)", "size")],
])("reports an override whose class %s", async (_name, code) => {
  const sides = await sidesOf(cart("size"), cart("count"), { "b.py": `from a import Cart\n${code}` });
  const rename = { from: { path: "a.py", name: "Cart.size" }, to: { path: "a.py", name: "Cart.count" } };
  expect([...(await carryRenames(sides.theirs, sides.merged, [rename]))]).toEqual([]);
  expect(await brokenContracts(sides)).toMatchObject([{ user: { name: "C.size" } }]);
});

test("reports the callers that one change leaves behind", async () => {
  const [before, after] = [
    await viewOf({ ...py("f(a, b)"), ...pyCaller }),
    await viewOf({ ...py("f(a)"), ...pyCaller }),
  ];
  expect(await brokenUses(before, after, ["a.py"])).toMatchObject([
    { line: 5, reason: "b.py#user uses a.py#f, which no longer takes the keyword b" },
  ]);
});

test("trusts a caller whose variable the same change retyped, and no other", async () => {
  const fileOf = (taken: string, given: string) =>
    go(`func F(a ${taken}) {}\n\nfunc user() {\n\tvar v ${given}\n\tF(v)\n}`);
  const brokenBy = async (given: string) =>
    brokenUses(await viewOf(fileOf("string", "string")), await viewOf(fileOf("int", given)), ["a.go"]);
  expect(await brokenBy("int")).toEqual([]);
  expect(await brokenBy("string")).toMatchObject([{ user: { name: "user" } }]);
});

test.each([
  ["py", py("f(a, b)"), pyCaller, "f", "from c import f\n\n\ndef user(n):\n    return f(n, b=2)\n"],
  ["ts", tsF, tsCaller, "f", 'import { f } from "./c";\n\nexport const user = (s: string) => f(s);\n'],
  ["ts", tsF, tsCaller, "g", 'import { g } from "./c";\n\nexport const user = (s: string) => g(s);\n'],
])("carries a move into a new import: %s, %#", async (extension, base: Files, caller, name, expected) => {
  const [from, to] = [`a.${extension}`, `c.${extension}`];
  const rest = extension === "ts" ? "export const x = 1;\n" : "x = 1\n";
  const { theirs, merged } = await sidesOf(base, { [from]: rest, [to]: base[from].replace("f(", `${name}(`) }, caller);
  const texts = await carryRenames(theirs, merged, [{ from: { path: from, name: "f" }, to: { path: to, name } }]);
  expect([...texts]).toEqual([[`b.${extension}`, expected]]);
});

test("carries a rename into a new caller and its import", async () => {
  const { theirs, merged } = await sidesOf(py("f(a, b)"), py("g(a, b)"), pyCaller);
  const texts = await carryRenames(theirs, merged, [
    { from: { path: "a.py", name: "f" }, to: { path: "a.py", name: "g" } },
  ]);
  expect([...texts]).toEqual([["b.py", "from a import g\n\n\ndef user(n):\n    return g(n, b=2)\n"]]);
});
