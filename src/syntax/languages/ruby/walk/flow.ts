import { hookOf, instanceOf, unionOf } from "../../../facts/expressions.ts";
import { type Expr, PLAIN, UNKNOWN } from "../../../facts/form.ts";
import { field, fields, type PlainNode } from "../../../facts/plain-tree.ts";
import type { Arm } from "../../../facts/scopes.ts";
import { assign } from "./assignments.ts";
import { constant, isConstant, type Walk } from "./constants.ts";
import { elementsOf, expression, statements } from "./expressions.ts";

const SEQUENCES =
  /^(?:body_statement|block_body|then|else|do|begin|parenthesized_statements|argument_list|in|pattern)$/;
const PLAIN_VALUES = /string|symbol|^(?:integer|float|true|false|regex|range|character|heredoc_\w+|rational|complex)$/;
const LEAVES_EARLY = /^(?:return|next|break|raise)\b/;

export function controlFlow(walk: Walk, node: PlainNode): Expr {
  const { facts } = walk;
  const values: Expr[] = [];
  const arm =
    (body: PlainNode | undefined, enter?: () => void): Arm =>
    () => {
      enter?.();
      values.push(expression(walk, body));
      const last = body && SEQUENCES.test(body.type) ? body.children.at(-1) : body;
      return !last || !LEAVES_EARLY.test(facts.source({ start: last.start, end: last.start + 7 }));
    };
  if (/^(?:if|unless|elsif|while|until)(?:_modifier)?$|^conditional$/.test(node.type)) {
    const condition = field(node, "condition");
    expression(walk, condition);
    const proved = (): void => narrow(walk, condition);
    const isNegated = node.type.startsWith("un");
    facts.scopes.branch([
      arm(field(node, "consequence") ?? field(node, "body"), isNegated ? undefined : proved),
      arm(field(node, "alternative"), isNegated ? proved : undefined),
    ]);
  } else if (node.type === "case" || node.type === "case_match") {
    const subject = field(node, "value");
    expression(walk, subject);
    const clauses = node.children.filter((child) => child !== subject);
    const arms = clauses.map((clause) =>
      arm(clause.type === "else" ? clause : field(clause, "body"), () => enterClause(walk, clause, subject)),
    );
    facts.scopes.branch(clauses.at(-1)?.type === "else" ? arms : [...arms, () => true]);
  } else if (node.type === "rescue") {
    const caught = (field(node, "exceptions")?.children ?? []).map((child) => instanceOf(expression(walk, child)));
    assign(walk, field(node, "variable")?.children[0], elementsOf(caught));
    facts.scopes.branch([arm(field(node, "body")), () => true]);
  } else if (node.type === "yield") {
    const items = (node.children[0]?.children ?? []).map((child) => expression(walk, child));
    if (items.length > 0) facts.scopes.current.frame?.yields.push({ op: "tuple", items });
    return UNKNOWN;
  } else if (node.type === "for") {
    assign(walk, field(node, "pattern"), hookOf(expression(walk, field(node, "value")), "element"));
    facts.scopes.branch([arm(field(node, "body")), () => true]);
  } else if (/^(?:match|test)_pattern$/.test(node.type)) {
    bindPattern(walk, field(node, "pattern"), expression(walk, field(node, "value")));
  } else {
    const last = statements(walk, node.children);
    if (node.type === "return") facts.scopes.current.frame?.returns.push(last);
    if (SEQUENCES.test(node.type)) return last;
    if (!/^(?:return|next|break)$/.test(node.type)) return PLAIN_VALUES.test(node.type) ? PLAIN : UNKNOWN;
  }
  return unionOf(values);
}

function narrowTo(walk: Walk, subject: PlainNode | undefined, classes: readonly Expr[]): void {
  const { facts } = walk;
  if (subject?.type !== "identifier" || classes.length === 0 || !facts.scopes.find(facts.source(subject))) return;
  facts.scopes.narrow(facts.source(subject), unionOf(classes.map((each) => instanceOf(each))));
}

function narrow(walk: Walk, condition: PlainNode | undefined): void {
  const isBoth = /^(?:&&|and)$/.test(field(condition, "operator")?.type ?? "");
  const test = isBoth ? field(condition, "left") : condition;
  const [method, given] = [field(test, "method"), field(test, "arguments")?.children[0]];
  if (method && isConstant(given) && /^(?:is_a|kind_of|instance_of)\?$/.test(walk.facts.source(method)))
    narrowTo(walk, field(test, "receiver"), [constant(walk, given, undefined, false)]);
}

function enterClause(walk: Walk, clause: PlainNode, subject: PlainNode | undefined): void {
  const patterns = fields(clause, "pattern").map(
    (pattern) => (pattern.type === "pattern" && pattern.children[0]) || pattern,
  );
  const values = patterns.map((each) =>
    clause.type === "when" ? expression(walk, each) : bindPattern(walk, each, UNKNOWN),
  );
  if (patterns.every(isConstant)) narrowTo(walk, subject, values);
  expression(walk, field(clause, "guard"));
}

/** Declares the names in a pattern of `in`, and gives the class that it tests for. */
function bindPattern(walk: Walk, node: PlainNode | undefined, value: Expr): Expr {
  const inner = (child: PlainNode | undefined, own = UNKNOWN): Expr =>
    walk.facts.nested(() => bindPattern(walk, child, own), UNKNOWN);
  if (node?.type === "identifier") assign(walk, node, value);
  else if (node?.type === "as_pattern") inner(field(node, "name"), instanceOf(inner(field(node, "value"))));
  else if (node?.type === "keyword_pattern" && node.children.length === 1) assign(walk, node.children[0], UNKNOWN);
  else if (node && /_pattern$|splat/.test(node.type)) return node.children.map((child) => inner(child))[0] ?? UNKNOWN;
  else return expression(walk, node);
  return UNKNOWN;
}
