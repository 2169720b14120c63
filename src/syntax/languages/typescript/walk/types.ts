import type { Node, TSTypeParameterDeclaration, TSTypeParameterInstantiation, TSTypeReference } from "oxc-parser";
import { AS_TYPE, type FactBuilder, type Usage } from "../../../facts/builder.ts";
import {
  builtin,
  callOf,
  declaration,
  functionOf,
  hookOf,
  instanceOf,
  itemOf,
  memberOf,
  objectOf,
  unionOf,
} from "../../../facts/expressions.ts";
import { type Expr, HOOKS, NOTHING, PLAIN, type Space, type TypeParameter, UNKNOWN } from "../../../facts/form.ts";
import { membersOf } from "./classes.ts";
import { awaited, childrenOf, expression } from "./expressions.ts";
import { signatureOf } from "./functions.ts";

/** Utility types, as far as members go, are the type that they are given. */
export const TRANSPARENT = /^(?:Partial|Required|Readonly|NonNullable|NoInfer|Omit|Pick|Exclude|Extract)$/;

/** What a possibly qualified name stands for: the type itself, and not a value of it. */
export function entityName(facts: FactBuilder, node: Node, usage: Usage, space: Space | undefined, root?: Expr): Expr {
  if (node.type === "Identifier") {
    return root ? facts.use(memberOf(root, node.name, space), node, usage) : facts.name(node.name, node, usage, space);
  }
  const [left, right] =
    node.type === "TSQualifiedName"
      ? [node.left, node.right]
      : node.type === "MemberExpression"
        ? [node.object, node.property]
        : [];
  if (!left || right?.type !== "Identifier") return expression(facts, node);
  const owner = facts.nested(
    () => entityName(facts, left, AS_TYPE, space === "value" ? space : undefined, root),
    UNKNOWN,
  );
  return facts.use(memberOf(owner, right.name, space), right, {
    ...usage,
    qualifier: { start: node.start, end: right.start },
  });
}

export function typeArguments(
  facts: FactBuilder,
  list: TSTypeParameterInstantiation | null | undefined,
): Expr[] | undefined {
  return list?.params.map((argument) => typeOf(facts, argument));
}

/** Declares them in the current scope. */
export function typeParametersOf(
  facts: FactBuilder,
  list: TSTypeParameterDeclaration | null | undefined,
): TypeParameter[] | undefined {
  const declare = (value: TypeParameter): TypeParameter => {
    facts.scopes.declare(value.name, { value }, "type");
    return value;
  };
  const bare = list?.params.map(({ name }) => declare({ op: "typeParameter", name: name.name }));
  return list?.params.map(({ name, constraint, default: fallback }, at) => {
    if (!constraint && !fallback && bare?.[at]) return bare[at];
    const bound = constraint ? typeOf(facts, constraint) : undefined;
    return declare({
      op: "typeParameter",
      name: name.name,
      bound,
      fallback: fallback ? typeOf(facts, fallback) : undefined,
    });
  });
}

/** A value of the type. */
export function typeOf(facts: FactBuilder, node: Node | null | undefined): Expr {
  return node ? facts.nested(() => readType(facts, node), UNKNOWN) : UNKNOWN;
}

