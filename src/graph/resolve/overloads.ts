// Picks among overloads that are symbols of their own, inherited ones and extension methods included.
import { type Applied, EXTENSIONS, type Signature } from "../../syntax/facts/form.ts";
import { type Ancestor, ancestryOf, inTermsOf } from "./ancestry.ts";
import { beats, FIT, fitsOf, haveSameParameters } from "./argument-fit.ts";
import { parameterType, takes } from "./calls.ts";
import { evaluate, meaningOf } from "./evaluate.ts";
import { infer } from "./generics.ts";
import { memberOf } from "./members.ts";
import { openedBy } from "./names.ts";
import type { Session } from "./session.ts";
import type { Context } from "./source-file.ts";
import {
  type Bindings,
  type FunctionValue,
  type Meaning,
  MISSING,
  type NamedType,
  NO_BINDINGS,
  type Part,
  sameType,
  UNKNOWN_MEANING,
  union,
  type Value,
} from "./values.ts";

interface Candidate {
  part: Part;
  callee: FunctionValue;
  signature: Signature;
  /** How far away it is declared. A nearer one with the same parameters hides it. */
  distance: number;
}

interface Choice {
  best: Candidate[];
  /** Whether the arguments are known to fit, and not merely not known to misfit. */
  isSure(position: number): boolean;
}

function candidatesOf(parts: readonly Part[], distance: number, bindings: Bindings): Candidate[] {
  return parts.flatMap((part) => {
    const { kind, value } = part.declaration;
    const [signature] = kind === "function" && value?.op === "function" ? value.signatures : [];
    if (!signature) return [];
    const callee: FunctionValue = { kind: "function", signatures: [signature], context: part.context, bindings };
    return { part, callee, signature, distance };
  });
}

/** The value in which a member, or a bare name that stands for one, is found. */
function ownerOf(session: Session, { of }: Applied, context: Context): Value | undefined {
  for (let at = of; at.op === "member" || at.op === "scoped"; at = at.otherwise) {
    const owner = evaluate(session, at.of, context);
    if (at.op === "member" || memberOf(session, owner, at.name).status === "resolved") return owner;
  }
  return undefined;
}

function inheritedCandidates(session: Session, owner: Value | undefined, name: string): Candidate[] {
  const typed = owner?.kind === "parameter" ? owner.bound : owner;
  if (!owner || (typed?.kind !== "instance" && typed?.kind !== "class")) return [];
  const [bindings, skipped] = typed.kind === "instance" ? [typed.bindings, typed.basesOnly] : [NO_BINDINGS, false];
  const within = (ancestor: Ancestor): Bindings => new Map(inTermsOf(ancestor, bindings)).set("this", owner);
  const { line } = ancestryOf(session, typed.type);
  const start = skipped ? 1 : 0;
  return line
    .slice(start, session.rules.constructorNames.includes(name) ? start + 1 : undefined)
    .flatMap((ancestor, distance) => {
      const parts = ancestor.members.get(name);
      return parts ? candidatesOf(parts, distance, within(ancestor)) : [];
    });
}

function choose(session: Session, all: readonly Candidate[], expr: Applied, context: Context): Choice {
  const { args, keywords = [], typeArity } = expr;
  const isCallable = ({ signature }: Candidate): boolean =>
    takes(signature, args.length) &&
    keywords.every((keyword) => signature.parameters.some(({ name }) => name === keyword)) &&
    (typeArity === undefined || signature.typeParameters?.length === typeArity);
  const callable = all.filter(isCallable);
  const isHidden = (far: Candidate): boolean =>
    callable.some((near) => near.distance < far.distance && haveSameParameters(session, near.callee, far.callee));
  const visible = callable.filter((candidate) => !isHidden(candidate));
  // Most names have one meaning, which then does not depend on the arguments' types.
  if (visible.length <= 1 && !expr.scopes) return { best: visible, isSure: () => true };
  const fitting = visible
    .map((candidate) => ({ candidate, fits: fitsOf(session, candidate.callee, expr, context) }))
    .filter(({ fits }) => !fits.includes(FIT.no));
  const best = fitting.filter(({ fits }) => !fitting.some((other) => beats(other.fits, fits)));
  return {
    // A conversion that is not modelled may be what makes the call valid.
    best: best.length > 0 || expr.scopes ? best.map(({ candidate }) => candidate) : visible,
    isSure: (position) => best.every(({ fits }) => fits[position] !== FIT.maybe),
  };
}

