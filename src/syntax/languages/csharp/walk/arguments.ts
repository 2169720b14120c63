import type { Argument } from "../../../classes/walk/calls.ts";
import type { Walker } from "../../../classes/walk/walker.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";

/** `this` and `base` are unnamed tokens, and so missing from the tree unless they fill a field. */
function selfIn(walk: Walker, node: PlainNode): PlainNode {
  const type = /(?:this|base)$/.exec(walk.facts.text.slice(node.end - 4, node.end))?.[0] ?? "discard";
  return { ...node, type, children: [] };
}

/** The expression that ends a node, after any label. */
export function operandOf(walk: Walker, node: PlainNode): PlainNode {
  const last = node.children.at(-1);
  return last && last.field !== "name" ? last : selfIn(walk, node);
}

export function argumentsOf(walk: Walker, list: PlainNode | undefined): Argument[] {
  return (list?.children ?? []).map((argument) => ({
    node: operandOf(walk, argument),
    keyword: walk.text(field(argument, "name")) || undefined,
  }));
}

/** The local that says a class has a member named as its own type is, as in `Color Color`. */
export function twinKey(name: string): string {
  return `@twin ${name}`;
}
