// What an expression amounts to, seen through the wrappers that do not change its value.
import type { ArrowFunctionExpression, Function as FunctionNode, Node } from "oxc-parser";

export function unwrapped(expression: Node): Node {
  let node = expression;
  while (
    node.type === "ParenthesizedExpression" ||
    node.type === "TSAsExpression" ||
    node.type === "TSSatisfiesExpression" ||
    node.type === "TSNonNullExpression" ||
    node.type === "TSTypeAssertion"
  ) {
    node = node.expression;
  }
  return node;
}

export function functionIn(expression: Node | null | undefined): FunctionNode | ArrowFunctionExpression | undefined {
  const node = expression && unwrapped(expression);
  return node?.type === "FunctionExpression" || node?.type === "ArrowFunctionExpression" ? node : undefined;
}

/** The names of `a.b.c`; none for any other expression. */
export function dottedNames(expression: Node): string[] {
  const names: string[] = [];
  let node = expression;
  for (; node.type === "MemberExpression" && !node.computed; node = node.object) names.push(node.property.name);
  return node.type === "Identifier" ? [node.name, ...names.reverse()] : [];
}

/** What a chain of calls and properties starts from: `it` in `it.only.each(table)`. */
export function chainStart(expression: Node): Node {
  let node = expression;
  for (;;) {
    if (node.type === "MemberExpression") node = node.object;
    else if (node.type === "CallExpression") node = node.callee;
    else if (node.type === "TaggedTemplateExpression") node = node.tag;
    else return node;
  }
}

/** `require("x")`, or a property of it. */
export function isRequire(expression: Node | null): boolean {
  const node = expression?.type === "MemberExpression" ? expression.object : expression;
  return node?.type === "CallExpression" && node.callee.type === "Identifier" && node.callee.name === "require";
}

/** The identifiers that a pattern binds. */
export function boundIdentifiers(pattern: Node | null): (Node & { name: string })[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern];
    case "ObjectPattern":
      return pattern.properties.flatMap(boundIdentifiers);
    case "ArrayPattern":
      return pattern.elements.flatMap(boundIdentifiers);
    case "Property":
      return boundIdentifiers(pattern.value);
    case "AssignmentPattern":
      return boundIdentifiers(pattern.left);
    case "RestElement":
      return boundIdentifiers(pattern.argument);
    default:
      return [];
  }
}
