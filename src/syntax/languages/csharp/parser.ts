import type { Node } from "web-tree-sitter";
import { constantsOf, declaredName, findSymbols, type OutlineTable, withBlock } from "../../classes/outline.ts";
import type { Parser } from "../../language.ts";
import { codeChildren, fieldText } from "../../merge-tables.ts";
import type { Declaration, DeclaredName, Findings } from "../../parsing/build-outline.ts";
import type { Problem, Scan } from "../../parsing/scan.ts";
import { loadTreeSitter } from "../../parsing/tree-sitter.ts";
import { unmatchedDirectives, withoutDirectives } from "./directives.ts";
import { scan } from "./scan.ts";

const TEST = /(?:^|\.)(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|TestMethod|DataTestMethod)(?:Attribute)?$/;

function isTest(method: Node): boolean {
  const attributes = method.namedChildren.filter(({ type }) => type === "attribute_list").flatMap(codeChildren);
  return attributes.some((attribute) => TEST.test(fieldText(attribute, "name")));
}

/** Members that have no name of their own take one from a keyword. */
function nameOf(node: Node): DeclaredName | undefined {
  const at = (keyword: string, name: string): DeclaredName => {
    const nameStart = node.children.find(({ type }) => type === keyword)?.startIndex ?? node.startIndex;
    return { name, nameStart, kind: "Method" };
  };
  const name = node.childForFieldName("name");
  switch (node.type) {
    case "method_declaration":
      return name ? declaredName(name, isTest(node) ? "Test" : "Method") : undefined;
    case "constructor_declaration":
    case "property_declaration":
    case "event_declaration":
      return name ? declaredName(name, "Method") : undefined;
    case "delegate_declaration":
      return name ? declaredName(name, "Type") : undefined;
    case "local_function_statement":
      return name ? declaredName(name, "Function") : undefined;
    case "destructor_declaration":
      return name ? { ...declaredName(name, "Method"), name: "Finalize" } : undefined;
    case "indexer_declaration":
      return at("this", "this");
    case "operator_declaration":
      return at("operator", `operator${fieldText(node, "operator")}`);
    case "conversion_operator_declaration":
      return at("operator", "operator");
    default:
      return undefined;
  }
}

function membersOf(node: Node): Declaration[] {
  const children = codeChildren(node);
  if (node.type === "field_declaration" && children.some(({ type, text }) => type === "modifier" && text === "const")) {
    const declarators = codeChildren(children.at(-1)).filter(({ type }) => type === "variable_declarator");
    return constantsOf(node, declarators.map(codeChildren));
  }
  const name = nameOf(node);
  if (!name) return [];
  const arrow = children.find(({ type }) => type === "arrow_expression_clause");
  const block = arrow ?? node.childForFieldName("body") ?? node.childForFieldName("accessors");
  const member = withBlock(node, name, block);
  const initializer = children.find(({ type }) => type === "constructor_initializer");
  if (initializer) member.signature = [{ start: node.startIndex, end: initializer.startIndex }];
  // The arrow and the semicolon count as the body, so that a block can take their place.
  return [arrow ? { ...member, body: { start: arrow.startIndex, end: node.endIndex } } : member];
}

const TABLE: OutlineTable = {
  types: new Map([
    ["class_declaration", "Class"],
    ["record_declaration", "Class"],
    ["struct_declaration", "Struct"],
    ["interface_declaration", "Interface"],
    ["enum_declaration", "Enum"],
  ]),
  membersOf,
  transparent: /^(?:namespace_declaration|declaration_list|global_statement)$/,
  shape: /^(?:enum_member|field)_declaration$/,
  imports: /^using_directive$/,
};

/** The grammar takes members in a namespace, and the parts of a file in any order. */
function misplaced(root: Node): Problem[] {
  const statements = codeChildren(root);
  const isType = ({ type }: Node): boolean => TABLE.types.has(type) || type === "delegate_declaration";
  const first = statements.findIndex((node) => isType(node) || /namespace_declaration$/.test(node.type));
  const firstType = statements.findIndex(isType);
  const loose = statements.flatMap((node, index) => {
    if (node.type === "namespace_declaration")
      return codeChildren(node.childForFieldName("body")).filter(
        (inner) => !isType(inner) && !/^(?:using_|extern_alias_|namespace_)/.test(inner.type),
      );
    return node.type === "global_statement" && first >= 0 && index > first ? node : [];
  });
  const late = statements.filter(
    ({ type }, index) => type === "using_directive" && firstType >= 0 && index > firstType,
  );
  return [
    ...loose.map(({ startIndex }) => ({ offset: startIndex, message: "This must be inside a type" })),
    ...late.map(({ startIndex }) => ({ offset: startIndex, message: "A using must come before types" })),
  ];
}

function find(root: Node, text: string, scanned: Scan): Findings {
  return { ...findSymbols(root, TABLE), problems: [...misplaced(root), ...unmatchedDirectives(text, scanned)] };
}

export function loadParser(): Promise<Parser<Node>> {
  return loadTreeSitter({
    grammar: "tree-sitter-c_sharp",
    scan,
    lighten: withoutDirectives,
    decorator: /^\[.*\]$/,
    find,
  });
}
