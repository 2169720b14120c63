import type { AssignmentExpression, MemberExpression, Node, ObjectExpression } from "oxc-parser";
import { type FactBuilder, READ, type Usage, withQualifier } from "../../../facts/builder.ts";
import {
  builtin,
  declaration,
  firstOf,
  functionOf,
  hookOf,
  itemOf,
  memberOf,
  objectOf,
  unionOf,
} from "../../../facts/expressions.ts";
import { type Declaration, type Expr, NOTHING, PLAIN, UNKNOWN } from "../../../facts/form.ts";
import { call, importCall, jsxElement } from "./calls.ts";
import { assignedFields, classOf, keyOf } from "./classes.ts";
import { signatureOf } from "./functions.ts";
import { bindPattern, narrow, pathOf } from "./patterns.ts";
import { typeArguments, typeOf } from "./types.ts";

/** Object literals with more members than this are data, and nothing is kept of them. */
const LARGEST_OBJECT = 300;
const LONGEST_TUPLE = 4;

function isNode(value: unknown): value is Node {
  return typeof value === "object" && value !== null && "type" in value;
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const value of Object.values(node)) {
    if (!Array.isArray(value)) {
      if (isNode(value)) children.push(value);
    } else for (const item of value) if (isNode(item)) children.push(item);
  }
  return children;
}

export function awaited(value: Expr): Expr {
  return value === UNKNOWN || value === PLAIN || value === NOTHING ? value : { op: "unwrapped", of: value };
}

export function decorate(facts: FactBuilder, node: Node): void {
  if (!("decorators" in node)) return;
  for (const decorator of node.decorators ?? []) expression(facts, decorator.expression, undefined, { role: "calls" });
}

/** `expected` is the type that the context wants, from which callbacks take the types of their parameters. */
export function expression(facts: FactBuilder, node: Node | null | undefined, expected?: Expr, usage = READ): Expr {
  return node ? facts.nested(() => readExpression(facts, node, expected, usage), UNKNOWN) : UNKNOWN;
}

function readExpression(facts: FactBuilder, node: Node, expected: Expr | undefined, usage: Usage): Expr {
  const { scopes } = facts;
  switch (node.type) {
    case "Identifier":
      return node.name === "undefined" ? NOTHING : facts.name(node.name, node, usage, "value");
    case "Literal":
      return node.raw === "null" ? NOTHING : PLAIN;
    case "ThisExpression": {
      const self = scopes.find("this");
      return self?.narrowed ?? self?.value ?? UNKNOWN;
    }
    case "Super": {
      const parent = scopes.find("super")?.value ?? UNKNOWN;
      if (usage.role === "calls") return facts.use(parent, node, { ...usage, viaAlias: true });
      const self = scopes.find("this")?.value ?? UNKNOWN;
      return self.op === "classOf" ? parent : { op: "super", of: self };
    }
    case "MemberExpression":
      return member(facts, node, usage);
    case "CallExpression":
    case "NewExpression":
      return call(facts, node, expected);
    case "TaggedTemplateExpression": {
      const callee = expression(facts, node.tag, undefined, { role: "calls" });
      expression(facts, node.quasi);
      return { op: "call", callee, args: [PLAIN], typeArgs: typeArguments(facts, node.typeArguments) };
    }
    case "ImportExpression":
      return builtin("Promise", importCall(facts, node.source) ?? expression(facts, node.source));
    case "ArrowFunctionExpression":
    case "FunctionExpression":
      return functionOf(signatureOf(facts, node, { expected }));
    case "ClassExpression":
      return { op: "shape", declaration: classOf(facts, node, "", undefined) };
    case "ObjectExpression":
      return object(facts, node, expected);
    case "ArrayExpression": {
      const wanted = expected && hookOf(expected, "element");
      const items = node.elements.map((element) => expression(facts, element, wanted));
      const array = builtin("Array", items.length > 0 ? unionOf(items) : UNKNOWN);
      const mayBeTuple = items.length > 1 && items.length <= LONGEST_TUPLE && items.some((item) => item !== PLAIN);
      return mayBeTuple ? { op: "intersection", items: [array, { op: "tuple", items }] } : array;
    }
    case "SpreadElement":
      return hookOf(expression(facts, node.argument), "element");
    case "AwaitExpression":
      return (
        (node.argument.type === "ImportExpression" && importCall(facts, node.argument.source)) ||
        awaited(expression(facts, node.argument))
      );
    case "YieldExpression": {
      const value = expression(facts, node.argument);
      scopes.current.frame?.yields.push(node.delegate ? hookOf(value, "element") : value);
      return node.delegate ? delegatedResult(value) : UNKNOWN;
    }
    case "AssignmentExpression":
      return assignment(facts, node);
    case "JSXElement":
      return jsxElement(facts, node);
    default:
      return readOperator(facts, node, expected, usage);
  }
}

/** What `yield* value` gives: the second type argument of its iterator. */
function delegatedResult(value: Expr): Expr {
  const iterator: Expr = { op: "call", callee: memberOf(value, "[Symbol.iterator]"), args: [] };
  return value === UNKNOWN ? value : firstOf(memberOf(value, "@returned"), memberOf(iterator, "@returned"));
}

