import { expect, test } from "vitest";
import { checksFor } from "../../testing/refactoring.ts";
import { moveSymbol, renameSymbol } from "./index.ts";

const { check, run } = checksFor(renameSymbol);

test("a function, in paths, use trees, shorthands and macros, but not its module nor a namesake", () =>
  check(
    "src/rate.rs#rate",
    "levy",
    `
    --- src/lib.rs
    mod rate;
    use rate::{«rate→levy», «rate→levy» as fee};
    struct Table { rate: fn() }
    fn total() { assert_eq!(«rate→levy»(), fee()); rate::«rate→levy»(); Table { «rate→rate: levy» }; }
    fn local(rate: u8) -> u8 { rate }
    --- src/rate.rs
    pub fn «rate→levy»() {}
  `,
  ));

test("a trait's method with its implementations, and not a type's own of that name", () =>
  check(
    "src/lib.rs#Shape.area",
    "size",
    `
    --- src/lib.rs
    trait Shape { fn «area→size»(&self); }
    struct Square;
    impl Shape for Square { fn «area→size»(&self) {} }
    struct Postcode;
    impl Postcode { fn area(&self) {} }
    fn all(a: &dyn Shape, b: Square, c: Postcode) { a.«area→size»(); b.«area→size»(); c.area(); }
  `,
  ));

test("a type, in impl blocks, patterns and paths", () =>
  check(
    "src/lib.rs#Mode",
    "Style",
    `
    --- src/lib.rs
    enum «Mode→Style» { Fast }
    use «Mode→Style»::*;
    impl «Mode→Style» { fn new() -> Self { Self::Fast } }
    fn pick(all: Vec<«Mode→Style»>) { if let «Mode→Style»::Fast = «Mode→Style»::new() {} }
  `,
  ));

test("a constant, inside a format string too", () =>
  check("a.rs#MAX", "TOP", '--- a.rs\nconst «MAX→TOP»: u8 = 1;\nfn f() { println!("{«MAX→TOP»} {{MAX}} MAX"); }'));

test.each([
  ["a.rs#S.fmt", "struct S;\nimpl std::fmt::Debug for S { fn fmt(&self) {} }"],
  ["a.rs#S.next", "struct S;\nimpl other::Stream for S { fn next(&self) {} }"],
  ["a.rs#m", "macro_rules! m { () => {} }"],
  ["a.rs#f", '#[serde(default = "f")]\nstruct S;\nfn f() {}'],
  ["a.rs#S.a", "trait T { fn a(&self); }\nstruct S;\nimpl S { fn a(&self) {} }\nimpl T for S { fn a(&self) {} }"],
])("refuses %s", (address, code) =>
  expect(run(address, "other", `--- a.rs\n${code}`)).rejects.toMatchObject({ code: "invalid" }),
);

test("a move is refused", () =>
  expect(checksFor(moveSymbol).run("a.rs#f", "b.rs", "--- a.rs\nfn f() {}")).rejects.toMatchObject({
    code: "invalid",
  }));
