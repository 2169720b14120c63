// The top level of a file or a namespace: what it declares, imports and exports.
import type { AssignmentExpression, ExportNamedDeclaration, ImportDeclaration, Node, Program } from "oxc-parser";
import { type FactBuilder, IMPORTED, READ } from "../../../facts/builder.ts";
import { declaration, functionOf, instanceOf, memberOf } from "../../../facts/expressions.ts";
import { type Declaration, type Expr, HOOKS, UNKNOWN } from "../../../facts/form.ts";
import { partTag } from "../../../facts/stored.ts";
import { dottedNames, functionIn, unwrapped } from "../expressions.ts";
import { ambientModule, GLOBAL_MODULE } from "../globals.ts";
import { importCall, moduleAt, required, WHOLE_EXPORT } from "./calls.ts";
import { addOverloaded, classOf, keyOf } from "./classes.ts";
import { expression } from "./expressions.ts";
import { signatureOf } from "./functions.ts";
import { isImported } from "./patterns.ts";
import { declareIn, type Sink, statement } from "./statements.ts";
import { entityName } from "./types.ts";

const nameOf = (node: Node & { type: "Identifier" | "Literal" }): string =>
  node.type === "Identifier" ? node.name : String(node.value);

function sinkInto(facts: FactBuilder, list: Declaration[], extra: Partial<Declaration>): Sink {
  return (declared, at, hasBody = true) => {
    const symbol = declared.kind === "alias" ? undefined : facts.symbolAt(at, declared.name);
    addOverloaded(list, { ...declared, symbol, ...extra }, hasBody);
  };
}

function exportAlias(facts: FactBuilder, name: string, value: Expr, renames: boolean): void {
  facts.declarations.push(declaration("alias", name, { value, renames, visibility: "importers" }));
}

