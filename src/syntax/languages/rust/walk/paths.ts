// Names and paths. A module may share its name with a function, so modules are filed as `name::`. The first letter of
// a segment tells a module from a type, as it does in all but a little code.
import { type FactBuilder, READ, type Usage } from "../../../facts/builder.ts";
import { instanceOf, memberOf } from "../../../facts/expressions.ts";
import { type Expr, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import type { Span } from "../../../outline.ts";
import { BUILTINS, LIBRARY_TYPES } from "../library.ts";
import type { FragmentParser } from "./trees.ts";
import { typeOf } from "./types.ts";

/** The file, or an inline module in it. */
export interface Module {
  self: Expr;
  parent?: Module;
  /** The names of the inline modules from the file down to this one. */
  path: string[];
  /** What it declares and imports by name. */
  names: Set<string>;
  declared: Set<string>;
  /** The path behind each name that it imports. */
  imported: Map<string, string[]>;
  hasGlobs: boolean;
}

export interface Walk {
  facts: FactBuilder;
  module: Module;
  parseFragment: FragmentParser;
  /** How many macros' arguments the walk is inside. */
  macroDepth: number;
}

const STANDARD_CRATE = /^(?:std|core|alloc)$/;

export const isCapital = (name: string): boolean => /^_*\p{Lu}/u.test(name);

export const moduleKey = (name: string): string => (isCapital(name) ? name : `${name}::`);

export const moduleAt = (specifier: string): Expr => ({ op: "module", specifier });

export function scoped(of: Expr, name: string, otherwise: Expr): Expr {
  return { op: "scoped", of, name, otherwise };
}

/** What a name that is no local means. */
export function itemNamed({ facts, module }: Walk, key: string): Expr {
  let expr: Expr = { op: "name", name: key };
  if (module.names.has(key)) expr = module.parent ? memberOf(module.self, key) : expr;
  else if (key.endsWith("::")) {
    const name = key.slice(0, -2);
    const crate = moduleAt(`extern ${name}`);
    expr = module.hasGlobs && !STANDARD_CRATE.test(name) ? scoped(module.self, key, crate) : crate;
  } else if (module.parent) {
    const isPrelude = BUILTINS.has(key) || LIBRARY_TYPES.has(key);
    expr = isPrelude ? scoped(module.self, key, moduleAt("extern std")) : memberOf(module.self, key);
  }
  return facts.scopes.current.implicit.reduce((outer, glob) => scoped(glob, key, outer), expr);
}

/** Records a use of a bare name, unless it is a local. */
export function nameAt(walk: Walk, span: Span, usage: Usage, key = walk.facts.source(span)): Expr {
  const { facts } = walk;
  return facts.scopes.find(key) ? facts.name(key, span, usage) : facts.use(itemNamed(walk, key), span, usage);
}

export function moduleAbove({ module }: Walk, levels: number): Expr {
  let [at, left] = [module, levels];
  for (; left > 0 && at.parent; left--) at = at.parent;
  return left > 0 ? moduleAt(`super ${left}`) : at.self;
}

/** The segments of a path, first to last. The first may be a whole type, as in `<[u8]>::len`. */
export function segmentsOf(path: PlainNode | undefined): PlainNode[] {
  const segments: PlainNode[] = [];
  let node = path;
  for (; node?.type.startsWith("scoped_"); node = field(node, "path")) segments.push(field(node, "name") ?? node);
  return (node ? [...segments, node] : segments).reverse();
}

/** What the segments before a path's last name stand for: a module, or a value of a type. */
function qualifierOf(walk: Walk, segments: readonly PlainNode[]): Expr | undefined {
  const { facts } = walk;
  let owner: Expr | undefined;
  let levels = 0;
  for (const segment of segments) {
    const name = facts.source(segment);
    if (name === "self" || name === "super") owner = moduleAbove(walk, name === "super" ? ++levels : 0);
    else if (name === "crate" || name === "$crate") owner = moduleAt("crate");
    else if (!owner && (isCapital(name) || !segment.type.endsWith("identifier"))) owner = typeOf(walk, segment, READ);
    else if (owner && isCapital(name)) owner = instanceOf(facts.use(memberOf(owner, name), segment, READ));
    else if (owner) owner = memberOf(owner, moduleKey(name));
    else owner = facts.scopes.find(moduleKey(name))?.value ?? itemNamed(walk, moduleKey(name));
  }
  return owner;
}

/** What a path names, and what comes before its last name. */
export function readPath(walk: Walk, segments: readonly PlainNode[], usage: Usage): { target: Expr; owner?: Expr } {
  const { facts } = walk;
  const [first, last] = [segments[0], segments.at(-1)];
  if (!first || !last) return { target: UNKNOWN };
  const owner = qualifierOf(walk, segments.slice(0, -1));
  if (!owner) return { target: nameAt(walk, last, usage) };
  const name = facts.source(last);
  const trait = segments.length === 2 ? field(first.children[0], "alias") : undefined;
  const member = trait
    ? scoped(
        owner,
        `${lastNameOf(walk, trait)}::${name}`,
        memberOf(
          facts.silently(() => typeOf(walk, trait)),
          name,
        ),
      )
    : memberOf(owner, name);
  return { target: facts.use(member, last, { ...usage, qualifier: { start: first.start, end: last.start } }), owner };
}

/** A type's path without its arguments. */
export function bare(type: PlainNode): PlainNode {
  return type.type.startsWith("generic_type") ? (field(type, "type") ?? type) : type;
}

/** The names in a path, with an imported first name spelled out. */
export function spelledOut({ facts, module }: Walk, path: PlainNode): string[] {
  const [first = "", ...rest] = segmentsOf(bare(path)).map((segment) => facts.source(segment));
  return [...(module.imported.get(first) ?? [first]), ...rest];
}

/** The name under which what a path leads to was declared. */
export function lastNameOf(walk: Walk, path: PlainNode): string {
  return spelledOut(walk, path).at(-1) ?? "";
}

/** Whether the text alone shows that a path leads into the standard library. */
export function isStandard(walk: Walk, path: PlainNode): boolean {
  const [first = "", second] = spelledOut(walk, path);
  return second === undefined ? BUILTINS.has(first) && !walk.module.names.has(first) : STANDARD_CRATE.test(first);
}
