import { libraryName, OUTSIDE, ownNamespace, typeNamesIn } from "../../../classes/resolution.ts";
import {
  arrayOf,
  BOOLEAN,
  declareTypeParameters,
  namedType,
  STRING,
  type TypeName,
} from "../../../classes/walk/typed.ts";
import { childOf, childrenOf, tableOf, type Walker, withinScopes } from "../../../classes/walk/walker.ts";
import { AS_TYPE, type Usage } from "../../../facts/builder.ts";
import { builtin, declaration, memberOf, objectOf } from "../../../facts/expressions.ts";
import { type Expr, PLAIN, type TypeParameter, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { library } from "../library.ts";

const LIBRARY_TYPES = typeNamesIn(library);

const KEYWORD_TYPES = tableOf({ string: STRING, bool: BOOLEAN, "object dynamic": PLAIN, "void nint nuint": UNKNOWN });

/** Types that differ in the number of their type parameters are different types. */
export function keyOf(name: string, arity: number): string {
  return arity > 0 ? `${name}\`${arity}` : name;
}

export interface SimpleName {
  at: PlainNode;
  name: string;
  typeArgs?: Expr[];
}

/** Reads `Name` or `Name<A, B>`. */
export function simpleName(walk: Walker, node: PlainNode): SimpleName {
  const at = node.type === "generic_name" ? (node.children[0] ?? node) : node;
  const list = childOf(node, "type_argument_list");
  const written = list?.children.map((argument) => walk.type(argument));
  // `typeof(Pair<,>)` leaves them out.
  const typeArgs =
    written?.length === 0
      ? walk
          .text(list)
          .split(",")
          .map(() => UNKNOWN)
      : written;
  return { at, name: walk.text(at), typeArgs };
}

/** A name in a using directive, which other using directives do not affect. */
function importedName({ position }: Walker, key: string): Expr {
  return withinScopes([ownNamespace(""), ...position.namespaces], key, OUTSIDE, "type");
}

export function typeNameOf(walk: Walker, node: PlainNode, usage: Usage = AS_TYPE): TypeName {
  const { at, name, typeArgs: args = [] } = simpleName(walk, field(node, "name") ?? node);
  const key = keyOf(name, args.length);
  const qualifier = field(node, "qualifier") ?? field(node, "expression");
  const local = qualifier ? undefined : walk.facts.scopes.find(name, "type")?.value;
  if (local) return { expr: local, name, args: [] };
  const known = [`${name}${args.length}`, name].map(libraryName).find((each) => LIBRARY_TYPES.has(each));
  const named = (expr: Expr): TypeName => ({ expr, name, at, args, known: /^[a-z]/.test(name) ? undefined : known });
  if (node.type === "alias_qualified_name") return named(withinScopes([ownNamespace("")], key, OUTSIDE, "type"));
  if (!qualifier) return named(usage.inImport ? importedName(walk, key) : walk.outerName(key, "type"));
  const outer = walk.facts.nested(() => typeNameOf(walk, qualifier, usage), undefined);
  if (outer?.at) walk.facts.use(outer.expr, outer.at, usage.inImport ? usage : AS_TYPE);
  return named(memberOf(outer?.expr ?? UNKNOWN, key, "type"));
}

/** A tuple's items are reached by position and by name. */
function tupleOf(walk: Walker, node: PlainNode): Expr {
  const items = node.children.map((element) => walk.type(field(element, "type")));
  const members = node.children.map((element, at) =>
    declaration("variable", walk.text(field(element, "name")) || `Item${at + 1}`, { value: items[at] }),
  );
  return { op: "intersection", items: [{ op: "tuple", items }, objectOf(members, undefined)] };
}

export function typeOf(walk: Walker, node: PlainNode, usage: Usage): Expr {
  switch (node.type) {
    case "predefined_type":
      return KEYWORD_TYPES.get(walk.text(node)) ?? builtin(walk.text(node));
    case "nullable_type":
    case "ref_type":
    case "scoped_type":
    case "pointer_type":
      return walk.type(field(node, "type"), usage);
    case "array_type":
      walk.value(field(node, "rank"));
      return arrayOf(walk.type(field(node, "type")));
    case "tuple_type":
      return tupleOf(walk, node);
    case "identifier":
    case "generic_name":
    case "qualified_name":
    case "alias_qualified_name":
    case "member_access_expression": {
      if (walk.text(node) === "dynamic") return UNKNOWN;
      const type = typeNameOf(walk, node, usage);
      const value = namedType(walk, type, usage);
      // A lambda is passed for an expression tree as for the delegate in it.
      return type.name === "Expression" ? (type.args[0] ?? value) : value;
    }
    default:
      return UNKNOWN;
  }
}

export function typeParametersOf(walk: Walker, node: PlainNode): TypeParameter[] | undefined {
  const clauses = childrenOf(node, "type_parameter_constraints_clause");
  const written = childOf(node, "type_parameter_list")?.children.map((parameter) => {
    const name = walk.text(field(parameter, "name"));
    const constraints = clauses.find(({ children }) => walk.text(children[0]) === name)?.children ?? [];
    return { name, bounds: constraints.flatMap((constraint) => field(constraint, "type") ?? []) };
  });
  return declareTypeParameters(walk, written ?? []);
}
