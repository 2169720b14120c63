// Names of classes, functions and constants. The file alone fixes the full name of each.
import { OUTSIDE, ownNamespace } from "../../../classes/resolution.ts";
import { childOf, childrenOf, type Handler, type Walker, withinScopes } from "../../../classes/walk/walker.ts";
import { IMPORTED, type Usage } from "../../../facts/builder.ts";
import { instanceOf, memberOf, unionOf } from "../../../facts/expressions.ts";
import { type Expr, NOTHING, PLAIN, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import type { Span } from "../../../outline.ts";
import { itemsIn } from "../use-statements.ts";

type Sort = "class" | "function" | "const";

/** The local under which a class keeps its parent. */
export const PARENT = "@parent";

export interface Reference {
  expr: Expr;
  name: string;
  /** Of the last name. Absent for `self` and its like. */
  at?: Span;
  viaAlias?: boolean;
}

function importKey({ position }: Walker, sort: string, name: string): string {
  return `${position.namespace} ${sort} ${sort === "const" ? name : name.toLowerCase()}`;
}

function byFullName({ position }: Walker, full: string, sort: Sort, fallsBack = false): Expr {
  const cut = full.lastIndexOf("\\");
  const [namespace, name] = [full.slice(0, Math.max(0, cut)), full.slice(cut + 1)];
  const space = sort === "class" ? "type" : "value";
  // Whatever the global namespace lacks is taken to be built in.
  if (namespace === "" || fallsBack)
    return withinScopes([...new Set(["", namespace])].map(ownNamespace), name, OUTSIDE, space);
  return memberOf(
    namespace === position.namespace ? ownNamespace(namespace) : { op: "module", specifier: namespace },
    name,
    space,
  );
}

function relativeClass(walk: Walker, word: string): Expr | undefined {
  const { owner } = walk.position;
  if (word === "self") return owner?.named ?? UNKNOWN;
  if (word === "static") return owner ? { op: "classOf", of: owner.self } : UNKNOWN;
  return word === "parent" ? (walk.facts.scopes.find(PARENT)?.value ?? UNKNOWN) : undefined;
}

export function referenceTo(walk: Walker, span: Span, sort: Sort): Reference {
  const written = walk.facts.source(span);
  const name = written.slice(written.lastIndexOf("\\") + 1);
  const relative = sort === "class" ? relativeClass(walk, written.toLowerCase()) : undefined;
  if (relative) return { expr: relative, name };
  const at = { start: span.end - name.length, end: span.end };
  if (written.startsWith("\\")) return { expr: byFullName(walk, written.slice(1), sort), name, at };
  const [head = ""] = written.split("\\");
  const isBare = head === written;
  const imported = walk.facts.scopes.find(importKey(walk, isBare ? sort : "class", head));
  if (imported?.value?.op === "module") {
    const expr = byFullName(walk, imported.value.specifier + written.slice(head.length), sort);
    return { expr, name, at, viaAlias: isBare && imported.imported === "renamed" };
  }
  const { namespace } = walk.position;
  const full = (namespace === "" ? "" : `${namespace}\\`) + written.replace(/^namespace\\/i, "");
  return { expr: byFullName(walk, full, sort, isBare && sort !== "class"), name, at };
}

/** Records a use of a name, and gives what it stands for. */
export function useName(walk: Walker, span: Span, sort: Sort, usage: Usage): Expr {
  const { expr, at, viaAlias } = referenceTo(walk, span, sort);
  return at ? walk.facts.use(expr, at, { ...usage, viaAlias }) : expr;
}

export function primitiveOf(name: string): Expr {
  if (name === "null" || name === "false") return NOTHING;
  return /^(?:bool(?:ean)?|true|float|double|(?:[\w-]+-)?(?:int|string)|integer)$/.test(name) ? PLAIN : UNKNOWN;
}

export function typeOf(walk: Walker, node: PlainNode, usage: Usage): Expr {
  const items = (): Expr[] => node.children.map((child) => walk.type(child, usage));
  if (node.type === "intersection_type") return { op: "intersection", items: items() };
  if (node.type === "primitive_type" && walk.text(node) !== "static") return primitiveOf(walk.text(node).toLowerCase());
  if (node.type === "bottom_type") return NOTHING;
  return node.children.length > 0 ? unionOf(items()) : instanceOf(useName(walk, node, "class", usage));
}

const use: Handler = (walk, node) => {
  const clauses = childrenOf(field(node, "body") ?? node, "namespace_use_clause");
  const items = itemsIn(walk.facts.source(node).replace(/\/\*.*?\*\/|(?:\/\/|#)[^\r\n]*/gs, " "));
  for (const [at, { module, alias, form }] of items.entries()) {
    const sort = form === "function" || form === "const" ? form : "class";
    const name = module.slice(module.lastIndexOf("\\") + 1);
    const value: Expr = { op: "module", specifier: module };
    walk.facts.scopes.declare(importKey(walk, sort, alias ?? name), { value, imported: alias ? "renamed" : "named" });
    const end = clauses[at]?.children[0]?.end;
    if (end) walk.facts.use(byFullName(walk, module, sort), { start: end - name.length, end }, IMPORTED);
  }
};

export const NAMESPACES: Record<string, Handler> = {
  namespace_use_declaration: use,
  namespace_definition: (walk, node) => {
    walk.position = { ...walk.position, namespace: walk.text(field(node, "name")) };
    walk.value(childOf(node, "compound_statement"));
  },
};
