// The items of a file, of an inline module and of a block.
import { type FactBuilder, IMPORTED } from "../../../facts/builder.ts";
import { declaration, instanceOf, memberOf } from "../../../facts/expressions.ts";
import { type Declaration, type Expr, HOOKS, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { partTag } from "../../../facts/stored.ts";
import { claimOf, MACROS } from "../module-paths.ts";
import { expression } from "./expressions.ts";
import { type Binding, importsIn, readImport } from "./imports.ts";
import { macroKey, readLoosely } from "./macros.ts";
import { implementation, implKey, memberDeclaration, typeDeclaration } from "./members.ts";
import { isCapital, itemNamed, type Module, moduleAt, moduleKey, type Walk } from "./paths.ts";
import type { FragmentParser } from "./trees.ts";

const TYPES = /^(?:struct|union|enum|trait)_item$/;
const MEMBERS = /^(?:function|function_signature|const|static|type)_item$/;

function moduleOf(self: Expr, path: string[], parent?: Module): Module {
  return { self, parent, path, names: new Set(), declared: new Set(), imported: new Map(), hasGlobs: false };
}

export function walkFile(facts: FactBuilder, root: PlainNode, parseFragment: FragmentParser): void {
  const walk: Walk = { facts, module: moduleOf(moduleAt("self"), []), parseFragment, macroDepth: 0 };
  for (const declared of itemsOf(walk, root)) {
    if (declared.name !== HOOKS.lender) facts.declarations.push(declared);
    else if (declared.value) facts.header.opens.push(declared.value);
  }
  // A module's own modules see even what it imports privately.
  facts.header.reexports = facts.header.opens;
}

/** A glob comes back as a `lender`. */
function itemsOf(walk: Walk, list: PlainNode): Declaration[] {
  const items = list.children.flatMap(
    (node) => (node.type === "foreign_mod_item" && field(node, "body")?.children) || node,
  );
  for (const node of items) noteNames(walk, node);
  let attributes = "";
  return items.flatMap((node) => {
    const own = attributes;
    attributes = node.type === "attribute_item" ? attributes + walk.facts.source(node) : "";
    const yields = node.children[0]?.type !== "visibility_modifier" || undefined;
    return declarationsOf(walk, node, own).map((declared) => ({ ...declared, yields }));
  });
}

/** Items may be used above where they stand. */
function noteNames(walk: Walk, node: PlainNode): void {
  const { facts, module } = walk;
  if (node.type === "use_declaration") {
    for (const { name, path, keys } of importsIn(walk, node)) {
      module.hasGlobs ||= name === "*";
      module.imported.set(name, path);
      for (const key of keys) module.names.add(key);
    }
  }
  const at = field(node, "alias") ?? field(node, "name");
  if (!at) return;
  const name = facts.source(at);
  let keys = TYPES.test(node.type) ? [name, moduleKey(name)] : [name];
  if (node.type === "macro_definition") keys = [macroKey(name)];
  if (/^(?:mod|extern_crate)_/.test(node.type)) keys = [moduleKey(name)];
  for (const key of keys) {
    module.names.add(key);
    if (node.type !== "extern_crate_declaration") module.declared.add(key);
  }
}

function declarationsOf(walk: Walk, node: PlainNode, attributes: string): Declaration[] {
  const { facts } = walk;
  const at = field(node, "name");
  if (node.type === "use_declaration") {
    const isOwn = ({ key }: Binding): boolean => !isCapital(key) && walk.module.declared.has(key);
    // `use a::b` is taken for both a module and a function, and cannot be the one that is declared here.
    return bindingsOf(walk, node)
      .filter((binding) => !isOwn(binding))
      .map(aliasOf);
  }
  if (node.type === "impl_item") addImplementation(walk, node);
  else if (!at) expression(walk, node);
  else if (MEMBERS.test(node.type)) return [memberDeclaration(walk, node) ?? []].flat();
  else if (node.type === "mod_item") return [moduleDeclaration(walk, node, at, attributes)];
  else if (node.type === "macro_definition") defineMacro(walk, node, at);
  else if (node.type === "extern_crate_declaration") {
    const value = moduleAt(facts.source(at) === "self" ? "crate" : `extern ${facts.source(at)}`);
    return [declaration("alias", moduleKey(facts.source(field(node, "alias") ?? at)), { value })];
  } else if (TYPES.test(node.type)) {
    const name = facts.source(at);
    const named = itemNamed(walk, name);
    const asQualifier = isCapital(name) ? [] : [declaration("alias", moduleKey(name), { value: instanceOf(named) })];
    return [typeDeclaration(walk, node, at, named), ...asQualifier];
  }
  return [];
}

function bindingsOf(walk: Walk, statement: PlainNode): Binding[] {
  return importsIn(walk, statement).flatMap((entry) => {
    // Looking among the globs for the crate that a glob itself names would go round in a circle.
    const module = entry.name === "*" ? { ...walk.module, hasGlobs: false } : walk.module;
    return readImport({ ...walk, module }, entry);
  });
}

function aliasOf({ key, value, renames }: Binding): Declaration {
  return declaration("alias", key === "*" ? HOOKS.lender : key, { value, renames });
}

function addImplementation(walk: Walk, node: PlainNode): void {
  const { facts } = walk;
  for (const added of implementation(walk, node)) {
    const tag = partTag(added.name.slice(implKey("").length));
    if (added.kind === "part" && !facts.tags.some(([own]) => own === tag)) facts.tags.push([tag, added.name]);
    facts.declarations.push(added);
  }
}

function moduleDeclaration(walk: Walk, node: PlainNode, at: PlainNode, attributes: string): Declaration {
  const { facts, module } = walk;
  const name = facts.source(at);
  const key = moduleKey(name);
  const body = field(node, "body");
  if (body) {
    const self: Expr = module.parent ? memberOf(module.self, key) : { op: "name", name: key };
    const inner = { ...walk, module: moduleOf(self, [...module.path, name], module) };
    const members = facts.nested(() => itemsOf(inner, body), []);
    return declaration("namespace", key, { symbol: facts.symbolAt(at.start, name), members });
  }
  const stem = name.replace(/^r#/, "");
  const path = /#\[\s*path\s*=\s*"([^"]*)"/.exec(attributes)?.[1];
  const value = moduleAt(`${path ? "path" : "mod"} ${[...module.path, path ?? stem].join("/")}`);
  facts.declarations.push(declaration("variable", key, { module: claimOf(stem, module.names.has("main")) }));
  return declaration("alias", key, { value: facts.use(value, at, IMPORTED) });
}

function defineMacro(walk: Walk, node: PlainNode, at: PlainNode): void {
  const { facts } = walk;
  const name = facts.source(at);
  const symbol = facts.symbolAt(at.start, name);
  if (symbol) facts.declarations.push(declaration("function", macroKey(name), { symbol, module: MACROS }));
  facts.scopes.inFunction(() => {
    for (const rule of node.children) {
      const expansion = field(rule, "right");
      if (expansion) readLoosely(walk, expansion);
    }
  });
}

/** Declares the items among a block's statements, which are seen in the whole block. They are no symbols. */
export function declareLocalItems(walk: Walk, statements: readonly PlainNode[]): void {
  const { facts } = walk;
  const { scopes } = facts;
  for (const node of statements) {
    const at = field(node, "name");
    if (node.type === "use_declaration") {
      for (const { key, value, renames } of bindingsOf(walk, node)) {
        if (key === "*") scopes.current.implicit = [...scopes.current.implicit, value];
        else scopes.declare(key, { value, imported: renames ? "renamed" : "named" });
      }
    } else if (at && node.type === "macro_definition") scopes.declare(macroKey(facts.source(at)), {});
    else if (at && node.type.endsWith("_item")) {
      const signature = { ...node, children: node.children.filter((child) => child.field !== "body") };
      const early = (): Expr => (MEMBERS.test(node.type) && memberDeclaration(walk, signature)?.value) || UNKNOWN;
      scopes.declare(facts.source(at), { early });
    }
  }
}

/** Walks an item that stands in a block, and tells whether the node is one. */
export function localItem(walk: Walk, node: PlainNode): boolean {
  const { facts } = walk;
  const at = field(node, "name");
  if (node.type === "impl_item") implementation(walk, node);
  else if (MEMBERS.test(node.type)) memberDeclaration(walk, node);
  else if (at && node.type === "macro_definition") defineMacro(walk, node, at);
  else if (at && TYPES.test(node.type)) {
    const shape: Expr = { op: "shape", declaration: typeDeclaration(walk, node, at, UNKNOWN) };
    facts.scopes.declare(facts.source(at), { value: shape });
  } else if (node.type === "mod_item") {
    facts.scopes.within(() => expression(walk, { ...(field(node, "body") ?? node), type: "block" }));
  }
  return /_item$|^(?:use|extern_crate)_declaration$|^macro_definition$/.test(node.type);
}
