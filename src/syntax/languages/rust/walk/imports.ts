import { IMPORTED } from "../../../facts/builder.ts";
import { memberOf } from "../../../facts/expressions.ts";
import type { Expr } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { isCapital, itemNamed, moduleAbove, moduleAt, moduleKey, scoped, segmentsOf, type Walk } from "./paths.ts";

/** One leaf of a `use` tree. */
export interface Import {
  segments: PlainNode[];
  path: string[];
  /** The name that it binds; `*` for a glob. */
  name: string;
  /** The names under which it is filed. A name in lower case may be that of a module, a function or both. */
  keys: string[];
}

export interface Binding {
  key: string;
  value: Expr;
  renames: boolean;
}

export function importsIn({ facts }: Walk, statement: PlainNode): Import[] {
  const found: Import[] = [];
  const pending: [PlainNode | undefined, PlainNode[]][] = [[field(statement, "argument"), []]];
  for (const [node, prefix] of pending) {
    if (!node) continue;
    if (node.type.endsWith("use_list")) {
      const before = [...prefix, ...segmentsOf(field(node, "path"))];
      for (const child of (field(node, "list") ?? node).children) pending.push([child, before]);
      continue;
    }
    const [isGlob, alias] = [node.type === "use_wildcard", field(node, "alias")];
    const isSelf = prefix.length > 0 && (alias ? node.children[0] : node)?.type === "self";
    const segments = isSelf ? prefix : [...prefix, ...segmentsOf(isGlob || alias ? node.children[0] : node)];
    const path = segments.map((segment) => facts.source(segment));
    const name = isGlob ? "*" : alias ? facts.source(alias) : (path.at(-1) ?? "");
    found.push({ segments, path, name, keys: isGlob ? [] : keysOf(path, name, isSelf) });
  }
  return found;
}

function keysOf(path: readonly string[], name: string, isSelf: boolean): string[] {
  if (isCapital(name)) return [name];
  if (path.length === 1 && path[0] === name) return [];
  // In `use parse::parse`, the module's name is already taken.
  const isOwnModule = path[0] === name || (path[0] === "self" && path[1] === name);
  return [...(isSelf || path.length === 1 ? [] : [name]), ...(isOwnModule ? [] : [moduleKey(name)])];
}

/** The module or enum that a path leads to. Unlike in an expression, a type here is not a value of it. */
function containerAt(walk: Walk, segments: readonly PlainNode[]): Expr | undefined {
  const { facts } = walk;
  let owner: Expr | undefined;
  let levels = 0;
  for (const segment of segments) {
    const name = facts.source(segment);
    const key = moduleKey(name);
    if (name === "super" || name === "self") owner = moduleAbove(walk, name === "self" ? 0 : ++levels);
    else if (name === "crate") owner = moduleAt("crate");
    else {
      owner = owner ? memberOf(owner, key) : (facts.scopes.find(key)?.value ?? itemNamed(walk, key));
      if (isCapital(name) && segment !== segments.at(-1)) facts.use(owner, segment, IMPORTED);
    }
  }
  return owner;
}

/** Records an import, and gives what it binds. A glob binds `*`. */
export function readImport(walk: Walk, { segments, path, name, keys }: Import): Binding[] {
  const { facts } = walk;
  const [last, written = ""] = [segments.at(-1), path.at(-1)];
  const whole = containerAt(walk, segments);
  if (!last || !whole) return [];
  const isItem = whole.op === "member" && name !== "*" && !isCapital(written);
  const item = isItem ? memberOf(whole.of, written) : whole;
  const macro = memberOf(moduleAt("macros"), `${written}!`);
  const target = isItem ? scoped(whole.of, written, scoped(whole.of, moduleKey(written), macro)) : whole;
  if (path.length > 1 || name !== written) facts.use(target, last, IMPORTED);
  if (name === "*") return [{ key: name, value: whole, renames: false }];
  return keys.map((key) => ({ key, value: key.endsWith("::") ? whole : item, renames: name !== written }));
}
