// Reads and changes the properties of a declaration, and no byte beside them. Comments always stay.
import type { ArrayExpression, Node, ObjectExpression } from "oxc-parser";
import { CosmError } from "../../model/errors.ts";
import { SIGNAL_TYPES } from "../../signals/types.ts";
import { insertion, listDeletion, listInsertionAt } from "../../syntax/editing/lists.ts";
import { splice } from "../../syntax/editing/splice.ts";
import type { Span } from "../../syntax/outline.ts";
import { skipBlanks, skipSpace } from "../../syntax/parsing/lines.ts";
import { holds, spanAt, type TextEdit } from "../../syntax/parsing/spans.ts";
import type { Module } from "./declarations.ts";
import type { SettingType, Value } from "./kinds.ts";
import { bare, propertyOf, textOfNode, valueOfNode, type Written, written } from "./literals.ts";
import { fits } from "./values.ts";

const isSignalType = (text: string): boolean => SIGNAL_TYPES.some((type) => type === text);

function triggerIn(given: Node): string | undefined {
  const node = bare(given);
  if (node.type !== "ObjectExpression") return textOfNode(node);
  return node.properties.length === 1 ? textOfNode(propertyOf(node, "event")?.value) : undefined;
}

/** `computed` is the code of a value that is not written out. With neither, the property is absent. */
export function readProperty(
  spec: ObjectExpression,
  name: string,
  type: SettingType,
): { value?: Value; computed?: Span } {
  const node = propertyOf(spec, name)?.value;
  if (!node) return {};
  const value = type === "trigger" ? triggerIn(node) : valueOfNode(node);
  return fits(type, value) ? { value } : { computed: node };
}

export const quoteOf = ({ text }: Module, node: Node | undefined): string => (node && text[node.start]) ?? '"';

const hasComment = ({ comments }: Module, span: Span): boolean => comments.some((comment) => holds(span, comment));

function commaAfter({ text, comments }: Module, { end }: Span): TextEdit[] {
  let at = skipSpace(text, end);
  for (let comment = spanAt(comments, at); comment; comment = spanAt(comments, at)) at = skipSpace(text, comment.end);
  return text[at] === "," ? [{ start: at, end: at + 1, text: "" }] : [];
}

function deletion(module: Module, items: readonly Span[], item: Span): TextEdit[] {
  const isCommentNext = spanAt(module.comments, skipBlanks(module.text, item.end)) !== undefined;
  const tidy = items.length > 1 && !isCommentNext ? listDeletion(module.text, items, item) : [];
  if (tidy.length > 0 && !tidy.some((edit) => hasComment(module, edit))) return tidy;
  return [{ start: item.start, end: item.end, text: "" }, ...commaAfter(module, item)];
}

/** One item more at the end, or one fewer, leaves the list's layout as it is. */
function listEdits(module: Module, list: ArrayExpression, wanted: string[], quote: string): TextEdit[] | undefined {
  const items = list.elements.filter((item) => item !== null);
  const old = items.map(textOfNode);
  const isSame = (left: unknown[], right: unknown[]): boolean => JSON.stringify(left) === JSON.stringify(right);
  const added = wanted.at(-1);
  if (added !== undefined && isSame(old, wanted.slice(0, -1))) {
    if (items.length === 0) return [insertion(list.start + 1, written(added, quote))];
    return listInsertionAt(module.text, items, items.length, written(added, quote));
  }
  const gone = items.find((_, at) => isSame(old.toSpliced(at, 1), wanted));
  return gone && deletion(module, items, gone);
}

function editsFor(module: Module, spec: ObjectExpression, name: string, value: Written | undefined): TextEdit[] {
  const { properties } = spec;
  const property = propertyOf(spec, name);
  const quote = quoteOf(module, propertyOf(spec, "id")?.value);
  const isNothing = value === undefined || (Array.isArray(value) && value.length === 0);
  if (!property) {
    if (isNothing) return [];
    return listInsertionAt(module.text, properties, properties.length, `${name}: ${written(value, quote)}`);
  }
  if (isNothing && !hasComment(module, property)) return deletion(module, properties, property);
  const node = bare(property.value);
  const small = node.type === "ArrayExpression" && Array.isArray(value) && listEdits(module, node, value, quote);
  if (small) return small;
  if (value !== undefined && !hasComment(module, node))
    return [{ start: node.start, end: node.end, text: written(value, quote) }];
  throw new CosmError("invalid", `That would lose a comment in ${name}`, `Change it by hand in ${module.path}.`);
}

/** The module's new text. No value, or an empty list, takes the property out. */
export function withProperty(
  module: Module,
  spec: ObjectExpression,
  { name, type }: { name: string; type: SettingType },
  value: Value | undefined,
): string {
  const isEvent = type === "trigger" && typeof value === "string" && !isSignalType(value);
  return splice(module.text, editsFor(module, spec, name, isEvent ? { event: value } : value));
}