function meaningOfChoice(named: Meaning, best: readonly Candidate[], isDoubtful: boolean): Meaning {
  return {
    ...named,
    status: "resolved",
    targets: best.map(({ part }) => part),
    value: () => union(best.map(({ callee }) => callee)),
    doubtful: isDoubtful,
  };
}

function isSameScope(left: Value, right: Value): boolean {
  if (left.kind === "class" && right.kind === "class") return sameType(left.type, right.type);
  return left.kind === "module" && right.kind === "module" && left.module === right.module;
}

/** An extension method as its caller sees it: without the first parameter, and with what the receiver settles. */
function boundTo(session: Session, receiver: Value, candidate: Candidate): Candidate {
  const [first, ...parameters] = candidate.signature.parameters;
  const bindings = new Map<string, Value>();
  if (first) infer(session, parameterType(session, candidate.callee, first), receiver, bindings);
  const typeParameters = candidate.signature.typeParameters?.map((each) =>
    bindings.has(each.name) ? { ...each, name: "" } : each,
  );
  const signatures = [{ ...candidate.signature, parameters, typeParameters }];
  return { ...candidate, callee: { ...candidate.callee, signatures, bindings } };
}

function extensionMeaning(session: Session, expr: Applied, context: Context): Meaning | undefined {
  const { of, scopes } = expr;
  if (!scopes || of.op !== "member" || !context.file) return undefined;
  const parts = session.declaredIn(EXTENSIONS, expr.name);
  if (parts.length === 0) return undefined;
  const inView = [...scopes.map((scope) => [evaluate(session, scope, context)]), [...openedBy(session, context.file)]];
  const all = parts.flatMap((part) => {
    const homes = (part.declaration.bases ?? []).map((home) => evaluate(session, home, part.context));
    const distance = inView.findIndex((level) => level.some((scope) => homes.some((home) => isSameScope(scope, home))));
    return distance < 0 ? [] : candidatesOf([part], distance, NO_BINDINGS);
  });
  const { best, isSure } = choose(session, all, { ...expr, args: [of.of, ...expr.args] }, context);
  if (best.length === 0) return undefined;
  const receiver = evaluate(session, of.of, context);
  const bound = best.map((candidate) => boundTo(session, receiver, candidate));
  return meaningOfChoice(MISSING, bound, !isSure(0));
}

export function appliedMeaning(session: Session, expr: Applied, context: Context): Meaning {
  const named = meaningOf(session, expr.of, context);
  if (named.status !== "resolved") return extensionMeaning(session, expr, context) ?? named;
  const inherited = inheritedCandidates(session, ownerOf(session, expr, context), expr.name);
  const all = inherited.length > 0 ? inherited : candidatesOf(named.targets, 0, NO_BINDINGS);
  const { best } = choose(session, all, { ...expr, scopes: undefined }, context);
  if (best.length > 0) return meaningOfChoice(named, best, inherited.length === 0 && named.doubtful === true);
  // A lone method stays the target of a call that does not fit it, so that a merge can say what changed.
  const lost = all.length > 1 ? MISSING : named;
  return (
    extensionMeaning(session, expr, context) ?? (all.length > 0 ? (outsideOf(session, expr, context) ?? lost) : named)
  );
}

/** What a base from outside the tree may have under the name, when none of the tree's overloads takes the call. */
function outsideOf(session: Session, expr: Applied, context: Context): Meaning | undefined {
  const owner = ownerOf(session, expr, context);
  const typed = owner?.kind === "parameter" ? owner.bound : owner;
  if (typed?.kind !== "instance" || session.rules.constructorNames.includes(expr.name)) return undefined;
  const { otherwise } = ancestryOf(session, typed.type);
  return otherwise === "missing" && !session.rules.isUniversalMember?.(expr.name) ? undefined : UNKNOWN_MEANING;
}

/** Those of a type's constructors that the arguments fit best. */
export function bestConstructors(session: Session, parts: readonly Part[], expr: Applied, context: Context): Part[] {
  return choose(session, candidatesOf(parts, 0, NO_BINDINGS), expr, context).best.map(({ part }) => part);
}

/** Tells the methods above `type` that have the parameters of `expr.signature`. */
export function matcherOf(session: Session, type: NamedType, expr: Applied, context: Context): (part: Part) => boolean {
  const signatures = expr.signature ? [expr.signature] : [];
  const own: FunctionValue = { kind: "function", signatures, context, bindings: NO_BINDINGS };
  return (part) => {
    const holder = ancestryOf(session, type).line.find(({ members }) => members.get(expr.name)?.includes(part));
    return candidatesOf([part], 0, holder?.bindings ?? NO_BINDINGS).some(({ callee }) =>
      haveSameParameters(session, own, callee),
    );
  };
}
