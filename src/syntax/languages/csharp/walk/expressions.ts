import { ownNamespace } from "../../../classes/resolution.ts";
import { functionTaking, input, invoke, lambda } from "../../../classes/walk/calls.ts";
import {
  arrayOf,
  BOOLEAN,
  binary,
  cast,
  conditional,
  construct,
  FOREIGN,
  numberLiteral,
  STRING,
  unary,
} from "../../../classes/walk/typed.ts";
import { childOf, type Handler, type Walker } from "../../../classes/walk/walker.ts";
import { READ } from "../../../facts/builder.ts";
import {
  builtin,
  declaration,
  firstOf,
  hookOf,
  itemOf,
  memberOf,
  objectOf,
  unionOf,
} from "../../../facts/expressions.ts";
import { type Expr, HOOKS, NOTHING, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { argumentsOf, operandOf, twinKey } from "./arguments.ts";
import { parametersOf } from "./members.ts";
import { keyOf, type SimpleName, simpleName, typeNameOf } from "./types.ts";

export function standIn(node: PlainNode): Expr | undefined {
  if (node.type === "implicit_object_creation_expression" || node.type === "declaration_expression") return UNKNOWN;
  if (node.type !== "lambda_expression" && node.type !== "anonymous_method_expression") return undefined;
  const parameters = field(node, "parameters");
  return functionTaking(parameters?.type === "implicit_parameter" ? 1 : (parameters?.children.length ?? 0));
}

function selfOf({ position }: Walker): Expr {
  return position.owner?.self ?? UNKNOWN;
}

/** Reads `a.Name`, `a?.Name` or `Name`. Undefined for any other expression. */
function selectionOf(walk: Walker, node: PlainNode): (SimpleName & { of?: Expr }) | undefined {
  if (node.type === "identifier" || node.type === "generic_name") return simpleName(walk, node);
  const name =
    node.type === "member_access_expression"
      ? field(node, "name")
      : field(childOf(node, "member_binding_expression"), "name");
  if (!name || !/^(?:member|conditional)_access_expression$/.test(node.type)) return undefined;
  const receiver = field(node, "expression") ?? field(node, "condition");
  // `Color.Red` may mean the type, although a member is named `Color` too.
  if (receiver?.type === "identifier" && walk.facts.scopes.find(twinKey(walk.text(receiver))))
    walk.facts.use(memberOf(UNKNOWN, walk.text(receiver)), receiver, READ);
  return { of: walk.value(receiver), ...simpleName(walk, name) };
}

function indexInto(walk: Walker, of: Expr, list: PlainNode | undefined): Expr {
  for (const { node } of argumentsOf(walk, list)) walk.value(node);
  return list ? walk.facts.use(memberOf(of, HOOKS.index), { start: list.start, end: list.start + 1 }, READ) : UNKNOWN;
}

const selection: Handler = (walk, node) => {
  const selected = selectionOf(walk, node);
  if (!selected) return indexInto(walk, walk.value(field(node, "condition")), node.children.at(-1));
  const { of, at, name, typeArgs } = selected;
  const { scopes } = walk.facts;
  const local = of ? undefined : (scopes.find(name) ?? scopes.find(name, "type"));
  if (local || (!of && name === "_")) return local?.value;
  const lookUp = (key: string): Expr => (of ? memberOf(of, key) : walk.outerName(key));
  if (!typeArgs) return walk.facts.use(lookUp(name), at, READ);
  // With type arguments it is a generic type, or else a method that is passed on.
  const isReceiver = /^\s*\./.test(walk.facts.text.slice(node.end, node.end + 80));
  return walk.facts.use(lookUp(isReceiver ? keyOf(name, typeArgs.length) : name), at, READ);
};

const invocation: Handler = (walk, node) => {
  const target = field(node, "function");
  const args = argumentsOf(walk, field(node, "arguments"));
  const selected = target && selectionOf(walk, target);
  if (!selected) return invoke(walk, { callee: walk.value(target), args });
  const { of, at, name, typeArgs } = selected;
  const local = of ? undefined : walk.facts.scopes.find(name)?.value;
  if (local || (!of && name === "nameof")) {
    const result = invoke(walk, { callee: local ?? UNKNOWN, args, typeArgs });
    return local ? result : STRING;
  }
  const scopes = of && [...walk.position.namespaces.toReversed(), ownNamespace("")];
  const callee = of ? memberOf(of, name) : walk.outerName(name);
  const result = invoke(walk, { callee, named: { name, at }, args, typeArgs, scopes });
  if (name === "ToString") return STRING;
  // Service locators and mocks from outside the tree hand back what they are asked for.
  return typeArgs?.length === 1 && /^Get(?:Required)?(?:Service|Component)$/.test(name)
    ? firstOf(result, ...typeArgs)
    : result;
};

/** In `{ Name = value }` the name is a member of the new object. */
function initialize(walk: Walker, made: Expr, items: readonly PlainNode[] = []): Expr {
  for (const item of items) {
    const isPair = item.type === "assignment_expression" || item.type === "with_initializer";
    const [name] = item.children;
    if (!isPair || name?.type !== "identifier") walk.value(item, hookOf(made, "element"));
    else walk.value(operandOf(walk, item), walk.facts.use(memberOf(made, walk.text(name)), name, READ));
  }
  return made;
}

const creation: Handler = (walk, node, expected = UNKNOWN) => {
  const written = field(node, "type");
  const args = argumentsOf(walk, childOf(node, "argument_list"));
  const items = childOf(node, "initializer_expression")?.children;
  if (written && written.type !== "predefined_type")
    return initialize(walk, construct(walk, typeNameOf(walk, written), args), items);
  const made = written ? walk.type(written) : expected;
  const named = { name: "new", at: { start: node.start, end: node.start + "new".length } };
  invoke(walk, { callee: { op: "classOf", of: made }, named, args, constructs: true });
  return initialize(walk, made, items);
};

const anonymousObject: Handler = (walk, { children }) => {
  const isLabel = (child: PlainNode | undefined): boolean =>
    child?.type === "identifier" && /^\s*=(?!=)/.test(walk.facts.text.slice(child.end, child.end + 80));
  const members = children.flatMap((child, at) => {
    if (isLabel(child)) return [];
    const name = isLabel(children[at - 1]) ? children[at - 1] : (field(child, "name") ?? child);
    return declaration("variable", name?.type === "identifier" ? walk.text(name) : "", { value: walk.value(child) });
  });
  return objectOf(members, undefined);
};

const lambdaExpression: Handler = (walk, node, expected) => {
  const list = field(node, "parameters");
  const parameters = list?.type === "implicit_parameter" ? [input(walk.text(list), UNKNOWN)] : parametersOf(walk, list);
  return lambda(walk, parameters, field(node, "body") ?? childOf(node, "block"), expected);
};

/** `[Route]` names `RouteAttribute` if there is one. */
const attribute: Handler = (walk, node) => {
  const written = field(node, "name");
  if (!written) return;
  const type = typeNameOf(walk, written);
  const { expr: short, name } = type;
  const long =
    short.op === "member" ? memberOf(short.of, `${name}Attribute`) : walk.outerName(`${name}Attribute`, "type");
  const expr = name.endsWith("Attribute") || type.args.length > 0 ? short : firstOf(long, short);
  const all = childOf(node, "attribute_argument_list")?.children ?? [];
  const setters = all.filter((each) => /^\w+ ?=(?!=)/.test(walk.text(each)));
  const args = argumentsOf(walk, { ...node, children: all.filter((each) => !setters.includes(each)) });
  const pairs = setters.map((each) => ({ ...each, type: "with_initializer" }));
  initialize(walk, construct(walk, { ...type, expr }, args), pairs);
};

const operand: Handler = (walk, node, expected) => walk.value(operandOf(walk, node), expected);

export const EXPRESSIONS: Record<string, Handler> = {
  "identifier generic_name member_access_expression conditional_access_expression": selection,
  "predefined_type array_type nullable_type tuple_type": (walk, node) => walk.type(node),
  "qualified_name alias_qualified_name": (walk, node) => {
    const { expr, at } = typeNameOf(walk, node);
    return at ? walk.facts.use(expr, at, READ) : expr;
  },
  this: selfOf,
  base: (walk) => ({ op: "super", of: selfOf(walk) }),
  invocation_expression: invocation,
  "object_creation_expression implicit_object_creation_expression": creation,
  anonymous_object_creation_expression: anonymousObject,
  initializer_expression: (walk, node, expected = UNKNOWN) => initialize(walk, expected, node.children),
  with_expression: (walk, { children }) => {
    const isCopyOfThis = children[0]?.type === "with_initializer";
    return initialize(
      walk,
      isCopyOfThis ? selfOf(walk) : walk.value(children[0]),
      children.slice(isCopyOfThis ? 0 : 1),
    );
  },
  array_creation_expression: (walk, node) =>
    initialize(walk, walk.type(field(node, "type")), childOf(node, "initializer_expression")?.children),
  implicit_array_creation_expression: (walk, node) =>
    arrayOf(unionOf(childOf(node, "initializer_expression")?.children.map((item) => walk.value(item)) ?? [])),
  collection_expression: (walk, node, expected = UNKNOWN) => initialize(walk, expected, node.children),
  "lambda_expression anonymous_method_expression": lambdaExpression,
  attribute,
  element_access_expression: (walk, node) =>
    indexInto(walk, walk.value(field(node, "expression")), field(node, "subscript")),
  "argument arrow_expression_clause collection_element expression_element ref_expression": operand,
  "parenthesized_expression checked_expression postfix_unary_expression": (walk, { children }, expected) =>
    children[0] ? walk.value(children[0], expected) : selfOf(walk),
  tuple_expression: (walk, node, expected = UNKNOWN) => ({
    op: "tuple",
    items: node.children.map((item, at) => walk.value(item, itemOf(expected, at))),
  }),
  assignment_expression: (walk, node) => {
    const [left, right] = [field(node, "left"), field(node, "right")];
    if (left?.type === "tuple_expression") return walk.value(left, walk.value(right));
    const target = walk.value(left);
    walk.value(right, target);
    return target;
  },
  await_expression: (walk, node) => ({ op: "unwrapped", of: walk.value(node.children[0]) }),
  "as_expression is_expression": (walk, node) => {
    walk.value(field(node, "left"));
    const type = walk.type(field(node, "right"));
    return node.type === "as_expression" ? type : BOOLEAN;
  },
  typeof_expression: (walk, node) => {
    walk.type(field(node, "type"));
    return FOREIGN;
  },
  throw_expression: (walk, node) => walk.all(node.children) ?? NOTHING,
  cast_expression: cast,
  conditional_expression: conditional,
  binary_expression: binary,
  prefix_unary_expression: unary,
  "string_literal verbatim_string_literal raw_string_literal": () => STRING,
  interpolated_string_expression: (walk, node) => walk.all(node.children) ?? STRING,
  character_literal: () => builtin("char"),
  boolean_literal: () => BOOLEAN,
  null_literal: () => NOTHING,
  integer_literal: numberLiteral("int", { l: "long", u: "uint" }),
  real_literal: numberLiteral("double", { f: "float", m: "decimal" }),
};
