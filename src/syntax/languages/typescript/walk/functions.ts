import type { Node, ParamPattern, TSTypeAnnotation, TSTypeParameterDeclaration } from "oxc-parser";
import type { FactBuilder } from "../../../facts/builder.ts";
import { builtin, hookOf, parameterOf, unionOf } from "../../../facts/expressions.ts";
import { type Expr, type Parameter, PLAIN, type Signature, UNKNOWN } from "../../../facts/form.ts";
import { boundIdentifiers } from "../expressions.ts";
import { awaited, decorate, expression } from "./expressions.ts";
import { bindPattern, declareLocal, hoistVariables } from "./patterns.ts";
import { block } from "./statements.ts";
import { typeOf, typeParametersOf } from "./types.ts";

/** A function, a method, or the type of one. */
interface Callable {
  type: string;
  params: readonly ParamPattern[];
  typeParameters?: TSTypeParameterDeclaration | null;
  returnType?: TSTypeAnnotation | null;
  body?: Node | null;
  id?: { name: string } | null;
  async?: boolean;
  generator?: boolean;
}

interface Surroundings {
  /** The type that the function is wanted to have. */
  expected?: Expr;
  /** `this`, for a method. */
  self?: Expr;
}

/** Longer types are kept as their start and their length, which is enough to tell that one has changed. */
const LONGEST_TEXT = 120;

function textOf(facts: FactBuilder, annotation: TSTypeAnnotation): string {
  const text = facts.oneLine(annotation.typeAnnotation);
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}… (${text.replace(/[\s,;]/g, "").length})` : text;
}

function parameter(facts: FactBuilder, written: ParamPattern, given: Expr, keepsText: boolean): Parameter {
  decorate(facts, written);
  const node = written.type === "TSParameterProperty" ? written.parameter : written;
  const variadic = node.type === "RestElement";
  const target = variadic ? node.argument : node.type === "AssignmentPattern" ? node.left : node;
  const annotation = (node.typeAnnotation ?? target.typeAnnotation) as TSTypeAnnotation | null | undefined;
  const declared = annotation ? typeOf(facts, annotation) : undefined;
  const fallback = node.type === "AssignmentPattern" ? expression(facts, node.right, declared) : undefined;
  const type = declared ?? (given === UNKNOWN && fallback && fallback.op !== "nothing" ? fallback : given);
  const value = variadic && !declared ? builtin("Array", type) : type;
  bindPattern(facts, target, value, (name, bound) => declareLocal(facts, name.name, bound));
  return {
    op: "input",
    name: target.type === "Identifier" && keepsText ? target.name : "",
    type: variadic && declared ? hookOf(declared, "element") : type,
    text: annotation && keepsText ? textOf(facts, annotation) : undefined,
    optional: fallback !== undefined || Boolean(target.optional),
    variadic,
  };
}

function inferredResult(facts: FactBuilder, node: Callable, body: Node, expected: Expr | undefined): Expr {
  const { returns, yields } = facts.scopes.inFunction(() => {
    if (body.type !== "BlockStatement") facts.scopes.current.frame?.returns.push(expression(facts, body, expected));
    else {
      hoistVariables(facts, body.body);
      block(facts, body.body);
    }
  }, expected);
  if (node.generator) return builtin("Generator", unionOf(yields));
  return node.async ? builtin("Promise", awaited(unionOf(returns))) : unionOf(returns);
}

/** Reads the signature, and the body if there is one. */
export function signatureOf(facts: FactBuilder, node: Callable, { expected, self }: Surroundings = {}): Signature {
  const { scopes } = facts;
  const read = (): Signature => {
    if (node.type === "FunctionExpression" && node.id) scopes.declare(node.id.name, { fixed: true });
    if (node.body && node.type !== "ArrowFunctionExpression")
      scopes.declare("this", { value: self ?? parameterOf(expected, -1), fixed: true });
    const typeParameters = typeParametersOf(facts, node.typeParameters);
    for (const { name } of node.params.flatMap((each) => boundIdentifiers(each))) scopes.declare(name, {});
    const [first] = node.params;
    const skipped = first?.type === "Identifier" && first.name === "this" ? 1 : 0;
    // Nothing names a callback, so no call is ever checked against its text.
    const keepsText = expected?.op !== "argument";
    const all = node.params.map((each, at) => parameter(facts, each, parameterOf(expected, at - skipped), keepsText));
    const declared = node.returnType ? typeOf(facts, node.returnType) : undefined;
    const wanted = declared ?? (expected && { op: "call" as const, callee: expected, args: [] });
    const inferred = node.body
      ? inferredResult(facts, node, node.body, wanted && node.async ? awaited(wanted) : wanted)
      : UNKNOWN;
    const isGuard = node.returnType?.typeAnnotation.type === "TSTypePredicate";
    return {
      op: "signature",
      parameters: all.slice(skipped),
      receiver: skipped ? all[0]?.type : undefined,
      result: isGuard ? PLAIN : (declared ?? inferred),
      resultTexts: node.returnType && keepsText ? [textOf(facts, node.returnType)] : undefined,
      typeParameters,
      proves: isGuard ? declared : undefined,
    };
  };
  // The defaults of parameters do not run at load time either.
  return scopes.within(read, { frame: { returns: [], yields: [] } });
}
