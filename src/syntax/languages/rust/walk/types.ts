import { AS_TYPE, type Usage } from "../../../facts/builder.ts";
import { builtin, firstOf, functionOf, instanceOf } from "../../../facts/expressions.ts";
import { type Expr, type Parameter, PLAIN, type TypeParameter, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { LIBRARY_TYPES, POINTERS } from "../library.ts";
import { expression } from "./expressions.ts";
import { bare, isStandard, lastNameOf, moduleAt, readPath, segmentsOf, type Walk } from "./paths.ts";

/** Standard traits that say what a value gives, by their first argument. */
const STAND_INS: readonly [RegExp, (argument: Expr) => Expr][] = [
  [POINTERS, (argument) => argument],
  [/^(?:Future|Deref|DerefMut)$/, (argument) => argument],
  [/^(?:Into|DoubleEnded|ExactSize)?Iterator$|^(?:Iter|IterMut|IntoIter)$/, (item) => builtin("Iterator", item)],
  [/^(?:Into|AsRef|AsMut|Borrow)$/, (argument) => builtin("0into", argument)],
];

/** A value of the type. References and pointers are left out, since methods and fields are reached through them. */
export function typeOf(walk: Walk, node: PlainNode | undefined, usage = AS_TYPE): Expr {
  return node ? walk.facts.nested(() => readType(walk, node, usage), UNKNOWN) : UNKNOWN;
}

function readType(walk: Walk, node: PlainNode, usage: Usage): Expr {
  switch (node.type) {
    case "primitive_type":
      return builtin(walk.facts.source(node));
    case "identifier":
    case "type_identifier":
    case "scoped_identifier":
    case "scoped_type_identifier":
    case "generic_type":
    case "generic_type_with_turbofish":
      return namedType(walk, node, usage);
    case "qualified_type":
      typeOf(walk, field(node, "alias"));
      return typeOf(walk, field(node, "type"), usage);
    case "reference_type":
    case "pointer_type":
    case "type_binding":
    case "higher_ranked_trait_bound":
      return typeOf(walk, field(node, "type"), usage);
    case "abstract_type":
    case "dynamic_type":
    case "bracketed_type":
      return typeOf(walk, node.children.at(-1), usage);
    case "bounded_type":
    case "trait_bounds":
      return allOf(boundsIn(walk, node, usage));
    case "array_type":
      expression(walk, field(node, "length"));
      return builtin("0slice", typeOf(walk, field(node, "element")));
    case "tuple_type":
      return { op: "tuple", items: node.children.map((child) => typeOf(walk, child)) };
    case "function_type": {
      const parameters = (field(node, "parameters")?.children ?? []).map(
        (child): Parameter => ({ op: "input", name: "", type: typeOf(walk, field(child, "type") ?? child) }),
      );
      return functionOf({ op: "signature", parameters, result: typeOf(walk, field(node, "return_type")) });
    }
    case "unit_type":
    case "never_type":
      return PLAIN;
    default:
      if (node.type === "block" || node.type === "macro_invocation") expression(walk, node);
      return UNKNOWN;
  }
}

function allOf(items: Expr[]): Expr {
  return items.length > 1 ? { op: "intersection", items } : (items[0] ?? UNKNOWN);
}

/** Leaves out the standard traits that lead nowhere, so that a bound with one trait of the tree's is exact. */
export function boundsIn(walk: Walk, list: PlainNode | undefined, usage = AS_TYPE): Expr[] {
  return (list?.children ?? []).flatMap((bound) => {
    if (bound.type === "lifetime" || bound.type === "removed_trait_bound") return [];
    const value = typeOf(walk, bound, usage);
    const path = field(bound, "trait") && bound.type !== "function_type" ? (field(bound, "trait") ?? bound) : bound;
    return isStandard(walk, path) && !standInFor(lastNameOf(walk, path)) ? [] : value;
  });
}

function standInFor(name: string): ((argument: Expr) => Expr) | undefined {
  return STAND_INS.find(([names]) => names.test(name))?.[1];
}

export function typeArguments(walk: Walk, node: PlainNode | undefined): Expr[] {
  const written = field(node, "type_arguments")?.children ?? [];
  return written.filter(({ type }) => type !== "lifetime").map((argument) => typeOf(walk, argument));
}

function namedType(walk: Walk, node: PlainNode, usage: Usage): Expr {
  const { facts } = walk;
  const path = bare(node);
  const args = typeArguments(walk, node);
  const written = facts.source(path);
  const parameter = facts.scopes.find(written, "type");
  if (parameter || written === "_") return parameter?.value ?? UNKNOWN;
  const own = instanceOf(readPath(walk, segmentsOf(path), usage).target, args);
  const name = lastNameOf(walk, path);
  const standard =
    standInFor(name)?.(args[0] ?? moduleAt("extern std")) ?? (LIBRARY_TYPES.has(name) && builtin(name, ...args));
  if (!standard) return own;
  // The tree may declare a type of this name itself.
  return isStandard(walk, path) ? standard : firstOf(own, standard);
}

/** The name of a type's parameter at a position. See the library. */
export const positionName = (at: number): string => "TUVW"[at] ?? `#${at}`;

/** Declares an item's type parameters in the current scope, with the bounds from its `where` clause too. */
export function typeParametersOf(
  walk: Walk,
  item: PlainNode,
  nameOf: (name: string, at: number) => string,
): TypeParameter[] {
  const { facts } = walk;
  const written = (field(item, "type_parameters")?.children ?? []).filter(({ type }) =>
    /^(?:type|const)_param/.test(type),
  );
  const clauses = item.children.find(({ type }) => type === "where_clause")?.children ?? [];
  const spelling = (node: PlainNode, part: string): string => facts.source(field(node, part) ?? node);
  const declare = (name: string, at: number, bound?: Expr): TypeParameter => {
    const parameter: TypeParameter = { op: "typeParameter", name: nameOf(name, at), bound };
    // A closure's parameters get their types from the bound, which inference would replace by the closure itself.
    facts.scopes.declare(name, { value: bound?.op === "function" ? bound : parameter }, "type");
    return parameter;
  };
  const names = written.map((node) => spelling(node, "name"));
  for (const [at, name] of names.entries()) declare(name, at);
  const parameters = written.map((node, at) => {
    const name = spelling(node, "name");
    if (node.type === "const_parameter") facts.scopes.declare(name, { value: PLAIN });
    const lists = [node, ...clauses.filter((clause) => spelling(clause, "left") === name)];
    const bounds = lists.flatMap((each) => boundsIn(walk, field(each, "bounds")));
    const fallback = field(node, "default_type");
    const parameter = declare(name, at, bounds.length > 0 ? allOf(bounds) : undefined);
    return fallback ? { ...parameter, fallback: typeOf(walk, fallback) } : parameter;
  });
  for (const clause of clauses.filter((each) => !names.includes(spelling(each, "left")))) {
    const name = spelling(clause, "left");
    const outer = typeOf(walk, field(clause, "left"));
    const bounds = boundsIn(walk, field(clause, "bounds"));
    if (outer.op !== "typeParameter" || bounds.length === 0) continue;
    const bound = allOf([...(outer.bound ? [outer.bound] : []), ...bounds]);
    facts.scopes.declare(name, { value: { ...outer, bound } }, "type");
  }
  return parameters;
}
