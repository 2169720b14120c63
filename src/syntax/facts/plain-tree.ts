import type { Node } from "web-tree-sitter";
import type { Span } from "../outline.ts";

/** A node of a tree-sitter tree. Comments are left out, and so are all unnamed tokens but operators that fill a field. */
export interface PlainNode extends Span {
  type: string;
  /** The field of its parent that it fills. */
  field: string | undefined;
  children: PlainNode[];
}

type Treatment = "skip" | "token" | "leaf" | "branch";

function treatmentOf(type: string, isNamed: boolean, leaves: RegExp): Treatment {
  if (!isNamed) return /^[()[\]{},.:;"\n]$/.test(type) ? "skip" : "token";
  if (type.endsWith("comment")) return "skip";
  return leaves.test(type) ? "leaf" : "branch";
}

/**
 * Copies a tree in one pass, since each step through tree-sitter's own nodes crosses into WebAssembly. Nodes whose type
 * matches `leaves` are not looked into.
 */
export function plainTree(root: Node, leaves: RegExp): PlainNode {
  const { language } = root.tree;
  const treatments: (Treatment | undefined)[] = [];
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
    treatments[id] ??= treatmentOf(type, cursor.nodeIsNamed, leaves);
    const treatment = treatments[id];
    const field = treatment === "skip" ? undefined : (language.fields[cursor.currentFieldId] ?? undefined);
    if (treatment === "leaf" || treatment === "branch" || field) {
      const node: PlainNode = { type, field, start: cursor.startIndex, end: cursor.endIndex, children: [] };
      if (node.end > node.start) parent.children.push(node);
      if (treatment === "branch" && cursor.gotoFirstChild()) {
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

export function fields(node: PlainNode, name: string): PlainNode[] {
  return node.children.filter((child) => child.field === name);
}
