import { builtin, callOf, instanceOf, memberOf, unionOf } from "../../../facts/expressions.ts";
import { type Expr, NOTHING, PLAIN, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { SECTION } from "../idioms.ts";
import { assignment, fillWith } from "./assignments.ts";
import { bareName, blockValue, call, operatorCall, superMethod } from "./calls.ts";
import { constant, type Walk } from "./constants.ts";
import { classDefinition, methodDefinition, selfOf, singletonClass } from "./definitions.ts";
import { controlFlow } from "./flow.ts";
import { declareAlias } from "./macros.ts";

/** A class's own variables are filed with those of its instances, under another name. */
export const variableKey = (name: string, ofClass: boolean): string => `${ofClass ? "class" : "own"} ${name}`;

export function expression(walk: Walk, node: PlainNode | undefined): Expr {
  return node ? walk.facts.nested(() => readExpression(walk, node), UNKNOWN) : NOTHING;
}

/** Gives the value of the last, or of what rescues it. */
export function statements(walk: Walk, nodes: readonly PlainNode[]): Expr {
  let last = NOTHING;
  for (const node of nodes) {
    const value = expression(walk, node);
    if (node.type === "rescue") last = unionOf([last, value]);
    else if (node.type !== "ensure" && node.type !== "heredoc_body") last = value;
  }
  return last;
}

function readExpression(walk: Walk, node: PlainNode): Expr {
  const { facts, holder } = walk;
  const part = (name: string): Expr => expression(walk, field(node, name));
  switch (node.type) {
    case "identifier":
      if (!holder || !SECTION.test(facts.source(node))) return bareName(walk, node);
      holder.isModuleFunction = facts.source(node) === "module_function";
      return PLAIN;
    case "constant":
    case "scope_resolution":
      return constant(walk, node);
    case "self":
      return selfOf(walk);
    case "super":
      return callOf(superMethod(walk, node));
    case "nil":
      return NOTHING;
    case "instance_variable":
    case "class_variable":
      return holder ? memberOf(instanceOf(holder.value), keyOf(walk, node)) : UNKNOWN;
    case "call":
      return call(walk, node);
    case "lambda":
      return blockValue(walk, node, UNKNOWN);
    case "assignment":
    case "operator_assignment":
      return assignment(walk, node);
    case "binary":
      return binary(walk, node);
    case "element_reference": {
      const [object = UNKNOWN] = node.children.map((child) => expression(walk, child));
      return operatorCall(walk, object, "[]", bracketOf(node));
    }
    case "array":
    case "right_assignment_list":
      return builtin("0array", elementsOf(node.children.map((child) => expression(walk, child))));
    case "hash":
      return builtin("0hash", UNKNOWN, elementsOf(node.children.map((child) => expression(walk, child))));
    case "pair": {
      const key = field(node, "key");
      part("key");
      return key?.type === "hash_key_symbol" && !field(node, "value") ? bareName(walk, key) : part("value");
    }
    case "class":
    case "module":
      classDefinition(walk, node);
      return UNKNOWN;
    case "singleton_class":
      singletonClass(walk, node);
      return UNKNOWN;
    case "method":
    case "singleton_method":
      return methodDefinition(walk, node);
    case "alias": {
      const [name = "", old = ""] = node.children.map((child) => facts.source(child).replace(/^:/, ""));
      return declareAlias(walk, name, old);
    }
    case "undef":
      return NOTHING;
    default:
      return controlFlow(walk, node);
  }
}

export const elementsOf = (items: readonly Expr[]): Expr => (items.length > 0 ? unionOf(items) : UNKNOWN);

export function keyOf(walk: Walk, variable: PlainNode): string {
  return variableKey(walk.facts.source(variable), walk.selfIsClass || variable.type === "class_variable");
}

export function bracketOf({ children: [object], start }: PlainNode): { start: number; end: number } {
  return { start: object?.end ?? start, end: (object?.end ?? start) + 1 };
}

function binary(walk: Walk, node: PlainNode): Expr {
  const [first, operator] = [field(node, "left"), field(node, "operator")];
  const left = expression(walk, first);
  const right = expression(walk, field(node, "right"));
  if (!operator || operator.type === "||" || operator.type === "or") return unionOf([left, right]);
  if (operator.type === "&&" || operator.type === "and") return right;
  if (operator.type === "<<" && first) fillWith(walk, first, right);
  return operatorCall(walk, left, operator.type, operator);
}
