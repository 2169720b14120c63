// Which names a piece of code binds, and what assignments and tests tell of them.
import { type FactBuilder, READ } from "../../../facts/builder.ts";
import { builtin, declaration, filled, hookOf, itemOf, memberOf, unionOf } from "../../../facts/expressions.ts";
import { type Declaration, type Expr, UNKNOWN } from "../../../facts/form.ts";
import { field, fields, type PlainNode } from "../../../facts/plain-tree.ts";
import type { Scope } from "../../../facts/scopes.ts";
import { SELF } from "./annotations.ts";
import { attribute, expression } from "./expressions.ts";

/** A class whose body is being read. */
export interface ClassBody {
  /** The class, by name. */
  named: Expr;
  members: Declaration[];
  /** What its methods assign to `self.name`. */
  fields: Map<string, { values: Expr[]; annotated?: Expr }>;
}

export const classBodies = new WeakMap<Scope, ClassBody>();
/** By the expression for `self`, which is how an assignment to one of its attributes finds the class. */
export const selves = new WeakMap<Expr, ClassBody>();

const PATTERNS =
  /^(?:(?:tuple|list)(?:_pattern)?|pattern_list|expression_list|parenthesized_expression|as_pattern_target|list_splat(?:_pattern)?)$/;
const LONGEST_PATH = 80;

/** The text of a name or a chain of attributes. */
export function pathOf(facts: FactBuilder, node: PlainNode | undefined): string | undefined {
  if (node?.type === "named_expression") return pathOf(facts, field(node, "name"));
  const text = node && node.end - node.start < LONGEST_PATH ? facts.source(node) : "";
  return /^[\p{ID_Continue}.]+$/u.test(text) ? text : undefined;
}

function targetNames(target: PlainNode | undefined): PlainNode[] {
  const pending = target ? [target] : [];
  for (const node of pending) if (PATTERNS.test(node.type)) for (const child of node.children) pending.push(child);
  return pending.filter(({ type }) => type === "identifier");
}

export function declareTargets(facts: FactBuilder, target: PlainNode | undefined): void {
  for (const name of targetNames(target)) facts.scopes.declare(facts.source(name), {});
}

function targetsOf(node: PlainNode): (PlainNode | undefined)[] {
  switch (node.type) {
    case "assignment":
    case "augmented_assignment":
    case "for_statement":
      return [field(node, "left")];
    case "named_expression":
    case "function_definition":
    case "class_definition":
      return [field(node, "name")];
    case "as_pattern":
    case "except_clause":
      return [field(node, "alias")];
    case "import_statement":
    case "import_from_statement":
      return fields(node, "name").map((name) => field(name, "alias") ?? name.children[0]);
    default:
      return [];
  }
}

/** A name that a function binds anywhere is local to all of it. */
export function declareLocals(facts: FactBuilder, body: PlainNode | undefined): void {
  const bound = new Set<string>();
  const outer = new Set<string>();
  const pending = body ? [body] : [];
  for (const node of pending) {
    for (const name of targetsOf(node).flatMap(targetNames)) bound.add(facts.source(name));
    if (node.type === "global_statement" || node.type === "nonlocal_statement") {
      for (const name of node.children) outer.add(facts.source(name));
    } else if (node.type !== "function_definition" && node.type !== "class_definition" && node.type !== "lambda") {
      for (const child of node.children) if (child.children.length > 0) pending.push(child);
    }
  }
  for (const name of bound)
    if (!outer.has(name) && !facts.scopes.current.locals.has(name)) facts.scopes.declare(name, {});
}

/** Binds a name in whatever is being read: a class, a function or the module. */
export function bind(facts: FactBuilder, at: PlainNode, declared: Declaration, isAnnotated = false): void {
  const { scopes } = facts;
  const { name, kind, value = UNKNOWN } = declared;
  const body = classBodies.get(scopes.current);
  const symbol = scopes.current.frame || kind === "alias" ? undefined : facts.symbolAt(at.start, name);
  if (body) {
    body.members.push({ ...declared, symbol });
    scopes.declare(name, { value: memberOf(body.named, name), imported: "named", fixed: true });
    return;
  }
  const local = scopes.find(name);
  if (!local && !scopes.current.frame) facts.declarations.push({ ...declared, symbol });
  else if (!local) facts.name(name, at, READ);
  else if (kind === "alias") Object.assign(local, { value, imported: declared.renames ? "renamed" : "named" });
  else if (isAnnotated) Object.assign(local, { value, fixed: true });
  else {
    local.imported = undefined;
    const isType = kind === "class" || kind === "interface" || kind === "type";
    scopes.assign(
      name,
      isType ? { op: "shape", declaration: { ...declared, symbol: facts.holderAt(at.start) } } : value,
    );
  }
}

