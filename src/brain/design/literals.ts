// Values that are written out in source: reading them with no code run, and writing them so that text stays text.
import type { Node, ObjectExpression, ObjectProperty } from "oxc-parser";

/** Without what only the type checker or the eye needs. */
export function bare(node: Node): Node {
  switch (node.type) {
    case "ParenthesizedExpression":
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSNonNullExpression":
      return bare(node.expression);
    default:
      return node;
  }
}

export function textOfNode(given: Node | null | undefined): string | undefined {
  const node = given && bare(given);
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  if (node?.type !== "TemplateLiteral" || node.expressions.length > 0) return undefined;
  return node.quasis[0]?.value.cooked ?? undefined;
}

/** Undefined for a spread or a computed key. */
export function keyOf(node: Node): string | undefined {
  if (node.type !== "Property" || node.computed) return undefined;
  return node.key.type === "Identifier" ? node.key.name : textOfNode(node.key);
}

export function propertyOf(object: ObjectExpression, name: string): ObjectProperty | undefined {
  return object.properties.findLast((property): property is ObjectProperty => keyOf(property) === name);
}

/** A text, number, flag or list of texts. Undefined for whatever would have to be computed. */
export function valueOfNode(given: Node): string | number | boolean | string[] | undefined {
  const node = bare(given);
  if (node.type === "ArrayExpression") {
    const items = node.elements.map(textOfNode);
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (node.type === "Literal" && (typeof node.value === "number" || typeof node.value === "boolean")) return node.value;
  return textOfNode(node);
}

export type Written = string | number | boolean | string[] | { event: string };

/** `quote` is the mark that the file prefers. */
export function written(value: Written, quote: string): string {
  if (Array.isArray(value)) return `[${value.map((item) => written(item, quote)).join(", ")}]`;
  if (typeof value === "object") return `{ event: ${written(value.event, quote)} }`;
  const json = JSON.stringify(value);
  return quote === "'" && /^"[^'\\]*"$/.test(json) ? `'${json.slice(1, -1)}'` : json;
}

/** Every node under one, and itself. */
export function* nodesIn(root: Node): Generator<Node> {
  const pending: unknown[] = [root];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value !== "object" || value === null) continue;
    if ("type" in value) yield value as Node;
    for (const [key, child] of Object.entries(value)) if (key !== "parent") pending.push(child);
  }
}
