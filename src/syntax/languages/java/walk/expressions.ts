import { CONSTRUCTOR, libraryName } from "../../../classes/resolution.ts";
import { type Argument, functionTaking, input, invoke, lambda } from "../../../classes/walk/calls.ts";
import { signatureOf } from "../../../classes/walk/members.ts";
import {
  arrayOf,
  assignment,
  BOOLEAN,
  binary,
  cast,
  conditional,
  construct,
  numberLiteral,
  STRING,
  unary,
} from "../../../classes/walk/typed.ts";
import { childOf, type Handler, passThrough, type Walker } from "../../../classes/walk/walker.ts";
import { READ } from "../../../facts/builder.ts";
import { builtin, firstOf, functionOf, hookOf, instanceOf, itemOf, memberOf } from "../../../facts/expressions.ts";
import { type Expr, NOTHING, UNKNOWN } from "../../../facts/form.ts";
import { field, fields, type PlainNode } from "../../../facts/plain-tree.ts";
import { anonymousClass, fieldKey, methodKey, parametersOf } from "./declarations.ts";
import { libraryTypeOf, typeNameOf, withDimensions } from "./types.ts";

export function standIn(node: PlainNode): Expr | undefined {
  if (node.type === "method_reference") return functionOf();
  const parameters = node.type === "lambda_expression" ? field(node, "parameters") : undefined;
  return parameters && functionTaking(parameters.type === "identifier" ? 1 : parameters.children.length);
}

function selfOf({ position }: Walker): Expr {
  return position.owner?.self ?? UNKNOWN;
}

function argumentsOf(node: PlainNode): Argument[] {
  return field(node, "arguments")?.children.map((argument) => ({ node: argument })) ?? [];
}

const identifier: Handler = (walk, node) => {
  const name = walk.text(node);
  const local = walk.facts.scopes.find(name) ?? walk.facts.scopes.find(name, "type");
  if (local) return local.value;
  const expr = walk.facts.use(walk.outerName(fieldKey(name)), node, READ);
  const known = /^[A-Z]/.test(name) && libraryTypeOf(name);
  return known ? firstOf(expr, builtin(known)) : expr;
};

/** The package in `com.shop.Cart`, when that is spelled as one. */
function packageBefore(walk: Walker, object: PlainNode | undefined, name: string): string | undefined {
  if (!/^\p{Lu}.*\p{Ll}/u.test(name) || !object || object.end - object.start > 200) return undefined;
  const text = walk.text(object);
  const isPackage = /^[a-z]\w*(?:\.[a-z]\w*)*$/.test(text) && !/^(?:this|super)\b/.test(text);
  return isPackage && !walk.facts.scopes.find(text.split(".")[0] ?? "") ? text : undefined;
}

/** What stands before a dot. `Outer.super` is a default method's interface, or an outer class's base. */
function receiverOf(walk: Walker, node: PlainNode): Expr {
  const object = field(node, "object");
  const isQualifiedSuper = node.children.some((child) => child.type === "super" && child !== object);
  if (!isQualifiedSuper) return walk.value(object);
  const { named } = walk.position.owners.find(({ declaration }) => declaration.name === walk.text(object)) ?? {};
  const type = walk.type(object);
  return named ? { op: "super", of: type } : type;
}

const fieldAccess: Handler = (walk, node) => {
  const [object, member] = [field(node, "object"), field(node, "field")];
  if (!member) return undefined;
  if (member.type === "this") return walk.type(object);
  const name = walk.text(member);
  const specifier = packageBefore(walk, object, name);
  if (specifier === undefined) return walk.facts.use(memberOf(receiverOf(walk, node), fieldKey(name)), member, READ);
  const otherwise = memberOf(
    walk.facts.silently(() => walk.value(object)),
    name,
  );
  return walk.facts.use({ op: "scoped", of: { op: "module", specifier }, name, otherwise }, member, READ);
};

