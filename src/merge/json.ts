import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { type Entry, type EntryList, named } from "../syntax/merge-rules.ts";
import type { Grammar } from "./grammar.ts";

/** Objects merge by key. An array's order has meaning, so only the objects inside it are looked into. */
export const jsonGrammar: Grammar = (text, use) => {
  const problems: ParseError[] = [];
  const value = parseTree(text, problems, { allowEmptyContent: true });
  const errors = problems.map(({ offset, error }) => ({
    offset,
    line: text.slice(0, offset).split("\n").length,
    message: printParseErrorCode(error),
  }));
  return use({
    text,
    outline: { symbols: [], imports: [], errors },
    root: { start: 0, end: text.length, entries: value ? [entryOf(value, "the top-level value", value)] : [] },
    faults: () => [],
  });
};

function entryOf(node: Node, name: string, value: Node | undefined): Entry {
  const span = { start: node.offset, end: node.offset + node.length };
  return { ...named(name), ...span, unites: value?.type === "object", lists: () => listsIn(node) };
}

function listsIn(node: Node): EntryList[] {
  const children = node.children ?? [];
  if (node.type !== "object") return children.flatMap(listsIn);
  const entries = children.map((member) =>
    entryOf(member, JSON.stringify(member.children?.[0]?.value), member.children?.[1]),
  );
  return [{ start: node.offset + 1, end: node.offset + node.length - 1, separator: ",", entries }];
}
