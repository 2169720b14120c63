import type { Node } from "web-tree-sitter";
import type { Span } from "../../outline.ts";
import type { Problem } from "../../parsing/scan.ts";
import { countBefore } from "../../parsing/spans.ts";

/** A heredoc's text lies below the statement that opens it, and outside its node. This gives where both end. */
export function heredocEnds(root: Node, text: string): (statement: Span) => number {
  const nodes = /<<[~-]?["'`\w]/.test(text) ? root.descendantsOfType(["heredoc_beginning", "heredoc_body"]) : [];
  const starts = nodes.filter(({ type }) => type === "heredoc_beginning").map(({ startIndex }) => startIndex);
  const ends = nodes
    .filter(({ type }) => type === "heredoc_body")
    .map(({ endIndex }) => Math.min(endIndex, text.length));
  return ({ start, end }) => {
    const last = countBefore(starts, (offset) => offset < end) - 1;
    return (starts[last] ?? -1) >= start ? Math.max(end, ends[last] ?? end) : end;
  };
}

/** The grammar lets the end of the file close a heredoc. */
export function openHeredoc(root: Node): Problem[] {
  let node: Node | null = root;
  while (node && node.type !== "heredoc_body") node = node.lastChild;
  const isOpen = node?.lastChild?.text.trim() === "";
  return node && isOpen ? [{ offset: node.startIndex, message: "This heredoc is never closed" }] : [];
}