function readOperator(facts: FactBuilder, node: Node, expected: Expr | undefined, usage: Usage): Expr {
  switch (node.type) {
    case "ParenthesizedExpression":
    case "ChainExpression":
    case "TSNonNullExpression":
    case "JSXExpressionContainer":
      return expression(facts, node.expression, expected, usage);
    case "TSInstantiationExpression":
      typeArguments(facts, node.typeArguments);
      return expression(facts, node.expression, expected, usage);
    case "TSAsExpression":
    case "TSTypeAssertion":
    case "TSSatisfiesExpression": {
      const isConst =
        node.typeAnnotation.end - node.typeAnnotation.start === 5 && facts.source(node.typeAnnotation) === "const";
      const type = isConst ? expected : typeOf(facts, node.typeAnnotation);
      const value = expression(facts, node.expression, type, usage);
      return isConst || node.type === "TSSatisfiesExpression" ? value : (type ?? value);
    }
    case "ConditionalExpression":
      expression(facts, node.test);
      return unionOf([
        assuming(facts, node.test, true, node.consequent, expected),
        assuming(facts, node.test, false, node.alternate, expected),
      ]);
    case "LogicalExpression": {
      const left = expression(facts, node.left, expected);
      const right = assuming(facts, node.left, node.operator === "&&", node.right, expected);
      return node.operator === "&&" ? right : unionOf([left, right]);
    }
    case "SequenceExpression":
      return (
        node.expressions
          .map((each, at) => expression(facts, each, expected, at === node.expressions.length - 1 ? usage : READ))
          .at(-1) ?? UNKNOWN
      );
    case "BinaryExpression":
      expression(facts, node.left);
      expression(facts, node.right);
      return PLAIN;
    case "MetaProperty":
      return UNKNOWN;
    default:
      for (const child of childrenOf(node)) expression(facts, child);
      return PLAIN;
  }
}

/** Reads `node` given the outcome of `test`. */
function assuming(facts: FactBuilder, test: Node, outcome: boolean, node: Node, expected: Expr | undefined): Expr {
  let value = UNKNOWN;
  facts.scopes.maybe(() => {
    narrow(facts, test, outcome);
    value = expression(facts, node, expected);
  });
  return value;
}

function member(
  facts: FactBuilder,
  node: MemberExpression,
  usage: Usage,
  owner = expression(facts, node.object),
): Expr {
  const { property } = node;
  if (!node.computed) {
    const qualified = withQualifier(usage, { start: node.start, end: property.start });
    const value = facts.use(memberOf(owner, facts.source(property), "value"), property, qualified);
    return facts.scopes.narrowed(() => pathOf(facts, node)) ?? value;
  }
  const key = property.type === "Literal" ? property.value : undefined;
  if (typeof key === "string")
    return facts.use(memberOf(owner, key, "value"), { start: property.start + 1, end: property.end - 1 }, usage);
  if (typeof key === "number") return firstOf(itemOf(owner, key >>> 0), hookOf(owner, "index"));
  const named = expression(facts, property);
  // A constant key, such as a symbol, names the member that was declared with the same key.
  const isConstant = owner !== UNKNOWN && (named.op === "name" || (named.op === "member" && named.of.op === "name"));
  return isConstant
    ? firstOf(memberOf(owner, `[${facts.oneLine(property)}]`), hookOf(owner, "index"))
    : hookOf(owner, "index");
}

function assignment(facts: FactBuilder, { left, right, operator }: AssignmentExpression): Expr {
  const { scopes } = facts;
  const replaces = /^(?:\?\?|\|\|)?=$/.test(operator);
  if (left.type === "ObjectPattern" || left.type === "ArrayPattern") {
    const value = expression(facts, right);
    bindPattern(facts, left, value, (name, part) => {
      expression(facts, name);
      scopes.assign(name.name, part);
    });
    return value;
  }
  const owner = left.type === "MemberExpression" ? expression(facts, left.object) : undefined;
  const target = left.type === "MemberExpression" ? member(facts, left, READ, owner) : expression(facts, left);
  const fields = owner && left.type === "MemberExpression" && !left.computed ? assignedFields.get(owner) : undefined;
  // A field may take its type from this very assignment, which then cannot take its own from the field.
  const value = expression(facts, right, fields && !/Function|Object/.test(right.type) ? undefined : target);
  if (replaces) scopes.assign(pathOf(facts, left) ?? "", value);
  if (fields && replaces && left.type === "MemberExpression") {
    const name = facts.source(left.property);
    fields.set(name, [unionOf([...(fields.get(name) ?? []), value])]);
  }
  return value;
}

function object(facts: FactBuilder, node: ObjectExpression, expected: Expr | undefined): Expr {
  const members: Declaration[] = [];
  // Code may add to an object later, so a member that it lacks is unknown and not missing.
  const bases = [UNKNOWN];
  const self = expected && firstOf(memberOf(expected, "@this"), expected);
  for (const property of node.properties) {
    if (property.type === "SpreadElement") {
      bases.unshift(expression(facts, property.argument, expected));
      continue;
    }
    const name = keyOf(facts, property);
    const wanted = expected && memberOf(expected, name, "value");
    const signature =
      property.value.type === "FunctionExpression"
        ? signatureOf(facts, property.value, { expected: wanted, self })
        : undefined;
    const read = signature
      ? functionOf(signature)
      : expression(facts, property.value, wanted, property.shorthand ? { ...READ, shorthand: true } : READ);
    const value = property.kind === "get" ? signature?.result : read;
    // Through `{ send }`, a call reaches the function itself.
    const isAlias = property.value.type === "Identifier" && read.op === "name";
    if (property.kind !== "set")
      members.push(declaration(isAlias ? "alias" : "variable", name, { value, renames: isAlias }));
  }
  return members.length > LARGEST_OBJECT ? UNKNOWN : objectOf(members, facts.holderAt(node.start), bases);
}
