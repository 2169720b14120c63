// What files, namespaces and classes declare.
import { unique } from "../../../../model/collections.ts";
import { declaration, functionOf, unionOf } from "../../../facts/expressions.ts";
import { type Declaration, type Expr, HOOKS, UNKNOWN } from "../../../facts/form.ts";
import { field, fields, type PlainNode } from "../../../facts/plain-tree.ts";
import type { Span } from "../../../outline.ts";
import {
  bareOf,
  type Declarator,
  declaratorOf,
  hasWord,
  isMacroCall,
  macroHeadOf,
  pathOf,
  SPECIFIER,
  spellingOf,
} from "../declarators.ts";
import { CONSTRUCTOR, POINTEE } from "../library.ts";
import { expression } from "./expressions.ts";
import { catchUp, readLoose } from "./loose.ts";
import { type RecordOptions, recordOf, scopeOfDefinition } from "./records.ts";
import { prefixOf, Scope } from "./scope.ts";
import { memberInitializers, statement, using, variables } from "./statements.ts";
import { declaredType, signatureOf, typeOf, typeParametersOf } from "./types.ts";

/** The class whose body is being walked. */
export interface Holder {
  name: string;
  members: Declaration[];
  bases: Expr[];
  /** Whether code elsewhere can name it, and so define its members. */
  isNamed: boolean;
}

const OPERATOR_HOOKS = new Map<string, string>([
  ["operator->", POINTEE],
  ["operator*", POINTEE],
  ["operator[]", HOOKS.index],
]);

export function walkItems(scope: Scope, list: PlainNode | undefined, holder?: Holder): void {
  for (const node of list?.children ?? []) {
    catchUp(scope, node.start);
    item(scope, node, { holder });
    catchUp(scope, node.end);
  }
}

function item(scope: Scope, node: PlainNode, options: RecordOptions): void {
  const { facts } = scope;
  const last = node.children.at(-1);
  switch (node.type) {
    case "template_declaration":
      facts.scopes.within(() => {
        const typeParameters = typeParametersOf(scope, field(node, "parameters"));
        if (last) item(scope, last, { ...options, typeParameters });
      });
      break;
    case "linkage_specification":
      if (last?.type === "declaration_list") walkItems(scope, last);
      else if (last) item(scope, last, options);
      break;
    case "namespace_definition":
      namespace(scope, node);
      break;
    case "friend_declaration":
      if (last?.type === "function_definition") item(scope.outsideClass(), last, { ...options, holder: undefined });
      break;
    case "using_declaration":
    case "namespace_alias_definition":
      using(scope, node, (name, value) => {
        if (!options.holder) add(scope, declaration("alias", name, { value, visibility: "module" }), undefined);
      });
      break;
    case "type_definition":
    case "alias_declaration":
      typeAliases(scope, node, options);
      break;
    case "declaration":
    case "field_declaration":
    case "function_definition": {
      const head = scope.file.tree.heads.get(field(node, "type")?.start ?? -1);
      if (head) macroBlock(scope, node, head);
      else declared(scope, node, options);
      break;
    }
    default:
      if (SPECIFIER.test(node.type)) leadingType(scope, node, options, true);
      else expression(scope, node.type === "expression_statement" ? node.children[0] : node);
  }
}

function namespace(scope: Scope, node: PlainNode): void {
  const name = field(node, "name");
  const isInline = hasWord(scope.file.tree.code, node, name, /^inline\b/);
  const inner = scope.inner(name && !isInline ? (scope.facts.source(name).match(/[^\s:]+/g) ?? []) : []);
  inner.isInternal ||= !name;
  walkItems(inner, field(node, "body"));
}

function add(scope: Scope, declared: Declaration, holder: Holder | undefined): void {
  if (holder) holder.members.push(declared);
  else scope.declare({ ...declared, name: prefixOf(scope.path) + declared.name });
}

/** Asks for the edges between a prototype and its definition, and from a method to what it overrides in `bases`. */
export function tie(scope: Scope, { kind, name, symbol }: Declaration, at: Span, bases?: Expr[]): void {
  if (symbol === undefined) return;
  scope.facts.use({ op: "shape", declaration: declaration(kind, name, { symbol, bases }) }, at, { role: "satisfies" });
}

