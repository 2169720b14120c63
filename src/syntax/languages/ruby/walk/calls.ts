import { type LiteralKind, READ, type Usage } from "../../../facts/builder.ts";
import { callOf, firstOf, functionOf, instanceOf, memberOf, parameterOf } from "../../../facts/expressions.ts";
import { type Expr, NOTHING, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import type { Span } from "../../../outline.ts";
import { BUILTINS, UNIVERSAL } from "../library.ts";
import { fillWith } from "./assignments.ts";
import { constant, globalNamed, HEIRS, isConstant, scoped, type Walk } from "./constants.ts";
import { BLOCK, declareParameter, selfOf } from "./definitions.ts";
import { expression } from "./expressions.ts";
import { nameIn, readMacro } from "./macros.ts";

const CALLED: Usage = { role: "calls" };

const LITERALS = new Map<string, LiteralKind>([
  ["string", "string"],
  ["integer", "number"],
  ["float", "number"],
  ["true", "boolean"],
  ["false", "boolean"],
  ["nil", "null"],
]);

const CORE_CLASSES = new Map([
  ["string", "String"],
  ["integer", "Integer"],
  ["array", "Array"],
  ["hash", "Hash"],
]);

const CALLS_BY_NAME = /^(?:send|public_send|__send__|try|method)$/;
const GIVES_RECEIVER = /^(?:dup|clone|freeze|itself|tap)$/;
const PASSES_RECEIVER = /^(?:tap|then|yield_self)$/;

function usageOf(walk: Walk, args: readonly PlainNode[]): Usage {
  const pairs = args.filter(({ type }) => type === "pair");
  const keywords = pairs.map((pair) => walk.facts.source(field(pair, "key") ?? pair).replace(/^:/, ""));
  const positional = args.filter(({ type }) => !/^pair$|_argument$/.test(type)).map(({ type }) => LITERALS.get(type));
  return {
    role: "calls",
    arguments: { positional, keywords, spread: args.some(({ type }) => /splat|forward/.test(type)) },
  };
}

/** The method that a name means with no receiver. */
function ownMethod(walk: Walk, name: string): Expr {
  const { holder, selfIsClass } = walk;
  const global = globalNamed(name);
  if (!holder) return global;
  const heirs = memberOf(instanceOf(holder.value), HEIRS);
  const mayBeLeftOpen = walk.method !== undefined && !BUILTINS.has(name) && !UNIVERSAL.test(name);
  return scoped(selfOf(walk), name, mayBeLeftOpen && !selfIsClass ? scoped(heirs, name, global) : global);
}

/** A name on its own, which is a call unless it is a local. */
export function bareName(walk: Walk, at: Span): Expr {
  const { facts } = walk;
  const name = facts.source(at);
  if (facts.scopes.find(name)) return facts.name(name, at, READ);
  if (name === "new" && walk.selfIsClass) return callOf(facts.use(selfOf(walk), at, usageOf(walk, [])));
  return callOf(facts.use(ownMethod(walk, name), at, usageOf(walk, [])));
}

/** The method that `super` calls. */
export function superMethod(walk: Walk, at: Span, usage = CALLED): Expr {
  const { facts, holder, method } = walk;
  if (!holder || !method) return UNKNOWN;
  const above: Expr = { op: "super", of: instanceOf(holder.value) };
  const owner = walk.selfIsClass ? (holder.parent ?? UNKNOWN) : above;
  return facts.use(memberOf(owner, method), at, usage);
}

/** A block or a lambda as a function. `expected` is the function that its receiver wants. */
export function blockValue(walk: Walk, block: PlainNode | undefined, expected: Expr): Expr {
  const { facts } = walk;
  let result = UNKNOWN;
  const outer = facts.scopes.current.frame;
  const frame = facts.scopes.inFunction(() => {
    const parameters = field(block, "parameters")?.children;
    for (const name of parameters ? [] : ["it", "_1"]) facts.scopes.declare(name, { value: parameterOf(expected, 0) });
    for (const [at, parameter] of (parameters ?? []).entries())
      declareParameter(walk, parameter, parameterOf(expected, at));
    const body = field(block, "body");
    result = expression(walk, block?.type === "lambda" ? field(body, "body") : body);
  });
  outer?.yields.push(...frame.yields);
  // `return` in a block leaves the method around it.
  if (block?.type !== "lambda") outer?.returns.push(...frame.returns);
  return functionOf({ op: "signature", parameters: [], result });
}

export function call(walk: Walk, node: PlainNode): Expr {
  const { facts } = walk;
  const [from, at, block] = [field(node, "receiver"), field(node, "method"), field(node, "block")];
  const args = field(node, "arguments")?.children ?? [];
  const verb = at ? facts.source(at) : "call";
  if ((!from || facts.source(from).endsWith("RSpec")) && readMacro(walk, { verb, node, args, block })) return UNKNOWN;
  if (!from && (verb === "raise" || verb === "fail")) return raise(walk, args);

  const usage = usageOf(walk, args);
  const constructs = verb === "new" && (from !== undefined || walk.selfIsClass);
  const receiver =
    constructs && isConstant(from) ? constant(walk, from, usage) : from ? expression(walk, from) : selfOf(walk);
  let callee = receiver;
  if (at?.type === "super") callee = superMethod(walk, at, usage);
  else if (constructs) callee = isConstant(from) ? receiver : facts.use(firstOf(receiver), at ?? node, usage);
  else if (at) callee = facts.use(from ? methodOf(receiver, from, verb) : ownMethod(walk, verb), at, usage);

  const named = CALLS_BY_NAME.test(verb) ? nameIn(walk, args[0]) : undefined;
  if (named)
    callee = facts.use(
      from ? memberOf(receiver, named.name) : ownMethod(walk, named.name),
      named,
      verb === "method" ? READ : CALLED,
    );
  const expected: Expr = PASSES_RECEIVER.test(verb)
    ? functionOf({ op: "signature", parameters: [{ op: "input", name: "", type: receiver }], result: UNKNOWN })
    : firstOf(
        ...[BLOCK, undefined].map((keyword): Expr => ({ op: "argument", call: callOf(callee), position: 0, keyword })),
      );
  const values = args.map((argument) => argumentValue(walk, argument, expected));
  const given = block ? blockValue(walk, block, expected) : args.at(-1)?.type === "block_argument" && values.at(-1);
  if (from && /^(?:push|append|unshift)$/.test(verb)) fillWith(walk, from, values[0] ?? UNKNOWN);

  if (verb === "class") return { op: "classOf", of: receiver };
  if (GIVES_RECEIVER.test(verb)) return receiver;
  if (!from && (verb === "lambda" || verb === "proc") && given) return given;
  const result = callOf(callee, given ? [given] : []);
  if (verb === "call") return firstOf(result, receiver.op === "function" ? callOf(receiver) : UNKNOWN);
  return verb === "instance" ? firstOf(result, instanceOf(receiver)) : result;
}

/** A literal may have a method that the tree adds to its class. */
function methodOf(receiver: Expr, written: PlainNode, name: string): Expr {
  const core = CORE_CLASSES.get(written.type);
  const own = memberOf(receiver, name);
  return core ? scoped(instanceOf(globalNamed(core)), name, own) : own;
}

/** `&:name` calls that method on whatever the block would be given. */
function argumentValue(walk: Walk, argument: PlainNode, expected: Expr): Expr {
  const named = argument.type === "block_argument" ? nameIn(walk, argument.children[0]) : undefined;
  if (!named) return expression(walk, argument);
  const method = walk.facts.use(memberOf(parameterOf(expected, 0), named.name), named, CALLED);
  return functionOf({ op: "signature", parameters: [], result: callOf(method) });
}

/** Raising a class makes an instance of it. */
function raise(walk: Walk, args: readonly PlainNode[]): Expr {
  for (const [at, argument] of args.entries()) {
    if (at === 0 && isConstant(argument)) constant(walk, argument, CALLED);
    else expression(walk, argument);
  }
  return NOTHING;
}

/** An operator, an index or an assignment that calls a method. It is no use where the method is surely Ruby's own. */
export function operatorCall(walk: Walk, receiver: Expr, name: string, at: Span): Expr {
  if (receiver.op === "plain" || receiver.op === "unknown") return receiver;
  return callOf(walk.facts.use(memberOf(receiver, name), at, CALLED));
}