const invocation: Handler = (walk, node, expected) => {
  const at = field(node, "name") ?? node;
  const name = walk.text(at);
  const local = field(node, "object") ? undefined : walk.facts.scopes.find(methodKey(name))?.value;
  const of = field(node, "object") ? receiverOf(walk, node) : local && itemOf(local, 0);
  const typeArgs = field(node, "type_arguments")?.children.map((type) => walk.type(type));
  const callee = of ? memberOf(of, name) : walk.outerName(name);
  const result = invoke(walk, { callee, named: { name, at }, args: argumentsOf(node), typeArgs, expected });
  if (local) return firstOf(result, itemOf(local, 1));
  return name === "toString" ? STRING : result;
};

const creation: Handler = (walk, node) => {
  const [written, body] = [field(node, "type"), childOf(node, "class_body")];
  const [first] = node.children;
  const type = typeNameOf(walk, written);
  // In `outer.new Inner()` the class is a member of the object.
  const isInner = first !== undefined && first.start === node.start;
  const made = isInner ? { ...type, expr: memberOf(walk.value(first), type.name) } : type;
  const value = construct(walk, made, argumentsOf(node), /<\s*>$/.test(walk.text(written)));
  if (body) anonymousClass(walk, made.known ? value : instanceOf(made.expr, made.args), body);
  return value;
};

const constructorCall: Handler = (walk, node) => {
  const at = field(node, "constructor") ?? node;
  walk.value(field(node, "object"));
  invoke(walk, {
    callee: memberOf(walk.value(at), CONSTRUCTOR),
    named: { name: CONSTRUCTOR, at },
    args: argumentsOf(node),
  });
};

const methodReference: Handler = (walk, node) => {
  const [owner] = node.children;
  const name = node.children.at(-1);
  if (name && name !== owner && name.type === "identifier")
    return walk.facts.use(memberOf(walk.value(owner), walk.text(name)), name, READ);
  return functionOf(signatureOf([], walk.type(owner, READ)));
};

const lambdaExpression: Handler = (walk, node, expected) => {
  const list = field(node, "parameters");
  const names = list?.type === "identifier" ? [list] : (list?.children ?? []);
  const parameters =
    list?.type === "formal_parameters"
      ? parametersOf(walk, list)
      : names.map((name) => input(walk.text(name), UNKNOWN));
  return lambda(walk, parameters, field(node, "body"), expected);
};

const annotation: Handler = (walk, node) => {
  const type = walk.type(field(node, "name"));
  for (const { node: argument } of argumentsOf(node)) {
    const key = argument.type === "element_value_pair" ? field(argument, "key") : undefined;
    if (key) walk.facts.use(memberOf(type, walk.text(key)), key, READ);
    walk.value(key ? field(argument, "value") : argument);
  }
};

export const EXPRESSIONS: Record<string, Handler> = {
  identifier,
  this: selfOf,
  super: (walk) => ({ op: "super", of: selfOf(walk) }),
  field_access: fieldAccess,
  method_invocation: invocation,
  object_creation_expression: creation,
  explicit_constructor_invocation: constructorCall,
  method_reference: methodReference,
  lambda_expression: lambdaExpression,
  "annotation marker_annotation": annotation,
  "type_identifier scoped_type_identifier generic_type array_type": (walk, node) => walk.type(node),
  class_literal: (walk, node) => builtin(libraryName("Class"), walk.type(node.children[0])),
  array_creation_expression: (walk, node) => {
    const dimensions = fields(node, "dimensions");
    const element = walk.type(field(node, "type"));
    walk.all([...dimensions, field(node, "value")]);
    return dimensions.reduce(
      (inner, each) => (each.type === "dimensions" ? withDimensions(walk, inner, each) : arrayOf(inner)),
      element,
    );
  },
  array_access: (walk, node) => {
    walk.value(field(node, "index"));
    return hookOf(walk.value(field(node, "array")), "index");
  },
  parenthesized_expression: passThrough,
  cast_expression: cast,
  ternary_expression: conditional,
  binary_expression: binary,
  unary_expression: unary,
  assignment_expression: assignment,
  string_literal: () => STRING,
  character_literal: () => builtin("char"),
  "true false": () => BOOLEAN,
  null_literal: () => NOTHING,
  "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal": numberLiteral("int", {
    l: "long",
  }),
  decimal_floating_point_literal: numberLiteral("double", { f: "float" }),
};
