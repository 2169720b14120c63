import { expect, test } from "vitest";
import { checksFor } from "../../testing/refactoring.ts";
import { renameSymbol } from "./index.ts";

const { check, run } = checksFor(renameSymbol);

test("TypeScript: imports, aliases, re-exports, shorthands and overloads, but no namesake", async () => {
  const { place } = await check(
    "tax.ts#rate",
    "levy",
    `
    --- tax.ts
    export function «rate→levy»(): number;
    export function «rate→levy»(year?: number) { return 0.2; }
    export const all = { «rate→rate: levy» };
    --- index.ts
    export { «rate→levy», «rate→levy» as fee } from "./tax";
    --- cart.ts
    import { «rate→levy» as vat } from "./tax";
    import { «rate→levy», fee } from "./index";
    import * as tax from "./tax";
    export const total = () => vat() + «rate→levy»() + fee() + tax.«rate→levy»();
    export function local(rate: number) { return rate; }
    export function picked() { const { «rate→levy: rate» } = tax; return rate(); }
    --- audio.ts
    function rate() { return 44100; }
    export const samples = rate();
  `,
  );
  expect(place).toEqual({ path: "tax.ts", name: "levy" });
});

test("TypeScript: a method goes with its interface, overrides and callers", () =>
  check(
    "a.ts#Square.area",
    "size",
    `
    --- a.ts
    interface Shape { «area→size»(): number }
    class Square implements Shape { «area→size»() { return 1; } }
    class Tile extends Square { «area→size»() { return super.«area→size»(); } }
    class Field { area() { return 2; } }
    export const sum = (shape: Shape, field: Field) => shape.«area→size»() + field.area();
  `,
  ));

test("TypeScript: an object that may implement the method is listed", async () => {
  const { left } = await run("a.ts#Shape.area", "size", {
    "a.ts": "interface Shape { area(): number }\nconst dot: Shape = { area: () => 0 };",
  });
  expect(left).toMatchObject([{ line: 2 }]);
});

test("TypeScript: a destructured name keeps its key", () =>
  check(
    "a.ts#keys",
    "names",
    `
    --- a.ts
    const { «keys→keys: names», values } = Object;
    export const all = «keys→names»({});
  `,
  ));

test("CommonJS: the exported key follows the name", () =>
  check(
    "a.js#f",
    "g",
    `
    --- a.js
    function «f→g»() {}
    module.exports = { «f→g» };
    --- b.js
    const { «f→g» } = require("./a");
    «f→g»();
  `,
  ));

test("Python: imports, `__all__` and overloads", () =>
  check(
    "shop/tax.py#rate",
    "levy",
    `
    --- shop/__init__.py
    from .tax import «rate→levy» as «rate→levy»
    __all__ = ["«rate→levy»", "rates"]
    --- shop/tax.py
    from typing import overload
    @overload
    def «rate→levy»(year: int): ...
    def «rate→levy»(year): return "rate"
    --- main.py
    import shop.tax
    from shop import «rate→levy»
    from shop.tax import «rate→levy» as vat
    print(«rate→levy»(1), vat(1), shop.tax.«rate→levy»(1))
  `,
  ));

test("Python: a property with its setter, leaving a use that cannot be resolved", async () => {
  const { left } = await check(
    "a.py#Cart.total",
    "Cart.amount",
    `
    --- a.py
    class Cart:
        @property
        def «total→amount»(self): return 1
        @«total→amount».setter
        def «total→amount»(self, value): pass
    def show(cart: Cart): return cart.«total→amount»
    --- b.py
    def guess(thing): return thing.total()
  `,
  );
  expect(left).toMatchObject([{ address: "b.py#guess", line: 1 }]);
});

test("Go: a type with its doc comment, receivers and embeddings", async () => {
  const { relocated } = await check(
    "route/a.go#Router",
    "Mux",
    `
    --- go.mod
    module camp
    --- route/a.go
    package route
    // A «Router→Mux» routes.
    type «Router→Mux» struct{}
    --- route/b.go
    package route
    func (r *«Router→Mux») Run() {}
    --- app/a.go
    package app
    import "camp/route"
    type App struct {
    	*route.«Router→Mux»
    }
    func start(r *route.«Router→Mux») { app := App{«Router→Mux»: r}; app.«Router→Mux».Run() }
  `,
  );
  expect(relocated.map(({ to }) => to.name)).toEqual(["Mux", "Mux.Run"]);
});

