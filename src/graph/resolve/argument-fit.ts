// How well arguments fit parameters, in a language with nominal types. This ranks overloads, and checks nothing.
import { type Applied, type Expr, HOOKS, type Parameter } from "../../syntax/facts/form.ts";
import { ancestryOf } from "./ancestry.ts";
import { functionsOf, paired, parameterType } from "./calls.ts";
import { evaluate } from "./evaluate.ts";
import { hookOf } from "./members.ts";
import type { Session } from "./session.ts";
import type { Context } from "./source-file.ts";
import { type FunctionValue, type Instance, isKnown, sameType, type Value } from "./values.ts";

/** Higher is better. A subtype or a widening loses one for each step. */
export const FIT = { no: 0, anything: 1, generic: 2, maybe: 3, related: 90, same: 100 } as const;

const DEEPEST_ELEMENT = 3;

function isLibrary({ type }: Instance): boolean {
  return !type.parts[0].context.file;
}

/** A library type with no members stands for any type from outside the tree. */
function isOpaque(instance: Instance): boolean {
  return isLibrary(instance) && instance.type.members().size === 0;
}

function isClosed(instance: Instance): boolean {
  return instance.type.members().has(HOOKS.widens);
}

/** The name that a declared type was written with, which is all that is known of one from outside the tree. */
function spellingOf(expr: Expr): string | undefined {
  const written = expr.op === "first" ? expr.items[0] : expr;
  return written?.op === "instance" && "name" in written.of ? written.of.name : undefined;
}

function functionFit(session: Session, wanted: Instance, given: FunctionValue): number {
  const [signature] = functionsOf(session, wanted, false).flatMap(({ signatures }) => signatures);
  const [offered] = given.signatures;
  if (!signature) return isOpaque(wanted) || wanted.type.parts[0].declaration.kind === "interface" ? FIT.maybe : FIT.no;
  return !offered || offered.parameters.length === signature.parameters.length ? FIT.related : FIT.no;
}

function instanceFit(session: Session, wanted: Instance, given: Instance, depth: number): number {
  if (isOpaque(wanted) && isLibrary(given) && isClosed(given)) return FIT.no;
  if (isOpaque(wanted))
    return isLibrary(given) || ancestryOf(session, given.type).otherwise !== "missing" ? FIT.maybe : FIT.no;
  const elements = isLibrary(wanted) && depth < DEEPEST_ELEMENT ? [wanted, given] : [];
  const [wantedElement, givenElement] = elements.map((each) => hookOf(session, each, "element"));
  const holdsElements = wantedElement && givenElement && isKnown(wantedElement) && isKnown(givenElement);
  if (holdsElements && fitOf(session, wantedElement, givenElement, depth + 1) === FIT.no) return FIT.no;
  const { line, otherwise } = ancestryOf(session, given.type);
  const ancestor = line.find(({ type }) => sameType(type, wanted.type));
  if (ancestor) return ancestor.depth === 0 ? FIT.same : FIT.related - ancestor.depth;
  if (!isLibrary(wanted)) return otherwise === "unknown" ? FIT.maybe : FIT.no;
  const wider = isClosed(given) ? hookOf(session, given, "widens") : undefined;
  const steps = wider?.kind === "tuple" ? wider.items : [];
  const step = steps.findIndex((item) => item.kind === "instance" && sameType(item.type, wanted.type));
  if (step >= 0) return FIT.related - step;
  if (isClosed(wanted) || otherwise === "missing") return FIT.no;
  if (holdsElements) return FIT.related / 2;
  const areCollections = [wanted, given].every(({ type }) => type.members().has(HOOKS.element));
  return isLibrary(given) && !isOpaque(given) && !areCollections ? FIT.no : FIT.maybe;
}

