import { builtin, declaration, itemOf, memberOf, unionOf } from "../../../facts/expressions.ts";
import { type Expr, NOTHING, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { operatorCall } from "./calls.ts";
import { isConstant, type Walk } from "./constants.ts";
import { constantDefinition } from "./definitions.ts";

import { bracketOf, expression, keyOf } from "./expressions.ts";

/** Notes what an array that started empty is given. */
export function fillWith(walk: Walk, container: PlainNode, item: Expr, made = builtin("0array", item)): void {
  if (container.type === "identifier") walk.facts.scopes.fill(walk.facts.source(container), item);
  else if (container.type === "instance_variable" && item.op !== "unknown" && item.op !== "plain") {
    // Only where this body shows the variable to be such a container: anything may answer to `<<`.
    const key = keyOf(walk, container);
    const isAlike = ({ name, value }: { name: string; value?: Expr }): boolean =>
      name === key && value?.op === "builtin" && made.op === "builtin" && value.name === made.name;
    if (walk.holder?.members.some(isAlike)) assign(walk, container, made);
  }
}

export function assignment(walk: Walk, node: PlainNode): Expr {
  const [left, right, operator] = [field(node, "left"), field(node, "right"), field(node, "operator")];
  if (isConstant(left)) return constantDefinition(walk, left, right);
  if (left?.type === "left_assignment_list" && right?.type === "right_assignment_list") {
    assign(walk, left, { op: "tuple", items: right.children.map((child) => expression(walk, child)) });
    return UNKNOWN;
  }
  const isNewLocal = left?.type === "identifier" && !walk.facts.scopes.find(walk.facts.source(left));
  const old = operator && !isNewLocal ? expression(walk, left) : NOTHING;
  // A lambda may mention the name that it is being given.
  if (isNewLocal && left) walk.facts.scopes.declare(walk.facts.source(left), {});
  const given = expression(walk, right);
  const isChoice = !operator || operator.type === "||=" || operator.type === "&&=";
  if (!isChoice && left?.type !== "call") return old;
  const value = left?.type === "identifier" ? unionOf([old, given]) : given;
  assign(walk, left, value, operator !== undefined);
  return value;
}

/** `isRead` says that the target's receiver has been walked already. */
export function assign(walk: Walk, target: PlainNode | undefined, value: Expr, isRead = false): void {
  if (!target) return;
  const { facts } = walk;
  const inner = (node: PlainNode | undefined): Expr =>
    isRead ? facts.silently(() => expression(walk, node)) : expression(walk, node);
  const method = field(target, "method");
  if (target.type === "identifier" || target.type === "hash_key_symbol") {
    const name = facts.source(target);
    if (facts.scopes.find(name)) facts.scopes.assign(name, value);
    else facts.scopes.declare(name, { value });
  } else if (/^(?:instance|class)_variable$/.test(target.type)) {
    if (value !== NOTHING) walk.holder?.members.push(declaration("variable", keyOf(walk, target), { value }));
  } else if (target.type === "call" && method) {
    facts.use(memberOf(inner(field(target, "receiver")), `${facts.source(method)}=`), method, { role: "calls" });
  } else if (target.type === "element_reference") {
    const [object = UNKNOWN] = target.children.map(inner);
    operatorCall(walk, object, "[]=", bracketOf(target));
    fillWith(walk, target.children[0] ?? target, value, builtin("0hash", UNKNOWN, value));
  } else {
    for (const [at, child] of target.children.entries())
      facts.nested(
        () => assign(walk, child, target.type === "rest_assignment" ? UNKNOWN : itemOf(value, at)),
        undefined,
      );
  }
}
