import { expect, test } from "vitest";
import { predict } from "./predict.ts";
import { toolOf } from "./tools.ts";

function resultOf(text: string, name: string, input: object) {
  const tool = toolOf(name, { file_path: "a", ...input });
  return tool.type === "edit" ? predict(tool.edits[0], text) : tool;
}

test.each([
  ["a\r\nb\r\nc", "a\nb", "x\ny", "x\r\ny\r\nc"],
  ["a\rb\rc", "a\nb", "x\ny", "x\ry\rc"],
  ["a\r\nb\nc\n", "a\nb", "x", "x\nc\n"],
  ["\uFEFFa.b 😀\n", "a.b", "$& $1", "\uFEFF$& $1 😀\n"],
  ["say “hi”\n", 'say "hi"', "bye", "bye\n"],
  ["  if a:\n    b\n  c\n", "if a:\n  b", "if z:\n  y", "  if z:\n    y\n  c\n"],
  ["", "", "new\n", "new\n"],
  ["a\n", "", "new\n", undefined],
  ["a a\n", "a", "b", undefined],
  ["a\n", "z", "b", undefined],
])("in %j, replacing %j by %j gives %j", (text, old_string, new_string, result) => {
  expect(resultOf(text, "Edit", { old_string, new_string })).toBe(result);
});

test("several replacements are made in order", () => {
  const edits = [
    { old_string: "a", new_string: "b", replace_all: true },
    { old_string: "b b", new_string: "c" },
  ];
  expect(resultOf("a a", "MultiEdit", { edits })).toBe("c");
  expect(resultOf("a a", "replace", { old_string: "a", new_string: "b", allow_multiple: true })).toBe("b b");
});

test.each([
  ["f\n x\ng\n x\n", "@@ g\n- x\n+ y", "f\n x\ng\n y\n"],
  ["c\nf\n x\nd\nf\n x\n", "@@ d\n@@ f\n- x\n+ y", "c\nf\n x\nd\nf\n y\n"],
  ["x\r\nb\r\nx", "-x\n+1\n@@\n-x\n+2", "1\r\nb\r\n2\r\n"],
  ["x\nx\n", "@@\n-x\n+y\n*** End of File", "x\ny\n"],
  ["a\n\nb\n", "@@\n a\n\n-b\n+c\n", "a\n\nc\n"],
  ["a\n", "@@\n+b", "a\nb\n"],
  ["*** Add File: z\na\n", "@@\n *** Add File: z\n-a", "*** Add File: z\n"],
  ["a\n", "@@\n-z\n+b", undefined],
])("%j patched with %j gives %j", (text, hunks, result) => {
  const command = `*** Begin Patch\n*** Update File: a\n${hunks}\n*** End Patch`;
  expect(resultOf(text, "apply_patch", { command })).toBe(result);
});
