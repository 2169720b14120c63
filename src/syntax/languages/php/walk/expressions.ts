import { typeNamesIn } from "../../../classes/resolution.ts";
import { type Argument, invoke, lambda } from "../../../classes/walk/calls.ts";
import { arrayOf, localsOf } from "../../../classes/walk/typed.ts";
import { childOf, type Handler, passThrough, type Walker } from "../../../classes/walk/walker.ts";
import { AS_TYPE, READ } from "../../../facts/builder.ts";
import { builtin, firstOf, hookOf, instanceOf, memberOf, unionOf } from "../../../facts/expressions.ts";
import { type Expr, NOTHING, PLAIN, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { library } from "../resolution.ts";
import { parametersOf, readClass } from "./declarations.ts";
import { type Reference, referenceTo, useName } from "./names.ts";
import { assign, assume, pathOf } from "./statements.ts";

const LIBRARY_NAMES = typeNamesIn(library);

/** Containers from outside the tree hand back an object of the class that they are asked for. */
const LOCATOR = /^(?:app|resolve|make|get|createMock|createStub)$/;

function isName({ type }: PlainNode): boolean {
  return /^(?:name|qualified_name|relative_name|relative_scope)$/.test(type);
}

/** Records a call, or with `f(...)` a reference to the function. */
function call(
  walk: Walker,
  { expr, name, at, viaAlias }: Reference,
  list: PlainNode | undefined,
  constructs = false,
): Expr {
  if (childOf(list, "variadic_placeholder")) return at ? walk.facts.use(expr, at, { ...READ, viaAlias }) : expr;
  const args = (list?.children ?? []).map((argument): Argument => {
    const node = argument.children.at(-1) ?? argument;
    const label = argument.children.length > 1 ? field(argument, "name") : undefined;
    return { node, keyword: label && walk.text(label), isSpread: node.type === "variadic_unpacking" };
  });
  const result = invoke(walk, { callee: expr, named: at && { name, at, viaAlias }, args, constructs });
  const [first] = result.op === "call" ? result.args : [];
  const isLocated = first && args[0]?.node.type === "class_constant_access_expression" && LOCATOR.test(name);
  if (isLocated) return firstOf(result, instanceOf(first));
  return result;
}

const functionCall: Handler = (walk, node) => {
  const [target, list] = [field(node, "function"), field(node, "arguments")];
  if (!target || !isName(target)) return call(walk, { expr: walk.value(target), name: "" }, list);
  const reference = referenceTo(walk, target, "function");
  if (LIBRARY_NAMES.has(reference.name)) {
    useName(walk, target, "function", { role: "calls" });
    return call(walk, { expr: builtin(reference.name), name: "" }, list);
  }
  const result = call(walk, reference, list);
  if (reference.name === "assert") assume(walk, list?.children[0]?.children[0], true);
  return result;
};

/** What stands before `::`. Through `static` a call may reach an override, as through `$this`. */
function scopeOf(walk: Walker, node: PlainNode | undefined): Expr {
  if (!node || !isName(node)) return walk.value(node);
  return walk.text(node) === "static" ? (walk.position.owner?.self ?? UNKNOWN) : useName(walk, node, "class", READ);
}

const methodCall: Handler = (walk, node) => {
  const [at, scope] = [field(node, "name"), field(node, "scope")];
  const of = scope ? scopeOf(walk, scope) : walk.value(field(node, "object"));
  const name = at?.type === "name" ? walk.text(at) : "";
  if (!name) walk.value(at);
  return call(walk, name ? { expr: memberOf(of, name), name, at } : { expr: UNKNOWN, name }, field(node, "arguments"));
};

const propertyAccess: Handler = (walk, node) => {
  const [at, scope] = [field(node, "name"), field(node, "scope")];
  const of = scope ? scopeOf(walk, scope) : walk.value(field(node, "object"));
  if (!at || at.type !== (scope ? "variable_name" : "name")) return walk.all([at]);
  const expr = walk.facts.use(memberOf(of, scope ? walk.text(at) : `$${walk.text(at)}`), at, READ);
  return walk.facts.scopes.narrowed(() => pathOf(walk, node)) ?? expr;
};

const classConstant: Handler = (walk, { children: [scope, at] }) => {
  const of = scopeOf(walk, scope);
  if (at?.type !== "name") return walk.all([at]);
  if (walk.text(at) !== "class") return walk.facts.use(memberOf(of, walk.text(at)), at, READ);
  return scope && isName(scope) && walk.text(scope) !== "static" ? of : { op: "classOf", of };
};

const creation: Handler = (walk, node) => {
  const [target] = node.children;
  if (target?.type === "anonymous_class") {
    walk.value(childOf(target, "arguments"));
    return readClass(walk, target).self;
  }
  if (!target) return undefined;
  const reference = isName(target) ? referenceTo(walk, target, "class") : { expr: walk.value(target), name: "" };
  // `new self` names no class, and calls its constructor all the same.
  const at = reference.at ?? (isName(target) ? target : undefined);
  return call(walk, { ...reference, at }, childOf(node, "arguments") ?? field(node, "parameters"), true);
};

/** `[$object, 'method']` and `[Name::class, 'method']` are callables. */
const arrayLiteral: Handler = (walk, { children }) => {
  const values = children.map((element) => element.children.map((part) => walk.value(part)).at(-1) ?? UNKNOWN);
  const [owner, name] = children.map((element) => (element.children.length === 1 ? element.children[0] : undefined));
  const [of] = values;
  const method =
    children.length === 2 && name && /^(?:encapsed_)?string$/.test(name.type)
      ? /^["'](\w+)["']$/.exec(walk.text(name))
      : null;
  const isOwner =
    /^(?:variable_name|member_access_expression|class_constant_access_expression|object_creation_expression)$/.test(
      owner?.type ?? "",
    );
  if (of && name && method?.[1] && isOwner && of.op !== "unknown" && of.op !== "plain")
    return walk.facts.use(memberOf(of, method[1]), { start: name.start + 1, end: name.end - 1 }, READ);
  return arrayOf(values.length > 0 ? unionOf(values) : UNKNOWN);
};

const closure: Handler = (walk, node, expected) => {
  walk.type(field(node, "return_type"));
  return lambda(walk, localsOf(parametersOf(walk, node)), field(node, "body"), expected);
};

/** Walks code that runs only if `condition` came out as `outcome`. */
function given(walk: Walker, condition: PlainNode | undefined, outcome: boolean, node: PlainNode | undefined): Expr {
  let value = UNKNOWN;
  walk.facts.scopes.maybe(() => {
    assume(walk, condition, outcome);
    value = walk.value(node);
  });
  return value;
}

const binary: Handler = (walk, node) => {
  const [left, right] = [field(node, "left"), field(node, "right")];
  const operator = walk.text(field(node, "operator")).toLowerCase();
  const value = walk.value(left);
  if (operator === "??") return unionOf([value, walk.value(right)]);
  if (operator === "instanceof" && right && isName(right)) useName(walk, right, "class", AS_TYPE);
  else if (/^(?:&&|and|\|\||or)$/.test(operator)) given(walk, left, /&&|and/.test(operator), right);
  else walk.value(right);
  return operator === "+" ? value : PLAIN;
};

export const EXPRESSIONS: Record<string, Handler> = {
  variable_name: (walk, node) => {
    const local = walk.facts.scopes.find(walk.text(node));
    const self = walk.text(node) === "$this" ? walk.position.owner?.self : undefined;
    return local?.narrowed ?? local?.value ?? walk.facts.scopes.narrowed(() => walk.text(node)) ?? self;
  },
  "name qualified_name relative_name": (walk, node) => useName(walk, node, "const", READ),
  function_call_expression: functionCall,
  "member_call_expression nullsafe_member_call_expression scoped_call_expression": methodCall,
  "member_access_expression nullsafe_member_access_expression scoped_property_access_expression": propertyAccess,
  class_constant_access_expression: classConstant,
  "object_creation_expression attribute": creation,
  array_creation_expression: arrayLiteral,
  "arrow_function anonymous_function": closure,
  binary_expression: binary,
  "argument parenthesized_expression clone_expression error_suppression_expression": passThrough,
  subscript_expression: (walk, { children: [of, key] }) => {
    walk.value(key);
    return hookOf(walk.value(of), "index");
  },
  "assignment_expression reference_assignment_expression": (walk, node) =>
    assign(walk, field(node, "left"), walk.value(field(node, "right"))),
  augmented_assignment_expression: (walk, node) => {
    const [left, right] = [field(node, "left"), field(node, "right")];
    if (walk.text(field(node, "operator")) !== "??=") return walk.all([left, right]);
    return assign(walk, left, unionOf([walk.facts.silently(() => walk.value(left)), walk.value(right)]));
  },
  conditional_expression: (walk, node) => {
    const [condition, body] = [field(node, "condition"), field(node, "body")];
    const tested = walk.value(condition);
    return unionOf([
      body ? given(walk, condition, true, body) : tested,
      given(walk, condition, false, field(node, "alternative")),
    ]);
  },
  match_block: (walk, { children }) =>
    unionOf(
      children.map((arm) => {
        const conditions = field(arm, "conditional_expressions")?.children ?? [];
        walk.all(conditions);
        return given(walk, conditions.length === 1 ? conditions[0] : undefined, true, field(arm, "return_expression"));
      }),
    ),
  match_expression: (walk, node) => walk.all([field(node, "condition")]) ?? walk.value(field(node, "body")),
  throw_expression: (walk, node) => walk.all(node.children) ?? NOTHING,
  "encapsed_string heredoc": (walk, node) => walk.all(node.children) ?? PLAIN,
  "string nowdoc integer float": () => PLAIN,
  "null boolean": () => NOTHING,
};
