// Evaluates expressions. Type parameters stay open here, so that one answer serves every use of a declaration.
import { type Expr, HOOKS, type Space, type TypeParameter, UNKNOWN } from "../../syntax/facts/form.ts";
import { ancestryOf, typeParametersOf } from "./ancestry.ts";
import { callResult, expectedArgument, functionsOf, guarded, parameterAt, resultType } from "./calls.ts";
import { classOf, derived, infer, substitute } from "./generics.ts";
import { includedMeaning } from "./includes.ts";
import { findMember, hookOf, memberOf } from "./members.ts";
import { importOf, lookUp, meaningOfParts } from "./names.ts";
import { appliedMeaning } from "./overloads.ts";
import type { Session } from "./session.ts";
import type { Context } from "./source-file.ts";
import {
  type Bindings,
  intersection,
  isKnown,
  type Meaning,
  NO_BINDINGS,
  NO_VALUE,
  PLAIN_VALUE,
  UNKNOWN_MEANING,
  UNKNOWN_VALUE,
  union,
  type Value,
} from "./values.ts";

/** What an expression names. `space` is that of the use, for an alias that leaves it open. */
export function meaningOf(session: Session, expr: Expr, context: Context, space?: Space): Meaning {
  const { file } = context;
  switch (expr.op) {
    case "name":
      return file ? lookUp(session, file, expr.name, expr.space ?? space) : UNKNOWN_MEANING;
    case "module":
      return file ? importOf(session, expr.specifier, file) : UNKNOWN_MEANING;
    case "applied":
      return session.memo.ask(context.meaningsIn(), expr, UNKNOWN_MEANING, () =>
        appliedMeaning(session, expr, context),
      );
    case "included":
      return file ? includedMeaning(session, expr, file) : UNKNOWN_MEANING;
    case "member":
    case "scoped": {
      const table = context.meaningsIn(expr.space ?? space);
      return session.memo.ask(table, expr, UNKNOWN_MEANING, () =>
        selected(session, expr, context, expr.space ?? space),
      );
    }
    default: {
      const value = evaluate(session, expr, context);
      const named = value.kind === "parameter" ? value.bound : value;
      if (named.kind !== "class")
        return {
          ...UNKNOWN_MEANING,
          status: isKnown(named) || named.kind === "unknown" ? "unknown" : "external",
          value: () => value,
        };
      return { ...meaningOfParts(session, named.type.parts, undefined), value: () => value, renamed: true };
    }
  }
}

function selected(
  session: Session,
  expr: Expr & { op: "member" | "scoped" },
  context: Context,
  space?: Space,
): Meaning {
  const owner = evaluate(session, expr.of, context);
  const isLostModule = expr.of.op === "module" && meaningOf(session, expr.of, context).status === "missing";
  const member = isLostModule ? meaningOf(session, expr.of, context) : memberOf(session, owner, expr.name, space);
  if (expr.op === "member" || member.status === "resolved") return member;
  const outer = meaningOf(session, expr.otherwise, context, space);
  return outer.status === "missing" ? member : outer;
}

export function evaluate(session: Session, expr: Expr, context: Context): Value {
  switch (expr.op) {
    case "unknown":
      return UNKNOWN_VALUE;
    case "nothing":
      return NO_VALUE;
    case "plain":
      return PLAIN_VALUE;
    case "typeParameter":
      if (!expr.bound) return { kind: "parameter", name: expr.name, bound: UNKNOWN_VALUE };
      break;
    case "function":
      return { kind: "function", signatures: expr.signatures, context, bindings: NO_BINDINGS };
  }
  return session.memo.ask(context.values, expr, UNKNOWN_VALUE, () => compute(session, expr, context));
}

function compute(session: Session, expr: Expr, context: Context): Value {
  const of = (inner: Expr): Value => evaluate(session, inner, context);
  switch (expr.op) {
    case "builtin": {
      const type = meaningOfParts(session, session.library().get(expr.name) ?? [], undefined).value();
      return type.kind === "function" ? type : instantiate(session, type, expr.args?.map(of) ?? []);
    }
    case "instance":
      return instantiate(session, of(expr.of), expr.args?.map(of) ?? []);
    case "classOf":
      return classOf(of(expr.of));
    case "unwrapped":
      return awaited(session, of(expr.of));
    case "super": {
      const self = of(expr.of);
      const instance = self.kind === "parameter" ? self.bound : self;
      return instance.kind === "instance" ? { ...instance, basesOnly: true } : UNKNOWN_VALUE;
    }
    case "typeParameter":
      return { kind: "parameter", name: expr.name, bound: of(expr.bound ?? UNKNOWN) };
    case "call":
      return callResult(session, of(expr.callee), { call: expr, context });
    case "argument":
      return expr.call.op === "call"
        ? expectedArgument(session, { call: expr.call, context }, expr.position, expr.keyword)
        : UNKNOWN_VALUE;
    case "parameter":
      return parameterAt(session, of(expr.of), expr.position);
    case "item":
      return itemOf(session, of(expr.of), expr.position);
    case "indexed":
      return derived(of(expr.of), (owner) =>
        session.memo.step(UNKNOWN_VALUE, () => memberOf(session, owner, expr.name).value()),
      );
    case "conditional":
      return derived(of(expr.of), (checked, bindings) =>
        session.memo.step(UNKNOWN_VALUE, () => conditional(session, checked, expr, context, bindings)),
      );
    case "guarded":
      return guarded(session, of(expr.of), of(expr.guard));
    case "shape":
      return meaningOfParts(session, [{ declaration: expr.declaration, context }], undefined).value();
    case "tuple":
      return { kind: "tuple", items: expr.items.map(of) };
    case "union":
      return union(expr.items.map(of));
    case "intersection":
      return intersection(expr.items.map(of));
    case "first":
      return firstKnown(expr.items, of);
    default:
      return meaningOf(session, expr, context).value();
  }
}

