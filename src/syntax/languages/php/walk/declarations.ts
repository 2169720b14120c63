import { OUTSIDE } from "../../../classes/resolution.ts";
import { input } from "../../../classes/walk/calls.ts";
import { declareImplicit, declareMember, declareType, readBody, signatureOf } from "../../../classes/walk/members.ts";
import { localsOf, resultTextsOf } from "../../../classes/walk/typed.ts";
import { childOf, childrenOf, type Handler, type Owner, type Walker } from "../../../classes/walk/walker.ts";
import { READ } from "../../../facts/builder.ts";
import { declaration, functionOf, instanceOf, memberOf } from "../../../facts/expressions.ts";
import {
  type DeclarationKind,
  type Expr,
  HOOKS,
  NOTHING,
  type Parameter,
  type Signature,
  UNKNOWN,
} from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { type Docblock, docblockAt, documented } from "./docblocks.ts";
import { PARENT, useName } from "./names.ts";

const MAGIC = new Map([
  ["__invoke", HOOKS.call],
  ["offsetGet", HOOKS.index],
]);

function writtenType(walk: Walker, node: PlainNode | undefined): Expr | undefined {
  return node && walk.type(node);
}

export function parametersOf(walk: Walker, owner: PlainNode, docblock: Docblock = { tags: [] }): Parameter[] {
  return (field(owner, "parameters")?.children ?? []).map((node) => {
    const [at, written, initial] = ["name", "type", "default_value"].map((name) => field(node, name));
    const name = walk.text(at).replace("&", "");
    const isPromoted = node.type === "property_promotion_parameter";
    const own = documented(docblock, "param", writtenType(walk, written), name);
    const type = (isPromoted ? documented(docblockAt(walk, node.start), "var", own, name) : own) ?? UNKNOWN;
    walk.all([field(node, "attributes"), initial]);
    if (isPromoted && at) declareMember(walk, at, type, { key: name });
    const text = walk.text(written).replace(/^\?(.*)/, "$1|null");
    return input(name, type, { text, optional: initial !== undefined, variadic: node.type === "variadic_parameter" });
  });
}

function signatureIn(walk: Walker, node: PlainNode): Signature {
  return walk.facts.scopes.within(() => {
    const docblock = docblockAt(walk, node.start);
    const written = field(node, "return_type");
    walk.value(field(node, "attributes"));
    const parameters = parametersOf(walk, node, docblock);
    const declared = documented(docblock, "return", writtenType(walk, written));
    const returned = readBody(walk, localsOf(parameters), [field(node, "body")]);
    const { typeParameters } = docblock;
    return signatureOf(parameters, declared ?? returned, { typeParameters, resultTexts: resultTextsOf(walk, written) });
  });
}

function declareGlobal(walk: Walker, kind: DeclarationKind, at: PlainNode, value: Expr): void {
  const name = walk.text(at);
  const symbol = walk.facts.symbolAt(at.start, name);
  walk.facts.declarations.push(declaration(kind, name, { symbol, value, module: walk.position.namespace }));
}

const method: Handler = (walk, node) => {
  const [at, { owner }] = [field(node, "name"), walk.position];
  const signature = signatureIn(walk, node);
  if (!at || !owner) return;
  const name = walk.text(at);
  const isPrivate = walk.text(childOf(node, "visibility_modifier")) === "private";
  // Every method counts as static, since `parent::save()` and `self::save()` pass no receiver as an argument.
  declareMember(walk, at, signature, { static: true, final: isPrivate, overrides: name !== "__construct" });
  const hook = /^__(?:call|callStatic|get)$/.test(name) ? HOOKS.anyMember : MAGIC.get(name);
  const value = hook === HOOKS.call ? functionOf(signature) : hook === HOOKS.index ? signature.result : UNKNOWN;
  if (hook) owner.members.push(declaration("variable", hook, { value }));
};

const property: Handler = (walk, node) => {
  const [docblock, written] = [docblockAt(walk, node.start), writtenType(walk, field(node, "type"))];
  for (const element of childrenOf(node, "property_element")) {
    const name = field(element, "name");
    walk.value(field(element, "default_value"));
    // One without a type has that of what the class assigns to it.
    if (name) declareMember(walk, name, documented(docblock, "var", written, walk.text(name)) ?? NOTHING);
  }
  walk.value(field(node, "attributes"));
  for (const hook of childOf(node, "property_hook_list")?.children ?? []) readBody(walk, [], [field(hook, "body")]);
};

/** Notes what `$this->name = value` tells of a property that has no type. */
export function assignProperty({ position: { owner } }: Walker, name: string, value: Expr): void {
  const isTyped = owner?.members.some((member) => member.name === name && !member.weak && member.value !== NOTHING);
  if (!isTyped) owner?.members.push(declaration("variable", name, { value, weak: true }));
}

