import type { FactBuilder } from "../../../facts/builder.ts";
import {
  builtin,
  declaration,
  functionOf,
  hookOf,
  instanceOf,
  memberOf,
  parameterOf,
  unionOf,
} from "../../../facts/expressions.ts";
import {
  type Declaration,
  type Expr,
  HOOKS,
  NOTHING,
  type Parameter,
  PLAIN,
  type Signature,
  type TypeParameter,
  UNKNOWN,
} from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { annotation, lastName, SELF } from "./annotations.ts";
import { bind, type ClassBody, classBodies, declareLocals, selves } from "./bindings.ts";
import { generatedConstructor } from "./dataclasses.ts";
import { expression } from "./expressions.ts";
import { block } from "./statements.ts";

const PROPERTY = /^(?:\w*property|\w*Property|getter)$/;
const IMPLICIT_CLASS_METHODS = /^__(?:new|init_subclass|class_getitem)__$/;

/** Annotations and defaults are read in the scope around the function. */
function parametersOf(facts: FactBuilder, list: PlainNode | undefined, expected?: Expr): Parameter[] {
  let afterStar = false;
  return (list?.children ?? []).flatMap((node, at): Parameter[] => {
    const target = node.type.endsWith("_parameter") ? (node.children[0] ?? node) : node;
    const variadic = target.type.endsWith("_splat_pattern");
    const keywordOnly = afterStar || target.type === "dictionary_splat_pattern";
    afterStar ||= variadic || node.type === "keyword_separator";
    if (node.type.endsWith("_separator")) return [];
    const [written, fallback] = [field(node, "type"), field(node, "value")];
    const given = fallback && expression(facts, fallback);
    const guessed = given && given !== PLAIN ? unionOf([given, UNKNOWN]) : parameterOf(expected, at);
    const name = facts.source(variadic ? (target.children[0] ?? target) : target);
    const type = written ? annotation(facts, written) : guessed;
    return [
      {
        op: "input",
        name,
        type,
        text: written && facts.oneLine(written),
        optional: fallback !== undefined,
        variadic,
        keywordOnly,
      },
    ];
  });
}

function declareParameters(facts: FactBuilder, parameters: readonly Parameter[]): void {
  for (const { name, type, variadic, keywordOnly } of parameters) {
    const rest = keywordOnly ? builtin("dict", PLAIN, type) : builtin("tuple", type);
    facts.scopes.declare(name, { value: variadic ? rest : type });
  }
}

export function lambda(facts: FactBuilder, node: PlainNode, expected: Expr | undefined): Signature {
  const parameters = parametersOf(facts, field(node, "parameters"), expected);
  let result = UNKNOWN;
  facts.scopes.inFunction(() => {
    declareParameters(facts, parameters);
    result = expression(facts, field(node, "body"));
  });
  return { op: "signature", parameters, result };
}

/** Declares those of `def f[T]` or `class C[T]`. */
function typeParametersOf(facts: FactBuilder, node: PlainNode): TypeParameter[] {
  return (field(node, "type_parameters")?.children ?? []).map((written) => {
    const name = /\p{ID_Continue}+/u.exec(facts.source(written))?.[0] ?? "";
    const constraint = written.children[0]?.type === "constrained_type" ? written.children[0].children[1] : undefined;
    const value: TypeParameter = { op: "typeParameter", name, bound: constraint && annotation(facts, constraint) };
    facts.scopes.declare(name, { value, fixed: true });
    return value;
  });
}

export function functionDefinition(facts: FactBuilder, node: PlainNode, decorators: readonly string[]): void {
  const nameNode = field(node, "name");
  if (!nameNode) return;
  const name = facts.source(nameNode);
  const around = facts.scopes.current;
  const owner = classBodies.get(around);
  const isStatic = decorators.includes("staticmethod");
  const takesClass = decorators.includes("classmethod") || IMPLICIT_CLASS_METHODS.test(name);
  const self = owner && !isStatic ? facts.scopes.find(SELF)?.value : undefined;
  const signature = facts.scopes.within(() => {
    typeParametersOf(facts, node);
    const all = parametersOf(facts, field(node, "parameters"));
    const [first, ...others] = all;
    const receiver = self &&
      first &&
      !first.variadic && { ...first, type: takesClass ? { op: "classOf" as const, of: self } : self };
    const written = field(node, "return_type");
    const declared = written && annotation(facts, written);
    // A method's body does not see the names of its class's body.
    if (owner) facts.scopes.current.parent = around.parent;
    const inferred = functionBody(facts, node, receiver ? [receiver, ...others] : all);
    const result = resultOf(
      declared ?? inferred.result,
      facts.text.startsWith("async", node.start) && !inferred.yields,
      decorators,
    );
    return {
      op: "signature" as const,
      parameters: receiver ? others : all,
      result,
      resultTexts: written && [facts.oneLine(written)],
    };
  });
  const isSetter = decorators.includes("setter") || decorators.includes("deleter");
  const isProperty = owner && (isSetter || decorators.some((decorator) => PROPERTY.test(decorator)));
  const value = isSetter ? NOTHING : isProperty ? signature.result : functionOf(signature);
  bind(
    facts,
    nameNode,
    declaration(isProperty ? "variable" : "function", name, { value, static: owner && (isStatic || takesClass) }),
  );
  if (owner && !around.frame) facts.use(memberOf(instanceOf(owner.named), name), nameNode, { role: "overrides" });
  if (name === "__call__") owner?.members.push(declaration("variable", HOOKS.call, { value }));
  if (name === "__getattr__" && !around.frame) {
    (owner?.members ?? facts.declarations).push(declaration("variable", HOOKS.anyMember, { value: UNKNOWN }));
  }
}

