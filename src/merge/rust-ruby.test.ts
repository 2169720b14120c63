import { expect, test } from "vitest";
import { merge, versionsOf } from "../testing/merges.ts";

type Case = [name: string, path: string, template: string];

const both = (ours: string, theirs: string): string => `«¦${ours}¦${theirs}¦${ours}${theirs}»`;

const CLEAN: Case[] = [
  ["use lines", "a.rs", `use a::A;\n${both("use b::B;\n", "use c::C;\n")}\nfn f() {}\n`],
  ["a use list", "a.rs", `use a::{A${both(", B", ", C")}};\n`],
  ["mod lines", "a.rs", `mod a;\n${both("mod b;\n", "pub mod c;\n")}\nfn f() {}\n`],
  [
    "tests",
    "a.rs",
    `mod tests {\n    use super::*;\n${both("\n    #[test]\n    fn a() {}\n", "\n    #[test]\n    fn b() {}\n")}}\n`,
  ],
  ["impl blocks", "a.rs", `struct S;\n${both("\nimpl A for S {}\n", "\nimpl B for S {}\n")}`],
  ["fields", "a.rs", `struct S {\n    a: u8,\n${both("    #[skip]\n    b: u8,\n", "    c: u8,\n")}}\n`],
  ["twins", "a.rs", `fn f() {}\n${both("\n#[cfg(unix)]\nfn g() {}\n", "\n#[cfg(windows)]\nfn g() {}\n")}`],
  ["requires", "a.rb", `require "a"\n${both('require "b"\n', 'require "c"\n')}\ndef f; end\n`],
  [
    "methods",
    "a.rb",
    `class A\n  def a\n  end\n${both("\n  def b\n    1\n  end\n", "\n  def self.b\n    2\n  end\n")}end\n`,
  ],
  [
    "private methods",
    "a.rb",
    `class A\n  private\n\n  def a; end\n${both("\n  def b; end\n", "\n  def c; end\n")}end\n`,
  ],
  ["heredocs", "a.rb", `A = 1\n${both("B = <<~X\n  b\nX\n", "C = <<~X\n  c\nX\n")}`],
  [
    "examples",
    "a.rb",
    `describe A do\n  it "a" do\n  end\n${both('\n  it "b" do\n  end\n', '\n  it "c" do\n  end\n')}end\n`,
  ],
  ["reader lines", "a.rb", `class A\n  attr_reader :a\n${both("  attr_reader :b\n", "  attr_reader :c\n")}end\n`],
  [
    "a bound and a method",
    "a.rs",
    `impl<T«¦: A¦¦: A»> S<T> {\n    fn a() {}\n    fn b() {}\n«¦¦    fn c() {}\n¦    fn c() {}\n»}\n`,
  ],
  ["readers", "a.rb", `class A\n  attr_reader :a${both(", :b", ", :c")}\nend\n`],
];

const CONFLICTS: Case[] = [
  ["variants", "a.rs", `enum E {\n    A,\n${both("    B,\n", "    C,\n")}}\n`],
  [
    "compared fields",
    "a.rs",
    `#[derive(PartialOrd)]\nstruct S {\n    a: u8,\n${both("    b: u8,\n", "    c: u8,\n")}}\n`,
  ],
  ["tuple fields", "a.rs", `struct S(u8${both(", u16", ", u32")});\n`],
  [
    "match arms",
    "a.rs",
    `fn f() {\n    match a {\n${both("        1..5 => b(),\n", "        3 => c(),\n")}        _ => {}\n    }\n}\n`,
  ],
  ["statements", "a.rs", `fn f() {\n    a();\n${both("    b();\n", "    c();\n")}}\n`],
  ["one name imported twice", "a.rs", `use a::A;\n${both("use b::X;\n", "use c::X;\n")}`],
  [
    "one method in two blocks",
    "a.rs",
    "impl S {\n    fn b() {}\n«¦    fn a() {}\n¦¦»}\n\nimpl S {\n    fn c() {}\n«¦¦    fn a(x: u8) {}\n¦»}\n",
  ],
  ["a changed arity", "a.rs", "fn f(«¦a: u8¦¦») {}\n\nfn g() {}\n«¦¦\nfn h() {\n    f();\n}\n¦»"],
  ["a dropped import", "a.rs", "«use a::A;\n¦¦use a::A;\n¦»\nfn g() {}\n«¦¦\nfn h(a: A) {}\n¦»"],
  ["a dropped module", "a.rs", "«use std::fs;\n¦¦use std::fs;\n¦»\nfn g() {}\n«¦¦\nfn h() {\n    fs::read();\n}\n¦»"],
  [
    "a removed field",
    "a.rs",
    "struct S {\n«    a: u8,\n¦¦    a: u8,\n¦»}\n\nfn g() {}\n«¦¦\nfn h(s: S) {\n    s.a;\n}\n¦»",
  ],
  [
    "a new field and a new literal",
    "a.rs",
    "struct S {\n    a: u8,\n«¦    b: u8,\n¦¦»}\n\nfn g() {}\n«¦¦\nfn h() -> S {\n    S { a: 1 }\n}\n¦»",
  ],
  [
    "a new variant and a new match",
    "a.rs",
    "enum E {\n    A,\n«¦    B,\n¦¦»}\n\nfn g() {}\n«¦¦\nfn h(e: E) {\n    match e {\n        E::A => {}\n    }\n}\n¦»",
  ],
  [
    "a new required method and a new impl",
    "a.rs",
    "trait T {\n«¦    fn a(&self);\n¦¦»}\n\nstruct S;\n«¦¦\nimpl T for S {}\n¦»",
  ],
  [
    "a method that would turn private",
    "a.rb",
    "class A\n  def a; end\n«¦\n  private\n¦¦»\n  def b; end\n«¦¦\n  def c; end\n¦»end\n",
  ],
  ["mixins", "a.rb", `class A\n  include B\n${both("  include C\n", "  include D\n")}end\n`],
  ["one method twice", "a.rb", "class A\n«¦  def b = 1\n¦¦»  def a; end\n«¦¦  def b = 2\n¦»end\n"],
  ["a changed arity", "a.rb", "class A\n  def f«¦(a)¦¦»; end\n\n  def g; end\n«¦¦\n  def h = f\n¦»end\n"],
  ["a renamed method", "a.rb", "class A\n  def «f¦e¦f¦»; end\n\n  def g; end\n«¦¦\n  def h = f\n¦»end\n"],
];

async function outcomesOf(path: string, template: string) {
  const [base = "", ours = "", theirs = "", merged = ""] = versionsOf(template);
  const outcomes = [await merge(path, [base, ours, theirs], { contracts: true })];
  return { merged, outcomes: [...outcomes, await merge(path, [base, theirs, ours], { contracts: true })] };
}

test.each(CLEAN)("merges %s in %s", async (_name, path, template) => {
  const { merged, outcomes } = await outcomesOf(path, template);
  expect(outcomes.flatMap(({ conflicts }) => conflicts)).toEqual([]);
  expect(outcomes[0]?.text).toBe(merged);
});

test.each(CONFLICTS)("refuses %s in %s", async (_name, path, template) => {
  for (const { text, isMarked } of (await outcomesOf(path, template)).outcomes) expect(isMarked, text).toBe(true);
});
