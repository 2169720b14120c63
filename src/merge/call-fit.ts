// Whether a call that fitted one signature still fits another. In doubt, it does.
import type { ArgumentShape, CalleeParameter, CalleeSignature, LiteralKind } from "../graph/resolve/sites.ts";
import type { View } from "../graph/view.ts";
import type { Place, SymbolKind } from "../model/code.ts";
import { unique } from "../model/collections.ts";
import { plural } from "../model/text.ts";
import type { ContractRules } from "../syntax/merge-rules.ts";

export interface TypeScope {
  rules: ContractRules;
  /** The kind of the symbol that a type name stands for, where that is beyond doubt. */
  kindOf(name: string): SymbolKind | undefined;
  /** Whether arguments other than literals may have other types than when the call was written. */
  isRetyped: boolean;
}

/** For the type names in some signatures. A type that fails `isClear` stays unknown. */
export async function kindsIn(
  view: View,
  signatures: readonly CalleeSignature[],
  isClear?: (view: View, type: Place) => Promise<boolean>,
): Promise<TypeScope["kindOf"]> {
  const types = signatures.flatMap(({ parameters, results }) => [...parameters.map(({ type }) => type), ...results]);
  const kinds = new Map<string, SymbolKind | undefined>();
  for (const name of unique(types.join(" ").match(/[\p{L}\p{N}_$]+/gu) ?? [])) {
    const symbols = (await view.symbolsWithLeaf(name)).filter((symbol) => symbol.name === name);
    const found = unique(symbols.map(({ kind }) => kind));
    const verdicts = isClear ? await Promise.all(symbols.map((symbol) => isClear(view, symbol))) : [];
    kinds.set(name, found.length === 1 && verdicts.every(Boolean) ? found[0] : undefined);
  }
  return (name) => kinds.get(name);
}

/** Why the arguments are too many, too few or wrongly named; undefined when they fit. */
export function misfitOf(call: ArgumentShape, { parameters }: CalleeSignature): string | undefined {
  const positional = positionalOf(parameters);
  const takesRest = (keywordOnly: boolean): boolean =>
    parameters.some((each) => each.variadic && each.keywordOnly === keywordOnly);
  if (call.positional.length > positional.length && !takesRest(false)) {
    return `now takes at most ${plural(positional.length, "positional argument")}`;
  }
  const filled = positional.slice(0, call.positional.length);
  const open = parameters.filter((parameter) => !parameter.variadic && !filled.includes(parameter));
  const stray = call.keywords.find(
    (keyword) =>
      filled.some(({ name }) => name === keyword) || (!takesRest(true) && !open.some(({ name }) => name === keyword)),
  );
  if (stray) return `no longer takes the keyword ${stray}`;
  const lacking = open.find(({ name, optional }) => !optional && !call.keywords.includes(name));
  return lacking && !call.spread ? `now requires the argument ${lacking.name}`.trimEnd() : undefined;
}

function positionalOf(parameters: readonly CalleeParameter[]): CalleeParameter[] {
  return parameters.filter(({ variadic, keywordOnly }) => !variadic && !keywordOnly);
}

/** Why arguments written for `old` mean something else to `fresh`, or have the wrong type for it. */
export function mismatchOf(
  call: ArgumentShape,
  old: CalleeSignature,
  fresh: CalleeSignature,
  scope: TypeScope,
): string | undefined {
  const receiversIn = ({ parameters }: CalleeSignature): (CalleeParameter | undefined)[] => {
    const positional = positionalOf(parameters);
    return [
      ...call.positional.map((_literal, at) => positional[at] ?? parameters.find(({ variadic }) => variadic)),
      ...call.keywords.map((keyword) => parameters.find(({ name }) => name === keyword)),
    ];
  };
  const receivers = receiversIn(fresh);
  for (const [at, was] of receiversIn(old).entries()) {
    const now = receivers[at];
    if (!was || !now || was.variadic !== now.variadic) continue;
    if (was.name !== now.name && fresh.parameters.some(({ name }) => name === was.name)) {
      return `now takes ${now.name} where it took ${was.name}`;
    }
    const literal = call.positional[at];
    const fits = literal
      ? takesLiteral(now.type, literal, scope) || !takesLiteral(was.type, literal, scope)
      : scope.isRetyped || takes(now.type, was.type, scope);
    if (!fits) return `now takes ${now.name} as ${now.type}`;
  }
  return undefined;
}

