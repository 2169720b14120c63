import { BOOLEAN } from "../../../classes/walk/typed.ts";
import {
  childOf,
  type Handler,
  returnStatement,
  skip,
  visitInScope,
  type Walker,
} from "../../../classes/walk/walker.ts";
import { READ } from "../../../facts/builder.ts";
import { hookOf, unionOf } from "../../../facts/expressions.ts";
import { type Expr, UNKNOWN } from "../../../facts/form.ts";
import { field, fields, type PlainNode } from "../../../facts/plain-tree.ts";
import { fieldKey } from "./declarations.ts";
import { withDimensions } from "./types.ts";

/** The local under which a switch keeps what it tests. */
const SUBJECT = "@switch";

function declareLocal(walk: Walker, declarator: PlainNode, declared: Expr): undefined {
  const [name, initial] = [field(declarator, "name"), field(declarator, "value")];
  const type = withDimensions(walk, declared, field(declarator, "dimensions"));
  if (type.op === "unknown") walk.declare(name, walk.value(initial));
  else walk.value(initial, walk.declare(name, type));
}

const forEach: Handler = (walk, node) =>
  walk.inScope(() => {
    const declared = walk.type(field(node, "type"));
    const element = hookOf(walk.value(field(node, "value")), "element");
    walk.declare(field(node, "name"), declared.op === "unknown" ? element : declared);
    walk.value(field(node, "body"));
  });

/** A bare label is one of the subject's constants if it is an enum. */
const switchLabel: Handler = (walk, node) => {
  const of = walk.facts.scopes.find(SUBJECT)?.value ?? UNKNOWN;
  for (const label of node.children) {
    const name = fieldKey(walk.text(label));
    if (label.type !== "identifier" || walk.facts.scopes.find(walk.text(label))) walk.value(label);
    else walk.facts.use({ op: "scoped", of, name, otherwise: walk.outerName(name) }, label, READ);
  }
};

export const STATEMENTS: Record<string, Handler> = {
  "block constructor_body for_statement catch_clause try_with_resources_statement switch_rule": visitInScope,
  "break_statement continue_statement": skip,
  labeled_statement: (walk, node) => walk.all(node.children.slice(1)),
  return_statement: returnStatement,
  local_variable_declaration: (walk, node) => {
    walk.value(childOf(node, "modifiers"));
    const declared = walk.type(field(node, "type"));
    for (const declarator of fields(node, "declarator")) declareLocal(walk, declarator, declared);
  },
  resource: (walk, node) =>
    field(node, "type") ? declareLocal(walk, node, walk.type(field(node, "type"))) : walk.all(node.children),
  enhanced_for_statement: forEach,
  catch_formal_parameter: (walk, node) =>
    walk.declare(
      field(node, "name"),
      unionOf(childOf(node, "catch_type")?.children.map((type) => walk.type(type)) ?? []),
    ),
  switch_expression: (walk, node) =>
    walk.inScope(() => {
      walk.facts.scopes.declare(SUBJECT, { value: walk.value(field(node, "condition")) });
      walk.value(field(node, "body"));
    }),
  switch_label: switchLabel,
  instanceof_expression: (walk, node) => {
    walk.all([field(node, "left"), field(node, "pattern")]);
    walk.declare(field(node, "name"), walk.type(field(node, "right")));
    return BOOLEAN;
  },
  "type_pattern record_pattern_component": (walk, { children }) =>
    walk.declare(children.at(-1), walk.type(children.at(-2))),
  record_pattern: (walk, { children: [type, body] }) => {
    walk.type(type);
    walk.value(body);
  },
};
