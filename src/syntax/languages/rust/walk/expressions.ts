import { READ, type Usage } from "../../../facts/builder.ts";
import {
  builtin,
  firstOf,
  functionOf,
  hookOf,
  instanceOf,
  itemOf,
  memberOf,
  parameterOf,
  unionOf,
} from "../../../facts/expressions.ts";
import { type Expr, NOTHING, type Parameter, PLAIN, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { call } from "./calls.ts";
import { declareLocalItems, localItem } from "./items.ts";
import { macroCall } from "./macros.ts";
import { bare, isCapital, nameAt, readPath, segmentsOf, type Walk } from "./paths.ts";
import { bind, fieldKey } from "./patterns.ts";
import { typeArguments, typeOf } from "./types.ts";

const CONSTRUCTED: Usage = { role: "calls" };
const COMPARISON = /^(?:[=!<>]=|[<>]|&&|\|\|)$/;

/** `expected` is the type that is wanted of it, where that is known. */
export function expression(walk: Walk, node: PlainNode | undefined, expected?: Expr): Expr {
  return node ? walk.facts.nested(() => readExpression(walk, node, expected), UNKNOWN) : UNKNOWN;
}

function readExpression(walk: Walk, node: PlainNode, expected: Expr | undefined): Expr {
  const { facts } = walk;
  const part = (name: string): Expr => expression(walk, field(node, name));
  const all = (): Expr[] => node.children.map((child) => expression(walk, child));
  switch (node.type) {
    case "self":
      return facts.scopes.find("self")?.value ?? UNKNOWN;
    case "identifier":
    case "scoped_identifier":
      return pathValue(walk, node);
    case "generic_function":
      typeArguments(walk, node);
      return part("function");
    case "field_expression":
      return fieldValue(walk, node);
    case "call_expression":
      return call(walk, node, expected);
    case "macro_invocation":
      return macroCall(walk, node);
    case "struct_expression":
      return structValue(walk, node);
    case "closure_expression":
      return closure(walk, node, expected);
    case "try_expression":
      return hookOf(all()[0] ?? UNKNOWN, "element");
    case "index_expression": {
      const [container = UNKNOWN] = all();
      return node.children[1]?.type === "range_expression" ? container : hookOf(container, "index");
    }
    case "type_cast_expression":
      part("value");
      return typeOf(walk, field(node, "type"));
    case "binary_expression": {
      const left = part("left");
      part("right");
      return COMPARISON.test(field(node, "operator")?.type ?? "") ? PLAIN : left;
    }
    case "assignment_expression": {
      const [left, value] = [field(node, "left"), part("right")];
      // After `let name;`, the first assignment tells the type.
      const local = left?.type === "identifier" ? facts.scopes.find(facts.source(left)) : undefined;
      if (local?.value === UNKNOWN) local.value = value;
      part("left");
      return NOTHING;
    }
    case "tuple_expression":
      return { op: "tuple", items: all() };
    case "array_expression":
      return builtin("0slice", all()[0] ?? UNKNOWN);
    case "string_literal":
    case "raw_string_literal":
      return builtin("str");
    case "integer_literal":
    case "float_literal":
      return builtin(/[iuf](?:\d+|size)$/.exec(facts.source(node).replace(/^0x[\da-f_]*/i, ""))?.[0] ?? "i32");
    case "reference_expression":
    case "unary_expression":
    case "await_expression":
    case "parenthesized_expression":
    case "else_clause":
    case "unsafe_block":
    case "async_block":
    case "const_block":
      return expression(walk, node.children.at(-1), expected);
    case "expression_statement": {
      const value = expression(walk, node.children[0], expected);
      return facts.text[node.end - 1] === ";" ? NOTHING : value;
    }
    default:
      return controlFlow(walk, node, expected);
  }
}

function controlFlow(walk: Walk, node: PlainNode, expected: Expr | undefined): Expr {
  const { scopes } = walk.facts;
  const part = (name: string, wanted?: Expr): Expr => expression(walk, field(node, name), wanted);
  switch (node.type) {
    case "block":
      return scopes.within(() => block(walk, node.children, expected));
    case "let_declaration":
    case "let_condition":
      declareLet(walk, node);
      return NOTHING;
    case "if_expression":
    case "while_expression": {
      const taken = scopes.within(() => {
        part("condition");
        return part(node.type === "if_expression" ? "consequence" : "body", expected);
      });
      return eitherOf([taken, field(node, "alternative") ? part("alternative", expected) : NOTHING]);
    }
    case "for_expression":
      return scopes.within(() => {
        bind(walk, field(node, "pattern"), hookOf(part("value"), "element"));
        return part("body");
      });
    case "match_expression": {
      const value = part("value");
      const arms = (field(node, "body")?.children ?? []).map((arm) =>
        scopes.within(() => {
          bind(walk, field(arm, "pattern"), value);
          expression(walk, field(field(arm, "pattern"), "condition"));
          return expression(walk, field(arm, "value"), expected);
        }),
      );
      return eitherOf(arms);
    }
    case "return_expression":
    case "break_expression":
    case "continue_expression":
      expression(walk, node.children.at(-1), scopes.current.frame?.expected);
      return NOTHING;
    case "label":
      return NOTHING;
    default:
      if (localItem(walk, node)) return NOTHING;
      for (const child of node.children) expression(walk, child);
      return node.type.endsWith("_literal") || node.type === "range_expression" ? PLAIN : UNKNOWN;
  }
}

/** All the arms have one type, unless it is a trait object, so one that is not known takes nothing away. */
function eitherOf(arms: readonly Expr[]): Expr {
  const values = arms.filter((arm) => arm !== NOTHING && arm !== UNKNOWN).slice(0, 8);
  if (values.length <= 1) return values[0] ?? (arms.includes(UNKNOWN) ? UNKNOWN : NOTHING);
  return unionOf(values.map((value) => firstOf(value, ...values)));
}

export function block(walk: Walk, statements: readonly PlainNode[], expected?: Expr): Expr {
  declareLocalItems(walk, statements);
  const last = statements.at(-1);
  return statements.map((each) => expression(walk, each, each === last ? expected : undefined)).at(-1) ?? NOTHING;
}

function declareLet(walk: Walk, node: PlainNode): void {
  const written = field(node, "type");
  const type = written && typeOf(walk, written);
  const value = expression(walk, field(node, "value"), type);
  expression(walk, field(node, "alternative"));
  const hasHole = written && /\b_\b/.test(walk.facts.source(written));
  bind(walk, field(node, "pattern"), type && hasHole ? firstOf(value, type) : (type ?? value));
}

function pathValue(walk: Walk, node: PlainNode): Expr {
  const segments = segmentsOf(node);
  const name = walk.facts.source(segments.at(-1) ?? node);
  if (name === "Self") return typeOf(walk, node);
  const { target } = readPath(walk, segments, READ);
  // A struct without fields is a value by its name.
  return isCapital(name) ? firstOf(instanceOf(target), target) : target;
}

function fieldValue(walk: Walk, node: PlainNode): Expr {
  const owner = expression(walk, field(node, "value"));
  const name = field(node, "field");
  if (!name) return UNKNOWN;
  const member = memberOf(owner, fieldKey(walk.facts.source(name)));
  if (name.type !== "integer_literal") return walk.facts.use(member, name, READ);
  return firstOf(member, itemOf(owner, Number(walk.facts.source(name))));
}

function structValue(walk: Walk, node: PlainNode): Expr {
  const { facts } = walk;
  const written = field(node, "name") ?? node;
  const segments = segmentsOf(bare(written));
  const before = segments.at(-2);
  const isVariant = before !== undefined && isCapital(facts.source(before));
  const type = isVariant ? (readPath(walk, segments, READ).owner ?? UNKNOWN) : typeOf(walk, written, CONSTRUCTED);
  const [args, keywords]: [Expr[], string[]] = [[], []];
  for (const item of field(node, "body")?.children ?? []) {
    const inner = field(item, "value") ?? item.children.at(-1) ?? item;
    const key = fieldKey(facts.source(field(item, "field") ?? inner));
    const isShorthand = item.type === "shorthand_field_initializer";
    args.push(
      isShorthand ? nameAt(walk, inner, { ...READ, shorthand: true }) : expression(walk, inner, memberOf(type, key)),
    );
    keywords.push(item.type === "base_field_initializer" ? "" : key);
  }
  const isOpen = type.op === "instance" && !type.args && !isVariant;
  return isOpen ? { op: "call", callee: type.of, args, keywords } : type;
}

function closure(walk: Walk, node: PlainNode, expected: Expr | undefined): Expr {
  const { facts } = walk;
  const list = field(node, "parameters");
  const parameters: Parameter[] = [];
  let result = UNKNOWN;
  facts.scopes.inFunction(() => {
    let [at, from] = [0, list?.start ?? 0];
    for (const child of list?.children ?? []) {
      at += facts.source({ start: from, end: child.start }).split(",").length - 1;
      from = child.end;
      const written = child.type === "parameter" ? field(child, "type") : undefined;
      const type = written ? typeOf(walk, written) : parameterOf(expected, at);
      bind(walk, written ? field(child, "pattern") : child, type);
      parameters.push({ op: "input", name: "", type: written ? type : UNKNOWN });
    }
    const declared = field(node, "return_type");
    const value = expression(walk, field(node, "body"));
    result = declared ? typeOf(walk, declared) : value;
  });
  return functionOf({ op: "signature", parameters, result });
}
