// The edges that a declaration has without naming their targets: to what it overrides, and to what it satisfies.
import type { Signature } from "../../syntax/facts/form.ts";
import { baseTag, methodTag, splitEntry } from "../../syntax/facts/stored.ts";
import { type Ancestry, ancestryOf, isInterface, typeParametersOf } from "./ancestry.ts";
import { evaluate, instantiate } from "./evaluate.ts";
import { nameKey } from "./keys.ts";
import { findMember } from "./members.ts";
import { exportOf, lookUp } from "./names.ts";
import type { Session } from "./session.ts";
import { type NamedType, type Part, sameType } from "./values.ts";

export interface Inherited {
  target: Part;
  kind: "extends" | "implements";
  exact: boolean;
}

/** Tells, among the overloads of a name, those that a method can stand in for. */
type Matcher = (part: Part) => boolean;

export interface Contract {
  type: NamedType;
  exact: boolean;
}

function declarationsTagged(session: Session, tag: string): Part[] {
  return session.memo.ask(session.taggedParts, tag, [], () =>
    session.tagged(tag).flatMap(({ file, entry }) => {
      const { name, module = session.rules.moduleOf(file) } = splitEntry(entry);
      session.memo.note(nameKey(module, name));
      return file.partsAt(entry).filter(({ declaration }) => declaration.kind !== "part");
    }),
  );
}

/** The whole types that some declarations belong to. This loads their modules, so callers rule out what they can first. */
function typesOf(session: Session, parts: readonly Part[]): NamedType[] {
  session.prefetch(parts.flatMap(({ context: { file } }) => (file ? session.rules.moduleOf(file) : [])));
  return parts.flatMap(({ declaration, context: { file } }) => {
    const { name, module } = declaration;
    const meaning =
      module === undefined ? file && lookUp(session, file, name, "type") : exportOf(session, module, name, "type");
    const instance = meaning && instantiate(session, meaning.value(), []);
    return instance?.kind === "instance" ? [instance.type] : [];
  });
}

function derivedFrom(session: Session, { parts: [{ declaration }] }: NamedType): Part[] {
  return declarationsTagged(session, baseTag(declaration.name));
}

function methodsOf(ancestry: Ancestry): ReadonlyMap<string, Part> {
  if (ancestry.methods) return ancestry.methods;
  const methods = new Map<string, Part>();
  ancestry.methods = methods;
  for (const { members } of ancestry.line) {
    for (const [name, [part]] of members)
      if (part?.declaration.kind === "function" && !methods.has(name)) methods.set(name, part);
  }
  return methods;
}

function signatureOf({ declaration: { value } }: Part): Signature | undefined {
  return value?.op === "function" ? value.signatures[0] : undefined;
}

/** Fingerprints leave packages out, so two types of one name are told apart here. */
function namesOtherTypes(session: Session, own: Part, wanted: Part): boolean {
  const [ours = [], theirs = []] = [own, wanted].map((part) => {
    const signature = signatureOf(part);
    const types = signature ? [...signature.parameters.map(({ type }) => type), signature.result] : [];
    return types.map((type) => evaluate(session, type, part.context));
  });
  return ours.some((left, at) => {
    const right = theirs[at];
    return (
      left.kind === "instance" &&
      right?.kind === "instance" &&
      left.type.parts[0].declaration.name !== "" &&
      !sameType(left.type, right.type)
    );
  });
}

function standsIn({ rules }: Session, own: Part | undefined, wanted: Part, isGeneric: boolean): boolean {
  if (!own?.context.file || !wanted.context.file) return false;
  if (
    wanted.declaration.visibility === "module" &&
    rules.moduleOf(own.context.file) !== rules.moduleOf(wanted.context.file)
  )
    return false;
  const [ours, theirs] = [signatureOf(own), signatureOf(wanted)];
  return isGeneric && theirs?.fingerprint
    ? ours?.parameters.length === theirs.parameters.length
    : ours?.fingerprint === theirs?.fingerprint;
}

