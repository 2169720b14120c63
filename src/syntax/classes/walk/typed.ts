// What the statically typed languages share: named and generic types, typed locals and operators.
import type { Usage } from "../../facts/builder.ts";
import { builtin, firstOf, instanceOf, unionOf } from "../../facts/expressions.ts";
import { type Expr, type Parameter, PLAIN, type TypeParameter, UNKNOWN } from "../../facts/form.ts";
import { field, type PlainNode } from "../../facts/plain-tree.ts";
import type { Span } from "../../outline.ts";
import { libraryName } from "../resolution.ts";
import { type Argument, invoke } from "./calls.ts";
import type { Handler, Walker } from "./walker.ts";

/** A type as it is written. The use of its last name is not recorded yet. */
export interface TypeName {
  expr: Expr;
  name: string;
  /** Absent for a type parameter or a local class, whose uses make no edge. */
  at?: Span;
  args: Expr[];
  /** The library's type of that name, for when the tree has none. */
  known?: string;
}

export const FOREIGN = builtin(libraryName("Foreign"));
export const STRING = builtin(libraryName("String"));
export const BOOLEAN = builtin("boolean");

export function arrayOf(element: Expr): Expr {
  return builtin(libraryName("Array"), element);
}

function valueOfType({ expr, at, args, known }: TypeName, isBase: boolean): Expr {
  const instance = instanceOf(expr, args);
  if (!at) return instance;
  if (known) return firstOf(instance, known === libraryName("Object") ? PLAIN : builtin(known, ...args));
  // Telling an outside type from an unknown one is what picks among overloads. A base is known by its name alone.
  return isBase ? instance : firstOf(instance, FOREIGN);
}

export function namedType(walk: Walker, type: TypeName, usage: Usage): Expr {
  if (type.at) walk.facts.use(type.expr, type.at, usage);
  return valueOfType(type, usage.role === "extends" || usage.role === "implements");
}

/** Records `new T(…)`, and gives the object. With `infers`, its type arguments come from the call. */
export function construct(walk: Walker, type: TypeName, args: readonly Argument[], infers = false): Expr {
  const named = type.at && { name: type.name, at: type.at };
  const typeArgs = type.args.length > 0 ? type.args : undefined;
  const call = invoke(walk, { callee: type.expr, named, args, typeArgs, constructs: true });
  return infers ? firstOf(call, valueOfType(type, false)) : valueOfType(type, false);
}

/** Declares type parameters in the current scope. Inside its own bounds, each is known without them. */
export function declareTypeParameters(
  walk: Walker,
  written: readonly { name: string; bounds: readonly PlainNode[] }[],
): TypeParameter[] | undefined {
  const declare = (value: TypeParameter): TypeParameter => {
    walk.facts.scopes.declare(value.name, { value }, "type");
    return value;
  };
  for (const { name } of written) declare({ op: "typeParameter", name });
  const parameters = written.map(({ name, bounds }) => {
    const items = bounds.map((bound) => walk.type(bound));
    return declare({ op: "typeParameter", name, bound: items.length > 1 ? { op: "intersection", items } : items[0] });
  });
  return parameters.length > 0 ? parameters : undefined;
}

/** Parameters as the body sees them, where a variadic one is an array. */
export function localsOf(parameters: readonly Parameter[]): Parameter[] {
  return parameters.map((each) => (each.variadic ? { ...each, type: arrayOf(each.type) } : each));
}

export function resultTextsOf(walk: Walker, type: PlainNode | undefined): string[] {
  return type && walk.text(type) !== "void" ? [walk.text(type)] : [];
}

const isBuiltin = (expr: Expr, name: string): boolean => {
  const own = expr.op === "first" ? expr.items.at(-1) : expr;
  return own?.op === "builtin" && own.name === name;
};

export const binary: Handler = (walk, node, expected) => {
  const operator = walk.text(field(node, "operator"));
  const left = walk.value(field(node, "left"));
  if (operator === "??") return unionOf([left, walk.value(field(node, "right"), expected ?? left)]);
  const right = walk.value(field(node, "right"));
  if (/^(?:[<>]=?|[=!]=|&&|\|\|)$/.test(operator)) return BOOLEAN;
  if (operator === "+" && [left, right].some((side) => isBuiltin(side, libraryName("String")))) return STRING;
  return left.op === "builtin" && isBuiltin(right, left.name) ? left : UNKNOWN;
};

export const unary: Handler = (walk, node) => {
  const operand = walk.value(node.children.at(-1));
  return walk.facts.text[node.start] === "!" ? BOOLEAN : operand;
};

export const conditional: Handler = (walk, node, expected) => {
  walk.value(field(node, "condition"));
  return unionOf(["consequence", "alternative"].map((name) => walk.value(field(node, name), expected)));
};

export const cast: Handler = (walk, node) => {
  const type = walk.type(field(node, "type"));
  walk.value(field(node, "value"), type);
  return type;
};

export const assignment: Handler = (walk, node) => {
  const target = walk.value(field(node, "left"));
  walk.value(field(node, "right"), target);
  return target;
};

/** A number's type goes by its last letter. */
export function numberLiteral(usual: string, suffixes: Readonly<Record<string, string>>): Handler {
  return (walk, node) => builtin(suffixes[walk.text(node).slice(-1).toLowerCase()] ?? usual);
}
