import { expect, test } from "vitest";
import { documentOf, symbolOf } from "../../../testing/documents.ts";
import { addImport, insertSource, removeSymbol, replaceBody } from "../../editing/index.ts";

const open = (text: string) => documentOf("a.rb", text);

test.each([
  ["class A\nend\n", "class A\n  def b\n    1\n  end\nend\n"],
  ["class A\n  def a\n  end\nend\n", "class A\n  def a\n  end\n\n  def b\n    1\n  end\nend\n"],
  [
    "class A\n  def a\n  end\n\n  private\n\n  def c; end\nend\n",
    "class A\n  def a\n  end\n\n  def b\n    1\n  end\n\n  private\n\n  def c; end\nend\n",
  ],
  ["class A\n  private\n\n  def c; end\nend\n", "class A\n  def b\n    1\n  end\n\n  private\n\n  def c; end\nend\n"],
  ["class A; end\n", "class A\n  def b\n    1\n  end\nend\n"],
])("adds a public method into %j", async (text, expected) => {
  const doc = await open(text);
  expect(await insertSource(doc, "def b\n    1\nend", { where: "into", symbol: symbolOf(doc, "A") })).toBe(expected);
});

test.each([
  ["def f\nend\n", "def f\n  a\n  b\nend\n"],
  ["def f(x) # why\n  # old\n  x\nrescue\n  1\nend\n", "def f(x) # why\n  a\n  b\nend\n"],
  ["def f; x; end\n", "def f\n  a\n  b\nend\n"],
  ["def f = <<~X\n  x\nX\n", "def f\n  a\n  b\nend\n"],
  ["def f; end\n", "def f\n  a\n  b\nend\n"],
  ["def f(x) = x\n", "def f(x)\n  a\n  b\nend\n"],
])("replaces the body of %j", async (text, expected) => {
  const doc = await open(text);
  expect(await replaceBody(doc, symbolOf(doc, "f"), "a\nb")).toBe(expected);
});

test("removes a last method without leaving a blank line", async () => {
  const doc = await open("class A\n  def a; end\n\n  def b; end\nend\n");
  expect(await removeSymbol(doc, symbolOf(doc, "A.b"))).toBe("class A\n  def a; end\nend\n");
});

test("adds a symbol above the data, and an import below the magic comment", async () => {
  expect(await insertSource(await open("a\n\n__END__\nb\n"), "def f; end")).toBe("a\n\ndef f; end\n\n__END__\nb\n");
  expect(await addImport(await open("# frozen_string_literal: true\n# A.\nclass A; end\n"), "./b")).toBe(
    '# frozen_string_literal: true\n\nrequire_relative "b"\n\n# A.\nclass A; end\n',
  );
});

test.each(["def f\n  1\n", "def f\nend\nend\n", "A = <<~X\n  a\n", "class A\n  def f\n    if a\n  end\nend\n"])(
  "reports %j",
  async (text) => expect((await open(text)).outline.errors).not.toEqual([]),
);