function firstKnown(items: readonly Expr[], of: (expr: Expr) => Value): Value {
  let otherwise = UNKNOWN_VALUE;
  for (const item of items) {
    const value = of(item);
    if (isKnown(value)) return value;
    if (otherwise.kind === "unknown") otherwise = value;
  }
  return otherwise;
}

function conditional(
  session: Session,
  checked: Value,
  expr: Expr & { op: "conditional" },
  context: Context,
  bindings: Bindings,
): Value {
  const of = (inner: Expr): Value => evaluate(session, inner, context);
  const inferred = new Map<string, Value>();
  infer(session, of(expr.pattern), checked, inferred);
  const options = inferred.size > 0 ? of(expr.fitting) : union([of(expr.fitting), of(expr.otherwise)]);
  return substitute(options, new Map([...bindings, ...inferred]));
}

function awaited(session: Session, value: Value): Value {
  if (value.kind === "union") return union(value.items.map((item) => awaited(session, item)));
  const result = hookOf(session, value, "awaited");
  const isPromise = value.kind === "instance" && findMember(ancestryOf(session, value.type).line, HOOKS.awaited);
  return isPromise || isKnown(result) ? result : value;
}

function itemOf(session: Session, value: Value, position: number): Value {
  if (value.kind === "union") return union(value.items.map((item) => itemOf(session, item, position)));
  const tuple = value.kind === "intersection" ? value.items.find(({ kind }) => kind === "tuple") : value;
  return tuple?.kind === "tuple" ? (tuple.items[position] ?? UNKNOWN_VALUE) : hookOf(session, value, "element");
}

function bind(
  session: Session,
  parameters: readonly TypeParameter[],
  args: readonly Value[],
  context: Context,
): Bindings {
  if (parameters.length === 0) return NO_BINDINGS;
  const bindings = new Map<string, Value>();
  for (const [at, { name, fallback }] of parameters.entries()) {
    bindings.set(
      name,
      args[at] ?? (fallback ? substitute(evaluate(session, fallback, context), bindings) : UNKNOWN_VALUE),
    );
  }
  return bindings;
}

/** A value of the type that `type` names. */
export function instantiate(session: Session, type: Value, args: readonly Value[]): Value {
  switch (type.kind) {
    case "class": {
      const declaring = type.type.parts.find(({ declaration }) => declaration.typeParameters) ?? type.type.parts[0];
      return {
        kind: "instance",
        type: type.type,
        bindings: bind(session, typeParametersOf(type.type), args, declaring.context),
      };
    }
    case "typeAlias": {
      const { declaration, context } = type.part;
      const aliased = declaration.value ? evaluate(session, declaration.value, context) : UNKNOWN_VALUE;
      return substitute(aliased, bind(session, declaration.typeParameters ?? [], args, context));
    }
    case "parameter":
      return type.isClass
        ? { ...type, bound: instantiate(session, type.bound, args), isClass: false }
        : instantiate(session, type.bound, args);
    case "union":
      return union(type.items.map((item) => instantiate(session, item, args)));
    case "intersection": {
      const isNamespace = (item: Value): boolean =>
        item.kind === "class" && item.type.parts.every(({ declaration }) => declaration.kind === "namespace");
      return intersection(
        type.items.filter((item) => !isNamespace(item)).map((item) => instantiate(session, item, args)),
      );
    }
    case "instance":
    case "function": {
      // A value that can be constructed, used as a base class or after `instanceof`.
      const [maker] = type.kind === "instance" ? functionsOf(session, type, true) : [];
      const signature = maker?.signatures[0];
      return maker && signature ? resultType(session, maker, signature) : UNKNOWN_VALUE;
    }
    default:
      return isKnown(type) ? UNKNOWN_VALUE : type;
  }
}
