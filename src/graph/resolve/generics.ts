// Puts types in for type parameters, and works out which to put in.
import { HOOKS } from "../../syntax/facts/form.ts";
import { ancestryOf, inTermsOf } from "./ancestry.ts";
import { functionsOf, parameterType, resultType } from "./calls.ts";
import { hookOf, memberOf } from "./members.ts";
import type { Session } from "./session.ts";
import {
  type Bindings,
  type Derivation,
  type FunctionValue,
  type Instance,
  intersection,
  isKnown,
  NO_BINDINGS,
  sameType,
  UNKNOWN_VALUE,
  union,
  type Value,
} from "./values.ts";

/** Generic types can double in size at each step, so one substitution or inference visits only so many of their parts. */
const BUDGET = 300;
const DEEPEST_INFERENCE = 5;
const MOST_DERIVATIONS = 4;

export function classOf(value: Value): Value {
  if (value.kind === "instance") return { kind: "class", type: value.type };
  if (value.kind === "parameter") return { ...value, bound: classOf(value.bound), isClass: true };
  if (value.kind === "union") return union(value.items.map(classOf));
  return isKnown(value) ? UNKNOWN_VALUE : value;
}

/** Whether a value mentions a type parameter, as far as can be told without evaluating more. */
export function isGeneric(value: Value, depth = 0): boolean {
  if (value.kind === "parameter" || value.kind === "function" || depth > 3) return true;
  if (value.kind === "instance") {
    return (
      value.type.parts[0].declaration.name === "" ||
      [...value.bindings.values()].some((each) => isGeneric(each, depth + 1))
    );
  }
  return "items" in value && value.items.some((item) => isGeneric(item, depth + 1));
}

export function substitute(root: Value, bindings: Bindings): Value {
  if (bindings.size === 0) return root;
  let budget = BUDGET;

  const within = (own: Bindings, inherited: Bindings): Bindings => {
    const merged = new Map(inherited);
    for (const [name, value] of own) merged.set(name, visit(value));
    return merged;
  };

  function visit(value: Value): Value {
    if (budget-- < 0) return UNKNOWN_VALUE;
    switch (value.kind) {
      case "parameter": {
        const given = bindings.get(value.name);
        if (!given) return value;
        if (given.kind === "unknown") return value.bound;
        if (value.steps) return value.steps.reduce((owner, step) => derived(owner, step, bindings), given);
        return value.isClass ? classOf(given) : given;
      }
      case "instance": {
        // An anonymous type has no parameters of its own, and mentions those of whatever is around it.
        const isAnonymous = value.type.parts[0].declaration.name === "";
        if (!isAnonymous && value.bindings.size === 0) return value;
        return { ...value, bindings: within(value.bindings, isAnonymous ? bindings : NO_BINDINGS) };
      }
      case "function":
        return { ...value, bindings: within(value.bindings, bindings) };
      case "tuple":
        return { kind: "tuple", items: value.items.map(visit) };
      case "union":
        return union(value.items.map(visit));
      case "intersection":
        return intersection(value.items.map(visit));
      default:
        return value;
    }
  }

  return visit(root);
}

/** Applies `step` now, or if `value` is still a type parameter, once that is given. */
export function derived(value: Value, step: Derivation, bindings = NO_BINDINGS): Value {
  if (value.kind !== "parameter" || value.isClass) return step(value, bindings);
  const bound = step(value.bound, bindings);
  const steps = [...(value.steps ?? []), step];
  return steps.length > MOST_DERIVATIONS ? bound : { kind: "parameter", name: value.name, bound, steps };
}

/** The type arguments that `actual` has as an instance of `wanted`'s type, if it is one. */
export function argumentsAs(session: Session, actual: Value, wanted: Instance): Bindings | undefined {
  if (actual.kind !== "instance") return undefined;
  if (sameType(actual.type, wanted.type)) return actual.bindings;
  const ancestor = ancestryOf(session, actual.type).line.find(({ type }) => sameType(type, wanted.type));
  return ancestor && inTermsOf(ancestor, actual.bindings);
}