export function bindTarget(facts: FactBuilder, target: PlainNode | undefined, value: Expr, isAnnotated = false): void {
  if (!target) return;
  if (target.type === "identifier")
    bind(facts, target, declaration("variable", facts.source(target), { value }), isAnnotated);
  else if (target.type === "attribute") bindAttribute(facts, target, value, isAnnotated);
  else if (!PATTERNS.test(target.type)) {
    expression(facts, target);
    if (target.type === "subscript") fill(facts, field(target, "value"), value);
  } else {
    for (const [at, child] of target.children.entries()) {
      const isWrapper = /^(?:as_pattern_target|parenthesized_expression|list_splat)/.test(target.type);
      const item = child.type.startsWith("list_splat") ? builtin("list", hookOf(value, "element")) : itemOf(value, at);
      facts.nested(() => bindTarget(facts, child, isWrapper ? value : item), undefined);
    }
  }
}

/** A container that started out empty, in a local or a field, holds what is put into it. */
export function fill(facts: FactBuilder, container: PlainNode | undefined, item: Expr): void {
  const [root = "", name, ...deeper] = pathOf(facts, container)?.split(".") ?? [];
  if (name === undefined) facts.scopes.fill(root, item);
  else if (deeper.length === 0) {
    const values = selves.get(facts.scopes.find(root)?.value ?? UNKNOWN)?.fields.get(name)?.values ?? [];
    for (const [at, value] of values.entries()) values[at] = filled(value, item);
  }
}

function bindAttribute(facts: FactBuilder, target: PlainNode, value: Expr, isAnnotated: boolean): void {
  const owner = expression(facts, field(target, "object"));
  attribute(facts, target, owner, READ);
  facts.scopes.assign(pathOf(facts, target) ?? "", value);
  const name = field(target, "attribute");
  const self = owner.op === "classOf" ? owner.of : owner;
  const body = self === facts.scopes.find(SELF)?.value ? selves.get(self) : undefined;
  if (!name || !body) return;
  const own = body.fields.get(facts.source(name)) ?? { values: [] };
  body.fields.set(facts.source(name), own);
  if (isAnnotated) own.annotated ??= value;
  else own.values.push(value);
}

/** Notes that `subject` is an instance of one of `classes`. */
export function narrowTo(facts: FactBuilder, subject: PlainNode | undefined, classes: () => readonly Expr[]): void {
  const path = pathOf(facts, subject);
  if (path === undefined) return;
  const of = facts.silently(() =>
    expression(facts, subject?.type === "named_expression" ? field(subject, "name") : subject),
  );
  facts.scopes.narrow(path, unionOf(classes().map((guard) => ({ op: "guarded", of, guard }))));
}

/** Notes what the outcome of a test, which has been read already, proves. */
export function narrow(facts: FactBuilder, test: PlainNode | undefined, outcome: boolean): void {
  const pending: [PlainNode | undefined, boolean][] = [[test, outcome]];
  for (const [node, holds] of pending) {
    if (pending.length > LONGEST_PATH) return;
    if (node?.type === "not_operator") pending.push([node.children[0], !holds]);
    else if (node?.type === "parenthesized_expression") pending.push([node.children[0], holds]);
    else if (node?.type === "boolean_operator" && (field(node, "operator")?.type === "and") === holds) {
      pending.push([field(node, "left"), holds], [field(node, "right"), holds]);
    } else if (node?.type === "call" && holds && pathOf(facts, field(node, "function")) === "isinstance") {
      const [subject, type] = field(node, "arguments")?.children ?? [];
      const classes = type?.type === "tuple" ? type.children : [type];
      narrowTo(facts, subject, () => classes.map((each) => facts.silently(() => expression(facts, each))));
    }
  }
}
