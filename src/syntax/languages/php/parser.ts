import type { Node } from "web-tree-sitter";
import { constantsOf, declaredName, findSymbols, type OutlineTable, withBlock } from "../../classes/outline.ts";
import type { Parser } from "../../language.ts";
import { codeChildren, fieldText } from "../../merge-tables.ts";
import type { Declaration, Findings } from "../../parsing/build-outline.ts";
import type { Scan } from "../../parsing/scan.ts";
import { loadTreeSitter } from "../../parsing/tree-sitter.ts";
import { markupIn, scan, withoutMarkup } from "./scan.ts";

function isMarkedAsTest(method: Node): boolean {
  const comment = method.previousSibling;
  const isTagged = comment?.type === "comment" && /@test(?![\w-])/.test(comment.text);
  return isTagged || /[[,\\]\s*Test\s*[\],(]/.test(fieldText(method, "attributes"));
}

function membersOf(node: Node): Declaration[] {
  if (node.type === "const_declaration") {
    const elements = codeChildren(node).filter(({ type }) => type === "const_element");
    return constantsOf(node, elements.map(codeChildren));
  }
  const isMethod = node.type === "method_declaration";
  const name = isMethod || node.type === "function_definition" ? node.childForFieldName("name") : undefined;
  if (!name) return [];
  const kind = isMethod ? (isMarkedAsTest(node) ? "Test" : "Method") : "Function";
  return [withBlock(node, declaredName(name, kind), node.childForFieldName("body"))];
}

const TABLE: OutlineTable = {
  types: new Map([
    ["class_declaration", "Class"],
    ["trait_declaration", "Class"],
    ["interface_declaration", "Interface"],
    ["enum_declaration", "Enum"],
  ]),
  membersOf,
  // A function is often declared under `if (!function_exists(…))`.
  transparent: /^(?:namespace_definition|compound_statement|if_statement|else_clause|colon_block)$/,
  shape: /^enum_case$/,
  imports: /^namespace_use_declaration$/,
};

function find(root: Node, text: string, scanned: Scan): Findings {
  const [first] = markupIn(text, scanned);
  return { ...findSymbols(root, TABLE), headerEnd: first?.start === 0 ? first.end : 0 };
}

export function loadParser(): Promise<Parser<Node>> {
  return loadTreeSitter({ grammar: "tree-sitter-php_only", scan, lighten: withoutMarkup, decorator: /^#\[/, find });
}
