import type { FactBuilder } from "../../../facts/builder.ts";
import { declaration, firstOf, hookOf, itemOf, parameterOf } from "../../../facts/expressions.ts";
import { type Declaration, type Expr, PLAIN, UNKNOWN } from "../../../facts/form.ts";
import { field, fields, type PlainNode } from "../../../facts/plain-tree.ts";
import { expression } from "./expressions.ts";
import { typeBody, typeOf, typeParametersOf } from "./types.ts";

const SCOPED = /^(?:block|(?:if|for|expression_switch|select)_statement|(?:expression|default|communication)_case)$/;

export function statement(facts: FactBuilder, node: PlainNode | undefined): void {
  if (node) facts.nested(() => readStatement(facts, node), undefined);
}

function readStatement(facts: FactBuilder, node: PlainNode): void {
  switch (node.type) {
    case "short_var_declaration":
    case "receive_statement":
      assign(facts, node, valuesOf(facts, field(node, "right"), field(node, "left")?.children.length ?? 0));
      break;
    case "range_clause": {
      const range = expression(facts, field(node, "right"));
      const yielded = (at: number): Expr => parameterOf(parameterOf(range, 0), at);
      assign(facts, node, [firstOf(hookOf(range, "key"), yielded(0)), firstOf(hookOf(range, "element"), yielded(1))]);
      break;
    }
    case "var_declaration":
    case "const_declaration":
    case "type_declaration":
      declarationsIn(facts, node, (declared) => {
        const isValue = declared.kind === "variable";
        const shape: Expr = { op: "shape", declaration: { ...declared, symbol: facts.holderAt(node.start) } };
        facts.scopes.declare(declared.name, { value: isValue ? declared.value : shape, fixed: true });
      });
      break;
    case "type_switch_statement":
      facts.scopes.within(() => typeSwitch(facts, node));
      break;
    default:
      if (!SCOPED.test(node.type)) expression(facts, node);
      else {
        facts.scopes.within(() => {
          for (const child of node.children) statement(facts, child);
        });
      }
  }
}

/** The values that a right-hand side gives to `count` names. */
function valuesOf(facts: FactBuilder, right: PlainNode | undefined, count: number): Expr[] {
  const written = right?.type === "expression_list" ? right.children : [right];
  const values = written.map((node) => expression(facts, node));
  const [only] = values;
  if (count <= 1 || values.length !== 1 || !only) return values;
  return only.op === "call" ? Array.from({ length: count }, (_, at) => itemOf(only, at)) : [only, PLAIN];
}

function assign(facts: FactBuilder, node: PlainNode, values: readonly Expr[]): void {
  const left = field(node, "left");
  const declares =
    left && /^\s*:=/.test(facts.source({ start: left.end, end: field(node, "right")?.start ?? left.end }));
  for (const [at, target] of (left?.children ?? []).entries()) {
    const name = facts.source(target);
    if (!declares) expression(facts, target);
    else if (!facts.scopes.current.locals.has(name)) facts.scopes.declare(name, { value: values[at], fixed: true });
  }
}

function typeSwitch(facts: FactBuilder, node: PlainNode): void {
  statement(facts, field(node, "initializer"));
  const value = expression(facts, field(node, "value"));
  const alias = field(node, "alias");
  for (const clause of node.children.filter(({ type }) => type.endsWith("_case"))) {
    const types = fields(clause, "type").map((type) => (facts.source(type) === "nil" ? value : typeOf(facts, type)));
    facts.scopes.within(() => {
      if (alias)
        facts.scopes.declare(facts.source(alias), { value: types.length === 1 ? types[0] : value, fixed: true });
      for (const child of clause.children) if (child.field !== "type") statement(facts, child);
    });
  }
}

/** Hands over what a `var`, `const` or `type` statement declares, each before the next is read. */
export function declarationsIn(
  facts: FactBuilder,
  node: PlainNode,
  add: (declared: Declaration, name: PlainNode) => void,
): void {
  let previous: Expr[] = [];
  for (const spec of node.children.flatMap((child) => (child.type === "var_spec_list" ? child.children : child))) {
    const names = fields(spec, "name");
    const written = field(spec, "type");
    if (node.type === "type_declaration") {
      if (names[0]) add(typeSpec(facts, spec, facts.source(names[0])), names[0]);
      continue;
    }
    const type = written && typeOf(facts, written);
    const right = field(spec, "value");
    // A constant with neither type nor value repeats the one above.
    const values = right ? valuesOf(facts, right, names.length) : previous;
    previous = names.map((_, at) => type ?? values[at] ?? UNKNOWN);
    for (const [at, name] of names.entries())
      add(declaration("variable", facts.source(name), { value: previous[at] }), name);
  }
}

function typeSpec(facts: FactBuilder, spec: PlainNode, name: string): Declaration {
  const isLocal = facts.scopes.current.frame !== undefined;
  return facts.scopes.within(() => {
    if (isLocal) facts.scopes.declare(name, {});
    const own = typeParametersOf(facts, field(spec, "type_parameters"), true);
    const typeParameters = own.length > 0 ? own : undefined;
    const written = field(spec, "type");
    if (spec.type === "type_alias") return declaration("type", name, { value: typeOf(facts, written), typeParameters });
    const body = typeBody(facts, name, written);
    // Methods in other files find the constraints here.
    const bounds = own.map((parameter) => declaration("variable", `@${parameter.name}`, { value: parameter.bound }));
    return { ...body, typeParameters, members: [...(body.members ?? []), ...bounds] };
  });
}
