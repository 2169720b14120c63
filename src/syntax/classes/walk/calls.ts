// Calls, and the functions that are passed to them.
import type { ArgumentShape } from "../../facts/builder.ts";
import { functionOf, parameterOf } from "../../facts/expressions.ts";
import { type Call, type Expr, type Parameter, UNKNOWN } from "../../facts/form.ts";
import type { PlainNode } from "../../facts/plain-tree.ts";
import type { Span } from "../../outline.ts";
import { readBody, signatureOf } from "./members.ts";
import type { Walker } from "./walker.ts";

export interface Argument {
  node: PlainNode;
  keyword?: string;
  isSpread?: boolean;
}

export interface Invocation extends Pick<Call, "callee" | "typeArgs" | "constructs" | "expected"> {
  /** The name that is called and where it stands. Absent for a call of a local or of any other value. */
  named?: { name: string; at: Span; viaAlias?: boolean };
  args: readonly Argument[];
  /** See `Applied.scopes`. */
  scopes?: Expr[];
}

function shapeOf({ dialect }: Walker, args: readonly Argument[], keywords: string[]): ArgumentShape {
  const positional = args.slice(0, args.length - keywords.length).filter(({ isSpread }) => !isSpread);
  return {
    positional: positional.map(({ node }) => dialect.literals.get(node.type)),
    keywords,
    spread: args.some(({ isSpread }) => isSpread),
  };
}

/** Records a call and gives its result. Lambdas are read last, once the call can say what it expects of them. */
export function invoke(walk: Walker, { named, args, scopes, ...rest }: Invocation): Expr {
  const standIns = args.map(({ node }) => walk.dialect.standIn(node));
  const values = args.map(({ node }, at) => standIns[at] ?? walk.value(node));
  // A named argument before an unnamed one is in its own place.
  const last = args.slice(args.findLastIndex(({ keyword }) => !keyword) + 1).flatMap(({ keyword }) => keyword ?? []);
  const keywords = last.length > 0 ? last : undefined;
  const typeArity = rest.constructs ? undefined : rest.typeArgs?.length;
  const callee: Expr =
    named && walk.dialect.hasOverloads
      ? { op: "applied", of: rest.callee, name: named.name, args: values, keywords, typeArity, scopes }
      : rest.callee;
  if (named)
    walk.facts.use(callee, named.at, { role: "calls", arguments: shapeOf(walk, args, last), viaAlias: named.viaAlias });
  const call: Call = { op: "call", ...rest, callee, args: values, keywords };
  if (!standIns.some(Boolean)) return call;
  const read = ({ node, keyword }: Argument, position: number): Expr =>
    standIns[position] ? walk.value(node, { op: "argument", call, position, keyword }) : (values[position] ?? UNKNOWN);
  return { ...call, args: args.map(read) };
}

export function input(name: string, type: Expr, rest?: Partial<Parameter>): Parameter {
  return { op: "input", name, type, ...rest };
}

/** A function of which only the number of parameters is known. */
export function functionTaking(count: number): Expr {
  return functionOf(signatureOf(Array.from({ length: count }, () => input("", UNKNOWN))));
}

/** The parameters that have no type of their own take it from `expected`. */
export function lambda(
  walk: Walker,
  written: readonly Parameter[],
  body: PlainNode | undefined,
  expected?: Expr,
): Expr {
  const parameters = written.map((parameter, at) =>
    parameter.type.op === "unknown" ? { ...parameter, type: parameterOf(expected, at) } : parameter,
  );
  return functionOf(signatureOf(parameters, readBody(walk, parameters, [body])));
}
