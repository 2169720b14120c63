import type { Node, TSEnumDeclaration, VariableDeclaration } from "oxc-parser";
import type { FactBuilder } from "../../../facts/builder.ts";
import { declaration, functionOf, hookOf } from "../../../facts/expressions.ts";
import { type Declaration, type Expr, NOTHING, PLAIN, UNKNOWN } from "../../../facts/form.ts";
import type { Arm } from "../../../facts/scopes.ts";
import { unwrapped } from "../expressions.ts";
import { classOf, interfaceOf } from "./classes.ts";
import { awaited, childrenOf, expression } from "./expressions.ts";
import { signatureOf } from "./functions.ts";
import { bindPattern, declareLocal, hoist, isImported, narrow } from "./patterns.ts";
import { typeOf, typeParametersOf } from "./types.ts";

/** Takes what a statement of a file or a namespace declares. `at` is where its name stands. */
export type Sink = (declared: Declaration, at: number, hasBody?: boolean) => void;

/** Returns whether control can reach the end. */
export function block(facts: FactBuilder, body: readonly Node[]): boolean {
  return facts.scopes.within(() => {
    hoist(facts, body);
    let continues = true;
    for (const node of body) continues = statement(facts, node) && continues;
    return continues;
  });
}

export function statement(facts: FactBuilder, node: Node | null | undefined): boolean {
  return node ? facts.nested(() => readStatement(facts, node), true) : true;
}

function readStatement(facts: FactBuilder, node: Node): boolean {
  const { scopes } = facts;
  switch (node.type) {
    case "ExpressionStatement":
      expression(facts, node.expression);
      return true;
    case "BlockStatement":
      return block(facts, node.body);
    case "ReturnStatement": {
      const { frame } = scopes.current;
      const value = node.argument ? expression(facts, node.argument, frame?.expected) : NOTHING;
      frame?.returns.push(value);
      return false;
    }
    case "ThrowStatement":
      expression(facts, node.argument);
      return false;
    case "ContinueStatement":
      return false;
    case "BreakStatement":
      return true;
    case "LabeledStatement":
      return statement(facts, node.body);
    case "IfStatement": {
      expression(facts, node.test);
      const arm =
        (outcome: boolean, body: Node | null): Arm =>
        () => {
          narrow(facts, node.test, outcome);
          return statement(facts, body);
        };
      return scopes.branch([arm(true, node.consequent), arm(false, node.alternate)]);
    }
    default:
      if (/Declar/.test(node.type)) declareIn(facts, node, undefined);
      else if (node.type.endsWith("Statement") || node.type === "CatchClause")
        scopes.within(() => compound(facts, node));
      else expression(facts, node);
      return true;
  }
}

function compound(facts: FactBuilder, node: Node): void {
  const { scopes } = facts;
  if (node.type === "ForOfStatement" || node.type === "ForInStatement") {
    const element = hookOf(expression(facts, node.right), "element");
    const value = node.type === "ForInStatement" ? PLAIN : node.await ? awaited(element) : element;
    const target = node.left.type === "VariableDeclaration" ? node.left.declarations[0]?.id : undefined;
    if (target) bindPattern(facts, target, value, ({ name }, part) => declareLocal(facts, name, part));
    else bindPattern(facts, node.left, value, (name) => expression(facts, name));
    scopes.maybe(() => statement(facts, node.body));
  } else if (node.type === "SwitchStatement") {
    expression(facts, node.discriminant);
    hoist(
      facts,
      node.cases.flatMap(({ consequent }) => consequent),
    );
    const arms = node.cases.map(
      ({ test, consequent }): Arm =>
        () =>
          [test, ...consequent].map((each) => statement(facts, each)).every(Boolean),
    );
    scopes.branch([...arms, () => true]);
  } else if (node.type === "CatchClause") {
    if (node.param) bindPattern(facts, node.param, UNKNOWN, ({ name }) => declareLocal(facts, name, UNKNOWN));
    scopes.maybe(() => statement(facts, node.body));
  } else if (node.type === "WhileStatement") {
    expression(facts, node.test);
    scopes.maybe(() => {
      narrow(facts, node.test, true);
      statement(facts, node.body);
    });
  } else for (const child of childrenOf(node)) statement(facts, child);
}

/** Reads a declaration. Without a `sink`, its names are locals. */
export function declareIn(facts: FactBuilder, node: Node, sink: Sink | undefined): void {
  const { scopes } = facts;
  const id = "id" in node && node.id?.type === "Identifier" ? node.id : undefined;
  const name = id?.name ?? "default";
  const named = sink && scopes.outerName(name, "type");
  const add = (declared: Declaration, hasBody = true): void => {
    if (sink) sink(declared, id?.start ?? node.start, hasBody);
    else if (declared.kind === "function") declareLocal(facts, name, declared.value ?? UNKNOWN);
    else {
      const value: Expr = { op: "shape", declaration: declared };
      scopes.declare(name, { value }, "type");
      if (declared.kind === "class") declareLocal(facts, name, value);
    }
  };
  switch (node.type) {
    case "VariableDeclaration":
      variables(facts, node, sink);
      break;
    case "FunctionDeclaration":
    case "TSDeclareFunction":
      add(declaration("function", name, { value: functionOf(signatureOf(facts, node)) }), node.body !== null);
      break;
    case "ClassDeclaration":
      add(classOf(facts, node, name, named));
      break;
    case "TSInterfaceDeclaration":
      add(interfaceOf(facts, node, named));
      break;
    case "TSTypeAliasDeclaration":
      add(
        scopes.within(() =>
          declaration("type", name, {
            typeParameters: typeParametersOf(facts, node.typeParameters),
            value: typeOf(facts, node.typeAnnotation),
          }),
        ),
      );
      break;
    case "TSEnumDeclaration":
      add(scopes.within(() => enumOf(facts, node)));
      break;
  }
}

function enumOf(facts: FactBuilder, node: TSEnumDeclaration): Declaration {
  const members = node.body.members.map(({ id, initializer }) => {
    const name = id.type === "Literal" ? id.value : facts.source(id);
    expression(facts, initializer);
    declareLocal(facts, name, PLAIN);
    // A class is both a type and a value, as a member of an enum is.
    return declaration("class", name, { static: true, value: PLAIN });
  });
  return declaration("class", node.id.name, { members, value: PLAIN });
}

function variables(facts: FactBuilder, { declarations, kind }: VariableDeclaration, sink: Sink | undefined): void {
  for (const { id, init } of declarations) {
    const inner = init && unwrapped(init);
    const declared = id.typeAnnotation ? typeOf(facts, id.typeAnnotation) : undefined;
    if (sink && id.type === "Identifier" && inner?.type === "ClassExpression") {
      sink(classOf(facts, inner, id.name, facts.scopes.outerName(id.name, "type")), id.start);
      continue;
    }
    const initial = init ? expression(facts, init, declared) : NOTHING;
    bindPattern(facts, id, declared ?? initial, ({ name, start }, value, renames) => {
      const keepsName = !renames || (value.op === "member" && value.name === name && id.type !== "Identifier");
      const isAlias = isImported(value) && facts.symbolAt(start, name) === undefined;
      const hoisted = kind === "var" && !sink ? facts.scopes.find(name) : undefined;
      if (sink)
        sink(
          declaration(isAlias ? "alias" : "variable", name, {
            value: value === NOTHING ? UNKNOWN : value,
            renames: isAlias && !keepsName,
          }),
          start,
        );
      else if (hoisted && !isImported(value)) facts.scopes.assign(name, value);
      else declareLocal(facts, name, value, !keepsName);
    });
  }
}
