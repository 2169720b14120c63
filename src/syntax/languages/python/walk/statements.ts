import { AS_TYPE, type FactBuilder, type Usage } from "../../../facts/builder.ts";
import { declaration, firstOf, instanceOf, unionOf } from "../../../facts/expressions.ts";
import { type Expr, NOTHING, UNKNOWN } from "../../../facts/form.ts";
import { field, fields, type PlainNode } from "../../../facts/plain-tree.ts";
import type { Arm } from "../../../facts/scopes.ts";
import { annotation, isTypeExpression, lastName } from "./annotations.ts";
import { bind, bindTarget, narrow, narrowTo } from "./bindings.ts";
import { awaited, elementOf, expression, methodResult } from "./expressions.ts";
import { classDefinition, functionDefinition } from "./functions.ts";
import { exportList, importStatement } from "./imports.ts";

/** `@decorator` and `raise Error` call without parentheses. */
const CALLED: Usage = { role: "calls" };

export function walkFile(facts: FactBuilder, root: PlainNode): void {
  block(facts, root);
}

/** Returns whether control can reach the end. */
export function block(facts: FactBuilder, node: PlainNode | undefined): boolean {
  let continues = true;
  for (const child of node?.children ?? []) continues = facts.nested(() => statement(facts, child), true) && continues;
  return continues;
}

function statement(facts: FactBuilder, node: PlainNode): boolean {
  const [first] = node.children;
  switch (node.type) {
    case "block":
    case "ERROR":
    case "expression_statement":
    case "else_clause":
    case "finally_clause":
      return block(facts, node);
    case "if_statement":
      return ifStatement(facts, [node, ...fields(node, "alternative")]);
    case "try_statement":
      return tryStatement(facts, node);
    case "match_statement":
      return matchStatement(facts, node);
    case "with_statement":
      for (const item of first?.children ?? [])
        withItem(facts, field(item, "value"), facts.text.startsWith("async", node.start));
      return block(facts, field(node, "body"));
    case "return_statement": {
      const value = first ? expression(facts, first) : NOTHING;
      facts.scopes.current.frame?.returns.push(value);
      return false;
    }
    case "raise_statement":
      for (const child of node.children) expression(facts, child, child.field === "cause" ? undefined : CALLED);
      return false;
    case "continue_statement":
      return false;
    default:
      simpleStatement(facts, node);
      return true;
  }
}

function simpleStatement(facts: FactBuilder, node: PlainNode): void {
  switch (node.type) {
    case "assignment":
      assignment(facts, node);
      break;
    case "for_statement":
    case "while_statement":
      if (node.type === "while_statement") expression(facts, field(node, "condition"));
      else bindTarget(facts, field(node, "left"), elementOf(expression(facts, field(node, "right"))));
      facts.scopes.maybe(() => {
        narrow(facts, field(node, "condition"), true);
        block(facts, field(node, "body"));
      });
      facts.scopes.maybe(() => block(facts, field(node, "alternative")));
      break;
    case "assert_statement":
      expression(facts, node);
      narrow(facts, node.children[0], true);
      break;
    case "decorated_definition":
    case "function_definition":
    case "class_definition":
      definition(facts, node);
      break;
    case "import_statement":
    case "import_from_statement":
      importStatement(facts, node);
      break;
    case "type_alias_statement": {
      const name = /\p{ID_Continue}+/u.exec(facts.source(field(node, "left") ?? node))?.[0] ?? "";
      bind(
        facts,
        field(node, "left") ?? node,
        declaration("type", name, { value: annotation(facts, field(node, "right")) }),
      );
      break;
    }
    case "future_import_statement":
    case "nonlocal_statement":
      break;
    default:
      expression(facts, node);
  }
}

function definition(facts: FactBuilder, node: PlainNode): void {
  const decorators = node.children.filter(({ type }) => type === "decorator").map(({ children }) => children[0]);
  for (const decorator of decorators) expression(facts, decorator, CALLED);
  const defined = field(node, "definition") ?? node;
  const names = decorators.map((each) => lastName(facts, field(each, "function") ?? each));
  if (defined.type === "class_definition") classDefinition(facts, defined, names);
  else functionDefinition(facts, defined, names);
}

/** What `Name = …` stands for, if it declares a type. */
function declaredType(
  facts: FactBuilder,
  name: string,
  right: PlainNode,
  written: PlainNode | undefined,
): Expr | undefined {
  if (written ? facts.source(written).endsWith("TypeAlias") : isTypeExpression(facts, right))
    return annotation(facts, right);
  const maker = right.type === "call" ? lastName(facts, field(right, "function")) : "";
  if (maker !== "TypeVar" && maker !== "NewType") return undefined;
  expression(facts, field(right, "function"), CALLED);
  const [, ...rest] = field(right, "arguments")?.children ?? [];
  const types = rest.flatMap((node) =>
    node.type !== "keyword_argument"
      ? node
      : facts.source(node).startsWith("bound")
        ? (field(node, "value") ?? [])
        : [],
  );
  const bound = types.length > 0 ? unionOf(types.map((node) => annotation(facts, node))) : undefined;
  return maker === "NewType" ? (bound ?? UNKNOWN) : { op: "typeParameter", name, bound };
}

