import { type FactBuilder, type LiteralKind, READ, type Usage } from "../../../facts/builder.ts";
import { builtin, callOf, firstOf, functionOf, hookOf, itemOf, memberOf, unionOf } from "../../../facts/expressions.ts";
import { type Call, type Expr, NOTHING, PLAIN, UNKNOWN } from "../../../facts/form.ts";
import { field, fields, type PlainNode } from "../../../facts/plain-tree.ts";
import { annotation, lastName, SELF } from "./annotations.ts";
import { bindTarget, declareTargets, fill, narrow, pathOf } from "./bindings.ts";
import { lambda } from "./functions.ts";

const LITERALS = new Map<string, LiteralKind>([
  ["string", "string"],
  ["concatenated_string", "string"],
  ["integer", "number"],
  ["float", "number"],
  ["true", "boolean"],
  ["false", "boolean"],
  ["none", "null"],
]);
const OPERATORS = new Map([
  ["+", "__add__"],
  ["-", "__sub__"],
  ["*", "__mul__"],
  ["/", "__truediv__"],
  ["|", "__or__"],
  ["&", "__and__"],
]);
const LONGEST_TUPLE = 8;

export function awaited(value: Expr): Expr {
  return hookOf(value, "awaited");
}

export function methodResult(value: Expr, name: string): Expr {
  return value.op === "unknown" ? value : callOf(memberOf(value, name));
}

/** What a loop over `value` yields. */
export function elementOf(value: Expr): Expr {
  if (value.op === "unknown") return value;
  const iterator = firstOf(methodResult(value, "__iter__"), methodResult(value, "__aiter__"));
  return firstOf(hookOf(value, "element"), hookOf(iterator, "element"), methodResult(iterator, "__next__"));
}

export function expression(facts: FactBuilder, node: PlainNode | undefined, usage = READ): Expr {
  return node ? facts.nested(() => readExpression(facts, node, usage), UNKNOWN) : UNKNOWN;
}

function readExpression(facts: FactBuilder, node: PlainNode, usage: Usage): Expr {
  const part = (name: string): Expr => expression(facts, field(node, name));
  const parts = (): Expr[] => node.children.map((child) => expression(facts, child));
  switch (node.type) {
    case "identifier":
      return facts.name(facts.source(node), node, usage);
    case "attribute":
      return attribute(facts, node, part("object"), usage);
    case "call":
      return call(facts, node);
    case "none":
      return NOTHING;
    case "subscript":
      return subscript(facts, node, usage);
    case "await":
      return awaited(parts()[0] ?? UNKNOWN);
    case "parenthesized_expression":
      return expression(facts, node.children[0], usage);
    case "conditional_expression": {
      const [chosen, test, other] = node.children;
      expression(facts, test);
      return unionOf([assuming(facts, test, true, chosen), assuming(facts, test, false, other)]);
    }
    case "boolean_operator": {
      const isAnd = field(node, "operator")?.type === "and";
      const left = part("left");
      const right = assuming(facts, field(node, "left"), isAnd, field(node, "right"));
      return isAnd ? right : unionOf([left, right]);
    }
    case "binary_operator": {
      const [left, right] = [part("left"), part("right")];
      const method = OPERATORS.get(field(node, "operator")?.type ?? "");
      return method && left !== PLAIN
        ? firstOf(methodResult(left, method), left.op === "builtin" ? firstOf(right, left) : UNKNOWN)
        : left;
    }
    case "named_expression": {
      const value = part("value");
      bindTarget(facts, field(node, "name"), value);
      return value;
    }
    case "list":
    case "set":
      return builtin(node.type, node.children.length > 0 ? unionOf(parts()) : UNKNOWN);
    case "list_splat":
      return hookOf(parts()[0] ?? UNKNOWN, "element");
    case "tuple":
    case "expression_list":
    case "pair":
      return node.children.length > LONGEST_TUPLE
        ? builtin("tuple", unionOf(parts()))
        : { op: "tuple", items: parts() };
    case "dictionary":
      return dictionaryOf(parts());
    case "list_comprehension":
    case "set_comprehension":
    case "generator_expression":
      return builtin("list", comprehension(facts, node));
    case "dictionary_comprehension":
      return dictionaryOf([comprehension(facts, node)]);
    case "lambda":
      return functionOf(lambda(facts, node, undefined));
    case "keyword_argument":
      return part("value");
    case "yield": {
      const [value = NOTHING] = parts();
      facts.scopes.current.frame?.yields.push(/^yield\s+from\b/.test(facts.source(node)) ? elementOf(value) : value);
      return UNKNOWN;
    }
    default:
      parts();
      return LITERALS.has(node.type) || node.type.endsWith("_operator") ? PLAIN : UNKNOWN;
  }
}

function dictionaryOf(pairs: readonly Expr[]): Expr {
  const column = (at: number): Expr => (pairs.length > 0 ? unionOf(pairs.map((pair) => itemOf(pair, at))) : UNKNOWN);
  return builtin("dict", column(0), column(1));
}

