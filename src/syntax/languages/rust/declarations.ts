import type { Node } from "web-tree-sitter";
import type { SymbolKind } from "../../../model/code.ts";
import type { Span } from "../../outline.ts";
import type { Declaration, Findings } from "../../parsing/build-outline.ts";
import type { Problem, Scan } from "../../parsing/scan.ts";
import { textIn } from "../../parsing/spans.ts";
import { insideOf, spanOf } from "../../parsing/tree-sitter.ts";

const KINDS = new Map<string, SymbolKind>([
  ["function_item", "Function"],
  ["function_signature_item", "Function"],
  ["macro_definition", "Function"],
  ["struct_item", "Struct"],
  ["union_item", "Struct"],
  ["enum_item", "Enum"],
  ["trait_item", "Interface"],
  ["type_item", "Type"],
  ["associated_type", "Type"],
  ["const_item", "Constant"],
  ["static_item", "Variable"],
  ["mod_item", "Namespace"],
]);

const TEST_ATTRIBUTE = /^#\[\s*(?:\w+::)*(?:test|rstest|test_case|quickcheck|wasm_bindgen_test)\b/;

/** The grammar has an item's attributes beside it. */
interface Item {
  node: Node;
  attributes: Node[];
  span: Span;
}

function itemsIn(list: Node | null): Item[] {
  const items: Item[] = [];
  let attributes: Node[] = [];
  for (const node of list?.namedChildren ?? []) {
    if (node.type === "attribute_item") attributes.push(node);
    else if (!node.type.endsWith("comment")) {
      items.push({ node, attributes, span: { start: (attributes[0] ?? node).startIndex, end: node.endIndex } });
      attributes = [];
    }
  }
  return items;
}

export function findDeclarations(root: Node, text: string, { comments }: Scan): Findings {
  const items = itemsIn(root);
  const firstItem = items.find(({ node }) => !/^(?:inner_attribute_item|shebang)$/.test(node.type))?.span.start;
  const isAboutFile = (span: Span): boolean => span.start < (firstItem ?? 0) && /^\/[/*]!/.test(textIn(text, span));
  return {
    declarations: items.flatMap((item) => declarationsOf(item, "", false)),
    imports: items.filter(({ node }) => node.type === "use_declaration").map(({ span }) => span),
    problems: items.flatMap(misplaced),
    headerEnd: comments.findLast(isAboutFile)?.end,
  };
}

/** The grammar takes any statement anywhere in a file, so that it can read snippets. */
function misplaced({ node }: Item): Problem[] {
  const isStatement =
    node.type === "let_declaration" ||
    (node.type === "expression_statement" && node.firstChild?.type !== "macro_invocation");
  return isStatement ? [{ offset: node.startIndex, message: "A statement must be inside a function" }] : [];
}

/** `scope` is the names of the inline modules around it, each with a dot. */
function declarationsOf({ node, attributes, span }: Item, scope: string, isMember: boolean): Declaration[] {
  const block = node.childForFieldName("body");
  const inner = (within: string, holdsMembers: boolean): Declaration[] =>
    itemsIn(block).flatMap((item) => declarationsOf(item, within, holdsMembers));
  if (node.type === "foreign_mod_item") return inner(scope, false);
  const header = { start: node.startIndex, end: block?.startIndex ?? node.endIndex };
  const body = block?.firstChild?.type === "{" ? insideOf(block) : undefined;
  const target = node.type === "impl_item" ? node.childForFieldName("type") : null;
  if (target) {
    const members = inner(scope, true).map((member) => ({ ...member, owner: scope + typeNameOf(target) }));
    const name = implNameOf(node);
    return [{ ...span, name, nameStart: target.startIndex, kind: "Namespace", signature: [header], body, members }];
  }
  const [name, kind] = [node.childForFieldName("name"), KINDS.get(node.type)];
  if (!name || !kind || (kind === "Namespace" && !block)) return [];
  const own = { ...span, name: name.text, nameStart: name.startIndex, kind, body, signature: [spanOf(node)] };
  if (node.type === "macro_definition") return [{ ...own, ...macroParts(node) }];
  if (kind === "Namespace") return [{ ...own, signature: [header], members: inner(`${scope}${name.text}.`, false) }];
  if (kind === "Interface") {
    const members = inner(scope, true);
    return [{ ...own, signature: [header, ...members.flatMap(({ signature }) => signature)], members }];
  }
  if (kind === "Function") {
    const isTest = attributes.some(({ text }) => TEST_ATTRIBUTE.test(text));
    return [{ ...own, kind: isTest ? "Test" : isMember ? "Method" : kind, signature: [header] }];
  }
  const value = node.childForFieldName("value");
  return [value ? { ...own, body: spanOf(value), signature: [{ ...header, end: value.startIndex }] } : own];
}

function macroParts(node: Node): Pick<Declaration, "body" | "signature"> {
  const open = node.children.find(({ type }) => type === "{");
  const patterns = node.namedChildren.flatMap((rule) => rule.childForFieldName("left") ?? []);
  return { signature: patterns.map(spanOf), body: open && { start: open.endIndex, end: node.endIndex - 1 } };
}

/** The text of a type, without paths and without the characters that addresses give a meaning. */
function terse(type: Node): string {
  return type.text
    .replace(/\w*::|[.#~]|\/\/.*/g, "")
    .replace(/\s+/g, " ")
    .replace(/ ?([<>()[\],;]) ?/g, "$1");
}

/** `Router` for `&'a mut web::Router<T>`. */
function typeNameOf(type: Node): string {
  let node = type;
  for (let inner: Node | null = type; inner; ) {
    node = inner;
    inner = node.childForFieldName("name") ?? node.childForFieldName("type") ?? node.childForFieldName("trait");
  }
  return terse(node);
}

/** A block has no name of its own, so it goes by its header: `impl Router`, `impl From<u8> for Code`. */
function implNameOf(block: Node): string {
  const [trait, type] = [block.childForFieldName("trait"), block.childForFieldName("type")];
  return `impl ${trait ? `${terse(trait)} for ` : ""}${type ? typeNameOf(type) : ""}`;
}
