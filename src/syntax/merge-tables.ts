// Builds the merge rules of a tree-sitter language from tables of node types.
import type { Node } from "web-tree-sitter";
import type { Entry, EntryList, EntryTraits, MergeRules } from "./merge-rules.ts";
import type { Span } from "./outline.ts";

export interface ListShape {
  separator?: ",";
  /** Marks every entry as positional. */
  positional?: boolean;
  /** By default, the node's named children other than comments. */
  children?: Node[];
  /** By default, what lies between the node's brackets, or else from its first entry to its last. */
  span?: Span;
  /** Describes the entries in place of the `entries` table. */
  traits?(child: Node): EntryTraits;
}

export interface MergeTables extends Omit<MergeRules<Node>, "entries"> {
  /** The node types that hold a list; undefined when this one does not after all. Several need their spans. */
  lists: Record<string, (node: Node) => ListShape | ListShape[] | undefined>;
  entries: Record<string, (node: Node) => EntryTraits>;
}

export function mergeRulesOf(tables: MergeTables): MergeRules<Node> {
  const listShapes = new Map(Object.entries(tables.lists));
  const entryTraits = new Map(Object.entries(tables.entries));

  function entryOf(node: Node, traits = entryTraits.get(node.type)?.(node)): Entry {
    return { ...traits, ...spanOf(node), lists: () => listsIn(node) };
  }

  function listsIn(node: Node): EntryList[] {
    const shape = listShapes.get(node.type)?.(node);
    if (!shape) return node.namedChildren.flatMap(listsIn);
    return [shape].flat().map((each) => listOf(node, each));
  }

  function listOf(node: Node, shape: ListShape): EntryList {
    const { children = codeChildren(node), separator, positional } = shape;
    const entries = children.map((child) => ({
      ...entryOf(child, shape.traits?.(child)),
      ...(positional && { positional }),
    }));
    return { ...(shape.span ?? innerSpanOf(node, children)), separator, entries };
  }

  return { ...tables, entries: (root) => codeChildren(root).map((node) => entryOf(node)) };
}

export function codeChildren(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child) => !child.isExtra || child.isError) ?? [];
}

export function fieldText(node: Node | null | undefined, field: string): string {
  return node?.childForFieldName(field)?.text ?? "";
}

export function spanOf(node: Node): Span {
  return { start: node.startIndex, end: node.endIndex };
}

function innerSpanOf(node: Node, children: readonly Node[]): Span {
  const open = node.children.find(({ type }) => type === "(" || type === "[" || type === "{");
  if (open && node.lastChild) return { start: open.endIndex, end: node.lastChild.startIndex };
  return { start: children[0]?.startIndex ?? node.endIndex, end: node.endIndex };
}
