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
const goI = (methods: string) => go(`type I interface{ ${methods} }\n\nfunc Take(i I) {}`);
const goT = (use: string) =>
  go(`type T int\n\nfunc (T) A() {}\n\nfunc (T) C() {}\n\nfunc New() T { return 0 }\n\nfunc user() { ${use} }`, "b.go");

test.each<[string, Files, Files, Files, string[]]>([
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
