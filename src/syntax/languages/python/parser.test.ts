import { expect, test } from "vitest";
import { documentOf, symbolOf } from "../../../testing/documents.ts";
import { loadParser } from "./parser.ts";

const comments = (indent: string, count: number) => `${indent}# note\n`.repeat(count);

test.each(["\n", "\r\n", "\r"])("long runs of comments stay with their symbols: %j", async (lineEnd) => {
  const first = `def f():\n    return 1\n${comments("    ", 100)}`;
  const second = `${comments("", 100)}def g():\n${comments("    ", 100)}    return 2\n`;
  const document = await documentOf("a.py", `${first}\n${second}`.replaceAll("\n", lineEnd));
  expect(document.outline.errors).toEqual([]);
  expect(symbolOf(document, "f")).toMatchObject({ startLine: 1, endLine: 102 });
  expect(symbolOf(document, "g")).toMatchObject({ startLine: 104, endLine: 305 });
});

test("the grammar is spared the inside of a long run of comments", async () => {
  const text = `def f():\n    return 1\n${comments("", 2000)}`;
  expect((await loadParser()).parse(text, ".py", (root) => root.descendantsOfType("comment").length)).toBe(2);
});
