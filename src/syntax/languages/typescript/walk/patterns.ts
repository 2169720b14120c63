// Which names code binds, and what tests tell of them.
import type { Node } from "oxc-parser";
import { type FactBuilder, IMPORTED, READ } from "../../../facts/builder.ts";
import { builtin, functionOf, hookOf, itemOf, memberOf } from "../../../facts/expressions.ts";
import { type Expr, UNKNOWN } from "../../../facts/form.ts";
import { boundIdentifiers, functionIn, unwrapped } from "../expressions.ts";
import { keyOf } from "./classes.ts";
import { childrenOf, expression } from "./expressions.ts";
import { signatureOf } from "./functions.ts";
import { typeOf } from "./types.ts";

type Identifier = Node & { type: "Identifier" };
/** `renames` when a destructuring gave the value another name than its key. */
type Binder = (name: Identifier, value: Expr, renames: boolean) => void;

const LONGEST_PATH = 80;
/** An initializer may be read twice, so only short ones are read ahead. */
const LONGEST_FORESEEN = 300;

/** Whether a value is a module or a member of one, so that a name for it is an import. */
export function isImported(value: Expr): boolean {
  const module = value.op === "member" ? value.of : value;
  return module.op === "module" || (module.op === "scoped" && module.of.op === "module");
}

export function declareLocal(facts: FactBuilder, name: string, value: Expr, renames = false): void {
  const { scopes } = facts;
  const local = scopes.current.locals.get(name);
  // `let x` and `let x = null` take their type from what is assigned later.
  const state = {
    value,
    fixed: value.op !== "nothing",
    imported: isImported(value) ? (renames ? "renamed" : "named") : undefined,
  } as const;
  if (local) Object.assign(local, state);
  else scopes.declare(name, { ...state });
}

export function bindPattern(facts: FactBuilder, pattern: Node, value: Expr, bind: Binder, renames = true): void {
  const inner = (node: Node, part: Expr, isRenamed = true): void =>
    facts.nested(() => bindPattern(facts, node, part, bind, isRenamed), undefined);
  switch (pattern.type) {
    case "Identifier":
      bind(pattern, value, renames);
      break;
    case "AssignmentPattern":
      expression(facts, pattern.right, value);
      inner(pattern.left, value, renames);
      break;
    case "ObjectPattern":
      for (const property of pattern.properties) {
        if (property.type === "RestElement") {
          inner(property.argument, isImported(value) ? UNKNOWN : value);
          continue;
        }
        const name = keyOf(facts, property);
        const usage = isImported(value) ? IMPORTED : { ...READ, shorthand: property.shorthand };
        const part = property.computed
          ? hookOf(value, "index")
          : facts.use(memberOf(value, name, "value"), property.key, usage);
        inner(property.value, part, !property.shorthand);
      }
      break;
    case "ArrayPattern":
      for (const [at, element] of pattern.elements.entries()) {
        if (element?.type === "RestElement") inner(element.argument, builtin("Array", hookOf(value, "element")));
        else if (element) inner(element, itemOf(value, at));
      }
      break;
    default:
      expression(facts, pattern);
  }
}

/** Declares the `var`s of a function, which belong to all of it. */
export function hoistVariables(facts: FactBuilder, body: readonly Node[]): void {
  const pending = [...body];
  for (const node of pending) {
    if (node.type === "VariableDeclaration" && node.kind === "var") {
      for (const { name } of node.declarations.flatMap(({ id }) => boundIdentifiers(id))) {
        if (!facts.scopes.find(name)?.fixed || !facts.scopes.current.parent?.locals.has(name))
          facts.scopes.declare(name, {});
      }
    } else if (/^(?!Expression|Return|Throw).*Statement$|^SwitchCase$|^CatchClause$/.test(node.type)) {
      for (const child of childrenOf(node)) pending.push(child);
    }
  }
}

/** Declares the names of a block before its statements are read, since a closure may use one from above. */
export function hoist(facts: FactBuilder, body: readonly Node[]): void {
  const { scopes } = facts;
  const scope = scopes.current;
  const ahead = (read: () => Expr) => (): Expr => scopes.within(read, { parent: scope });
  const initial = (node: Node | null): Expr => {
    const callable = node?.type === "FunctionDeclaration" ? node : functionIn(node);
    if (callable) return functionOf(signatureOf(facts, { ...callable, body: null }));
    const isShort = ({ start, end }: Node): boolean => end - start < LONGEST_FORESEEN;
    if (!node || isShort(node)) return expression(facts, node);
    const isCall = node.type === "CallExpression" || node.type === "NewExpression";
    return isCall && isShort(node.callee) ? expression(facts, { ...node, arguments: [] }) : UNKNOWN;
  };
  for (const node of body) {
    if (node.type === "VariableDeclaration" && node.kind !== "var") {
      for (const { id, init } of node.declarations) {
        const early =
          id.type === "Identifier"
            ? ahead(() => (id.typeAnnotation ? typeOf(facts, id.typeAnnotation) : initial(init)))
            : undefined;
        for (const { name } of boundIdentifiers(id)) scopes.declare(name, { early });
      }
    } else if (node.type === "FunctionDeclaration" && node.id)
      scopes.declare(node.id.name, { early: ahead(() => initial(node)) });
    else if (node.type.endsWith("Declaration") && "id" in node && node.id?.type === "Identifier") {
      scopes.declare(node.id.name, {}, "type");
      if (node.type === "ClassDeclaration" || node.type === "TSEnumDeclaration") scopes.declare(node.id.name, {});
    }
  }
}

/** The text of a name or a chain of properties. */
export function pathOf(facts: FactBuilder, node: Node): string | undefined {
  const text = node.end - node.start < LONGEST_PATH ? facts.source(node).replace(/[?!]/g, "") : "";
  return /^[\p{ID_Continue}$#.]+$/u.test(text) ? text : undefined;
}

/** Notes that `guard`, a class or a predicate, has accepted `subject`. */
export function prove(facts: FactBuilder, subject: Node | undefined, guard: Node): void {
  const path = subject && pathOf(facts, subject);
  if (path === undefined || pathOf(facts, guard) === undefined) return;
  const read = (node: Node | undefined): Expr => facts.silently(() => expression(facts, node));
  facts.scopes.narrow(path, { op: "guarded", of: read(subject), guard: read(guard) });
}

/** Notes what the outcome of a test, which has been read already, proves. */
export function narrow(facts: FactBuilder, test: Node, outcome: boolean): void {
  const pending: [Node, boolean][] = [[test, outcome]];
  for (const [written, holds] of pending) {
    const node = unwrapped(written);
    if (pending.length > LONGEST_PATH) return;
    if (node.type === "UnaryExpression" && node.operator === "!") pending.push([node.argument, !holds]);
    else if (node.type === "LogicalExpression" && node.operator === (holds ? "&&" : "||"))
      pending.push([node.left, holds], [node.right, holds]);
    else if (holds && node.type === "BinaryExpression" && node.operator === "instanceof")
      prove(facts, node.left, node.right);
    else if (holds && node.type === "CallExpression" && node.arguments.length === 1)
      prove(facts, node.arguments[0], node.callee);
  }
}
