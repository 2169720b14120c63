// Short ways to write the common expressions.

import type { Signature, Space } from "./form.ts";
import { type Call, type Declaration, type DeclarationKind, type Expr, HOOKS, NOTHING, UNKNOWN } from "./form.ts";

/** A wider union says too little to be worth its cost, and generated code has very wide ones. */
const WIDEST_UNION = 24;

export function memberOf(of: Expr, name: string, space?: Space): Expr {
  return { op: "member", of, name, space };
}

export function hookOf(of: Expr, hook: keyof typeof HOOKS): Expr {
  return of.op === "unknown" ? of : memberOf(of, HOOKS[hook]);
}

export function itemOf(of: Expr, position: number): Expr {
  if (of.op === "tuple") return of.items[position] ?? UNKNOWN;
  return of.op === "unknown" ? of : { op: "item", of, position };
}

export function parameterOf(of: Expr | undefined, position: number): Expr {
  return of && of.op !== "unknown" ? { op: "parameter", of, position } : UNKNOWN;
}

export function instanceOf(of: Expr, args?: Expr[]): Expr {
  if (of.op === "typeParameter" || of.op === "unknown") return of;
  return { op: "instance", of, args: args?.length ? args : undefined };
}

export function builtin(name: string, ...args: Expr[]): Expr {
  return { op: "builtin", name, args };
}

/** `container` holding `item`, if it is a builtin one whose elements were not known. */
export function filled(container: Expr, item: Expr): Expr {
  const isEmpty = container.op === "builtin" && container.args?.at(-1) === UNKNOWN;
  return isEmpty ? { ...container, args: container.args?.with(-1, item) } : container;
}

export function callOf(callee: Expr, args: Expr[] = []): Call {
  return { op: "call", callee, args };
}

export function functionOf(...signatures: Signature[]): Expr {
  return { op: "function", signatures };
}

export function firstOf(...items: Expr[]): Expr {
  return { op: "first", items };
}

export function unionOf(options: readonly Expr[]): Expr {
  const items: Expr[] = [];
  for (const option of options) {
    for (const item of option.op === "union" ? option.items : [option]) {
      if (item.op !== "nothing" && items.length <= WIDEST_UNION && !items.includes(item)) items.push(item);
    }
  }
  if (items.length > WIDEST_UNION) return { op: "union", items: [...items.slice(0, WIDEST_UNION - 1), UNKNOWN] };
  return items.length > 1 ? { op: "union", items } : (items[0] ?? NOTHING);
}

export function declaration(kind: DeclarationKind, name: string, rest: Partial<Declaration> = {}): Declaration {
  return { op: "declaration", kind, name, ...rest };
}

/** A value of an anonymous type. Uses of its members count toward the symbol `holder`. */
export function objectOf(members: Declaration[], holder: string | undefined, bases?: Expr[]): Expr {
  return instanceOf({ op: "shape", declaration: declaration("class", "", { symbol: holder, members, bases }) });
}
