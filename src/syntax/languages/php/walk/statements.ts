// Statements, and what they prove of variables. A variable belongs to its whole function.
import { childOf, type Handler, returnStatement, skip, type Walker } from "../../../classes/walk/walker.ts";
import { hookOf, instanceOf, itemOf, unionOf } from "../../../facts/expressions.ts";
import { type Expr, UNKNOWN } from "../../../facts/form.ts";
import { field, fields, type PlainNode } from "../../../facts/plain-tree.ts";
import type { Arm } from "../../../facts/scopes.ts";
import { assignProperty } from "./declarations.ts";
import { docblockAt } from "./docblocks.ts";
import { referenceTo } from "./names.ts";

const LONGEST_PATH = 200;
/** Each `&&` assumes all that is before it, so a long chain would take quadratic time. */
const MOST_TESTS = 32;

/** `$item` or `$this->item`, as what a test may prove something of. */
export function pathOf(walk: Walker, node: PlainNode | undefined): string | undefined {
  const text = node && node.end - node.start < LONGEST_PATH ? walk.text(node) : "";
  return /^\$\w+(?:->\w+)*$/.test(text) ? text : undefined;
}

export function assign(walk: Walker, target: PlainNode | undefined, value: Expr): Expr {
  const { scopes } = walk.facts;
  const path = pathOf(walk, target);
  if (target?.type === "list_literal" || target?.type === "by_ref") {
    const isList = target.type === "list_literal";
    for (const [at, inner] of target.children.entries()) assign(walk, inner, isList ? itemOf(value, at) : value);
    return value;
  }
  if (target?.type !== "variable_name") walk.value(target);
  else if (path && !scopes.current.locals.has(path)) scopes.declare(path, {});
  if (path) scopes.assign(path, value);
  if (path && /^\$this->\w+$/.test(path)) assignProperty(walk, path.replace("this->", ""), value);
  if (target?.type === "subscript_expression") scopes.fill(pathOf(walk, target.children[0]) ?? "", value);
  return value;
}

/** Narrows what `condition` tests with `instanceof`, given that it came out as `outcome`. */
export function assume(walk: Walker, condition: PlainNode | undefined, outcome: boolean): void {
  const pending: [PlainNode | undefined, boolean][] = [[condition, outcome]];
  for (const [node, holds] of pending) {
    if (pending.length > MOST_TESTS) return;
    const operator = walk.text(field(node, "operator")).toLowerCase();
    const [left, right] = [field(node, "left"), field(node, "right")];
    if (node?.type === "parenthesized_expression") pending.push([node.children[0], holds]);
    else if (operator === "!") pending.push([node?.children.at(-1), !holds]);
    else if ((holds ? /^(?:&&|and)$/ : /^(?:\|\||or)$/).test(operator)) pending.push([left, holds], [right, holds]);
    else if (operator === "instanceof" && holds && right && !right.type.startsWith("variable")) {
      const path = pathOf(walk, left);
      if (path) walk.facts.scopes.narrow(path, instanceOf(referenceTo(walk, right, "class").expr));
    }
  }
}

function leaves(statement: PlainNode | undefined): boolean {
  const last = /^(?:compound_statement|colon_block)$/.test(statement?.type ?? "")
    ? statement?.children.at(-1)
    : statement;
  return (
    /^(?:return|break|continue|exit)_statement$/.test(last?.type ?? "") ||
    last?.children[0]?.type === "throw_expression"
  );
}

const ifStatement: Handler = (walk, node) => {
  const clauses = [node, ...fields(node, "alternative")];
  const [condition, isPlain] = [field(node, "condition"), clauses.every((clause) => field(clause, "condition"))];
  walk.value(condition);
  const arms = clauses.map(
    (clause): Arm =>
      () => {
        assume(walk, condition, clause === node);
        const own = clause === node ? undefined : field(clause, "condition");
        walk.value(own);
        assume(walk, own, true);
        walk.value(field(clause, "body"));
        return !leaves(field(clause, "body"));
      },
  );
  const skipped: Arm = () => {
    assume(walk, condition, false);
    return true;
  };
  walk.facts.scopes.branch(isPlain ? [...arms, skipped] : arms);
};

const forEach: Handler = (walk, node) => {
  const [source, target, ...body] = node.children;
  const element = hookOf(walk.value(source), "element");
  walk.facts.scopes.maybe(() => {
    if (target?.type === "pair") assign(walk, target.children[0], UNKNOWN);
    assign(walk, target?.type === "pair" ? target.children[1] : target, element);
    walk.all(body);
  });
};

/** A `@var` comment gives a variable its type, whatever the statement below assigns to it. */
export function readStatements(walk: Walker, { children }: PlainNode): undefined {
  const { scopes } = walk.facts;
  for (const statement of children) {
    const isDeclaration = /_(?:definition|declaration)$/.test(statement.type) && !statement.type.includes("static");
    const tags = isDeclaration ? [] : docblockAt(walk, statement.start).tags.filter(({ tag }) => tag === "var");
    const told = tags.flatMap(({ type, name = pathOf(walk, field(statement.children[0], "left")) }) => {
      if (!name || type.op === "unknown") return [];
      if (!scopes.current.locals.has(name)) scopes.declare(name, {});
      scopes.assign(name, type);
      return Object.assign(scopes.find(name) ?? {}, { fixed: true });
    });
    walk.value(statement);
    for (const local of told) Object.assign(local, { fixed: false });
  }
}

const mayBeSkipped: Handler = (walk, node) => void walk.facts.scopes.maybe(() => readStatements(walk, node));

export const STATEMENTS: Record<string, Handler> = {
  "compound_statement colon_block": readStatements,
  "while_statement for_statement case_statement default_statement": mayBeSkipped,
  "goto_statement named_label_statement declare_directive": skip,
  if_statement: ifStatement,
  foreach_statement: forEach,
  return_statement: returnStatement,
  catch_clause: (walk, node) =>
    void walk.facts.scopes.maybe(() => {
      const types = childOf(node, "type_list")?.children.map((type) => walk.type(type)) ?? [];
      assign(walk, field(node, "name"), unionOf(types));
      walk.value(field(node, "body"));
    }),
  static_variable_declaration: (walk, node) => assign(walk, field(node, "name"), walk.value(field(node, "value"))),
};
