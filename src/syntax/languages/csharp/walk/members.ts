import { CONSTRUCTOR, ownNamespace } from "../../../classes/resolution.ts";
import { input, invoke } from "../../../classes/walk/calls.ts";
import {
  addDefaultConstructor,
  declareImplicit,
  declareMember,
  declareType,
  type MemberParts,
  readBody,
  signatureOf,
} from "../../../classes/walk/members.ts";
import { FOREIGN, localsOf, resultTextsOf } from "../../../classes/walk/typed.ts";
import { childOf, childrenOf, type Handler, type Owner, type Walker } from "../../../classes/walk/walker.ts";
import { declaration, functionOf, hookOf, memberOf } from "../../../facts/expressions.ts";
import { EXTENSIONS, type Expr, HOOKS, type Parameter, type Signature } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { argumentsOf, twinKey } from "./arguments.ts";
import { keyOf, typeParametersOf } from "./types.ts";

/** Reads the attributes, and gives the keywords. */
function modifiersOf(walk: Walker, node: PlainNode): string[] {
  walk.all(childrenOf(node, "attribute_list"));
  return childrenOf(node, "modifier").map((modifier) => walk.text(modifier));
}

export function parametersOf(walk: Walker, list: PlainNode | undefined): Parameter[] {
  const written = childrenOf(list, "parameter").map((node) => {
    const [name, type, last] = [field(node, "name"), field(node, "type"), node.children.at(-1)];
    const value = walk.type(type);
    modifiersOf(walk, node);
    if (last !== name) walk.value(last, value);
    return input(walk.text(name), value, { text: walk.text(type), optional: last !== name });
  });
  // The grammar puts a `params` parameter straight into the list.
  const packed = field(list, "type");
  if (!packed) return written;
  const element = packed.type === "array_type" ? field(packed, "type") : undefined;
  const type = element ? walk.type(element) : hookOf(walk.type(packed), "element");
  return [...written, input(walk.text(field(list, "name")), type, { text: walk.text(element), variadic: true })];
}

/** Reads a method's head in the current scope. */
export function signatureIn(walk: Walker, node: PlainNode): Signature {
  const typeParameters = typeParametersOf(walk, node);
  const type = field(node, "returns") ?? field(node, "type");
  const parameters = parametersOf(walk, field(node, "parameters"));
  return signatureOf(parameters, walk.type(type), { typeParameters, resultTexts: resultTextsOf(walk, type) });
}

export function readFunction(walk: Walker, node: PlainNode, { parameters, result }: Signature): void {
  const isAsync = childrenOf(node, "modifier").some((modifier) => walk.text(modifier) === "async");
  const body = [childOf(node, "constructor_initializer"), field(node, "body")];
  readBody(walk, localsOf(parameters), body, isAsync ? { op: "unwrapped", of: result } : result);
}

function dispatchOf(walk: Walker, node: PlainNode, modifiers: readonly string[]): MemberParts {
  const explicit = childOf(node, "explicit_interface_specifier");
  walk.type(explicit?.children[0]);
  const has = (...words: string[]): boolean => words.some((word) => modifiers.includes(word));
  const isVirtual = has("virtual", "abstract", "override") || walk.position.owner?.declaration.kind === "interface";
  return {
    static: has("static"),
    final: !isVirtual,
    overrides: !has("new") && (!!explicit || has("public") || isVirtual),
  };
}

const method: Handler = (walk, node) =>
  walk.inScope(() => {
    const { facts, position } = walk;
    const name = field(node, "name");
    const modifiers = modifiersOf(walk, node);
    const signature = signatureIn(walk, node);
    if (name && node.type === "method_declaration")
      declareMember(walk, name, signature, dispatchOf(walk, node, modifiers));
    if (name && node.type === "constructor_declaration" && !modifiers.includes("static"))
      declareMember(walk, name, signature, { key: CONSTRUCTOR });
    const first = field(node, "parameters")?.children[0];
    const declared = position.owner?.members.at(-1);
    if (declared && position.owner && childrenOf(first, "modifier").some((each) => walk.text(each) === "this")) {
      const bases = [ownNamespace(position.namespace), position.owner.named];
      facts.declarations.push({ ...declared, module: EXTENSIONS, bases });
    }
    readFunction(walk, node, signature);
  });

const property: Handler = (walk, node) => {
  const name = field(node, "name");
  const parts = dispatchOf(walk, node, modifiersOf(walk, node));
  const type = walk.type(field(node, "type"));
  const parameters = localsOf(parametersOf(walk, field(node, "parameters")));
  if (name) declareMember(walk, name, type, parts);
  else {
    const symbol = walk.facts.holderAt(node.start);
    walk.position.owner?.members.push(declaration("variable", HOOKS.index, { symbol, value: type }));
  }
  const accessors = field(node, "accessors")?.children ?? [];
  const implicit = accessors.length > 0 ? [input("value", type)] : [];
  for (const body of [...accessors.map((accessor) => field(accessor, "body")), field(node, "value")])
    if (body) readBody(walk, [...implicit, ...parameters], [body], type);
};

