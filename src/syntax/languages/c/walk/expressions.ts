import { type LiteralKind, READ, type Usage, withQualifier } from "../../../facts/builder.ts";
import { builtin, firstOf, functionOf, hookOf, memberOf, unionOf } from "../../../facts/expressions.ts";
import { type Expr, NOTHING, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { bareOf, pathOf, spellingOf } from "../declarators.ts";
import { pointeeOf } from "./loose.ts";
import type { Scope, Word } from "./scope.ts";
import { statement } from "./statements.ts";
import { BOOL, CHAR, CHARS, DOUBLE, INT, instanceNamed, signatureOf, typeOf, wordsOf } from "./types.ts";

/** How one call uses its callee. */
interface Calling {
  usage: Usage;
  args: Expr[];
  /** Narrows a name down to the overloads that the arguments fit. */
  refine(callee: Expr): Expr;
}

const NAMES = /^(?:identifier|qualified_identifier|template_function|operator_name)$/;
const CASTS = /^(?:std::)?(?:(?:static|dynamic|reinterpret|const)_cast|any_cast|get_if)$/;
const POINTER_CASTS = /^(?:std::)?(?:static|dynamic)_pointer_cast$/;
const MAKERS = /^(?:\w+::)?make_(?:unique|shared)$/;

function literalOf({ facts }: Scope, node: PlainNode): [LiteralKind, Expr] | undefined {
  if (node.type === "true" || node.type === "false") return ["boolean", BOOL];
  if (node.type === "null") return ["null", UNKNOWN];
  if (node.type === "number_literal") return ["number", /^-?(?!0x)[\d']*[.e]/i.test(facts.source(node)) ? DOUBLE : INT];
  // The grammar is given every quoted literal as a string.
  if (node.type === "string_literal") return facts.text[node.end - 1] === "'" ? ["number", CHAR] : ["string", CHARS];
  return undefined;
}

export function expression(scope: Scope, node: PlainNode | undefined, usage = READ): Expr {
  if (!node) return UNKNOWN;
  return literalOf(scope, node)?.[1] ?? scope.facts.nested(() => readExpression(scope, node, usage), UNKNOWN);
}

function readExpression(scope: Scope, node: PlainNode, usage: Usage): Expr {
  const part = (name: string): Expr => expression(scope, field(node, name));
  if (NAMES.test(node.type)) return scope.read(wordsOf(scope, node), usage);
  switch (node.type) {
    case "this":
      return scope.self() ?? UNKNOWN;
    case "field_expression":
      return selection(scope, node, { usage, args: [], refine: (callee) => callee });
    case "call_expression":
      return call(scope, node);
    case "new_expression":
      part("placement");
      part("declarator");
      return construction(scope, field(node, "type"), callingOf(scope, field(node, "arguments")?.children ?? []));
    case "compound_literal_expression": {
      const [type, value] = [field(node, "type"), field(node, "value")];
      if (type?.type === "type_descriptor") return initializer(scope, value, typeOf(scope, type));
      return construction(scope, type, callingOf(scope, value?.children ?? []));
    }
    case "initializer_list":
      return initializer(scope, node, UNKNOWN);
    case "initializer_pair":
      return part("value");
    case "pointer_expression":
      return field(node, "operator")?.type === "*" ? pointeeOf(scope, part("argument")) : part("argument");
    case "subscript_expression": {
      const [owner = UNKNOWN] = node.children.map((child) => expression(scope, child));
      return scope.file.tree.isCpp ? firstOf(hookOf(owner, "index"), owner) : owner;
    }
    case "cast_expression":
      part("value");
      return typeOf(scope, field(node, "type"));
    case "type_descriptor":
      return typeOf(scope, node);
    case "binary_expression":
    case "assignment_expression": {
      const [left] = [part("left"), part("right")];
      const operator = field(node, "operator")?.type ?? "";
      if (/^(?:[=!<>]=|[<>]|&&|\|\|)$/.test(operator)) return BOOL;
      return node.type === "assignment_expression" || operator === "+" || operator === "<<" ? left : UNKNOWN;
    }
    case "update_expression":
      return part("argument");
    case "conditional_expression":
      part("condition");
      return firstOf(part("consequence"), part("alternative"));
    case "parenthesized_expression":
      return expression(scope, node.children[0], usage);
    case "lambda_expression":
      return lambda(scope, node);
    default:
      if (/_statement$|^declaration$/.test(node.type)) statement(scope, node);
      else for (const child of node.children) expression(scope, child);
      return UNKNOWN;
  }
}

function selection(scope: Scope, node: PlainNode, { usage, refine }: Calling): Expr {
  const [written, member] = [field(node, "argument"), field(node, "field")];
  const value = expression(scope, written);
  if (!member || !written) return UNKNOWN;
  const { leaf, scopes } = pathOf(member);
  // `this->Base::draw()` names the class itself, and so does not dispatch.
  if (scopes.length > 0) return scope.read(wordsOf(scope, member), usage, undefined, refine);
  const isArrow = scope.file.tree.code.slice(written.end, member.start).includes("->");
  const owner = isArrow && written.type !== "this" ? pointeeOf(scope, value) : value;
  const name = bareOf(leaf);
  for (const argument of field(leaf, "arguments")?.children ?? []) expression(scope, argument);
  const expr = refine(memberOf(owner, spellingOf(scope.facts.text, leaf)));
  return scope.facts.use(expr, name, withQualifier(usage, { start: node.start, end: name.start }));
}

export function callingOf(
  scope: Scope,
  written: readonly PlainNode[],
  read: (scope: Scope, node: PlainNode) => Expr = expression,
): Calling {
  const given = written.filter(({ type }) => type !== "loose" && type !== "directive");
  const args = given.map((argument) => read(scope, argument));
  const spread = given.some(({ type }) => type === "parameter_pack_expansion");
  const positional = given.map((argument) => literalOf(scope, argument)?.[0]);
  const refine = (of: Expr): Expr =>
    scope.file.tree.isCpp && !spread && "name" in of ? { op: "applied", of, name: of.name, args } : of;
  return { args, refine, usage: { role: "calls", arguments: { positional, keywords: [], spread } } };
}

/** A value of the type that is written, made by one of its constructors. */
export function construction(scope: Scope, type: PlainNode | undefined, { usage, refine }: Calling): Expr {
  if (!type || !/identifier$|^template_type$/.test(type.type)) return typeOf(scope, type);
  const words = wordsOf(scope, type);
  let named: Expr | undefined;
  const read = scope.read(words, usage, "type", (expr) => {
    named = expr;
    return refine(expr);
  });
  return instanceNamed(named ?? read, words);
}

/** The namespaces of the arguments' types, where those are written: a bare call also looks for its function there. */
function namespacesOf(args: readonly Expr[]): string[] {
  return args.flatMap((argument) => {
    const type = argument.op === "instance" && argument.of.op === "scoped" ? argument.of.otherwise : undefined;
    return type?.op === "included" ? type.scopes.filter((prefix) => prefix !== "") : [];
  });
}

function withArgumentLookup(callee: Expr, args: readonly Expr[]): Expr {
  if (callee.op === "scoped") return { ...callee, otherwise: withArgumentLookup(callee.otherwise, args) };
  return callee.op === "included" ? { ...callee, opened: [...(callee.opened ?? []), ...namespacesOf(args)] } : callee;
}

function call(scope: Scope, node: PlainNode): Expr {
  const [target, list] = [field(node, "function"), field(node, "arguments")];
  if (!target || !list) return UNKNOWN;
  const calling = callingOf(scope, list.children);
  const { args, usage } = calling;
  // Arguments that were set aside cannot be counted.
  const isCut = list.children.length === 0 && /[^()\s]/.test(scope.file.tree.code.slice(list.start, list.end));
  if (isCut) Object.assign(calling, { usage: { role: "calls" }, refine: (callee: Expr) => callee });
  if (target.type === "field_expression") return { op: "call", callee: selection(scope, target, calling), args };
  if (!NAMES.test(target.type)) return { op: "call", callee: expression(scope, target, usage), args };
  const { leaf } = pathOf(target);
  const spelled = scope.facts.text.slice(target.start, bareOf(leaf).end);
  const typeArgument = field(leaf, "arguments")?.children[0];
  if (typeArgument && MAKERS.test(spelled))
    return builtin("pointer", construction(scope, field(typeArgument, "type"), calling));
  if (typeArgument && CASTS.test(spelled)) return expression(scope, typeArgument);
  if (typeArgument && POINTER_CASTS.test(spelled)) return builtin("pointer", expression(scope, typeArgument));
  if (/^std::(?:move|forward)$/.test(spelled)) return args[0] ?? UNKNOWN;
  const words: Word[] = wordsOf(scope, target);
  const isBare = words.length === 1 && namespacesOf(args).length > 0;
  const callee = scope.read(words, calling.usage, undefined, (expr) =>
    calling.refine(isBare ? withArgumentLookup(expr, args) : expr),
  );
  if (callee.op === "builtin" && words[0]?.name === "std") return callee.name === "outside" ? UNKNOWN : callee;
  return { op: "call", callee, args, typeArgs: words.at(-1)?.args };
}

/** `{ .open = file_open }` uses the fields of `type`. */
export function initializer(scope: Scope, node: PlainNode | undefined, type: Expr): Expr {
  if (node?.type !== "initializer_list") return expression(scope, node);
  for (const item of node.children) {
    let part = type;
    for (const designator of item.children.filter((child) => child.field === "designator")) {
      const name = designator.children[0];
      if (designator.type !== "field_designator" || !name) expression(scope, designator);
      else if (part !== UNKNOWN)
        part = scope.member(part, { name: scope.facts.source(name), start: name.start, end: name.end });
    }
    const value = item.type === "initializer_pair" ? field(item, "value") : item;
    scope.facts.nested(() => initializer(scope, value, item === value ? UNKNOWN : part), UNKNOWN);
  }
  return type;
}

function lambda(scope: Scope, node: PlainNode): Expr {
  const { scopes } = scope.facts;
  return scopes.within(() => {
    for (const capture of field(node, "captures")?.children ?? []) {
      const name = field(capture, "left");
      const value = expression(scope, field(capture, "right"));
      if (name) scopes.declare(scope.facts.source(name), { value, fixed: true });
    }
    const signature = signatureOf(scope, field(node, "declarator"), NOTHING);
    const { returns } = scopes.inFunction(() => statement(scope, field(node, "body")));
    return functionOf({ ...signature, result: signature.result === NOTHING ? unionOf(returns) : signature.result });
  });
}