/** The type that leads a declaration, which may define a struct on the way, or stand alone and announce one. */
function leadingType(scope: Scope, node: PlainNode | undefined, options: RecordOptions, isAlone = false): Expr {
  if (!node || !SPECIFIER.test(node.type)) return typeOf(scope, node);
  // A struct that C declares inside another belongs to the file.
  const holder = scope.file.tree.isCpp || !field(node, "name") ? options.holder : undefined;
  if (field(node, "body"))
    return recordOf(holder === options.holder ? scope : new Scope(scope.file), node, { ...options, holder });
  const name = field(node, "name");
  if (!isAlone || name?.type !== "type_identifier" || node.type === "enum_specifier") return typeOf(scope, node);
  add(scope, declaration("class", scope.facts.source(name), { announces: true }), undefined);
  return UNKNOWN;
}

function typeAliases(scope: Scope, node: PlainNode, options: RecordOptions): void {
  const { facts } = scope;
  const { holder, typeParameters } = options;
  const written = field(node, "type");
  const declarators = [...fields(node, "declarator"), ...fields(node, "name")].map(declaratorOf);
  const plain = declarators.find(({ layers }) => layers.length === 0)?.name;
  const alias = plain && facts.source(plain);
  const type = leadingType(scope, written, { holder, alias });
  const tag = written && SPECIFIER.test(written.type) ? field(written, "name") : undefined;
  const defines = written && SPECIFIER.test(written.type) && field(written, "body");
  for (const declarator of declarators) {
    if (!declarator.name) continue;
    const name = facts.source(declarator.name);
    const symbol = facts.symbolAt(declarator.name.start, name);
    const isTag = declarator.name === plain && (tag ? facts.source(tag) === name : defines);
    if (!isTag) {
      const value = declaredType(scope, type, declarator);
      const target = defines && declarator.name === plain && value.op === "instance" ? value.of : undefined;
      add(
        scope,
        target
          ? declaration("alias", name, { value: target })
          : declaration("type", name, { symbol, value, typeParameters }),
        holder,
      );
    } else if (!defines && written?.type !== "enum_specifier") {
      const announced = declaration("class", prefixOf(scope.path) + name, { symbol, announces: true });
      scope.declare(announced);
      tie(scope, announced, declarator.name);
    }
  }
}

function declared(scope: Scope, node: PlainNode, options: RecordOptions): void {
  const { holder } = options;
  const declarators = fields(node, "declarator").map(declaratorOf);
  const functions = declarators.filter(({ callable }) => callable);
  for (const declarator of functions) {
    if (!isMacroCall(scope.facts.text, node, declarator, holder?.name)) callable(scope, node, declarator, options);
    else readLoose(scope, node);
  }
  if (functions.length > 0 && functions.length === declarators.length) return;
  if (holder) dataMembers(scope, node, declarators, holder);
  else globals(scope, node, declarators);
}

function globals(scope: Scope, node: PlainNode, declarators: readonly Declarator[]): void {
  const qualified = declarators[0]?.name;
  const home = qualified ? scopeOfDefinition(scope, qualified) : scope;
  variables(home, node, (name, value) => {
    const hasValue = declarators.some((each) => each.name === name && each.value);
    const announces = !hasValue && hasWord(scope.file.tree.code, node, name, /\bextern\b/);
    const leaf = spellingOf(scope.facts.text, pathOf(name).leaf);
    link(
      home,
      node,
      name,
      declaration("variable", leaf, { value, announces, symbol: scope.facts.symbolAt(name.start, leaf) }),
    );
  });
}

function dataMembers(scope: Scope, node: PlainNode, declarators: readonly Declarator[], holder: Holder): void {
  const written = field(node, "type");
  const type = leadingType(scope, written, { holder }, declarators.length === 0);
  // The members of a struct or union with no name at all are its holder's.
  if (declarators.length === 0 && type.op === "instance" && type.of.op === "shape") holder.bases.push(type);
  for (const { name, layers, callable: isMethod } of declarators) {
    if (!name || isMethod) continue;
    const value = declaredType(scope, type, { layers });
    holder.members.push(declaration("variable", scope.facts.source(name), { value }));
  }
  for (const value of fields(node, "default_value")) expression(scope, value);
}