test("Go: a method goes with the interfaces that it satisfies", () =>
  check(
    "a.go#File.Save",
    "Store",
    `
    --- a.go
    package a
    type Saver interface{ «Save→Store»(path string) }
    type File struct{}
    func (File) «Save→Store»(path string) {}
    type Disk struct{}
    func (Disk) «Save→Store»(path string) {}
    type Game struct{}
    func (Game) Save(slot int) {}
    func run(s Saver, g Game) { s.«Save→Store»(""); g.Save(1) }
  `,
  ));

const GO = { "go.mod": "module m\n", "b/b.go": 'package b\nimport "m/a"\nvar X = a.F()\n' };

test.each([
  ["a.ts#f", "1x", { "a.ts": "function f() {}" }, "not an identifier"],
  ["a.py#f", "class", { "a.py": "def f(): pass" }, "keyword"],
  ["a.py#f", "g", { "a.py": "def f(): pass\ndef g(): pass" }, "already has g"],
  ["a.py#f", "g", { "a.py": "def f(): pass", "b.py": "from a import f\ng = 1" }, "already has g"],
  ["a.py#f", "g", { "a.py": "def f(): pass\ndef h(g): return f()" }, "no longer mean"],
  ["a.py#f", "len", { "a.py": "def f(): pass\ndef h(): return len([])" }, "no longer mean"],
  ["a.py#B.f", "g", { "a.py": "class A:\n def g(s): pass\nclass B(A):\n def f(s): pass" }, "clash with a.py#A.g"],
  ["a.py#A.f", "g", { "a.py": "class A:\n def f(self): self.g = 1" }, "no longer mean"],
  ["a.ts#A.f", "g", { "a.ts": "class A { g = 1; f() {} }" }, "already has g"],
  ["a.ts#A.f", "g", { "a.ts": 'import { B } from "b";\nclass A extends B { override f() {} }' }, "outside the tree"],
  ["a.ts#A.f", "g", { "a.ts": "interface I { f: () => void }\nclass A implements I { f() {} }" }, "as a field"],
  [
    "a.py#f",
    "g",
    { "a.py": "def f(): pass", "b.py": "try:\n from a import f\nexcept E:\n f = None" },
    "imports and defines",
  ],
  ["a/a.go#F", "f", { ...GO, "a/a.go": "package a\nfunc F() int { return 1 }" }, "from outside"],
  [
    "a.go#T.String",
    "Text",
    { "a.go": 'package a\ntype T int\nfunc (T) String() string { return "" }' },
    "standard library",
  ],
  ["a.py#f", "g", { "a.py": "def f(): pass\ndef h():\n  f(]" }, "a.py:3"],
])("refuses %s as %s", (address, name, files, reason) => expect(run(address, name, files)).rejects.toThrow(reason));

const goType = 'package a\n\nimport "io"\n\ntype T int\n\nfunc (T) Close(w io.Writer) {}\n\n';
const tsClass = 'import type { D } from "lib";\nclass C { m() {} }\n';

test.each([
  ["a.go#T.Close", `${goType}var _ io.Closer = T(0)\n`, [9]],
  ["a.go#T.Close", `${goType}func f(x interface{ Close() }) {}\n\nfunc g() { f(T(0)) }\n`, [9]],
  ["a.go#T.Close", `${goType}func g() { T(0).Close(nil) }\n`, []],
  ["a.ts#C.m", `${tsClass}type I = { m(): void };\nconst i: I = new C();\n`, [3]],
  ["a.ts#C.m", `${tsClass}const d: D = new C();\n`, [3]],
  ["a.ts#I.m", `${tsClass}interface I { m(): void }\n`, [2]],
  ["a.ts#I.m", `${tsClass}interface I { m(): void; n(): void }\n`, []],
])("lists where %s may have been needed without a word: %#", async (address, text, lines) => {
  const { left } = await run(address, "Other", { [address.slice(0, 4)]: text });
  expect(left.map(({ line }) => line)).toEqual(lines);
});