function functionBody(
  facts: FactBuilder,
  node: PlainNode,
  parameters: readonly Parameter[],
): { result: Expr; yields: boolean } {
  const { returns, yields } = facts.scopes.inFunction(() => {
    declareParameters(facts, parameters);
    declareLocals(facts, field(node, "body"));
    block(facts, field(node, "body"));
  });
  if (yields.length > 0) return { result: builtin("list", unionOf(yields)), yields: true };
  // One that returns nothing is often a stub, whose overrides return something.
  const result = unionOf(returns);
  return { result: result === NOTHING ? UNKNOWN : result, yields: false };
}

function resultOf(returned: Expr, isCoroutine: boolean, decorators: readonly string[]): Expr {
  if (decorators.some((name) => name.endsWith("contextmanager")))
    return builtin("0manager", hookOf(returned, "element"));
  return isCoroutine ? builtin("0awaitable", returned) : returned;
}

function basesOf(facts: FactBuilder, node: PlainNode): { bases: Expr[]; names: string[]; variables: TypeParameter[] } {
  const bases: Expr[] = [];
  const names: string[] = [];
  let variables: string[] = [];
  for (const written of field(node, "superclasses")?.children ?? []) {
    const isGeneric = written.type === "subscript";
    const name = lastName(facts, isGeneric ? written.children[0] : written);
    const base =
      written.type === "keyword_argument"
        ? expression(facts, written)
        : annotation(facts, written, { role: "extends" });
    const isMarker = /^(?:Generic|Protocol|ABC|object)$/.test(name);
    const own = isGeneric ? written.children.slice(1).map((each) => lastName(facts, each)) : [];
    if (isMarker && isGeneric) variables = own.filter(Boolean);
    else
      variables.push(
        ...own.filter(
          (each) => /^_?(?:[A-Z]{1,2}\d?|T[A-Z]\w+|\w+T|\w+_co|\w+_contra)$/.test(each) && !variables.includes(each),
        ),
      );
    if (written.type !== "keyword_argument" && !isMarker) bases.push(base);
    names.push(name);
  }
  return { bases, names, variables: variables.map((name) => ({ op: "typeParameter", name })) };
}

/** Stands for a class inside a function while its body is read: enough to tell its own methods from inherited ones. */
function sketchOf(facts: FactBuilder, node: PlainNode, bases: Expr[]): Expr {
  const members = (field(node, "body")?.children ?? []).flatMap((child) => {
    const name = field(field(child, "definition") ?? child, "name");
    return name ? declaration("variable", facts.source(name), { value: UNKNOWN }) : [];
  });
  return { op: "shape", declaration: declaration("class", "", { members, bases: [...bases, UNKNOWN] }) };
}

function withFields({ members, fields }: ClassBody): Declaration[] {
  const all = [...members];
  const positions = new Map(members.map(({ name }, at) => [name, at]));
  for (const [name, { values, annotated }] of fields) {
    const at = positions.get(name) ?? -1;
    const declared = all[at];
    if (!declared) all.push(declaration("variable", name, { value: annotated ?? unionOf(values), weak: !annotated }));
    else if (declared.value?.op === "nothing" && !declared.symbol)
      all[at] = { ...declared, value: annotated ?? unionOf(values) };
  }
  return all;
}

export function classDefinition(facts: FactBuilder, node: PlainNode, decorators: readonly string[]): void {
  const nameNode = field(node, "name");
  if (!nameNode) return;
  const { scopes } = facts;
  const name = facts.source(nameNode);
  const around = scopes.current;
  const outer = classBodies.get(around);
  const declared = scopes.within(() => {
    const own = typeParametersOf(facts, node);
    const { bases, names, variables } = basesOf(facts, node);
    const typeParameters = own.length > 0 ? own : variables;
    const named = around.frame
      ? sketchOf(facts, node, bases)
      : outer
        ? memberOf(outer.named, name)
        : scopes.outerName(name);
    const body: ClassBody = { named, members: [], fields: new Map() };
    const self: Expr = { op: "typeParameter", name: "this", bound: instanceOf(named, typeParameters) };
    selves.set(self, body);
    scopes.declare(SELF, { value: self });
    if (outer) scopes.current.parent = around.parent;
    scopes.within(() => {
      classBodies.set(scopes.current, body);
      block(facts, field(node, "body"));
    });
    const isEnum = names.some((base) => /(?:Enum|Flag)$/.test(base));
    const members = withFields(body).map((member) =>
      isEnum && member.kind === "variable" && /^[A-Z]/.test(member.name)
        ? { ...member, value: instanceOf(named) }
        : member,
    );
    const kind = names.includes("Protocol") ? "interface" : "class";
    return declaration(kind, name, {
      members,
      bases,
      typeParameters: typeParameters.length > 0 ? typeParameters : undefined,
    });
  });
  if (decorators.includes("dataclass") && !declared.members?.some((member) => member.name === "__init__")) {
    declared.members?.push(generatedConstructor(facts, field(node, "body"), declared));
  }
  bind(facts, nameNode, declared);
  if (around.frame || outer) return;
  if (declared.kind === "interface") facts.markStructural(declared);
  else facts.use(instanceOf(scopes.outerName(name)), nameNode, { role: "satisfies" });
  if ((declared.bases?.length ?? 0) > 1) facts.markCombining(declared);
}
