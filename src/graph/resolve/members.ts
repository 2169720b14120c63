// Finds what a member of a value means.
import { HOOKS, type Space } from "../../syntax/facts/form.ts";
import { type Ancestor, ancestryOf, inTermsOf } from "./ancestry.ts";
import { evaluate, instantiate } from "./evaluate.ts";
import { isGeneric, substitute } from "./generics.ts";
import { exportOf, isIn, meaningOfParts } from "./names.ts";
import type { Session } from "./session.ts";
import {
  type Bindings,
  EXTERNAL_VALUE,
  eitherOf,
  type Instance,
  intersection,
  isFirm,
  isKnown,
  likelier,
  type Meaning,
  MISSING,
  type NamedType,
  NO_BINDINGS,
  outside,
  type Part,
  UNKNOWN_MEANING,
  UNKNOWN_VALUE,
  union,
  type Value,
} from "./values.ts";

const isHook = (name: string): boolean => name.startsWith("@");

/** `receiver` is what `this` stands for in the member's type, when that is more than `value`. */
export function memberOf(session: Session, value: Value, name: string, space?: Space, receiver = value): Meaning {
  switch (value.kind) {
    case "instance":
      return instanceMember(session, value, name, receiver);
    case "class":
      return staticMember(session, value.type, name, space, receiver);
    case "module": {
      const meaning = exportOf(session, value.module, name, space);
      if (meaning.status !== "missing") return meaning;
      return exportOf(session, value.module, HOOKS.anyMember, undefined).status === "missing"
        ? absent(session, name)
        : UNKNOWN_MEANING;
    }
    case "parameter": {
      const meaning = memberOf(session, value.bound, name, space, receiver);
      return meaning.status === "missing" && value.name !== "this" ? UNKNOWN_MEANING : meaning;
    }
    case "typeAlias":
      return aliasMember(session, value, name, space);
    case "union":
      return eitherOf(value.items.map((item) => memberOf(session, item, name, space)));
    case "intersection":
      return commonMember(value.items.map((item) => memberOf(session, item, name, space, receiver)));
    case "tuple":
      return outside(name === HOOKS.element || name === HOOKS.index ? union(value.items) : EXTERNAL_VALUE);
    case "function":
      return session.rules.isUniversalMember?.(name) ? outside(EXTERNAL_VALUE) : UNKNOWN_MEANING;
    case "external":
      return outside(isHook(name) ? UNKNOWN_VALUE : value);
    case "plain":
      return outside(value);
    default:
      return UNKNOWN_MEANING;
  }
}

export function hookOf(session: Session, value: Value, hook: keyof typeof HOOKS): Value {
  return memberOf(session, value, HOOKS[hook]).value();
}

function absent(session: Session, name: string): Meaning {
  return session.rules.isUniversalMember?.(name) ? outside(EXTERNAL_VALUE) : MISSING;
}

function aliasMember(session: Session, alias: Value, name: string, space: Space | undefined): Meaning {
  const aliased = instantiate(session, alias, []);
  const meaning = aliased.kind === "instance" ? staticMember(session, aliased.type, name, space, alias) : MISSING;
  return meaning.status === "resolved" ? meaning : UNKNOWN_MEANING;
}

function commonMember(meanings: readonly Meaning[]): Meaning {
  const resolved = meanings.filter(({ status }) => status === "resolved");
  if (resolved.length <= 1) return resolved[0] ?? meanings.find((each) => isKnown(each.value())) ?? eitherOf(meanings);
  return { ...eitherOf(resolved), value: () => intersection(resolved.map((meaning) => meaning.value())) };
}

interface Found {
  ancestor: Ancestor;
  parts: Part[];
}

/** The first ancestor that declares the member, where one that merely assigns to it yields to any that does more. */
export function findMember(
  line: readonly Ancestor[],
  name: string,
  accepts: (part: Part) => boolean = () => true,
): Found | undefined {
  let weak: Found | undefined;
  for (const ancestor of line) {
    const all = ancestor.members.get(name)?.filter(accepts);
    if (!all?.length) continue;
    const firm = all.length > 1 ? all.filter(({ declaration }) => !declaration.yields) : all;
    const parts = firm.length > 0 ? firm : all;
    if (!parts.every(({ declaration }) => declaration.weak)) return { ancestor, parts };
    weak ??= { ancestor, parts };
  }
  return weak;
}

