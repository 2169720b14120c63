import { CONSTRUCTOR } from "../../../classes/resolution.ts";
import { input, invoke } from "../../../classes/walk/calls.ts";
import {
  addDefaultConstructor,
  declareImplicit,
  declareMember,
  declareType,
  readBody,
  signatureOf,
} from "../../../classes/walk/members.ts";
import { arrayOf, FOREIGN, localsOf, resultTextsOf, STRING } from "../../../classes/walk/typed.ts";
import { childOf, childrenOf, type Handler, type Owner, skip, type Walker } from "../../../classes/walk/walker.ts";
import { IMPORTED } from "../../../facts/builder.ts";
import { declaration, functionOf, memberOf } from "../../../facts/expressions.ts";
import { type Expr, HOOKS, type Parameter } from "../../../facts/form.ts";
import { field, fields, type PlainNode } from "../../../facts/plain-tree.ts";
import { qualifiedName, segmentsOf, typeParametersOf, withDimensions } from "./types.ts";

/** A field may share its name with a method. A capitalised one is left as it is, since it may as well be a type. */
export function fieldKey(name: string): string {
  return /^\p{Lu}/u.test(name) ? name : `$${name}`;
}

/** The local under which a local class keeps one of its own methods, as a tuple of its receiver and its result. */
export function methodKey(name: string): string {
  return `${name}()`;
}

const importDeclaration: Handler = (walk, node) => {
  const { facts } = walk;
  const segments = segmentsOf(node.children[0]);
  const last = segments.at(-1);
  if (!last) return;
  const name = walk.text(last);
  const alias = (key: string, value: Expr): number =>
    facts.declarations.push(declaration("alias", key, { value, visibility: "file" }));
  const typeAt = (path: readonly PlainNode[]): Expr =>
    facts.use(qualifiedName(walk, path, IMPORTED, true).expr, path.at(-1) ?? last, IMPORTED);
  if (childOf(node, "asterisk")) {
    const isType = segments.some((segment) => /^\p{Lu}/u.test(walk.text(segment)));
    facts.header.opens.push(isType ? typeAt(segments) : { op: "module", specifier: walk.text(node.children[0]) });
  } else if (/^import\s+static\b/.test(walk.text(node))) {
    const of = typeAt(segments.slice(0, -1));
    for (const key of new Set([name, fieldKey(name)])) alias(key, memberOf(of, key));
    facts.use({ op: "scoped", of, name, otherwise: memberOf(of, fieldKey(name)) }, last, IMPORTED);
  } else alias(name, typeAt(segments));
};

export function parametersOf(walk: Walker, list: PlainNode | undefined): Parameter[] {
  return (list?.children ?? []).flatMap((node) => {
    walk.value(childOf(node, "modifiers"));
    if (node.type === "receiver_parameter") return [];
    const variadic = node.type === "spread_parameter";
    const type = variadic ? node.children.find(({ type }) => type !== "modifiers") : field(node, "type");
    const name = field(variadic ? childOf(node, "variable_declarator") : node, "name");
    const value = withDimensions(walk, walk.type(type), field(node, "dimensions"));
    return input(walk.text(name), value, { text: walk.text(type), variadic });
  });
}

/** Reads the annotations, and gives the keywords. */
function modifiersOf(walk: Walker, node: PlainNode): string {
  const modifiers = childOf(node, "modifiers");
  walk.value(modifiers);
  return walk.text(modifiers).replace(/\(.*\)/g, "");
}

const method: Handler = (walk, node) =>
  walk.inScope(() => {
    const [name, type] = [field(node, "name"), field(node, "type")];
    const modifiers = modifiersOf(walk, node);
    const typeParameters = typeParametersOf(walk, node);
    const components = walk.facts.scopes.find(CONSTRUCTOR)?.value;
    const parameters =
      node.type === "compact_constructor_declaration" && components?.op === "function"
        ? (components.signatures[0]?.parameters ?? [])
        : parametersOf(walk, field(node, "parameters"));
    const result = walk.type(type);
    const signature = signatureOf(parameters, result, { typeParameters, resultTexts: resultTextsOf(walk, type) });
    const isStatic = /\bstatic\b/.test(modifiers);
    const isVirtual = type !== undefined && !isStatic && !/\bprivate\b/.test(modifiers);
    const key = type ? undefined : CONSTRUCTOR;
    if (name) declareMember(walk, name, signature, { key, static: isStatic, final: !isVirtual, overrides: isVirtual });
    readBody(walk, localsOf(parameters), [childOf(node, "throws"), field(node, "value"), field(node, "body")], result);
  });

const fieldDeclaration: Handler = (walk, node) => {
  modifiersOf(walk, node);
  const declared = walk.type(field(node, "type"));
  for (const declarator of fields(node, "declarator")) {
    const name = field(declarator, "name");
    const type = withDimensions(walk, declared, field(declarator, "dimensions"));
    if (name) declareMember(walk, name, type, { key: fieldKey(walk.text(name)) });
    if (walk.position.owner?.isLocal) walk.declare(name, type);
    walk.value(field(declarator, "value"), type);
  }
};

