import { libraryName, typeNamesIn } from "../../../classes/resolution.ts";
import { arrayOf, declareTypeParameters, namedType, type TypeName } from "../../../classes/walk/typed.ts";
import { childOf, type Walker } from "../../../classes/walk/walker.ts";
import { AS_TYPE, type Usage } from "../../../facts/builder.ts";
import { builtin, firstOf, instanceOf, memberOf } from "../../../facts/expressions.ts";
import { type Expr, PLAIN, type TypeParameter, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { library } from "../library.ts";

const LIBRARY_TYPES = typeNamesIn(library);

export function libraryTypeOf(name: string): string | undefined {
  return LIBRARY_TYPES.has(libraryName(name)) ? libraryName(name) : undefined;
}

/** The names in `a.b.C`, in order. */
export function segmentsOf(node: PlainNode | undefined): PlainNode[] {
  const segments: PlainNode[] = [];
  let at = node;
  for (; at && at.children.length > 0; at = at.children[0]) {
    const last = at.children.at(-1);
    if (last?.type.endsWith("identifier") && at.children.length > 1) segments.push(last);
  }
  return [...(at ? [at] : []), ...segments.reverse()];
}

/** By convention, the names before the first capital are a package's. Records the uses of the outer types. */
export function qualifiedName(walk: Walker, segments: readonly PlainNode[], usage: Usage, isFull = false): TypeName {
  const names = segments.map((segment) => walk.text(segment));
  const capital = names.findIndex((name) => /^[\p{Lu}$]/u.test(name));
  const first = capital < 0 || (isFull && capital === 0) ? names.length - 1 : capital;
  const head = names[first] ?? "";
  const local = first === 0 ? walk.facts.scopes.find(head, "type")?.value : undefined;
  if (local && names.length === 1) return { expr: local, name: head, args: [] };
  const inPackage = memberOf({ op: "module", specifier: names.slice(0, first).join(".") }, head, "type");
  let expr = first > 0 || isFull ? inPackage : (local ?? walk.outerName(head, "type"));
  for (const [at, segment] of segments.slice(first, -1).entries()) {
    expr = memberOf(walk.facts.use(expr, segment, usage), names[first + at + 1] ?? "", "type");
  }
  const name = names.at(-1) ?? "";
  return { expr, name, at: segments.at(-1), args: [], known: libraryTypeOf(name) };
}

export function typeNameOf(walk: Walker, node: PlainNode | undefined): TypeName {
  const args = childOf(node, "type_arguments")?.children.map((argument) => walk.type(argument)) ?? [];
  return { ...qualifiedName(walk, segmentsOf(node), AS_TYPE), args };
}

export function withDimensions(walk: Walker, element: Expr, dimensions: PlainNode | undefined): Expr {
  return (walk.text(dimensions).match(/\[/g) ?? []).reduce(arrayOf, element);
}

const BOXES = new Map(
  Object.entries({
    Integer: "int",
    Long: "long",
    Double: "double",
    Float: "float",
    Boolean: "boolean",
    Character: "char",
    Short: "short",
    Byte: "byte",
  }),
);

export function typeOf(walk: Walker, node: PlainNode, usage: Usage): Expr {
  switch (node.type) {
    case "integral_type":
    case "floating_point_type":
    case "boolean_type":
      return builtin(walk.text(node));
    case "void_type":
      return UNKNOWN;
    case "array_type":
      return withDimensions(walk, walk.type(field(node, "element")), field(node, "dimensions"));
    case "wildcard":
      return node.children.length > 0 ? walk.type(node.children.at(-1)) : PLAIN;
    case "annotated_type":
      walk.all(node.children.slice(0, -1));
      return walk.type(node.children.at(-1), usage);
    default: {
      if (walk.text(node) === "var") return UNKNOWN;
      const type = typeNameOf(walk, node);
      const value = namedType(walk, type, usage);
      const unboxed = BOXES.get(type.name);
      return unboxed ? firstOf(instanceOf(type.expr), builtin(unboxed)) : value;
    }
  }
}

export function typeParametersOf(walk: Walker, node: PlainNode): TypeParameter[] | undefined {
  const written = field(node, "type_parameters")?.children ?? [];
  return declareTypeParameters(
    walk,
    written.map((each) => ({
      name: walk.text(childOf(each, "type_identifier")),
      bounds: childOf(each, "type_bound")?.children ?? [],
    })),
  );
}