function instanceMember(session: Session, instance: Instance, name: string, receiver: Value): Meaning {
  const { line: whole, modules, otherwise } = ancestryOf(session, instance.type);
  const line = instance.basesOnly ? whole.slice(1) : whole;
  const accepts = ({ declaration }: Part): boolean => !(session.rules.separateStatics && declaration.static);
  const typed = ({ ancestor, parts }: Found): Meaning => {
    const meaning = meaningOfParts(session, parts, undefined);
    const self = receiver.kind === "instance" && receiver.basesOnly ? { ...receiver, basesOnly: false } : receiver;
    const value = (): Value => withReceiver(meaning.value(), () => inTermsOf(ancestor, instance.bindings), self);
    const { status, targets, renamed } = meaning;
    return {
      status,
      targets,
      value,
      renamed,
      dispatches: !instance.basesOnly,
      doubtful: meaning.doubtful || ancestor.mayBeHidden,
    };
  };
  const found = findMember(line, name, accepts);
  if (found) return typed(found);
  for (const module of isHook(name) ? [] : modules) {
    const meaning = memberOf(session, module, name, "value");
    if (meaning.status === "resolved") return meaning;
  }
  const underlying = underlyingOf(session, instance);
  if (underlying) return session.memo.step(UNKNOWN_MEANING, () => memberOf(session, underlying, name));
  const dynamic = isHook(name) ? undefined : findMember(line, HOOKS.anyMember);
  if (dynamic) return { ...UNKNOWN_MEANING, value: typed(dynamic).value };
  return notDeclared(session, otherwise, name);
}

function notDeclared(session: Session, otherwise: Meaning["status"], name: string): Meaning {
  if (otherwise === "missing") return absent(session, name);
  if (otherwise === "unknown") return UNKNOWN_MEANING;
  return outside(isHook(name) ? UNKNOWN_VALUE : EXTERNAL_VALUE);
}

/** What a type such as `type Names []string` is made of, through any number of such types. */
export function underlyingOf(session: Session, instance: Instance): Value | undefined {
  const seen = new Set<NamedType>();
  let value: Value = instance;
  while (value.kind === "instance") {
    const part: Part | undefined = value.type.parts.find(({ declaration: own }) => own.kind === "class" && own.value);
    if (!part?.declaration.value) break;
    if (seen.has(value.type)) return UNKNOWN_VALUE;
    seen.add(value.type);
    value = substitute(evaluate(session, part.declaration.value, part.context), value.bindings);
  }
  return seen.size > 0 ? value : undefined;
}

function staticMember(
  session: Session,
  type: NamedType,
  name: string,
  space: Space | undefined,
  receiver: Value,
): Meaning {
  const isVisible = ({ declaration }: Part): boolean => declaration.static === true || !session.rules.separateStatics;
  const accepts = (part: Part): boolean => isVisible(part) && isIn(part.declaration, space);
  // The bases are left alone where they can be, since they may be named through this very type: `I extends I.Base`.
  let found = findMember([{ type, bindings: NO_BINDINGS, members: type.members(), depth: 0 }], name, accepts);
  if (!found) {
    if (session.rules.separateStatics && !type.parts.some(({ declaration }) => declaration.kind === "class"))
      return absent(session, name);
    const { line, otherwise } = ancestryOf(session, type);
    found = findMember(line, name, accepts);
    const lent = lentMember(session, line.slice(0, found && line.indexOf(found.ancestor)), name, space, receiver);
    if (lent.status === "resolved" || (!found && lent.status !== "missing")) return lent;
    if (!found) return notDeclared(session, otherwise, name);
  }
  const { members, bindings } = found.ancestor;
  const meaning = meaningOfParts(session, members.get(name)?.filter(isVisible) ?? [], space);
  const isUnbound = found.parts.every(({ declaration }) => declaration.kind === "function" && !declaration.static);
  const value = (): Value => {
    const self: Value =
      receiver.kind === "parameter"
        ? instantiate(session, receiver, [])
        : { kind: "instance", type, bindings: NO_BINDINGS };
    const member = withReceiver(meaning.value(), () => bindings, self);
    return isUnbound && member.kind === "function" ? { ...member, unbound: true } : member;
  };
  return { ...meaning, value, dispatches: receiver.kind === "parameter" };
}

/** The member of the first value that lends its members to one of these types, and has one of that name. */
function lentMember(
  session: Session,
  line: readonly Ancestor[],
  name: string,
  space: Space | undefined,
  receiver: Value,
): Meaning {
  let otherwise = MISSING;
  for (const { declaration, context } of line.flatMap(({ members }) => members.get(HOOKS.lender) ?? [])) {
    const lender = declaration.value ? evaluate(session, declaration.value, context) : UNKNOWN_VALUE;
    const meaning = session.memo.step(MISSING, () => memberOf(session, lender, name, space, receiver));
    if (isFirm(meaning)) return meaning;
    otherwise = likelier(otherwise, meaning);
  }
  return otherwise;
}

function withReceiver(member: Value, bindings: () => Bindings, self: Value): Value {
  return isGeneric(member) ? substitute(member, new Map(bindings()).set("this", self)) : member;
}