function readType(facts: FactBuilder, node: Node): Expr {
  const { scopes } = facts;
  const each = (types: readonly Node[]): Expr[] => types.map((type) => typeOf(facts, type));
  switch (node.type) {
    case "TSTypeReference":
      return reference(facts, node);
    case "TSTypeAnnotation":
    case "TSParenthesizedType":
    case "TSOptionalType":
      return typeOf(facts, node.typeAnnotation);
    case "TSRestType":
      return hookOf(typeOf(facts, node.typeAnnotation), "element");
    case "TSNamedTupleMember":
      return typeOf(facts, node.elementType);
    case "TSTypeOperator": {
      const operand = typeOf(facts, node.typeAnnotation);
      return node.operator === "readonly" ? operand : PLAIN;
    }
    case "TSArrayType":
      return builtin("Array", typeOf(facts, node.elementType));
    case "TSTupleType":
      return { op: "tuple", items: each(node.elementTypes) };
    case "TSUnionType":
      return unionOf(each(node.types));
    case "TSIntersectionType":
      return { op: "intersection", items: each(node.types) };
    case "TSFunctionType":
      return functionOf(signatureOf(facts, node));
    case "TSConstructorType":
      return objectOf(
        [declaration("function", HOOKS.construct, { value: functionOf(signatureOf(facts, node)) })],
        undefined,
      );
    case "TSTypeLiteral":
      return objectOf(membersOf(facts, node.members), facts.holderAt(node.start));
    case "TSThisType":
      return scopes.find("this", "type")?.value ?? UNKNOWN;
    case "TSTypeQuery":
      typeArguments(facts, node.typeArguments);
      return node.exprName.type === "TSImportType"
        ? importedType(facts, node.exprName, "value")
        : entityName(facts, node.exprName, AS_TYPE, "value");
    case "TSImportType":
      return instanceOf(importedType(facts, node, "type"), typeArguments(facts, node.typeArguments));
    case "TSIndexedAccessType": {
      const owner = typeOf(facts, node.objectType);
      const key =
        node.indexType.type === "TSLiteralType" && node.indexType.literal.type === "Literal"
          ? node.indexType.literal.value
          : undefined;
      typeOf(facts, node.indexType);
      if (typeof key === "number") return itemOf(owner, key >>> 0);
      return { op: "indexed", of: owner, name: typeof key === "string" ? key : HOOKS.index };
    }
    case "TSConditionalType":
      return scopes.within(() => conditionalType(facts, node));
    case "TSInferType": {
      const { name, constraint } = node.typeParameter;
      const value: Expr = { op: "typeParameter", name: `infer ${name.name}`, bound: typeOf(facts, constraint) };
      scopes.declare(name.name, { value }, "type");
      return value;
    }
    case "TSMappedType":
      return scopes.within(() => mappedType(facts, node));
    case "TSTypePredicate":
      return typeOf(facts, node.typeAnnotation);
    case "TSAnyKeyword":
    case "TSUnknownKeyword":
    case "TSObjectKeyword":
      return UNKNOWN;
    case "TSNullKeyword":
    case "TSUndefinedKeyword":
    case "TSVoidKeyword":
    case "TSNeverKeyword":
      return NOTHING;
    default:
      if (node.type === "TSTemplateLiteralType") each(childrenOf(node));
      return PLAIN;
  }
}

function importedType(facts: FactBuilder, node: Node & { type: "TSImportType" }, space: Space): Expr {
  const module: Expr = { op: "module", specifier: node.source.value };
  return node.qualifier ? entityName(facts, node.qualifier, AS_TYPE, space, module) : module;
}

function reference(facts: FactBuilder, { typeName, typeArguments: written }: TSTypeReference): Expr {
  const name = typeName.type === "Identifier" ? typeName.name : "";
  if (name === "const") return UNKNOWN;
  const args = typeArguments(facts, written);
  const named = entityName(facts, typeName, AS_TYPE, "type");
  const [first] = args ?? [];
  if (!first) return instanceOf(named);
  if (TRANSPARENT.test(name)) return first;
  if (name === "Awaited") return awaited(first);
  if (name === "ReturnType") return callOf(first);
  return name === "InstanceType" ? { op: "instance", of: first } : instanceOf(named, args);
}

function conditionalType(facts: FactBuilder, node: Node & { type: "TSConditionalType" }): Expr {
  // An `infer` may stand inside a function type, whose own scope has ended by the time that the name is used.
  const inferred = [...facts.source(node.extendsType).matchAll(/\binfer\s+([\p{ID_Continue}$]+)/gu)];
  for (const [, name = ""] of inferred)
    facts.scopes.declare(name, { value: { op: "typeParameter", name: `infer ${name}` } }, "type");
  const [of, pattern] = [typeOf(facts, node.checkType), typeOf(facts, node.extendsType)];
  const [fitting, otherwise] = [typeOf(facts, node.trueType), typeOf(facts, node.falseType)];
  // Whether a type fits is never decided, so a condition matters only for what it infers.
  return inferred.length > 0 ? { op: "conditional", of, pattern, fitting, otherwise } : unionOf([fitting, otherwise]);
}

function mappedType(facts: FactBuilder, node: Node & { type: "TSMappedType" }): Expr {
  typeOf(facts, node.constraint);
  facts.scopes.declare(node.key.name, { value: PLAIN }, "type");
  typeOf(facts, node.nameType);
  const value = typeOf(facts, node.typeAnnotation);
  // `{ [K in keyof T]: T[K] }` has the members of T.
  if (value.op === "indexed" && value.name === HOOKS.index) return value.of;
  return builtin("Record", PLAIN, value);
}
