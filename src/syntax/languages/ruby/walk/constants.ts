// Constants are global, and any file may add to any class. So each is declared in the module of its namespace, such as
// `::Rack`, and a class has two members that lead to the constants in it.
import { type FactBuilder, READ, type Usage } from "../../../facts/builder.ts";
import { memberOf } from "../../../facts/expressions.ts";
import { type Declaration, type Expr, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { expression } from "./expressions.ts";

/** A class, a module or a group of tests, while its body is read. */
export interface Holder {
  /** The class itself. */
  value: Expr;
  parent?: Expr;
  members: Declaration[];
  /** Latest first, as Ruby looks through them. */
  mixins: Expr[];
  prepended: Expr[];
  /** Whether the methods that follow belong to the module itself too. */
  isModuleFunction?: boolean;
}

export interface Walk {
  facts: FactBuilder;
  /** The namespaces around the code, outermost first. */
  nesting: readonly string[];
  holder?: Holder;
  /** Whether `self` is the class, and whether a method that is defined here belongs to the class. */
  selfIsClass: boolean;
  definesStatic: boolean;
  /** The method that the code is in. */
  method?: string;
}

export const OWN_CONSTANTS = "::own";
export const INHERITED_CONSTANTS = "::inherited";
/** Instances of the classes that derive from a class or mix in a module. */
export const HEIRS = "::heirs";
export const TOP = "::";

export const namespaceAt = (specifier: string): Expr => ({ op: "module", specifier });

export const pathIn = (namespace: string, name: string): string => `${namespace === TOP ? "" : namespace}::${name}`;

export function scoped(of: Expr, name: string, otherwise: Expr): Expr {
  return { op: "scoped", of, name, otherwise };
}

/** A top-level constant or method, or else one of Ruby's own. */
export function globalNamed(name: string): Expr {
  return scoped(namespaceAt(TOP), name, { op: "name", name });
}

export function constantAt(path: string): Expr {
  const cut = path.lastIndexOf("::");
  return memberOf(namespaceAt(path.slice(0, cut) || TOP), path.slice(cut + 2));
}

export function isConstant(node: PlainNode | undefined): node is PlainNode & { type: "constant" | "scope_resolution" } {
  return node?.type === "constant" || node?.type === "scope_resolution";
}

/**
 * Looks in the namespaces around the code, then in the ancestors of the innermost, then at the top. The names of a
 * class's own bases skip the ancestors, which are what they are needed for.
 */
function lexical({ nesting }: Walk, name: string, usage: Usage): Expr {
  const innermost = usage.role === "extends" ? undefined : nesting.at(-1);
  const top = globalNamed(name);
  const inherited = innermost ? scoped(memberOf(constantAt(innermost), INHERITED_CONSTANTS), name, top) : top;
  return nesting.reduce((outer, namespace) => scoped(namespaceAt(namespace), name, outer), inherited);
}

/** Only a path's last name is a use: a module that many files open would otherwise get an edge to each of them. */
export function constant(walk: Walk, node: PlainNode, usage = READ, isUse = true): Expr {
  const { facts } = walk;
  const [scope, at] = [field(node, "scope"), field(node, "name") ?? node];
  const name = facts.source(at);
  let expr = node.type === "constant" ? lexical(walk, name, usage) : globalNamed(name);
  if (scope) {
    const owner = facts.nested(
      () => (isConstant(scope) ? constant(walk, scope, usage, false) : expression(walk, scope)),
      UNKNOWN,
    );
    expr = scoped(memberOf(owner, OWN_CONSTANTS), name, memberOf(memberOf(owner, INHERITED_CONSTANTS), name));
  }
  return isUse ? facts.use(expr, at, usage) : expr;
}

/** The namespace that a declared name is in. `A::B` inside `A` means that `A`; any other is taken to be nested here. */
export function namespaceOf({ facts, nesting }: Walk, written: PlainNode): string {
  const names = facts.source(written).replace(/\s/g, "").split("::").slice(0, -1);
  const [first] = names;
  if (first === "") return names.slice(1).reduce(pathIn, TOP);
  const around = nesting.findLast((namespace) => namespace.endsWith(`::${first}`));
  return around ? names.slice(1).reduce(pathIn, around) : names.reduce(pathIn, nesting.at(-1) ?? TOP);
}