/** The interfaces that a type satisfies by having their methods. */
export function contractsOf(session: Session, type: NamedType): Contract[] {
  return session.memo.ask(session.contracts, type, [], () => {
    const own = ancestryOf(session, type);
    const methods = methodsOf(own);
    const tags = [...methods.keys()].map(methodTag);
    session.catalog.prefetchTags(tags);
    const mayFit = ({ declaration: { kind, members = [] } }: Part): boolean =>
      kind === "interface" && members.every((member) => member.kind !== "function" || methods.has(member.name));
    const candidates = new Set(
      typesOf(session, tags.flatMap((tag) => declarationsTagged(session, tag)).filter(mayFit)),
    );
    const contracts: Contract[] = [];
    for (const candidate of candidates) {
      if (!isInterface(candidate) || sameType(candidate, type)) continue;
      const ancestry = ancestryOf(session, candidate);
      if (methodsOf(ancestry).size > methods.size) continue;
      const wanted = [...methodsOf(ancestry)];
      if (!wanted.every(([name]) => methods.has(name))) continue;
      const isGeneric = [...own.line, ...ancestry.line].some((ancestor) => typeParametersOf(ancestor.type).length > 0);
      if (!wanted.every(([name, part]) => standsIn(session, methods.get(name), part, isGeneric))) continue;
      const isChecked = !isGeneric && wanted.every(([, part]) => signatureOf(part)?.fingerprint);
      if (isChecked && wanted.some(([name, part]) => namesOtherTypes(session, methods.get(name) ?? part, part)))
        continue;
      contracts.push({ type: candidate, exact: isChecked && ancestry.otherwise === "missing" });
      // An interface that only embeds others has no method to be found by.
      for (const wider of typesOf(session, derivedFrom(session, candidate).filter(mayFit))) candidates.add(wider);
    }
    return contracts;
  });
}

/** The methods called `name` that calls on a `type` may be made through. */
function declaredAbove(session: Session, type: NamedType, name: string, matches: Matcher): Inherited[] {
  const inheritedFrom = (base: NamedType, exact: boolean): Inherited[] => {
    const found = findMember(
      ancestryOf(session, base).line,
      name,
      (part) => part.declaration.symbol !== undefined && !part.declaration.final && matches(part),
    );
    if (!found) return [];
    const kind = isInterface(found.ancestor.type) && !isInterface(type) ? "implements" : "extends";
    return found.parts.map((target) => ({ target, kind, exact }));
  };
  const bases = session.rules.virtualMethods ? ancestryOf(session, type).bases : [];
  const contracts = session.rules.structuralInterfaces && !isInterface(type) ? contractsOf(session, type) : [];
  return [
    ...bases.flatMap((base) => inheritedFrom(base.type, true)),
    ...contracts.flatMap((contract) => inheritedFrom(contract.type, contract.exact)),
  ];
}

/** What a method overrides or implements, in its own type or in one that inherits it and adds an interface. */
export function overriddenBy(
  session: Session,
  type: NamedType,
  name: string,
  matches: Matcher = () => true,
): Inherited[] {
  if (session.rules.constructorNames.includes(name)) return [];
  const found = declaredAbove(session, type, name, matches);
  const heirs = new Set(isInterface(type) ? [] : [type]);
  for (const ancestor of heirs) {
    for (const heir of typesOf(session, derivedFrom(session, ancestor))) {
      const inherited = heirs.has(heir) ? undefined : findMember(ancestryOf(session, heir).line, name);
      if (!inherited || !sameType(inherited.ancestor.type, type)) continue;
      heirs.add(heir);
      found.push(...declaredAbove(session, heir, name, matches));
    }
  }
  return found.filter(({ target }) => !type.parts.some(({ declaration }) => declaration === target.owner?.declaration));
}
