import { expect, test } from "vitest";
import { checksFor } from "../../testing/refactoring.ts";
import { moveSymbol } from "./index.ts";

const { check, run } = checksFor(moveSymbol);

test("Python: to a new file, with its imports, and back where it is still used", async () => {
  const { place } = await check(
    "shop/prices.py#tax",
    "shop/taxes.py",
    `
    --- shop/__init__.py
    # The shop.
    --- shop/prices.py
    «import math→from shop.taxes import tax»


    «def tax(net):
        return math.floor(net / 10)


    →»def gross(net):
        return net + tax(net)
    --- shop/taxes.py
    «→import math


    def tax(net):
        return math.floor(net / 10)»
    --- shop/pay.py
    from .prices import gross«, tax as vat→
    from .taxes import tax as vat»

    def late():
        from shop.«prices→taxes» import tax
        return tax(1) + vat(1) + gross(1)
    --- main.py
    from shop«→.taxes» import «prices→tax»

    print(«prices.→»tax(1))
  `,
  );
  expect(place).toEqual({ path: "shop/taxes.py", name: "tax" });
});

test("Python: above the code that uses it at load, with imports that are for types alone", () =>
  check(
    "a.py#f",
    "b.py",
    `
    --- a.py
    from __future__ import annotations

    from typing import TYPE_CHECKING

    if TYPE_CHECKING:
        from c import C«, D→»«


    def f(d: D):
        pass→»
    --- b.py
    «from a import f→from __future__ import annotations

    from typing import TYPE_CHECKING

    if TYPE_CHECKING:
        from c import D


    def f(d: D):
        pass
    »

    x = f(1)
  `,
  ));

test("TypeScript: exports what it needs, and re-points imports and re-exports", () =>
  check(
    "src/tax.ts#rate",
    "src/lib/rate.ts",
    `
    --- src/tax.ts
    «import { round } from './round.js';

    →export »const BASE = 2;
    «→export »type Year = number;«

    /** The rate. */
    export function rate(year: Year) {
      return round(BASE);
    }→»
    --- src/lib/rate.ts
    «→import { round } from '../round.js';
    import type { Year } from '../tax.js';
    import { BASE } from '../tax.js';

    /** The rate. */
    export function rate(year: Year) {
      return round(BASE);
    }»
    --- src/round.ts
    export const round = Math.round;
    --- src/index.ts
    export * from './tax.js';«→
    export { rate } from './lib/rate.js';»
    export { rate as fee } from './«tax→lib/rate».js';
    --- src/cart.ts
    import { rate } from './«tax→lib/rate».js';
    import { fee } from './index.js';
    export const total = () => rate(1) + fee(1);
  `,
  ));

test("TypeScript: a private symbol is exported for the file that it left", () =>
  check(
    "a.ts#half",
    "b.ts",
    `
    --- a.ts
    «const half = 0.5;→import { half } from "./b";»

    export const f = () => half;
    --- b.ts
    export const one = 1;«→
    export const half = 0.5;»
  `,
  ));

test("Go: within a package only the imports change", () =>
  check(
    "a.go#Show",
    "b.go",
    `
    --- a.go
    package a

    «import "fmt"

    // Show prints.
    func Show() { fmt.Println(name) }

    →»var name = "fmt"
    --- b.go
    «→package a

    import "fmt"

    // Show prints.
    func Show() { fmt.Println(name) }»
  `,
  ));

test("Go: a type takes its methods to another package", () =>
  check(
    "route/a.go#Path",
    "paths/path.go",
    `
    --- go.mod
    module camp
    --- route/a.go
    package route

    «type Path string→import "camp/paths"»

    func Root() «→paths.»Path { return "/" }«

    func (p Path) Len() int { return len(p) }→»
    --- paths/path.go
    «→package paths

    type Path string

    func (p Path) Len() int { return len(p) }»
    --- app/a.go
    package app

    import (
    	"camp/«route→paths»"
    )

    func size(p «route→paths».Path) int { return p.Len() }
  `,
  ));

const GO = { "go.mod": "module m\n" };

test.each([
  ["a.py#A.f", "b.py", { "a.py": "class A:\n def f(s): pass" }, "belongs to another symbol"],
  ["a.py#f", "b.ts", { "a.py": "def f(): pass" }, "not a Python file"],
  ["a.py#f", "b.py", { "a.py": "def f(): pass", "b.py": "f = 1" }, "already has f"],
  ["a.py#f", "b.py", { "a.py": "def f(): g()\ndef g(): f()" }, "cycle"],
  ["a.py#f", "b.py", { "a.py": "n = 0\ndef f():\n global n\n n += 1" }, "assigned to"],
  ["a.py#f", "b.py", { "a.py": "def f(): len([])", "b.py": "def len(x): pass" }, "no longer mean"],
  ["a.ts#f", "b.ts", { "a.ts": "let n = 0;\nexport function f() { n++; }" }, "assigned to"],
  ["a.ts#B", "b.ts", { "a.ts": "class A { f() { return new B(); } }\nclass B extends A {}" }, "cycle"],
  ["a/a.go#F", "b/b.go", { ...GO, "a/a.go": "package a\nfunc F() { g() }\nfunc g() {}" }, "not exported"],
  ["a/a.go#F", "b/b.go", { ...GO, "a/a.go": "package a\nfunc F() { G() }\nfunc G() { F() }" }, "cycle"],
  ["a.go#B", "b.go", { "a.go": "package a\nconst (\nA = iota\nB\n)" }, "its place"],
  ["a.go#F", "b_linux.go", { "a.go": "package a\nfunc F() {}" }, "build constraints"],
])("refuses to move %s to %s", (address, path, files, reason) =>
  expect(run(address, path, files)).rejects.toThrow(reason),
);