const fieldDeclaration: Handler = (walk, node) => {
  modifiersOf(walk, node);
  const variables = childOf(node, "variable_declaration");
  const type = walk.type(field(variables, "type"));
  for (const { children } of childrenOf(variables, "variable_declarator")) {
    const [name, initial] = children;
    if (name) declareMember(walk, name, type);
    walk.value(initial, type);
  }
};

function basesOf(walk: Walker, node: PlainNode): Expr[] {
  if (node.type === "enum_declaration") return [FOREIGN];
  const listed = childOf(node, "base_list")?.children.filter(({ type }) => type !== "argument_list") ?? [];
  return listed.map((base, at) => {
    const type = base.type === "primary_constructor_base_type" ? field(base, "type") : base;
    // Only its name tells whether the first is a class.
    const isClass = at === 0 && !/(?:^|\.)I\p{Lu}[^.]*$/u.test(walk.text(type).replace(/<.*/, ""));
    return walk.type(type, { role: isClass || node.type === "interface_declaration" ? "extends" : "implements" });
  });
}

/** A primary constructor's parameters are a record's properties, and in scope throughout a class. */
function readPrimaryConstructor(walk: Walker, owner: Owner, node: PlainNode): void {
  const list = childOf(node, "parameter_list");
  if (!list) return;
  const parameters = parametersOf(walk, list);
  declareImplicit(owner, CONSTRUCTOR, signatureOf(parameters));
  const written = new Set(field(node, "body")?.children.map((member) => walk.text(field(member, "name"))));
  for (const { name, type: value } of localsOf(parameters).filter(({ name }) => !written.has(name))) {
    if (node.type === "record_declaration") owner.members.push(declaration("variable", name, { value }));
    else walk.facts.scopes.declare(name, { value });
  }
  const bases = childOf(node, "base_list");
  const passed = childOf(bases, "argument_list") ?? childOf(bases?.children[0], "argument_list");
  if (passed) callConstructor(walk, { op: "super", of: owner.self }, passed);
}

function callConstructor(walk: Walker, of: Expr, list: PlainNode): undefined {
  const at = { start: list.start, end: list.start + 1 };
  invoke(walk, { callee: memberOf(of, CONSTRUCTOR), named: { name: CONSTRUCTOR, at }, args: argumentsOf(walk, list) });
}

function readMembers(walk: Walker, owner: Owner, node: PlainNode): void {
  if (node.type === "delegate_declaration") {
    const value = functionOf(signatureIn(walk, node));
    for (const name of [HOOKS.call, "Invoke"]) owner.members.push(declaration("variable", name, { value }));
    return;
  }
  const members = field(node, "body")?.children ?? [];
  for (const member of members) {
    const name = walk.text(field(member, "name"));
    if (name === walk.text(field(member, "type")).replace("?", "")) walk.facts.scopes.declare(twinKey(name), {});
  }
  readPrimaryConstructor(walk, owner, node);
  walk.all(members);
  if (node.type === "struct_declaration") declareImplicit(owner, CONSTRUCTOR, signatureOf([]));
  // Another part may have the constructors.
  else if (!owner.declaration.partial) addDefaultConstructor(owner);
}

const typeDeclaration: Handler = (walk, node) =>
  walk.inScope(() => {
    const name = field(node, "name");
    const partial = modifiersOf(walk, node).includes("partial");
    const typeParameters = typeParametersOf(walk, node);
    const key = keyOf(walk.text(name), typeParameters?.length ?? 0);
    const kind = node.type === "interface_declaration" ? "interface" : "class";
    declareType(walk, { kind, name, key, typeParameters, partial, bases: basesOf(walk, node) }, (owner) =>
      readMembers(walk, owner, node),
    );
  });

export const MEMBERS: Record<string, Handler> = {
  "class_declaration struct_declaration record_declaration interface_declaration enum_declaration delegate_declaration":
    typeDeclaration,
  "method_declaration constructor_declaration destructor_declaration operator_declaration conversion_operator_declaration":
    method,
  "property_declaration indexer_declaration event_declaration": property,
  "field_declaration event_field_declaration": fieldDeclaration,
  enum_member_declaration: (walk, node) => {
    const [name, { owner }] = [field(node, "name"), walk.position];
    modifiersOf(walk, node);
    if (name && owner) declareMember(walk, name, owner.self);
    walk.value(field(node, "value"));
  },
  constructor_initializer: (walk, node) => {
    const [list, { owner }] = [childOf(node, "argument_list"), walk.position];
    const isBase = /^:\s*base\b/.test(walk.text(node));
    if (list && owner) callConstructor(walk, isBase ? { op: "super", of: owner.self } : owner.self, list);
  },
};