function fitOf(session: Session, wanted: Value, given: Value, depth = 0): number {
  if (given.kind === "parameter") {
    if (wanted.kind === "parameter") return FIT.generic;
    return fitOf(session, wanted, isKnown(given.bound) ? given.bound : { kind: "plain" }, depth);
  }
  if (given.kind !== "instance" && given.kind !== "function" && given.kind !== "plain") return FIT.maybe;
  if (wanted.kind === "plain") return given.kind === "plain" ? FIT.same : FIT.anything;
  if (wanted.kind === "parameter")
    return wanted.bound.kind === "instance" ? fitOf(session, wanted.bound, given, depth) : FIT.generic;
  if (wanted.kind !== "instance") return FIT.maybe;
  if (given.kind === "instance") return instanceFit(session, wanted, given, depth);
  return given.kind === "function" ? functionFit(session, wanted, given) : FIT.no;
}

/** One figure for each argument. */
export function fitsOf(session: Session, callee: FunctionValue, expr: Applied, context: Context): number[] {
  const [signature] = callee.signatures;
  if (!signature) return [];
  const fitFor = ([argument, parameter]: [Expr, Parameter]): number => {
    const [wanted, given] = [parameterType(session, callee, parameter), evaluate(session, argument, context)];
    const isNamesake = wanted.kind === "instance" && isOpaque(wanted) && spellingOf(argument) !== undefined;
    const fit =
      isNamesake && spellingOf(argument) === spellingOf(parameter.type) ? FIT.same : fitOf(session, wanted, given);
    if (!parameter.variadic || given.kind !== "instance" || !isClosed(given)) return fit;
    // An array may be passed in place of all the remaining arguments.
    const element = hookOf(session, given, "element");
    return isKnown(element) || element.kind === "plain" ? Math.max(fit, fitOf(session, wanted, element)) : fit;
  };
  const fits = paired(callee, signature, expr).map(fitFor);
  // Among equals, the overload that needs no default, packing or inference wins.
  const { parameters, typeParameters } = signature;
  const isPacked = parameters.some(({ variadic }) => variadic);
  const effort = 4 * Number(isPacked) + 2 * Number(parameters.length > fits.length) + Number(!!typeParameters);
  return [...fits, FIT.related - effort];
}

/** Whether a call surely prefers the overload with the first figures. One that may not fit beats none that does. */
export function beats(ours: readonly number[], theirs: readonly number[]): boolean {
  const pairs = ours.slice(0, -1).map((fit, at) => [fit, theirs[at] ?? FIT.no] as const);
  if (pairs.some(([own, other]) => own < other || (own === FIT.maybe && other !== FIT.maybe))) return false;
  if (pairs.some(([own, other]) => own > other)) return true;
  return pairs.every(([own]) => own !== FIT.maybe) && (ours.at(-1) ?? 0) > (theirs.at(-1) ?? 0);
}

function areSameType(session: Session, near: Value, far: Value, depth = 0): boolean {
  if (far.kind === "unknown" || near.kind === "unknown") return true;
  if (near.kind !== "instance" || far.kind !== "instance") return near.kind === far.kind;
  if (!sameType(near.type, far.type)) return false;
  const isWithin = ([name, value]: [string, Value]): boolean =>
    areSameType(session, value, far.bindings.get(name) ?? value, depth + 1);
  return depth >= DEEPEST_ELEMENT || [...near.bindings].every(isWithin);
}

/** Whether `near` overrides or hides `far`, as far as their parameters tell. */
export function haveSameParameters(session: Session, near: FunctionValue, far: FunctionValue): boolean {
  const [ours = [], theirs = []] = [near, far].map(({ signatures }) => signatures[0]?.parameters);
  const isSame = (own: Parameter, at: number): boolean => {
    const other = theirs[at];
    if (!other || !own.variadic !== !other.variadic) return false;
    const [left, right] = [spellingOf(own.type), spellingOf(other.type)];
    if (left !== undefined && right !== undefined && left !== right) return false;
    return areSameType(session, parameterType(session, near, own), parameterType(session, far, other));
  };
  return ours.length === theirs.length && ours.every(isSame);
}
