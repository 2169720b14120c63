// What a call gives, and what it expects of its arguments.
import type { Call, Expr, Parameter, Signature, TypeParameter } from "../../syntax/facts/form.ts";
import { ancestryOf, typeParametersOf } from "./ancestry.ts";
import { evaluate, instantiate } from "./evaluate.ts";
import { argumentsAs, infer, isGeneric, substitute } from "./generics.ts";
import { findMember, hookOf, memberOf, underlyingOf } from "./members.ts";
import type { Session } from "./session.ts";
import type { Context } from "./source-file.ts";
import {
  type Bindings,
  EXTERNAL_VALUE,
  type FunctionValue,
  type Instance,
  isKnown,
  type NamedType,
  NO_BINDINGS,
  type Part,
  UNKNOWN_VALUE,
  union,
  type Value,
} from "./values.ts";

/** A call, and where its arguments are evaluated. */
interface CallSite {
  call: Call;
  context: Context;
}

export function parameterType(session: Session, { context, bindings }: FunctionValue, { type }: Parameter): Value {
  return substitute(evaluate(session, type, context), bindings);
}

export function resultType(session: Session, { context, bindings }: FunctionValue, { result }: Signature): Value {
  return substitute(evaluate(session, result, context), bindings);
}

/** The declarations of the constructor that a type has or inherits. */
export function constructorOf(session: Session, type: NamedType): { parts: Part[]; inherited: boolean } | undefined {
  const { line } = ancestryOf(session, type);
  for (const name of session.rules.constructorNames) {
    const found = findMember(line, name);
    if (found) return { parts: found.parts, inherited: found.ancestor.depth > 0 };
  }
  return undefined;
}

/** An instance whose type arguments are still its own parameters. */
function openInstance(type: NamedType): Instance {
  const open = typeParametersOf(type).map(({ name }): [string, Value] => [
    name,
    { kind: "parameter", name, bound: UNKNOWN_VALUE },
  ]);
  return { kind: "instance", type, bindings: new Map(open) };
}

/** The functions that calling a value may run. */
export function functionsOf(session: Session, value: Value, constructs: boolean): FunctionValue[] {
  const direct = (found: Value): FunctionValue[] =>
    ("items" in found && found.kind !== "tuple" ? found.items : [found]).filter((item) => item.kind === "function");
  switch (value.kind) {
    case "function":
      return [value];
    case "parameter":
      return functionsOf(session, value.bound, constructs);
    case "union":
    case "intersection":
      return value.items.flatMap((item) => functionsOf(session, item, constructs));
    case "class": {
      const name = constructorOf(session, value.type)?.parts[0]?.declaration.name;
      return name === undefined ? [] : direct(memberOf(session, openInstance(value.type), name).value());
    }
    case "instance":
      return direct(underlyingOf(session, value) ?? hookOf(session, value, constructs ? "construct" : "call"));
    default:
      return [];
  }
}

export function takes({ parameters }: Signature, count: number): boolean {
  const required = parameters.filter(({ optional, variadic }) => !optional && !variadic).length;
  return count >= required && (count <= parameters.length || parameters.some(({ variadic }) => variadic));
}

function parameterFor({ parameters }: Signature, position: number, keyword: string | undefined): Parameter | undefined {
  if (keyword !== undefined) return parameters.find(({ name }) => name === keyword);
  const rest = parameters.findIndex(({ variadic }) => variadic);
  return parameters[rest >= 0 && position > rest ? rest : position];
}

/** Each argument with the parameter that takes it. */
export function paired(
  callee: FunctionValue,
  signature: Signature,
  { args, keywords = [] }: Pick<Call, "args" | "keywords">,
): [Expr, Parameter][] {
  const firstKeyword = args.length - keywords.length;
  return args.flatMap((argument, at): [Expr, Parameter][] => {
    const parameter = parameterFor(signature, callee.unbound ? at - 1 : at, keywords[at - firstKeyword]);
    return parameter ? [[argument, parameter]] : [];
  });
}

/** False only where the two plainly differ: this picks among overloads, and checks nothing. */
function mayFit(session: Session, wanted: Value, given: Value): boolean {
  if (wanted.kind === "union") return wanted.items.some((item) => mayFit(session, item, given));
  if (wanted.kind === "plain") return given.kind !== "function" && given.kind !== "instance";
  if (wanted.kind === "function")
    return given.kind !== "plain" && (given.kind !== "instance" || functionsOf(session, given, false).length > 0);
  if (wanted.kind !== "instance") return true;
  if (given.kind === "function") return functionsOf(session, wanted, false).length > 0;
  const [{ declaration, context }] = wanted.type.parts;
  if (given.kind === "plain") return !context.file;
  const isNominal = declaration.kind === "class" && declaration.name !== "" && context.file;
  return !isNominal || given.kind !== "instance" || argumentsAs(session, given, wanted) !== undefined;
}