function assignment(facts: FactBuilder, node: PlainNode): void {
  const [left, written] = [field(node, "left"), field(node, "type")];
  const targets = [left];
  let right = field(node, "right");
  for (; right?.type === "assignment"; right = field(right, "right")) targets.push(field(right, "left"));
  const name = left?.type === "identifier" ? facts.source(left) : undefined;
  const declared = written && annotation(facts, written);
  const type = name && right && !facts.scopes.current.frame ? declaredType(facts, name, right, written) : undefined;
  if (left && name && type) {
    bind(facts, left, declaration("type", name, { value: type }));
    return;
  }
  if (name === "__all__" && right) exportList(facts, right);
  const value = expression(facts, right);
  const isTyped = written !== undefined && !/\b(?:Final|ClassVar)$/.test(facts.source(written));
  for (const target of targets) bindTarget(facts, target, isTyped && declared ? declared : value, isTyped);
}

/** Each `elif` is one more arm, so that a long chain does not nest. */
function ifStatement(facts: FactBuilder, clauses: readonly PlainNode[]): boolean {
  const firstTest = field(clauses[0], "condition");
  expression(facts, firstTest);
  const arms = clauses.map(
    (clause, at): Arm =>
      () => {
        const test = field(clause, "condition");
        if (at > 0) {
          narrow(facts, firstTest, false);
          expression(facts, test);
        }
        narrow(facts, test, true);
        return block(facts, field(clause, "consequence") ?? field(clause, "body"));
      },
  );
  const skipped: Arm = () => {
    narrow(facts, firstTest, false);
    return true;
  };
  return facts.scopes.branch(clauses.at(-1)?.type === "else_clause" ? arms : [...arms, skipped]);
}

function tryStatement(facts: FactBuilder, node: PlainNode): boolean {
  const clause = (type: string): PlainNode | undefined => node.children.find((child) => child.type === type);
  const finished = block(facts, field(node, "body"));
  const handlers = node.children
    .filter(({ type }) => type.startsWith("except"))
    .map(
      (handler): Arm =>
        () => {
          for (const value of fields(handler, "value")) {
            const caught = value.type === "as_pattern" ? value.children[0] : value;
            const types = (caught?.type === "tuple" ? caught.children : [caught]).map((type) =>
              instanceOf(expression(facts, type, AS_TYPE)),
            );
            bindTarget(facts, field(value, "alias") ?? field(handler, "alias"), unionOf(types));
          }
          return block(facts, handler.children.at(-1));
        },
    );
  const continues = facts.scopes.branch([() => block(facts, clause("else_clause")) && finished, ...handlers]);
  return block(facts, clause("finally_clause")) && continues;
}

function withItem(facts: FactBuilder, item: PlainNode | undefined, isAsync: boolean): void {
  const manager = expression(facts, item?.type === "as_pattern" ? item.children[0] : item);
  const entered = isAsync ? awaited(methodResult(manager, "__aenter__")) : methodResult(manager, "__enter__");
  // A manager from outside the tree nearly always gives itself.
  bindTarget(facts, field(item, "alias"), firstOf(entered, manager));
}

function matchStatement(facts: FactBuilder, node: PlainNode): boolean {
  const subject = field(node, "subject");
  for (const each of fields(node, "subject")) expression(facts, each);
  const arms = (field(node, "body")?.children ?? []).map(
    (clause): Arm =>
      () => {
        for (const pattern of clause.children.filter(({ type }) => type === "case_pattern")) {
          const matched = casePattern(facts, pattern);
          if (matched) narrowTo(facts, subject, () => [matched]);
        }
        expression(facts, field(clause, "guard"));
        return block(facts, field(clause, "consequence"));
      },
  );
  return facts.scopes.branch([...arms, () => true]);
}

function dottedName(facts: FactBuilder, { children: [first, ...rest] }: PlainNode, usage?: Usage): Expr {
  let node = first;
  for (const name of rest) {
    if (!node) break;
    node = {
      ...node,
      type: "attribute",
      end: name.end,
      children: [
        { ...node, field: "object" },
        { ...name, field: "attribute" },
      ],
    };
  }
  return expression(facts, node, usage);
}

/** Binds what a pattern captures. Returns the class that it matches, if it names one. */
function casePattern(facts: FactBuilder, node: PlainNode): Expr | undefined {
  const capture = (name: PlainNode, value: Expr): void => facts.scopes.declare(facts.source(name), { value });
  const [first, ...rest] = node.children;
  const inner = (child: PlainNode): Expr | undefined => facts.nested(() => casePattern(facts, child), undefined);
  if (!first) return undefined;
  if (node.type === "dotted_name" && rest.length > 0) dottedName(facts, node);
  else if (node.type === "dotted_name" || node.type === "splat_pattern") capture(first, UNKNOWN);
  else if (node.type === "class_pattern" || node.type === "as_pattern") {
    const matched = node.type === "class_pattern" ? dottedName(facts, first, AS_TYPE) : inner(first);
    for (const child of rest) {
      if (child.type === "identifier") capture(child, instanceOf(matched ?? UNKNOWN));
      else inner(child);
    }
    return matched;
  }
  const found = /^(?:dotted_name|string)$/.test(node.type) ? [] : node.children.map(inner);
  return node.type === "case_pattern" ? found[0] : undefined;
}