const constants: Handler = (walk, node) => {
  for (const { children } of childrenOf(node, "const_element")) {
    const [name, initial] = children;
    const value = walk.value(initial);
    if (name && walk.position.owner) declareMember(walk, name, value);
    else if (name) declareGlobal(walk, "variable", name, value);
  }
};

/** `T::a insteadof U` and `b as c` say which trait's method a name stands for. */
function readTraitRules(walk: Walker, owner: Owner, use: PlainNode, traits: Expr[]): void {
  for (const { type, children } of childOf(use, "use_list")?.children ?? []) {
    const [subject, ...rest] = children;
    const [trait, at] = subject?.type === "name" ? [undefined, subject] : (subject?.children ?? []);
    if (!at) continue;
    const of: Expr = trait ? useName(walk, trait, "class", READ) : { op: "intersection", items: traits };
    const value = walk.facts.use(memberOf(of, walk.text(at)), at, READ);
    const renames = type === "use_as_clause";
    const others = rest.filter((each) => each.type.endsWith("name"));
    if (!renames) for (const other of others) useName(walk, other, "class", READ);
    const name = renames ? others[0] : at;
    if (name) owner.members.push(declaration("alias", walk.text(name), { value, renames }));
  }
}

function readMembers(walk: Walker, owner: Owner, body: readonly PlainNode[], { tags }: Docblock): void {
  // Properties come first, since the methods that assign to them ask whether they have a type.
  const rankOf = (node: PlainNode): number =>
    node.type !== "method_declaration" ? 0 : walk.text(field(node, "name")) === "__construct" ? 1 : 2;
  walk.all(body.filter(({ type }) => type !== "use_declaration").sort((left, right) => rankOf(left) - rankOf(right)));
  for (const { tag, type, name } of tags) {
    if (!name || owner.members.some((member) => member.name === name)) continue;
    if (tag === "property") owner.members.push(declaration("variable", name, { value: type }));
    if (tag === "method") declareImplicit(owner, name, signatureOf([input("", UNKNOWN, { variadic: true })], type));
  }
}

function namesIn(node: PlainNode | undefined): PlainNode[] {
  return node?.children.filter(({ type }) => type.endsWith("name")) ?? [];
}

export function readClass(walk: Walker, node: PlainNode): Owner {
  return walk.facts.scopes.within(() => {
    const docblock = docblockAt(walk, node.start);
    const body = field(node, "body")?.children ?? [];
    const basesIn = (list: PlainNode | undefined, role: "extends" | "implements"): Expr[] =>
      namesIn(list).map((name) => instanceOf(useName(walk, name, "class", { role })));
    walk.value(field(node, "attributes"));
    const uses = body
      .filter(({ type }) => type === "use_declaration")
      .map((use) => ({ use, traits: basesIn(use, "extends") }));
    const extended = basesIn(childOf(node, "base_clause"), "extends");
    const bases = [
      ...uses.flatMap(({ traits }) => traits),
      ...extended,
      // The same bases again, with their type arguments.
      ...docblock.tags.flatMap(({ tag, type }) => (tag === "extends" ? type : [])),
      ...basesIn(childOf(node, "class_interface_clause"), "implements"),
      ...docblock.tags.flatMap(({ tag, type }) => (tag === "implements" || tag === "mixin" ? type : [])),
      ...(node.type === "enum_declaration" ? [instanceOf(OUTSIDE)] : []),
    ];
    const [parent] = extended;
    walk.facts.scopes.declare(PARENT, { value: parent?.op === "instance" ? parent.of : UNKNOWN });
    const kind = node.type === "interface_declaration" ? "interface" : "class";
    const selfOf = (bound: Expr): Expr => ({ op: "typeParameter", name: "this", bound });
    const { typeParameters } = docblock;
    return declareType(walk, { kind, name: field(node, "name"), bases, typeParameters, selfOf }, (owner) => {
      for (const { use, traits } of uses) readTraitRules(walk, owner, use, traits);
      readMembers(walk, owner, body, docblock);
      if (node.type !== "enum_declaration") return;
      for (const name of ["from", "tryFrom"])
        declareImplicit(owner, name, signatureOf([input("value", UNKNOWN)], owner.self));
    });
  });
}

export const DECLARATIONS: Record<string, Handler> = {
  "class_declaration interface_declaration trait_declaration enum_declaration": (walk, node) =>
    void readClass(walk, node),
  function_definition: (walk, node) => {
    const name = field(node, "name");
    if (name) declareGlobal(walk, "function", name, functionOf(signatureIn(walk, node)));
  },
  method_declaration: method,
  property_declaration: property,
  const_declaration: constants,
  enum_case: (walk, node) => {
    const [name, { owner }] = [field(node, "name"), walk.position];
    walk.all([field(node, "attributes"), field(node, "value")]);
    if (name && owner) declareMember(walk, name, owner.self);
  },
};