export function resultChangeOf(old: CalleeSignature, fresh: CalleeSignature, scope: TypeScope): string | undefined {
  const isCompatible =
    old.results.length === fresh.results.length &&
    old.results.every((type, at) => takes(type, fresh.results[at] ?? "", scope));
  return isCompatible || old.results.length === 0 ? undefined : `now returns ${fresh.results.join(", ") || "nothing"}`;
}

/** Whether a type is understood, and is more than the absence of a value. */
export function isKnownValue(type: string, scope: TypeScope): boolean {
  const shapes = shapesOf(type, scope);
  const isNothing = (shape: Shape): boolean => shape.sort === "primitive" && shape.takes.includes("a null");
  return shapes.every(({ sort }) => sort !== "unknown") && !shapes.every(isNothing);
}

/** Whether code that expects a value of one type can surely do nothing with the other. */
export function areUnrelated(expected: string, given: string, scope: TypeScope): boolean {
  const overlaps = (one: Shape): boolean =>
    shapesOf(given, scope).some((other) => takesShape(one, other, scope) || takesShape(other, one, scope));
  return isKnownValue(expected, scope) && !shapesOf(expected, scope).some(overlaps);
}

type Shape =
  | { sort: "primitive"; name: string; takes: readonly string[] }
  | { sort: "container"; pattern: RegExp; inner: string }
  | { sort: "declared"; kind: SymbolKind; name: string }
  | { sort: "unknown" };

/** The members of a union. One with a union inside its brackets falls into pieces, which are all unknown. */
function shapesOf(type: string, { rules, kindOf }: TypeScope): Shape[] {
  return type.split("|").map((member): Shape => {
    const name = member.trim();
    if (Object.hasOwn(rules.primitives, name)) return { sort: "primitive", name, takes: rules.primitives[name] ?? [] };
    const pattern = rules.containers.find((each) => each.test(name));
    if (pattern) return { sort: "container", pattern, inner: pattern.exec(name)?.[1] ?? "" };
    const kind = kindOf(name);
    return kind === "Class" || kind === "Struct" || kind === "Interface"
      ? { sort: "declared", kind, name }
      : { sort: "unknown" };
  });
}

function takesLiteral(type: string, literal: LiteralKind, scope: TypeScope): boolean {
  return shapesOf(type, scope).some((shape) =>
    shape.sort === "primitive" ? shape.takes.includes(`a ${literal}`) : shape.sort === "unknown" || literal === "null",
  );
}

/** Whether a value of type `given` may be one that `wanted` takes. */
function takes(wanted: string, given: string, scope: TypeScope): boolean {
  if (wanted === given) return true;
  const options = shapesOf(wanted, scope);
  return shapesOf(given, scope).every((shape) => options.some((option) => takesShape(option, shape, scope)));
}

function takesShape(wanted: Shape, given: Shape, scope: TypeScope): boolean {
  if (wanted.sort === "unknown" || given.sort === "unknown") return true;
  if (wanted.sort === "primitive") {
    return given.sort === "primitive" && (given.name === wanted.name || wanted.takes.includes(given.name));
  }
  if (wanted.sort === "container") {
    return given.sort === "container"
      ? given.pattern === wanted.pattern && takes(wanted.inner, given.inner, scope)
      : false;
  }
  if (wanted.kind === "Struct") return given.sort === "declared" && given.name === wanted.name;
  return given.sort === "declared" || (given.sort === "container" && wanted.kind === "Interface");
}
