import type { LiteralKind, Usage } from "../../../facts/builder.ts";
import { builtin, callOf, firstOf, memberOf } from "../../../facts/expressions.ts";
import { type Call, type Expr, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { POINTERS, UNIVERSAL } from "../library.ts";
import { expression } from "./expressions.ts";
import { moduleAt, readPath, scoped, segmentsOf, type Walk } from "./paths.ts";
import { typeArguments, typeOf } from "./types.ts";

const LITERALS = new Map<string, LiteralKind>([
  ["string_literal", "string"],
  ["integer_literal", "number"],
  ["float_literal", "number"],
  ["boolean_literal", "boolean"],
]);

/** Methods that give back their receiver's type, unless the type has one of that name itself. */
const KEEPS_TYPE = /^(?:clone|to_owned|as_ref|as_mut|borrow|borrow_mut|deref|deref_mut|into_iter|by_ref)$/;
/** Standard functions that make a value of the type that they are called on. */
const MAKES_TYPE = /^(?:new|default|from|from_iter|with_capacity)$/;
const HOLDERS = /^(?:Mutex|RwLock|RefCell|Cell)$/;

const FILLS = /^(\w+)\.(?:push|push_back|push_front|insert)$/;

interface Callee {
  value: Expr;
  /** What the call gives, when `value` is not the tree's own. */
  standardResult?(args: readonly Expr[]): Expr | undefined;
}

export function call(walk: Walk, node: PlainNode, expected: Expr | undefined): Expr {
  const { facts } = walk;
  const written = (field(node, "arguments")?.children ?? []).filter(({ type }) => type !== "attribute_item");
  const positional = written.map(({ type }) => LITERALS.get(type));
  const usage: Usage = { role: "calls", arguments: { positional, keywords: [], spread: false } };
  const outer = field(node, "function");
  const target = outer?.type === "generic_function" ? field(outer, "function") : outer;
  const given = outer?.type === "generic_function" ? typeArguments(walk, outer) : [];
  const isKnown = outer && given.length > 0 && !/\b_\b/.test(facts.source(field(outer, "type_arguments") ?? outer));
  const typeArgs = isKnown ? given : undefined;
  const callee =
    target?.type === "field_expression" ? method(walk, target, usage, typeArgs) : named(walk, target, usage);

  const args = written.map((argument) =>
    argument.type === "closure_expression" ? UNKNOWN : expression(walk, argument),
  );
  const before: Call = { ...callOf(callee.value, [...args]), typeArgs };
  for (const [position, argument] of written.entries()) {
    if (argument.type === "closure_expression")
      args[position] = expression(walk, argument, { op: "argument", call: before, position });
  }
  const filled =
    target?.type === "field_expression" &&
    FILLS.exec(facts.source({ ...target, end: Math.min(target.end, target.start + 60) }))?.[1];
  if (filled) facts.scopes.fill(filled, args.at(-1) ?? UNKNOWN);
  const empty = target?.type === "scoped_identifier" ? emptyContainer(walk, facts.source(target)) : undefined;
  if (empty) return empty;
  const result: Call = { ...before, args, expected };
  const standard = callee.standardResult?.(args);
  if (
    typeArgs?.[0] &&
    target &&
    /\.\s*(?:collect|sum|product)$/.test(facts.source({ ...target, start: target.end - 9 }))
  )
    return typeArgs[0];
  return standard ? firstOf(result, standard) : result;
}

/** Written so that the first value that is put in it gives the type of its elements. */
function emptyContainer({ module }: Walk, path: string): Expr | undefined {
  const name = /^(Vec|VecDeque|(?:Hash|BTree)(?:Map|Set))::(?:new|with_capacity)$/.exec(path)?.[1];
  const origin = name && (module.imported.get(name)?.[0] ?? (name === "Vec" && !module.names.has(name) ? "std" : ""));
  return name && origin === "std" ? builtin(name, UNKNOWN, ...(name.endsWith("Map") ? [UNKNOWN] : [])) : undefined;
}

function method(walk: Walk, target: PlainNode, usage: Usage, typeArgs: Expr[] | undefined): Callee {
  const { facts } = walk;
  const receiver = expression(walk, field(target, "value"));
  const at = field(target, "field") ?? target;
  const name = facts.source(at);
  const standardResult = (): Expr | undefined => {
    if (KEEPS_TYPE.test(name)) return receiver;
    if (name === "to_string") return builtin("String");
    if (name === "parse" && typeArgs) return builtin("Result", ...typeArgs);
    return name.startsWith("downcast") && typeArgs ? builtin("Option", ...typeArgs) : undefined;
  };
  const own = memberOf(receiver, name);
  const found = UNIVERSAL.test(name) ? own : scoped(receiver, name, memberOf(moduleAt("blanket"), name));
  return { value: facts.use(found, at, usage), standardResult };
}

function named(walk: Walk, target: PlainNode | undefined, usage: Usage): Callee {
  const { facts } = walk;
  if (!target?.type.endsWith("identifier")) return { value: expression(walk, target) };
  const segments = segmentsOf(target);
  const [name = "", ownerName = ""] = segments.toReversed().map((segment) => facts.source(segment));
  if (name === "Self") return { value: { op: "classOf", of: typeOf(walk, target) } };
  const { target: value, owner } = readPath(walk, segments, usage);
  const standardResult = ([first = UNKNOWN]: readonly Expr[]): Expr | undefined => {
    if (name === "Some") return builtin("Option", first);
    if (name === "Ok") return builtin("Result", first);
    if (POINTERS.test(ownerName) || (ownerName === "mem" && /^(?:take|replace)$/.test(name))) return first;
    if (HOLDERS.test(ownerName)) return builtin(ownerName, first);
    if (name === "try_from" && owner) return builtin("Result", owner);
    return MAKES_TYPE.test(name) ? owner : undefined;
  };
  return { value, standardResult };
}