export function walkFile(facts: FactBuilder, program: Program): void {
  const own = sinkInto(facts, facts.declarations, { visibility: "file" });
  const exported = sinkInto(facts, facts.declarations, {});
  const isModule = program.body.some(({ type }) => /^(?:TS)?(?:Import|Export)/.test(type));
  for (const node of program.body) {
    const ambient =
      !isModule && node.type === "TSModuleDeclaration" && node.id.type === "Literal" ? node.id.value : undefined;
    if (ambient === undefined || node.type !== "TSModuleDeclaration") topLevel(facts, node, own, exported);
    else declareModule(facts, node.body?.body ?? [], ambient);
  }
  if (isModule || /\brequire\(|\bexports\b/.test(facts.text)) return;
  // What a script declares is global.
  const names = new Set(facts.declarations.flatMap(({ name, module }) => (module ? [] : name)));
  for (const name of names) {
    facts.declarations.push(declaration("alias", name, { value: facts.scopes.outerName(name), module: GLOBAL_MODULE }));
  }
}

/** `declare module "name" { … }` in a script says all that there is in that module. */
function declareModule(facts: FactBuilder, body: readonly Node[], name: string): void {
  const sink = sinkInto(facts, facts.declarations, { module: ambientModule(name) });
  const read = (): void => {
    for (const node of body) topLevel(facts, node, sink, sink);
  };
  facts.scopes.within(read, { implicit: [moduleAt(name)] });
  // What it exports as a whole or by default is not followed, so it is never known to lack a name.
  sink(declaration("variable", HOOKS.anyMember, { value: UNKNOWN }), 0);
}

function topLevel(facts: FactBuilder, node: Node, own: Sink, exported: Sink): void {
  const isTop = facts.scopes.current.implicit.length === 0;
  switch (node.type) {
    case "ImportDeclaration":
      importDeclaration(facts, node, own);
      break;
    case "TSImportEqualsDeclaration": {
      const { moduleReference: from, id } = node;
      const value =
        from.type === "TSExternalModuleReference"
          ? importCall(facts, from.expression, required)
          : entityName(facts, from, IMPORTED, undefined);
      own(declaration("alias", id.name, { value, renames: true }), id.start);
      break;
    }
    case "ExportNamedDeclaration":
      if (node.declaration) topLevel(facts, node.declaration, exported, exported);
      else exportList(facts, node, exported);
      break;
    case "ExportAllDeclaration": {
      const module = importCall(facts, node.source) ?? UNKNOWN;
      if (node.exported) exportAlias(facts, nameOf(node.exported), module, false);
      else facts.header.reexports.push(module);
      break;
    }
    case "ExportDefaultDeclaration":
      if (isTop) exportDefault(facts, node.declaration, own, exported);
      else topLevel(facts, node.declaration, own, exported);
      break;
    case "TSExportAssignment":
      if (isTop) exportWhole(facts, node.expression, own);
      else expression(facts, node.expression);
      break;
    case "TSModuleDeclaration":
      facts.nested(() => namespace(facts, node, own), undefined);
      break;
    case "ExpressionStatement": {
      const { expression: inner } = node;
      if (!isTop || inner.type !== "AssignmentExpression" || !commonExport(facts, inner, own)) statement(facts, node);
      break;
    }
    default:
      if (/Declar/.test(node.type)) declareIn(facts, node, own);
      else statement(facts, node);
  }
}

function importDeclaration(facts: FactBuilder, { source, specifiers }: ImportDeclaration, own: Sink): void {
  const module = moduleAt(source.value);
  if (specifiers.length === 0) importCall(facts, source);
  for (const specifier of specifiers) {
    const { local } = specifier;
    let value: Expr;
    let renames = true;
    if (specifier.type === "ImportSpecifier") {
      value = facts.use(memberOf(module, nameOf(specifier.imported)), specifier.imported, IMPORTED);
      renames = specifier.imported.start !== local.start;
    } else if (specifier.type === "ImportDefaultSpecifier") {
      value = facts.use({ op: "scoped", of: module, name: "default", otherwise: required(module) }, local, {
        ...IMPORTED,
        viaAlias: true,
      });
    } else value = importCall(facts, source) ?? module;
    own(declaration("alias", local.name, { value, renames }), local.start);
  }
}

function exportList(facts: FactBuilder, { source, specifiers }: ExportNamedDeclaration, exported: Sink): void {
  for (const { local, exported: outer } of specifiers) {
    const name = nameOf(local);
    const value = facts.use(source ? memberOf(moduleAt(source.value), name) : { op: "name", name }, local, IMPORTED);
    const renames = local.start !== outer.start;
    if (facts.scopes.current.implicit.length === 0) exportAlias(facts, nameOf(outer), value, renames);
    else if (renames) exported(declaration("alias", nameOf(outer), { value, renames }), outer.start);
  }
}

function exportDefault(facts: FactBuilder, node: Node, own: Sink, exported: Sink): void {
  const isDeclaration = /Declar/.test(node.type);
  const id = isDeclaration && "id" in node ? node.id : node;
  if (isDeclaration) declareIn(facts, node, id ? own : exported);
  if (id?.type === "Identifier") {
    const value = isDeclaration ? facts.scopes.outerName(id.name) : facts.name(id.name, id, IMPORTED);
    exportAlias(facts, "default", value, true);
  } else if (!isDeclaration) exported(definitionOf(facts, "default", node), node.start);
}

/** The declaration that giving `node` a name amounts to. */
function definitionOf(facts: FactBuilder, name: string, node: Node): Declaration {
  const inner = unwrapped(node);
  if (inner.type === "ClassExpression") return classOf(facts, inner, name, memberOf(moduleAt(""), name));
  return declaration("variable", name, { value: expression(facts, node) });
}

/** Exports `node` as `name`: itself if it is written there, or else whatever it names. */
function exportValue(facts: FactBuilder, name: string, node: Node, shorthand = false): void {
  if (node.type === "Identifier") {
    exportAlias(facts, name, facts.name(node.name, node, { ...IMPORTED, shorthand }), true);
    return;
  }
  const declared = definitionOf(facts, name, node);
  if (declared.value && isImported(declared.value)) exportAlias(facts, name, declared.value, true);
  else facts.declarations.push({ ...declared, symbol: facts.symbolAt(node.start, name), visibility: "importers" });
}

function exportWhole(facts: FactBuilder, written: Node, own: Sink): void {
  const node = unwrapped(written);
  if (node.type === "ObjectExpression") {
    for (const property of node.properties) {
      if (property.type === "SpreadElement") facts.header.reexports.push(expression(facts, property.argument));
      else exportValue(facts, keyOf(facts, property), property.value, property.shorthand);
    }
    return;
  }
  let value: Expr;
  if (node.type === "ClassExpression" || functionIn(node)) {
    const name = "id" in node && node.id?.type === "Identifier" ? node.id.name : "default";
    value = facts.scopes.outerName(name);
    own(
      node.type === "ClassExpression" ? classOf(facts, node, name, value) : definitionOf(facts, name, node),
      node.start,
    );
  } else value = node.type === "Identifier" ? facts.name(node.name, node, IMPORTED) : expression(facts, node);
  exportAlias(facts, WHOLE_EXPORT, value, true);
  facts.header.reexports.push(value);
}

/** Reads an assignment to `exports` or to a prototype. Returns false, having read nothing, for any other. */
function commonExport(facts: FactBuilder, { left, right, operator }: AssignmentExpression, own: Sink): boolean {
  const names = operator === "=" ? dottedNames(left) : [];
  const path = names.join(".");
  const name = names.at(-1) ?? "";
  if (path === "module.exports" || (path === "exports" && right.type === "AssignmentExpression")) {
    exportWhole(facts, right.type === "AssignmentExpression" ? right.right : right, own);
  } else if (/^(?:module\.)?exports\.[^.]+$/.test(path)) {
    if (right.type === "AssignmentExpression" || right.type === "UnaryExpression") return false;
    exportValue(facts, name, right);
  } else {
    const method = functionIn(right);
    if (names.length !== 3 || names[1] !== "prototype" || !method || left.type !== "MemberExpression") return false;
    prototypeMethod(facts, names[0] ?? "", name, left, method);
  }
  return true;
}

function prototypeMethod(
  facts: FactBuilder,
  owner: string,
  name: string,
  target: Node,
  method: NonNullable<ReturnType<typeof functionIn>>,
): void {
  const type = facts.name(owner, { start: target.start, end: target.start + owner.length }, READ, "value");
  const value = functionOf(signatureOf(facts, method, { self: instanceOf(type) }));
  const members = [declaration("function", name, { value, symbol: facts.symbolAt(target.start, name) })];

  const visibility = facts.declarations.find((declared) => declared.name === owner)?.visibility;
  // A function with a prototype is a class whose fields and bases are not declared.
  facts.declarations.push(declaration("part", owner, { members, visibility, bases: [UNKNOWN] }));
}

function namespace(facts: FactBuilder, node: Node & { type: "TSModuleDeclaration" }, sink: Sink): void {
  const body = node.body?.body ?? [];
  if (node.kind === "global") {
    const global = sinkInto(facts, facts.declarations, { module: GLOBAL_MODULE });
    for (const each of body) topLevel(facts, each, global, global);
    return;
  }
  const names = node.id.type === "Literal" ? [] : facts.source(node.id).split(/\s*\.\s*/);
  const [first = "", ...rest] = names;
  const implicit = [
    ...facts.scopes.current.implicit,
    node.id.type === "Literal" ? moduleAt(node.id.value) : facts.scopes.outerName(first, "type"),
  ];
  for (const name of rest) implicit.push(memberOf(implicit.at(-1) ?? UNKNOWN, name, "type"));
  let members: Declaration[] = [];
  const inner = sinkInto(facts, members, { static: true });
  facts.scopes.within(
    () => {
      for (const each of body) topLevel(facts, each, inner, inner);
    },
    { implicit },
  );
  if (node.id.type === "Literal") augment(facts, moduleAt(node.id.value), members);
  for (const name of rest.toReversed()) members = [declaration("namespace", name, { members, static: true })];
  if (names.length > 0) sink(declaration("namespace", first, { members }), node.id.start);
}

/** `declare module "x" { interface I {} }` adds to the interfaces of another module. */
function augment(facts: FactBuilder, module: Expr, declared: readonly Declaration[]): void {
  for (const { kind, name, members } of declared) {
    if (kind !== "interface") continue;
    const entry = partTag(name);
    facts.declarations.push(
      declaration("part", entry, { members, value: memberOf(module, name, "type"), visibility: "file" }),
    );
    facts.tags.push([entry, entry]);
  }
}
