import type { CallExpression, JSXElement, NewExpression, Node } from "oxc-parser";
import { type FactBuilder, IMPORTED, type LiteralKind, READ, type Usage } from "../../../facts/builder.ts";
import { builtin, callOf, firstOf, memberOf } from "../../../facts/expressions.ts";
import { type Call, type Expr, PLAIN, UNKNOWN } from "../../../facts/form.ts";
import { expression } from "./expressions.ts";
import { prove } from "./patterns.ts";
import { typeArguments } from "./types.ts";

/** The name under which a module that is one value (`module.exports = …`, `export = …`) exports it. */
export const WHOLE_EXPORT = "export=";

/** Arguments that may hold a callback, and so are read last, with what the others tell of the call. */
const CONTEXTUAL = /^(?:ArrowFunction|Function|Object|Array)Expression$/;
const REACT_HOOKS = /^(?:use(?:State|Memo|Callback|Ref|Context)|createContext)$/;
/** Each such argument repeats those before it, so only the first few get to know of one another. */
const MOST_CHAINED = 8;

function literalKind(node: Node): LiteralKind | undefined {
  if (node.type === "TemplateLiteral") return "string";
  if (node.type !== "Literal") return undefined;
  if (node.raw === "null") return "null";
  const kind = typeof node.value;
  return kind === "string" || kind === "number" || kind === "boolean" ? kind : undefined;
}

export function moduleAt(specifier: string): Expr {
  return { op: "module", specifier };
}

/** What `require` gives for a module. */
export function required(module: Expr): Expr {
  return { op: "scoped", of: module, name: WHOLE_EXPORT, otherwise: module };
}

/** The module that a string names, recorded as imported. */
export function importCall(
  facts: FactBuilder,
  source: Node | undefined,
  whole = (module: Expr): Expr => module,
): Expr | undefined {
  if (source?.type !== "Literal" || typeof source.value !== "string") return undefined;
  const module = moduleAt(source.value);
  facts.use(module, { start: source.start + 1, end: source.end - 1 }, IMPORTED);
  return whole(module);
}

export function call(facts: FactBuilder, node: CallExpression | NewExpression, expected: Expr | undefined): Expr {
  const { callee: target, arguments: written } = node;
  const isRequire = target.type === "Identifier" && target.name === "require";
  const imported = isRequire ? importCall(facts, written[0], required) : undefined;
  if (imported) return imported;

  const positional = written.filter(({ type }) => type !== "SpreadElement").map(literalKind);
  const usage: Usage = {
    role: "calls",
    arguments: { positional, keywords: [], spread: positional.length < written.length },
  };
  const method = target.type === "MemberExpression" && !target.computed ? facts.source(target.property) : "";
  if (target.type === "MemberExpression" && /^(?:call|apply|bind)$/.test(method))
    return indirectCall(facts, node, usage, method);

  const named = expression(facts, target, undefined, usage);
  const name = target.type === "Identifier" ? target.name : method;
  const callee = REACT_HOOKS.test(name) ? firstOf(named, builtin(`react.${name}`)) : named;
  const constructs = node.type === "NewExpression";
  const typeArgs = typeArguments(facts, node.typeArguments);
  const callWith = (args: Expr[], result?: Expr): Call => ({
    op: "call",
    callee,
    args,
    constructs,
    typeArgs,
    expected: result,
  });
  const wanted = (args: Expr[], position: number): Expr | undefined =>
    callee === UNKNOWN ? undefined : { op: "argument", call: callWith(args, expected), position };
  const blanks = written.map(() => UNKNOWN);
  const args = written.map((argument, at) => {
    if (CONTEXTUAL.test(argument.type)) return UNKNOWN;
    return expression(facts, argument, holdsCallback(argument) ? wanted(blanks, at) : undefined);
  });
  let known = [...args];
  for (const [at, argument] of written.entries()) {
    if (!CONTEXTUAL.test(argument.type)) continue;
    args[at] = expression(facts, argument, wanted(known, at));
    if (at < MOST_CHAINED) known = [...args];
  }
  if (method === "push" && target.type === "MemberExpression" && target.object.type === "Identifier" && args[0])
    facts.scopes.fill(target.object.name, args[0]);
  // Any function may assert, but following them all would double what is stored of a body.
  if (name.startsWith("assert") && written[0]) prove(facts, written[0], target);
  return callee === UNKNOWN ? UNKNOWN : callWith(args);
}

/** Whether an argument is itself a call that takes a callback, as in `pipe(map((x) => …))`. */
function holdsCallback(node: Node): boolean {
  if (node.type === "CallExpression" || node.type === "NewExpression")
    return node.arguments.some(({ type }) => CONTEXTUAL.test(type));
  return node.type === "ConditionalExpression" || node.type === "LogicalExpression";
}

/** `f.call(…)`, `f.apply(…)` and `f.bind(…)`, unless `f` has a method of that name. */
function indirectCall(facts: FactBuilder, node: CallExpression | NewExpression, usage: Usage, method: string): Expr {
  const callee = expression(facts, node.callee, undefined, usage);
  const args = node.arguments.map((argument, position) =>
    expression(facts, argument, { op: "argument", call: callOf(callee), position }),
  );
  if (callee.op !== "member") return UNKNOWN;
  const indirect = method === "bind" ? callee.of : callOf(callee.of, method === "call" ? args.slice(1) : []);
  return { op: "first", items: [callOf(callee, args), indirect] };
}

function jsxName(facts: FactBuilder, node: Node, usage: Usage): Expr {
  if (node.type === "JSXIdentifier") {
    return node.name === "this"
      ? (facts.scopes.find("this")?.value ?? UNKNOWN)
      : facts.name(node.name, node, usage, "value");
  }
  if (node.type !== "JSXMemberExpression") return UNKNOWN;
  const owner = facts.nested(() => jsxName(facts, node.object, { ...READ, echo: usage.echo }), UNKNOWN);
  const qualifier = { start: node.start, end: node.property.start };
  return facts.use(memberOf(owner, node.property.name, "value"), node.property, { ...usage, qualifier });
}

export function jsxElement(facts: FactBuilder, { openingElement, closingElement, children }: JSXElement): Expr {
  const { name, attributes } = openingElement;
  const isIntrinsic = name.type === "JSXIdentifier" && /^[a-z]|-/.test(name.name);
  const component = isIntrinsic ? undefined : jsxName(facts, name, { role: "renders" });
  const typeArgs = typeArguments(facts, openingElement.typeArguments);
  const props: Expr | undefined = component && {
    op: "argument",
    call: { ...callOf(component, [UNKNOWN]), typeArgs },
    position: 0,
  };
  for (const attribute of attributes) {
    if (attribute.type === "JSXSpreadAttribute") expression(facts, attribute.argument);
    else expression(facts, attribute.value, props && memberOf(props, facts.source(attribute.name), "value"));
  }
  for (const child of children) expression(facts, child, props && memberOf(props, "children", "value"));
  if (component && closingElement) jsxName(facts, closingElement.name, { role: "renders", echo: true });
  return PLAIN;
}