/** Reads `node` given the outcome of `test`. */
function assuming(
  facts: FactBuilder,
  test: PlainNode | undefined,
  outcome: boolean,
  node: PlainNode | undefined,
): Expr {
  let value = UNKNOWN;
  facts.scopes.maybe(() => {
    narrow(facts, test, outcome);
    value = expression(facts, node);
  });
  return value;
}

export function attribute(facts: FactBuilder, node: PlainNode, owner: Expr, usage: Usage): Expr {
  const nameNode = field(node, "attribute");
  if (!nameNode) return UNKNOWN;
  const name = facts.source(nameNode);
  if (name === "__class__") return { op: "classOf", of: owner };
  const member = facts.use(memberOf(owner, name), nameNode, {
    ...usage,
    qualifier: { start: node.start, end: nameNode.start },
  });
  return facts.scopes.narrowed(() => pathOf(facts, node)) ?? member;
}

function subscript(facts: FactBuilder, node: PlainNode, usage: Usage): Expr {
  // `Box[int]()` constructs a Box, while `handlers[name]()` only reads `handlers`.
  const isGeneric = usage.role === "calls" && /^_*[A-Z].*[a-z]/.test(lastName(facts, field(node, "value")));
  const owner = expression(facts, field(node, "value"), isGeneric ? usage : READ);
  const indexes = fields(node, "subscript");
  for (const index of indexes) expression(facts, index);
  const [index] = indexes;
  if (isGeneric || index?.type === "slice") return owner;
  const item = firstOf(methodResult(owner, "__getitem__"), hookOf(owner, "index"));
  if (index?.type !== "integer" || owner.op === "unknown") return owner.op === "unknown" ? owner : item;
  return firstOf(itemOf(owner, Number.parseInt(facts.source(index), 10) % LONGEST_TUPLE), item);
}

function comprehension(facts: FactBuilder, node: PlainNode): Expr {
  let value = UNKNOWN;
  const read = (): void => {
    for (const clause of node.children.slice(1)) {
      if (clause.type === "for_in_clause") {
        const element = elementOf(expression(facts, field(clause, "right")));
        declareTargets(facts, field(clause, "left"));
        bindTarget(facts, field(clause, "left"), element);
      } else {
        expression(facts, clause);
        narrow(facts, clause.children[0], true);
      }
    }
    value = expression(facts, field(node, "body"));
  };
  facts.scopes.maybe(() => facts.scopes.within(read));
  return value;
}

function call(facts: FactBuilder, node: PlainNode): Expr {
  const target = field(node, "function");
  const list = field(node, "arguments");
  const written = list?.type === "argument_list" ? list.children : list ? [list] : [];
  const named = written.filter(({ type }) => type === "keyword_argument");
  const positional = written.filter(({ type }) => !/^keyword_argument$|_splat$/.test(type));
  const keywords = named.map((argument) => facts.source(field(argument, "name") ?? argument));
  const spread = positional.length + named.length < written.length;
  const callee = expression(facts, target, {
    role: "calls",
    arguments: { positional: positional.map(({ type }) => LITERALS.get(type)), keywords, spread },
  });
  // `cls(…)` constructs the class that it is written in, or one derived from it.
  if (target?.type === "identifier" && callee.op === "classOf" && callee.of.op === "typeParameter")
    facts.use(callee, target, { role: "calls", viaAlias: true });
  const name = lastName(facts, target);
  if (name === "cast" && written.length === 2 && !spread) {
    const type = annotation(facts, written[0]);
    expression(facts, written[1]);
    return type;
  }
  for (const argument of written) if (argument.type.endsWith("_splat")) expression(facts, argument);
  const inputs = [...positional, ...named.map((argument) => field(argument, "value"))];
  const args = inputs.map((input) => (input?.type === "lambda" ? UNKNOWN : expression(facts, input)));
  if (/^(?:append|add)$/.test(name) && args[0]) fill(facts, field(target, "object"), args[0]);
  const known: Call = { op: "call", callee, args, keywords: keywords.length > 0 ? keywords : undefined };
  const withLambdas = inputs.map((input, position) => {
    if (input?.type !== "lambda") return args[position] ?? UNKNOWN;
    const keyword = keywords[position - positional.length];
    return functionOf(lambda(facts, input, { op: "argument", call: known, position, keyword }));
  });
  return (
    wellKnownResult(facts, target?.type === "identifier" ? name : `.${name}`, args) ?? { ...known, args: withLambdas }
  );
}

function wellKnownResult(facts: FactBuilder, name: string, args: readonly Expr[]): Expr | undefined {
  const [first] = args;
  if (name === "super") return { op: "super", of: facts.scopes.find(SELF)?.value ?? UNKNOWN };
  if (!first || args.length > 1) return undefined;
  if (/^\.?deque$/.test(name)) return builtin("list", hookOf(first, "element"));
  if (name === ".ref") return builtin("0holder", first);
  if (name === "type") return { op: "classOf", of: first };
  return /^(?:\.?deepcopy|\.?copy)$/.test(name) ? first : undefined;
}