function readMembers(walk: Walker, owner: Owner, body: PlainNode | undefined): void {
  // No lookup finds a local class's members, so they are locals. Its methods hide those of the classes around it.
  for (const each of owner.isLocal ? childrenOf(body, "method_declaration") : []) {
    const result = walk.facts.silently(() => walk.type(field(each, "type")));
    walk.facts.scopes.declare(methodKey(walk.text(field(each, "name"))), {
      value: { op: "tuple", items: [owner.self, result] },
    });
  }
  const isField = ({ type }: PlainNode): boolean => type === "field_declaration";
  const members = body?.children ?? [];
  walk.all([...members.filter(isField), ...members.filter((each) => !isField(each))]);
}

export function anonymousClass(walk: Walker, base: Expr, body: PlainNode): void {
  declareType(walk, { kind: "class", bases: [base] }, (owner) => readMembers(walk, owner, body));
}

const enumConstant: Handler = (walk, node) => {
  const [name, body, { owner }] = [field(node, "name"), field(node, "body"), walk.position];
  if (!name || !owner) return;
  modifiersOf(walk, node);
  declareMember(walk, name, owner.self, { key: fieldKey(walk.text(name)) });
  const args = field(node, "arguments")?.children.map((argument) => ({ node: argument })) ?? [];
  invoke(walk, { callee: memberOf(owner.self, CONSTRUCTOR), named: { name: CONSTRUCTOR, at: name }, args });
  if (body) anonymousClass(walk, owner.self, body);
};

function basesOf(walk: Walker, node: PlainNode): Expr[] {
  const listed = (type: string): PlainNode[] => childOf(childOf(node, type), "type_list")?.children ?? [];
  const extended = [...(field(node, "superclass")?.children ?? []), ...listed("extends_interfaces")];
  return [
    ...extended.map((base) => walk.type(base, { role: "extends" })),
    ...listed("super_interfaces").map((base) => walk.type(base, { role: "implements" })),
    ...(node.type === "enum_declaration" ? [FOREIGN] : []),
  ];
}

function readRecord(walk: Walker, owner: Owner, node: PlainNode): void {
  const components = parametersOf(walk, field(node, "parameters"));
  walk.facts.scopes.declare(CONSTRUCTOR, { value: functionOf(signatureOf(components)) });
  readMembers(walk, owner, field(node, "body"));
  declareImplicit(owner, CONSTRUCTOR, signatureOf(components));
  for (const { name, type } of localsOf(components)) {
    owner.members.push(declaration("variable", fieldKey(name), { value: type }));
    declareImplicit(owner, name, signatureOf([], type));
  }
}

/** An interface with one abstract method gives its types to the lambdas that stand for it. */
function addCallHook(walk: Walker, owner: Owner, body: PlainNode | undefined): void {
  const [only, other] = childrenOf(body, "method_declaration").filter((each) => !field(each, "body"));
  const { value } = owner.members.find(({ name }) => name === walk.text(field(only, "name"))) ?? {};
  if (value && !other) owner.members.push(declaration("variable", HOOKS.call, { value }));
}

const typeDeclaration: Handler = (walk, node) => {
  const [name, body] = [field(node, "name"), field(node, "body")];
  const kind = /^(?:interface|annotation_type)_/.test(node.type) ? "interface" : "class";
  const { named, isLocal } = walk.facts.scopes.within(() => {
    modifiersOf(walk, node);
    const typeParameters = typeParametersOf(walk, node);
    walk.value(field(node, "permits"));
    return declareType(walk, { kind, name, typeParameters, bases: basesOf(walk, node) }, (owner) => {
      if (owner.isLocal) walk.facts.scopes.declare(walk.text(name), { value: owner.named }, "type");
      if (node.type === "record_declaration") readRecord(walk, owner, node);
      else readMembers(walk, owner, body);
      addDefaultConstructor(owner);
      if (node.type === "interface_declaration") addCallHook(walk, owner, body);
      if (node.type !== "enum_declaration") return;
      declareImplicit(owner, "values", signatureOf([], arrayOf(owner.self)));
      declareImplicit(owner, "valueOf", signatureOf([input("name", STRING, { text: "String" })], owner.self));
    });
  });
  if (isLocal) walk.facts.scopes.declare(walk.text(name), { value: named }, "type");
};

export const DECLARATIONS: Record<string, Handler> = {
  package_declaration: (walk, node) => {
    const namespace = walk.text(node.children.at(-1)).replaceAll(" ", "");
    walk.facts.header.package = namespace;
    walk.position = { ...walk.position, namespace };
  },
  module_declaration: skip,
  import_declaration: importDeclaration,
  "class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration":
    typeDeclaration,
  "method_declaration constructor_declaration compact_constructor_declaration annotation_type_element_declaration":
    method,
  "field_declaration constant_declaration": fieldDeclaration,
  enum_constant: enumConstant,
  static_initializer: (walk, node) => void readBody(walk, [], node.children),
};
