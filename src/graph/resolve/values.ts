// What expressions evaluate to, and what names mean.
import type { Place } from "../../model/code.ts";
import type { Declaration, Signature } from "../../syntax/facts/form.ts";
import type { Context } from "./source-file.ts";

/** A declaration, and where its expressions are evaluated. */
export interface Part {
  declaration: Declaration;
  context: Context;
  /** For a member: what it is declared in. */
  owner?: Part;
  /** The types that it is the first part of. */
  types?: NamedType[];
}

/** The declarations that together make one class, interface or namespace. The first is its identity. */
export interface NamedType {
  parts: readonly [Part, ...Part[]];
  /** Those declared in `parts`, by name. */
  members(): ReadonlyMap<string, Part[]>;
}

/** Values for type parameters, by name. */
export type Bindings = ReadonlyMap<string, Value>;

export interface Instance {
  kind: "instance";
  type: NamedType;
  bindings: Bindings;
  /** Seen through `super`. */
  basesOnly?: boolean;
}

export interface FunctionValue {
  kind: "function";
  signatures: readonly Signature[];
  context: Context;
  bindings: Bindings;
  /** A method taken from its class, so that a call passes the receiver first. */
  unbound?: boolean;
}

/** `bindings` are those that supplied `given`. */
export type Derivation = (given: Value, bindings: Bindings) => Value;

interface ParameterValue {
  kind: "parameter";
  name: string;
  /** What is known of it before it is given. */
  bound: Value;
  /** It stands for the class of what is given, and not for a value of it. */
  isClass?: boolean;
  /** It stands for a type that is derived from what is given, such as that of a member. */
  steps?: readonly Derivation[];
}

export type Value =
  /** `external` is from outside the tree and may hand back the tree's own values; `plain` never does. */
  | { kind: "unknown" | "nothing" | "external" | "plain" }
  | { kind: "module"; module: string }
  /** A class or a namespace itself. */
  | { kind: "class"; type: NamedType }
  | { kind: "typeAlias"; part: Part }
  | Instance
  | FunctionValue
  | ParameterValue
  | { kind: "tuple" | "union" | "intersection"; items: readonly Value[] };

export interface Meaning {
  status: "resolved" | "external" | "unknown" | "missing";
  /** The declarations that the name may stand for. */
  targets: readonly Part[];
  /** Lazy, since most uses need only the target, and a value brings dependencies of its own. */
  value(): Value;
  /** Set when the name stands for a whole module. */
  module?: string;
  /** It may also stand for something that is not among the targets. */
  doubtful?: boolean;
  /** Reached through an alias that chose its own name. */
  renamed?: boolean;
  /** A member of an instance, which an override may replace. */
  dispatches?: boolean;
}

export const UNKNOWN_VALUE: Value = { kind: "unknown" };
export const NO_VALUE: Value = { kind: "nothing" };
export const PLAIN_VALUE: Value = { kind: "plain" };
export const EXTERNAL_VALUE: Value = { kind: "external" };
export const NO_BINDINGS: Bindings = new Map();

export const UNKNOWN_MEANING: Meaning = { status: "unknown", targets: [], value: () => UNKNOWN_VALUE };
export const MISSING: Meaning = { ...UNKNOWN_MEANING, status: "missing" };

export function outside(value: Value): Meaning {
  return { status: "external", targets: [], value: () => value };
}

/** Whether a search through several sources may stop at this. */
export function isFirm({ status, targets }: Meaning): boolean {
  return status === "resolved" && !targets[0]?.declaration.yields;
}

/** What to fall back on, of two meanings that are not firm. */
export function likelier(earlier: Meaning, later: Meaning): Meaning {
  return earlier.status === "resolved" || later.status === "missing" ? earlier : later;
}

export function isKnown({ kind }: Value): boolean {
  return kind !== "unknown" && kind !== "nothing" && kind !== "external" && kind !== "plain";
}

export function sameType(left: NamedType, right: NamedType): boolean {
  return left.parts[0].declaration === right.parts[0].declaration;
}

const WIDEST_UNION = 32;

/** Instances of one type count as one, and the first one's arguments stand for all: that keeps unions small. */
function isRepeat(left: Value, right: Value): boolean {
  if (left.kind === "instance" && right.kind === "instance") return sameType(left.type, right.type);
  if (left.kind === "class" && right.kind === "class") return sameType(left.type, right.type);
  if (left.kind === "parameter" && right.kind === "parameter")
    return left.name === right.name && left.steps === right.steps;
  if (left.kind === "module" && right.kind === "module") return left.module === right.module;
  return left.kind === right.kind && !isKnown(left);
}

function knownArguments(value: Value): number {
  return value.kind === "instance" ? [...value.bindings.values()].filter(isKnown).length : 0;
}

function flattened(values: readonly Value[], kind: "union" | "intersection"): readonly Value[] {
  const isNested = values.some((each) => each.kind === kind);
  return isNested ? values.flatMap((each) => (each.kind === kind ? each.items : each)) : values;
}

export function union(options: readonly Value[]): Value {
  if (options.length === 1) return options[0] as Value;
  const items: Value[] = [];
  for (const option of flattened(options, "union")) {
    if (option.kind === "nothing") continue;
    const at = items.findIndex((item) => isRepeat(item, option));
    if (at < 0) items.push(items.length < WIDEST_UNION ? option : UNKNOWN_VALUE);
    else if (knownArguments(option) > knownArguments(items[at] as Value)) items[at] = option;
    if (items.length > WIDEST_UNION) break;
  }
  return items.length > 1 ? { kind: "union", items } : (items[0] ?? NO_VALUE);
}

export function intersection(parts: readonly Value[]): Value {
  const items = flattened(parts, "intersection").slice(0, WIDEST_UNION);
  return items.length > 1 ? { kind: "intersection", items } : (items[0] ?? UNKNOWN_VALUE);
}

/** The meaning of a name that may be any of these. */
export function eitherOf(meanings: readonly Meaning[]): Meaning {
  const present = meanings.filter(({ status }) => status !== "missing");
  if (present.length <= 1) return present[0] ?? MISSING;
  const resolved = present.filter(({ status }) => status === "resolved");
  const isUnsure = present.some(({ status }) => status === "unknown");
  const targets = new Map(resolved.flatMap((meaning) => meaning.targets.map((part) => [part.declaration, part])));
  return {
    status: resolved.length > 0 ? "resolved" : isUnsure ? "unknown" : "external",
    targets: [...targets.values()],
    value: () => union(present.map((meaning) => meaning.value())),
    module: resolved.find(({ module }) => module !== undefined)?.module,
    doubtful: isUnsure || resolved.some(({ doubtful }) => doubtful),
    renamed: resolved.some(({ renamed }) => renamed),
    dispatches: resolved.some(({ dispatches }) => dispatches),
  };
}

/** The symbol that a declaration is, or else the nearest that holds it. */
export function placeOf(part: Part): Place | undefined {
  for (let at: Part | undefined = part; at; at = at.owner) {
    const { symbol } = at.declaration;
    if (symbol !== undefined && at.context.file) return { path: at.context.file.path, name: symbol };
  }
  return undefined;
}
