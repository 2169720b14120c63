// Reads the shapes that both the outline and the facts need.
import { field, type PlainNode } from "../../facts/plain-tree.ts";
import type { Span } from "../../outline.ts";
import { textIn } from "../../parsing/spans.ts";
import { looksLikeMacro, TEST_MACRO } from "./words.ts";

export interface Declarator {
  /** Absent in an abstract declarator. It may be qualified. */
  name?: PlainNode;
  /** What the name is, from the name outwards: `int *a[2]` is an array of pointers. */
  layers: PlainNode[];
  /** Set when the name is that of a function, and not of a pointer to one. */
  callable?: PlainNode;
  value?: PlainNode;
}

/** `a::b<T>::c` is the scopes `a` and `b<T>`, and the leaf `c`. */
interface Path {
  scopes: PlainNode[];
  leaf: PlainNode;
  isAbsolute: boolean;
}

export const SPECIFIER = /^(?:struct|union|class|enum)_specifier$/;

export function declaratorOf(outermost: PlainNode | undefined): Declarator {
  const layers: PlainNode[] = [];
  let node = outermost;
  let value: PlainNode | undefined;
  while (node?.type.endsWith("_declarator") && node.type !== "structured_binding_declarator") {
    if (node.type === "init_declarator") value = field(node, "value");
    else if (!/parenthesized|attributed/.test(node.type)) layers.push(node);
    node =
      field(node, "declarator") ??
      node.children.find((child) => !child.field && /(?:declarator|identifier|_name)$/.test(child.type));
  }
  layers.reverse();
  const leaf = node && pathOf(node).leaf;
  const conversion = leaf?.type === "operator_cast" ? declaratorOf(field(leaf, "declarator")).layers : [];
  const callable = [...conversion, layers[0]].find((layer) => layer?.type.endsWith("function_declarator"));
  return { name: node, layers, callable, value };
}

export function pathOf(node: PlainNode): Path {
  const scopes: PlainNode[] = [];
  let leaf = node;
  while (leaf.type === "qualified_identifier" || leaf.type === "dependent_name") {
    const [scope, name] = [field(leaf, "scope"), leaf.children.at(-1)];
    if (!name) break;
    if (scope) scopes.push(scope);
    leaf = name;
  }
  return { scopes, leaf, isAbsolute: node.type === "qualified_identifier" && !field(node, "scope") };
}

/** The name of `Box<T>`, or else the node itself. */
export function bareOf(node: PlainNode): PlainNode {
  return (node.type.startsWith("template_") && field(node, "name")) || node;
}

export function spellingOf(text: string, node: PlainNode): string {
  const { start, end } = bareOf(node);
  const parameters =
    node.type === "operator_cast"
      ? declaratorOf(node.children.at(-1)).layers.find(({ type }) => type.includes("function"))
      : undefined;
  const written = text.slice(start, parameters?.start ?? end).trim();
  return written.replace(/\s+/g, " ").replace(/ (?=\W)|(?<=\W) /g, "");
}

/** What a `template <…>`, a `friend` or an `extern "C"` without braces leads. */
export function unwrapped(item: PlainNode): PlainNode {
  let node = item;
  while (/^(?:template_declaration|friend_declaration|linkage_specification)$/.test(node.type)) {
    const inner = node.children.at(-1);
    if (!inner) break;
    node = inner;
  }
  return node;
}

export function isFriend(item: PlainNode): boolean {
  return item.type === "friend_declaration" || item.children.at(-1)?.type === "friend_declaration";
}

export function hasWord(code: string, item: Span, until: Span | undefined, word: RegExp): boolean {
  return word.test(code.slice(item.start, until?.start ?? item.end));
}

/** `REGISTER(Foo);` reads as a function without a type, as only constructors and their like really are. */
export function isMacroCall(
  text: string,
  node: PlainNode,
  { name }: Declarator,
  className: string | undefined,
): boolean {
  if (field(node, "type") || !name || !name.type.endsWith("identifier") || name.type === "qualified_identifier")
    return false;
  return (
    textIn(text, name) !== className && (node.type !== "function_definition" || looksLikeMacro(textIn(text, name)))
  );
}

interface MacroHead {
  name: string;
  isTest: boolean;
  /** The class that a test's body is a method of. */
  fixture?: Span;
}

/** `TEST(Suite, Name)` is named `Suite.Name`, a Catch2 case by its title, and any other block as it is written. */
export function macroHeadOf(text: string, code: string, head: Span): MacroHead {
  const written = textIn(text, head);
  const [, macro = "", lead = "", first = ""] = /^(\w+)(\s*\(\s*)(\w*)/.exec(written) ?? [];
  if (!TEST_MACRO.test(macro)) return { name: written.replace(/\s+/g, ""), isTest: false };
  const start = head.start + macro.length + lead.length;
  const fixture = /_[FP]$|TYPED|METHOD$|_FIXTURE$/.test(macro) ? { start, end: start + first.length } : undefined;
  const title = /"((?:[^"\\]|\\.)+)"/.exec(written)?.[1];
  const words = textIn(code, { start, end: head.end }).match(/\w+/g) ?? [macro];
  const isTitled = /CASE|SCENARIO/.test(macro) && title !== undefined;
  return {
    name: isTitled ? title : words.slice(0, macro.startsWith("BOOST") ? 1 : 2).join("."),
    isTest: true,
    fixture,
  };
}
