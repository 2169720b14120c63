import type { Node } from "web-tree-sitter";
import { constantsOf, declaredName, findSymbols, type OutlineTable, withBlock } from "../../classes/outline.ts";
import type { Parser } from "../../language.ts";
import { codeChildren, fieldText } from "../../merge-tables.ts";
import type { Declaration, Findings } from "../../parsing/build-outline.ts";
import type { Problem } from "../../parsing/scan.ts";
import { loadTreeSitter } from "../../parsing/tree-sitter.ts";
import { scan } from "./scan.ts";

const TEST = /@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b/;

function membersOf(node: Node): Declaration[] {
  const modifiers = node.firstChild?.type === "modifiers" ? node.firstChild.children : [];
  if (/^(?:method|(?:compact_)?constructor|annotation_type_element)_declaration$/.test(node.type)) {
    const name = node.childForFieldName("name");
    const isTest = modifiers.some(({ type, text }) => type.endsWith("annotation") && TEST.test(text));
    return name
      ? [withBlock(node, declaredName(name, isTest ? "Test" : "Method"), node.childForFieldName("body"))]
      : [];
  }
  const isConstant = ["static", "final"].every((word) => modifiers.some(({ type }) => type === word));
  if (node.type !== "constant_declaration" && !(node.type === "field_declaration" && isConstant)) return [];
  const declarators = node.childrenForFieldName("declarator");
  return constantsOf(
    node,
    declarators.map((each) => [each.childForFieldName("name"), each.childForFieldName("value")]),
  );
}

const TABLE: OutlineTable = {
  types: new Map([
    ["class_declaration", "Class"],
    ["record_declaration", "Class"],
    ["interface_declaration", "Interface"],
    ["annotation_type_declaration", "Interface"],
    ["enum_declaration", "Enum"],
  ]),
  membersOf,
  transparent: /^enum_body_declarations$/,
  shape: /^enum_constant$/,
  imports: /^import_declaration$/,
};

/** The grammar takes any statement anywhere in a file, so that it can read snippets. */
function misplaced(statements: readonly Node[]): Problem[] {
  const isCompact = statements.some((node) => node.type === "method_declaration" && fieldText(node, "name") === "main");
  const firstType = statements.findIndex(({ type }) => TABLE.types.has(type));
  return statements.flatMap(({ type, startIndex: offset }, index) => {
    if (type === "package_declaration") return index > 0 ? { offset, message: "The package must come first" } : [];
    if (type === "import_declaration")
      return firstType >= 0 && index > firstType ? { offset, message: "Imports must come before types" } : [];
    const isAllowed = isCompact || type === "module_declaration" || TABLE.types.has(type);
    return isAllowed ? [] : { offset, message: "This must be inside a class" };
  });
}

function find(root: Node): Findings {
  return { ...findSymbols(root, TABLE), problems: misplaced(codeChildren(root)) };
}

export function loadParser(): Promise<Parser<Node>> {
  return loadTreeSitter({ grammar: "tree-sitter-java", scan, find });
}