/** Adds to `found` what the type parameters in `pattern` must be for it to describe `actual`. The first finding stays. */
export function infer(session: Session, rootPattern: Value, rootActual: Value, found: Map<string, Value>): void {
  let budget = BUDGET;

  function match(pattern: Value, actual: Value, depth: number): void {
    if (depth > DEEPEST_INFERENCE || budget-- < 0 || actual.kind === "unknown" || actual.kind === "nothing") return;
    if (pattern.kind === "parameter") {
      if (!found.has(pattern.name) && !pattern.steps)
        bind(pattern.name, pattern.isClass ? valueOfClass(actual) : actual);
    } else if (pattern.kind === "union" || pattern.kind === "intersection") {
      // In `T | Promise<T>`, the bare parameter would take anything, so it goes last.
      const isBare = (item: Value): number => Number(item.kind === "parameter");
      for (const item of pattern.items.toSorted((left, right) => isBare(left) - isBare(right)))
        match(item, actual, depth);
    } else if (actual.kind === "union" || actual.kind === "intersection") {
      for (const item of actual.items) match(pattern, item, depth);
    } else if (actual.kind === "parameter") match(pattern, actual.bound, depth + 1);
    else if (pattern.kind === "instance") matchInstance(pattern, actual, depth + 1);
    else if (pattern.kind === "function") matchFunction(pattern, actual, depth + 1);
    else if (pattern.kind === "tuple" && actual.kind === "tuple") {
      for (const [at, item] of pattern.items.entries()) match(item, actual.items[at] ?? UNKNOWN_VALUE, depth + 1);
    }
  }

  function bind(name: string, value: Value): void {
    if (value.kind !== "unknown") found.set(name, value);
  }

  function matchInstance(pattern: Instance, actual: Value, depth: number): void {
    if (pattern.bindings.size === 0 && pattern.type.parts[0].declaration.name !== "") return;
    const [{ declaration, context }] = pattern.type.parts;
    const given = argumentsAs(session, actual, pattern);
    if (given) {
      for (const [name, value] of pattern.bindings) match(value, given.get(name) ?? UNKNOWN_VALUE, depth);
    } else if (!context.file && actual.kind !== "function") {
      for (const hook of ["element", "awaited"] as const) {
        match(hookOf(session, pattern, hook), hookOf(session, actual, hook), depth);
      }
    } else if (actual.kind === "function" || actual.kind === "class") {
      for (const callable of functionsOf(session, pattern, actual.kind === "class"))
        matchFunction(callable, actual, depth);
    } else if (actual.kind === "instance" && actual.type.parts[0].declaration.name === "") {
      for (const { name } of declaration.members ?? []) {
        if (name === HOOKS.anyMember) continue;
        const own = memberOf(session, actual, name);
        if (own.status === "resolved") match(memberOf(session, pattern, name).value(), own.value(), depth);
      }
    }
  }

  function matchFunction(pattern: FunctionValue, actual: Value, depth: number): void {
    const [wanted] = pattern.signatures;
    if (wanted && actual.kind === "class") match(resultType(session, pattern, wanted), valueOfClass(actual), depth);
    const [callable] = actual.kind === "class" ? [] : functionsOf(session, actual, false);
    const offered = callable?.signatures.at(-1);
    if (!wanted || !callable || !offered) return;
    match(resultType(session, pattern, wanted), resultType(session, callable, offered), depth);
    for (const [at, parameter] of wanted.parameters.entries()) {
      const own = offered.parameters[at];
      if (own) match(parameterType(session, pattern, parameter), parameterType(session, callable, own), depth);
    }
  }

  match(rootPattern, rootActual, 0);
}

function valueOfClass(value: Value): Value {
  if (value.kind === "parameter" && value.isClass)
    return { ...value, bound: valueOfClass(value.bound), isClass: false };
  return value.kind === "class" ? { kind: "instance", type: value.type, bindings: NO_BINDINGS } : UNKNOWN_VALUE;
}
