import { type FactBuilder, type LiteralKind, READ, type Usage } from "../../../facts/builder.ts";
import { builtin, firstOf, functionOf, hookOf, memberOf } from "../../../facts/expressions.ts";
import { type Expr, PLAIN, type Signature, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { statement } from "./statements.ts";
import { signatureOf, typeArguments, typeName, typeOf } from "./types.ts";

const CONSTRUCTED: Usage = { role: "calls" };
const COMPARISON = /^(?:[=!<>]=|[<>]|&&|\|\|)$/;

const LITERALS = new Map<string, LiteralKind>([
  ["interpreted_string_literal", "string"],
  ["raw_string_literal", "string"],
  ["int_literal", "number"],
  ["float_literal", "number"],
  ["imaginary_literal", "number"],
  ["rune_literal", "number"],
  ["true", "boolean"],
  ["false", "boolean"],
  ["nil", "null"],
]);

export function expression(facts: FactBuilder, node: PlainNode | undefined, usage = READ): Expr {
  if (!node) return UNKNOWN;
  return LITERALS.has(node.type) ? PLAIN : facts.nested(() => readExpression(facts, node, usage), UNKNOWN);
}

function readExpression(facts: FactBuilder, node: PlainNode, usage: Usage): Expr {
  const part = (name: string, own = READ): Expr => expression(facts, field(node, name), own);
  switch (node.type) {
    case "identifier":
      return facts.source(node) === "_" ? UNKNOWN : facts.name(facts.source(node), node, usage);
    case "selector_expression": {
      const owner = part("operand");
      const name = field(node, "field");
      if (!name) return UNKNOWN;
      return facts.use(memberOf(owner, facts.source(name)), name, {
        ...usage,
        qualifier: { start: node.start, end: name.start },
      });
    }
    case "call_expression":
      return call(facts, node);
    case "index_expression": {
      // `f[T](x)` reads like `handlers[i](x)`.
      const operand = part("operand", usage);
      part("index");
      return usage === READ ? hookOf(operand, "index") : firstOf(hookOf(operand, "index"), operand);
    }
    case "unary_expression":
      return field(node, "operator")?.type === "<-" ? hookOf(part("operand"), "element") : part("operand");
    case "binary_expression": {
      const [left, right] = [part("left"), part("right")];
      const operator = field(node, "operator")?.type ?? "";
      if (COMPARISON.test(operator)) return PLAIN;
      return right === PLAIN || operator === "<<" || operator === ">>" ? left : firstOf(left, right);
    }
    case "slice_expression":
      return node.children.map((child) => expression(facts, child))[0] ?? UNKNOWN;
    case "parenthesized_expression":
    case "variadic_argument":
      return expression(facts, node.children[0], usage);
    case "type_assertion_expression":
      part("operand");
      return typeOf(facts, field(node, "type"));
    case "type_conversion_expression":
      return conversion(facts, node);
    case "type_instantiation_expression":
      return (
        node.children.map((child, at) => (at === 0 ? typeName(facts, child, usage) : typeOf(facts, child)))[0] ??
        UNKNOWN
      );
    case "composite_literal": {
      const written = field(node, "type");
      return literal(facts, field(node, "body"), typeOf(facts, written, CONSTRUCTED), written);
    }
    case "func_literal":
      return functionOf(functionBody(facts, node));
    case "iota":
      return PLAIN;
    default:
      if (/_type$|^type_identifier$/.test(node.type)) return { op: "classOf", of: typeOf(facts, node) };
      for (const child of node.children) statement(facts, child);
      return UNKNOWN;
  }
}

/** Walks a function or a method, with its receiver already declared. */
export function functionBody(facts: FactBuilder, node: PlainNode): Signature {
  return facts.scopes.within(() => {
    const signature = signatureOf(facts, node);
    facts.scopes.inFunction(() => statement(facts, field(node, "body")));
    return signature;
  });
}

function callUsage(written: readonly PlainNode[]): Usage {
  const spread =
    written.at(-1)?.type === "variadic_argument" || (written.length === 1 && written[0]?.type === "call_expression");
  const positional = written.filter(({ type }) => type !== "variadic_argument").map(({ type }) => LITERALS.get(type));
  return { role: "calls", arguments: { positional, keywords: [], spread } };
}

function call(facts: FactBuilder, node: PlainNode): Expr {
  const target = field(node, "function");
  const written = field(node, "arguments")?.children ?? [];
  const name = target?.type === "identifier" && !facts.scopes.find(facts.source(target)) ? facts.source(target) : "";
  const callee = expression(facts, target, callUsage(written));
  const takesType = name === "make" || name === "new";
  const args = written.map((argument, at) => {
    if (takesType && at === 0) return typeOf(facts, argument);
    const value = expression(facts, argument);
    return argument.type === "variadic_argument" ? hookOf(value, "element") : value;
  });
  if (takesType || name === "append") return args[0] ?? UNKNOWN;
  const isStandard = target?.type === "selector_expression" && /^(?:slices|maps)\.\w+$/.test(facts.source(target));
  const typeArgs = typeArguments(facts, field(node, "type_arguments"));
  return { op: "call", callee: isStandard ? firstOf(callee, builtin(facts.source(target))) : callee, args, typeArgs };
}

/** The grammar takes `f[T](x)` and `table[i](x)` for conversions too. */
function conversion(facts: FactBuilder, node: PlainNode): Expr {
  const [written, operand] = [field(node, "type"), field(node, "operand")];
  const name = written?.type === "generic_type" ? field(written, "type") : undefined;
  const args = [expression(facts, operand)];
  if (!name || !operand) return typeOf(facts, written);
  const named = typeName(facts, name, callUsage([operand]));
  const typeArgs = typeArguments(facts, field(written, "type_arguments"));
  return { op: "call", callee: firstOf(hookOf(named, "index"), named), args, typeArgs };
}

/** A bare key is a field, unless the type, which may be declared in another file, turns out to be a map. */
function keyOf(facts: FactBuilder, type: Expr, written: PlainNode | undefined, name: string): Expr {
  const mayBeConstant = written?.type === "type_identifier" && !facts.scopes.find(name);
  return mayBeConstant
    ? { op: "scoped", of: type, name, otherwise: facts.scopes.outerName(name) }
    : memberOf(type, name);
}

/** `written` is the literal's type where the text shows it, which tells a map's keys from a struct's fields. */
function literal(facts: FactBuilder, body: PlainNode | undefined, type: Expr, written: PlainNode | undefined): Expr {
  const element = (node: PlainNode | undefined, hook: "key" | "element", innerType: PlainNode | undefined): void => {
    const inner = node?.children[0];
    if (inner?.type !== "literal_value") expression(facts, inner);
    else facts.nested(() => literal(facts, inner, hookOf(type, hook), innerType), UNKNOWN);
  };
  const elementType = field(written, "element") ?? field(written, "value");
  for (const item of body?.children ?? []) {
    const key = field(item, "key");
    const name = key?.children[0];
    if (name?.type === "identifier" && !elementType)
      facts.use(keyOf(facts, type, written, facts.source(name)), name, READ);
    else element(key, "key", field(written, "key"));
    element(key ? field(item, "value") : item, "element", elementType);
  }
  return type;
}
