// Declares types and their members.
import { READ } from "../../facts/builder.ts";
import { declaration, functionOf, instanceOf, memberOf, unionOf } from "../../facts/expressions.ts";
import { type Declaration, type Expr, type Parameter, type Signature, UNKNOWN } from "../../facts/form.ts";
import type { PlainNode } from "../../facts/plain-tree.ts";
import { CONSTRUCTOR, ownNamespace } from "../resolution.ts";
import type { Owner, Walker } from "./walker.ts";

export interface TypeParts extends Pick<Declaration, "kind" | "bases" | "typeParameters" | "partial"> {
  /** Absent for an anonymous type. */
  name?: PlainNode;
  /** What it is looked up by, if not its name. */
  key?: string;
  /** Gives the value of `this` from an instance. */
  selfOf?(instance: Expr): Expr;
}

/** A type that no lookup by name finds is known by its bases alone, since its members may refer to it. */
function localOwner(parts: TypeParts): Owner {
  const own = declaration("class", "", { bases: parts.bases });
  const named: Expr = { op: "shape", declaration: own };
  return { declaration: own, members: [], named, self: instanceOf(named), isLocal: true };
}

function namedOwner(walk: Walker, name: PlainNode, { key = walk.text(name), selfOf, ...parts }: TypeParts): Owner {
  const { facts, position } = walk;
  const members: Declaration[] = [];
  const symbol = facts.symbolAt(name.start, walk.text(name));
  const module = position.owner ? undefined : position.namespace;
  const own = declaration(parts.kind, key, { ...parts, name: key, symbol, members, module });
  (position.owner?.members ?? facts.declarations).push(own);
  if (!position.owner && (own.bases?.length ?? 0) > 1) facts.markCombining(own);
  const named = memberOf(position.owner?.named ?? ownNamespace(position.namespace), key, "type");
  const instance = instanceOf(named, own.typeParameters);
  return { declaration: own, members, named, self: selfOf?.(instance) ?? instance, isLocal: false };
}

/** Declares a type, and runs `readMembers` inside it. */
export function declareType(walk: Walker, parts: TypeParts, readMembers: (owner: Owner) => void): Owner {
  const { position } = walk;
  const { name } = parts;
  const isLocal = !name || position.owner?.isLocal || walk.facts.scopes.current.frame;
  const owner = isLocal ? localOwner(parts) : namedOwner(walk, name, parts);
  walk.at({ ...position, owner, owners: [...position.owners, owner] }, () =>
    walk.facts.scopes.within(() => readMembers(owner)),
  );
  return owner;
}

export function signatureOf(parameters: Parameter[], result: Expr = UNKNOWN, rest?: Partial<Signature>): Signature {
  return { op: "signature", parameters, result, ...rest };
}

/** Declares a function that no symbol stands for, such as a record's accessor or a default constructor. */
export function declareImplicit({ members }: Owner, name: string, signature: Signature): void {
  const typesOf = ({ parameters }: Signature): string => parameters.map(({ text }) => text).join();
  const isWritten = members.some(
    ({ name: own, value }) =>
      own === name && value?.op === "function" && value.signatures.some((each) => typesOf(each) === typesOf(signature)),
  );
  if (!isWritten) members.push(declaration("function", name, { value: functionOf(signature) }));
}

export function addDefaultConstructor(owner: Owner): void {
  const isNeeded = owner.declaration.kind === "class" && !owner.members.some(({ name }) => name === CONSTRUCTOR);
  if (isNeeded) declareImplicit(owner, CONSTRUCTOR, signatureOf([]));
}

export interface MemberParts extends Pick<Declaration, "static" | "final"> {
  /** What it is looked up by, if not its name. */
  key?: string;
  /** Whether it may stand in for a member of a base. */
  overrides?: boolean;
}

/** Declares a method, or with a `value` that is no signature, a field or a property. */
export function declareMember(walk: Walker, at: PlainNode, value: Signature | Expr, parts: MemberParts = {}): void {
  const { facts, position, dialect } = walk;
  const { owner } = position;
  if (!owner) return;
  const { key: name = walk.text(at), overrides, ...rest } = parts;
  const signature = value.op === "signature" ? value : undefined;
  const symbol = owner.isLocal ? undefined : facts.symbolAt(at.start, walk.text(at));
  const typed = value.op === "signature" ? functionOf(value) : value;
  owner.members.push(declaration(signature ? "function" : "variable", name, { ...rest, symbol, value: typed }));
  if (!overrides) return;
  const of = memberOf(owner.self, name);
  const args = owner.isLocal ? (signature?.parameters.map(({ type }) => type) ?? []) : [];
  const asked: Expr = signature && dialect.hasOverloads ? { op: "applied", of, name, args, signature } : of;
  // A local type's method is no symbol and can have no edge of its own, so it counts as a use of what it overrides.
  if (!owner.isLocal) facts.use(asked, at, { role: "overrides" });
  else if (owner.declaration.bases?.length) facts.use(asked, at, READ);
}

/** Walks a function's body with its parameters in scope, and gives what it returns. */
export function readBody(
  walk: Walker,
  locals: readonly Pick<Parameter, "name" | "type">[],
  body: readonly (PlainNode | undefined)[],
  expected?: Expr,
): Expr {
  const { scopes } = walk.facts;
  let last = UNKNOWN;
  const { returns } = scopes.inFunction(() => {
    for (const { name, type } of locals) scopes.declare(name, { value: type });
    for (const node of body) if (node) last = walk.value(node, expected);
  }, expected);
  return returns.length > 0 ? unionOf(returns) : last;
}
