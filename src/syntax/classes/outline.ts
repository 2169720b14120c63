// Finds the symbols of a language whose code lives in classes, from a table of its node types.
import type { Node } from "web-tree-sitter";
import type { SymbolKind } from "../../model/code.ts";
import { codeChildren } from "../merge-tables.ts";
import type { Span } from "../outline.ts";
import type { Declaration, DeclaredName, Findings } from "../parsing/build-outline.ts";
import { insideOf, spanOf } from "../parsing/tree-sitter.ts";

export interface OutlineTable {
  /** The node types that have members. */
  types: ReadonlyMap<string, SymbolKind>;
  /** The symbols that any other node declares. */
  membersOf(node: Node): Declaration[];
  /** The nodes whose children count as their parent's, such as namespaces. */
  transparent: RegExp;
  /** What an enum or a struct is made of, and so belongs to its signature. */
  shape: RegExp;
  imports: RegExp;
}

function childrenOf(node: Node | null, table: OutlineTable): Node[] {
  const found: Node[] = [];
  const pending = codeChildren(node).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (!table.transparent.test(next.type)) found.push(next);
    else for (const child of codeChildren(next).reverse()) pending.push(child);
  }
  return found;
}

export function declaredName(name: Node, kind: SymbolKind): DeclaredName {
  return { name: name.text, nameStart: name.startIndex, kind };
}

/** A symbol whose signature is all that comes before `block`, its body in braces. */
export function withBlock(node: Node, name: DeclaredName, block: Node | null | undefined): Declaration {
  const signature = [{ start: node.startIndex, end: block?.startIndex ?? node.endIndex }];
  return { ...name, ...spanOf(node), signature, ...(block && { body: insideOf(block) }) };
}

/** The constants that one statement declares, each given as its name and its value. */
export function constantsOf(node: Node, pairs: readonly (readonly (Node | null | undefined)[])[]): Declaration[] {
  const [first, ...alsoDeclares] = pairs.flatMap(([name]) => (name ? declaredName(name, "Constant") : []));
  if (!first) return [];
  const value = pairs.length === 1 ? pairs[0]?.[1] : undefined;
  const signature = [{ start: node.startIndex, end: first.nameStart }];
  return [{ ...first, ...spanOf(node), signature, alsoDeclares, ...(value && { body: spanOf(value) }) }];
}

function declarationsOf(node: Node, table: OutlineTable): Declaration[] {
  const kind = table.types.get(node.type);
  const name = kind && node.childForFieldName("name");
  if (!kind || !name) return table.membersOf(node);
  const body = node.childForFieldName("body");
  const children = childrenOf(body, table);
  const members = children.flatMap((child) => declarationsOf(child, table));
  const type = withBlock(node, declaredName(name, kind), body);
  let shape: Span[] = [];
  if (kind === "Interface") shape = members.flatMap(({ signature }) => signature);
  else if (kind !== "Class") shape = children.filter((child) => table.shape.test(child.type)).map(spanOf);
  return [{ ...type, members, signature: [...type.signature, ...shape] }];
}

export function findSymbols(root: Node, table: OutlineTable): Findings {
  const statements = childrenOf(root, table);
  return {
    declarations: statements.flatMap((node) => declarationsOf(node, table)),
    imports: statements.filter(({ type }) => table.imports.test(type)).map(spanOf),
    problems: [],
  };
}