/** Declares a function or a variable for the linker. */
function link(scope: Scope, node: PlainNode, name: PlainNode, declared: Declaration, holder?: Holder): void {
  const { file } = scope;
  const full = prefixOf(scope.path) + declared.name;
  if (!holder && hasWord(file.tree.code, node, name, /\bstatic\b/)) file.internal.add(full);
  const visibility = scope.isInternal || file.internal.has(full) ? "module" : undefined;
  // After `using namespace geo`, `Shape::draw` may be `geo::Shape::draw`.
  const opened = name.type === "qualified_identifier" ? scope.opened : [];
  for (const each of unique([full, ...opened.map((prefix) => prefix + full)])) {
    const linked: Declaration = { ...declared, name: each, visibility };
    scope.declare(linked);
    if (each !== "main") tie(scope, linked, bareOf(pathOf(name).leaf), holder?.bases);
  }
}

function callable(
  outer: Scope,
  node: PlainNode,
  declarator: Declarator,
  { holder, typeParameters }: RecordOptions,
): void {
  const { facts } = outer;
  const { name, layers } = declarator;
  if (!name) return;
  const written = field(node, "type");
  const scope = scopeOfDefinition(outer, name).inner();
  const returned = declaredType(outer, leadingType(outer, written, {}), { layers: layers.slice(1) });
  const signature = facts.scopes.within(() => {
    const own = signatureOf(scope, declarator.callable, returned);
    const { returns } = facts.scopes.inFunction(() => {
      memberInitializers(
        scope,
        node.children.find(({ type }) => type === "field_initializer_list"),
      );
      for (const child of node.children) if (/^declaration$|_statement$/.test(child.type)) statement(scope, child);
    });
    const isInferred = written?.type === "placeholder_type_specifier" && own.result === UNKNOWN;
    return { ...own, result: isInferred ? unionOf(returns) : own.result, typeParameters };
  });
  const { leaf } = pathOf(name);
  const spelled = spellingOf(facts.text, leaf);
  const isConstructor = spelled === (holder?.name ?? scope.path.at(-1)) && scope.classes.length > 0;
  const declared = declaration("function", isConstructor ? CONSTRUCTOR : spelled, {
    symbol: facts.symbolAt(bareOf(leaf).start, spelled),
    value: functionOf(signature),
    announces: node.type !== "function_definition",
    virtual: /\b(?:virtual|override|final)\b/.test(
      outer.file.tree.code.slice(node.start, field(node, "body")?.start ?? node.end),
    ),
    // The receiver is never among a call's arguments, even in `Base::draw(x)`.
    static: true,
  });
  if (spelled === "main" && !holder && !declared.announces) facts.header.condition = "program";
  if (!holder || (holder.isNamed && (declared.announces || holder.bases.length > 0)))
    link(scope, node, name, declared, holder);
  holder?.members.push(declared, ...hooksOf(declared, signature.result, signature.parameters.length));
}

function hooksOf({ name, value }: Declaration, result: Expr, parameterCount: number): Declaration[] {
  if (name === "operator()") return [declaration("variable", HOOKS.call, { value })];
  const hook = name === "operator*" && parameterCount > 0 ? undefined : OPERATOR_HOOKS.get(name);
  return hook ? [declaration("variable", hook, { value: result })] : [];
}

function macroBlock(outer: Scope, node: PlainNode, head: Span): void {
  const { facts } = outer;
  const { fixture, isTest } = macroHeadOf(facts.text, outer.file.tree.code, head);
  if (!isTest) readLoose(outer, head);
  const type = fixture && outer.read([{ ...fixture, name: facts.source(fixture) }], { role: "uses_type" }, "type");
  const scope = outer.inner([], type ? [type] : []);
  facts.scopes.inFunction(() => statement(scope, field(node, "body")));
}
