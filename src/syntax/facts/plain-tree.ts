import type { Node } from "web-tree-sitter";
import type { Span } from "../outline.ts";

/** A node of a tree-sitter tree. Comments are left out, and so are tokens that fill no field. */
export interface PlainNode extends Span {
  type: string;
  /** The field of its parent that it fills. */
  field: string | undefined;
  children: PlainNode[];
}

/** Copies a tree in one pass. Each step through tree-sitter's own nodes crosses into WebAssembly, and a walk takes many. */
export function plainTree(root: Node): PlainNode {
  const { language } = root.tree;
  const named: (boolean | undefined)[] = [];
  const top: PlainNode = {
    type: root.type,
    field: undefined,
    start: root.startIndex,
    end: root.endIndex,
    children: [],
  };
  const parents: PlainNode[] = [];
  const cursor = root.walk();
  let parent: PlainNode | undefined = cursor.gotoFirstChild() ? top : undefined;
  while (parent) {
    const id = cursor.nodeTypeId;
    const type = language.types[id] ?? "ERROR";
    named[id] ??= cursor.nodeIsNamed;
    const field = language.fields[cursor.currentFieldId] ?? undefined;
    if ((named[id] || field) && type !== "comment") {
      const node: PlainNode = { type, field, start: cursor.startIndex, end: cursor.endIndex, children: [] };
      if (node.end > node.start) parent.children.push(node);
      if (named[id] && cursor.gotoFirstChild()) {
        parents.push(parent);
        parent = node;
        continue;
      }
    }
    while (parent && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      parent = parents.pop();
    }
  }
  cursor.delete();
  return top;
}

export function field(node: PlainNode | undefined, name: string): PlainNode | undefined {
  return node?.children.find((child) => child.field === name);
}

/** Without the commas, which some grammars put in the field too. */
export function fields(node: PlainNode, name: string): PlainNode[] {
  return node.children.filter((child) => child.field === name && child.type !== ",");
}
