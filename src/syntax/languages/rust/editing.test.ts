import { expect, test } from "vitest";
import { documentOf, symbolOf } from "../../../testing/documents.ts";
import { addImport, insertSource, removeImport } from "../../editing/index.ts";

const open = (text: string) => documentOf("a.rs", text);

test.each([
  ["use a::{B, D};\n", "a::C", "use a::{B, C, D};\n"],
  ["use a::{self, B};\n", "use a;", "use a::{self, B};\n"],
  ["pub use a::{B};\n", "a::C", "pub use a::{B};\nuse a::C;\n"],
  ["#[cfg(unix)]\nuse a::{B};\n", "a::C", "#[cfg(unix)]\nuse a::{B};\nuse a::C;\n"],
  ["use std::io;\n\nuse crate::A;\n", "std::fs", "use std::fs;\nuse std::io;\n\nuse crate::A;\n"],
  ["//! Doc.\n#![no_std]\n\n/// F.\nfn f() {}\n", "a::B", "//! Doc.\n#![no_std]\n\nuse a::B;\n\n/// F.\nfn f() {}\n"],
  ["/// F.\nfn f() {}\n", "use a::B as C;", "use a::B as C;\n\n/// F.\nfn f() {}\n"],
])("adds an import to %j", async (text, spec, expected) => {
  expect(await addImport(await open(text), spec)).toBe(expected);
});

test("removes an import with the lists that held only it", async () => {
  expect(await removeImport(await open("use a::{b::{C}, D};\n"), "a::b::C")).toBe("use a::{D};\n");
});

test.each(["S", "impl S"])("adds a method into %s", async (name) => {
  const doc = await open("struct S;\n\nimpl S {\n    fn a() {}\n}\n");
  expect(await insertSource(doc, "fn b() {\n  a()\n}", { where: "into", symbol: symbolOf(doc, name) })).toBe(
    "struct S;\n\nimpl S {\n    fn a() {}\n\n    fn b() {\n        a()\n    }\n}\n",
  );
});

test("refuses a method for a type that has no impl block", async () => {
  const doc = await open("struct S {}\n");
  const added = insertSource(doc, "fn b() {}", { where: "into", symbol: symbolOf(doc, "S") });
  await expect(added).rejects.toMatchObject({ hint: expect.stringContaining("impl S") });
});

test.each([
  'unsafe extern "C" { pub safe fn f(); }',
  "#[unsafe(no_mangle)]\nfn f() { try!(g(&raw)); }",
  "impl A for B where for<'a> u8: Send {}",
  "fn f() { if let A = a && b {} let c = async |x| x; }",
])("accepts %j", async (text) => {
  expect((await open(text)).outline.errors).toEqual([]);
});