function chooseOverload(session: Session, callee: FunctionValue, { call, context }: CallSite): Signature | undefined {
  if (callee.signatures.length <= 1) return callee.signatures[0];
  const possible = callee.signatures.filter((signature) =>
    takes(signature, call.args.length - (callee.unbound ? 1 : 0)),
  );
  const fits = (signature: Signature): boolean =>
    paired(callee, signature, call).every(([argument, parameter]) =>
      mayFit(session, parameterType(session, callee, parameter), evaluate(session, argument, context)),
    );
  return (possible.length > 1 ? possible.find(fits) : undefined) ?? possible[0] ?? callee.signatures.at(-1);
}

interface Application {
  callee: FunctionValue;
  signature: Signature;
  /** The declared result, before any substitution. */
  result: () => Value;
  typeParameters: readonly TypeParameter[];
}

/** The callee's bindings, with those that the call's type arguments, arguments and expected result add. */
function bindCall(
  session: Session,
  { callee, signature, result, typeParameters }: Application,
  { call, context }: CallSite,
): Bindings {
  const found = new Map(callee.bindings);
  for (const [at, { name }] of typeParameters.entries()) {
    const given = call.typeArgs?.[at];
    if (given) found.set(name, evaluate(session, given, context));
    else found.delete(name);
  }
  const isSettled = (): boolean =>
    signature.typeParameters !== undefined && typeParameters.every(({ name }) => found.has(name));
  for (const [argument, { type }] of paired(callee, signature, call)) {
    if (isSettled()) break;
    const pattern = evaluate(session, type, callee.context);
    if (isGeneric(pattern)) infer(session, pattern, evaluate(session, argument, context), found);
  }
  if (call.expected && typeParameters.some(({ name }) => !found.has(name))) {
    infer(session, result(), evaluate(session, call.expected, context), found);
  }
  for (const { name, fallback } of typeParameters) {
    if (!found.has(name)) found.set(name, fallback ? evaluate(session, fallback, callee.context) : UNKNOWN_VALUE);
  }
  return found;
}

function applications(session: Session, value: Value, site: CallSite): Application[] {
  return functionsOf(session, value, site.call.constructs === true).flatMap((callee): Application[] => {
    const signature = chooseOverload(session, callee, site);
    if (!signature) return [];
    if (value.kind === "class") {
      return [
        { callee, signature, result: () => openInstance(value.type), typeParameters: typeParametersOf(value.type) },
      ];
    }
    const result = (): Value => evaluate(session, signature.result, callee.context);
    return [{ callee, signature, result, typeParameters: signature.typeParameters ?? [] }];
  });
}

export function callResult(session: Session, value: Value, site: CallSite): Value {
  const { call, context } = site;
  if (value.kind === "union") return union(value.items.map((item) => callResult(session, item, site)));
  if (value.kind === "external") return call.constructs ? EXTERNAL_VALUE : UNKNOWN_VALUE;
  if (!isKnown(value)) return value;
  const isType = value.kind === "class" || value.kind === "typeAlias" || (value.kind === "parameter" && value.isClass);
  const infersArguments = value.kind === "class" && !call.typeArgs && typeParametersOf(value.type).length > 0;
  const [application] = isType && !infersArguments ? [] : applications(session, value, site);
  if (!application) {
    const typeArgs = (call.typeArgs ?? []).map((type) => evaluate(session, type, context));
    return isType ? instantiate(session, value, typeArgs) : UNKNOWN_VALUE;
  }
  const result = application.result();
  return isGeneric(result) ? substitute(result, bindCall(session, application, site)) : result;
}

export function expectedArgument(session: Session, site: CallSite, position: number, keyword?: string): Value {
  const [application] = applications(session, evaluate(session, site.call.callee, site.context), site);
  if (!application) return UNKNOWN_VALUE;
  const { callee, signature } = application;
  const parameter = parameterFor(signature, callee.unbound ? position - 1 : position, keyword);
  if (!parameter) return UNKNOWN_VALUE;
  const wanted = evaluate(session, parameter.type, callee.context);
  return substitute(wanted, isGeneric(wanted) ? bindCall(session, application, site) : NO_BINDINGS);
}

export function parameterAt(session: Session, value: Value, position: number): Value {
  const [callee] = functionsOf(session, value, false);
  const signature = callee?.signatures.at(-1);
  if (callee && signature?.receiver && position < 0)
    return substitute(evaluate(session, signature.receiver, callee.context), callee.bindings);
  const parameter = signature && parameterFor(signature, position, undefined);
  return callee && parameter ? parameterType(session, callee, parameter) : UNKNOWN_VALUE;
}

/** What is known of `value` once `guard` has accepted it. */
export function guarded(session: Session, value: Value, guard: Value): Value {
  const [callee] = guard.kind === "class" ? [] : functionsOf(session, guard, false);
  const proves = callee?.signatures.find((signature) => signature.proves)?.proves;
  const proved =
    guard.kind === "class"
      ? instantiate(session, guard, [])
      : callee && proves && substitute(evaluate(session, proves, callee.context), callee.bindings);
  if (!proved || !isKnown(proved)) return value;
  if (proved.kind !== "instance") return proved.kind === "parameter" ? value : proved;
  const options = value.kind === "union" ? value.items : [value];
  const already = options.filter((item) => argumentsAs(session, item.kind === "parameter" ? item.bound : item, proved));
  return already.length > 0 ? union(already) : proved;
}
