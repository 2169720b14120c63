import { AS_TYPE, type Usage } from "../../../facts/builder.ts";
import { builtin, functionOf, instanceOf } from "../../../facts/expressions.ts";
import { type Expr, type Parameter, type Signature, type TypeParameter, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { bareOf, type Declarator, declaratorOf, pathOf, SPECIFIER, spellingOf } from "../declarators.ts";
import { OUTSIDE, STANDARD_TYPES } from "../library.ts";
import { expression } from "./expressions.ts";
import { recordOf } from "./records.ts";
import type { Scope, Word } from "./scope.ts";

export const INT = builtin("int");
export const DOUBLE = builtin("double");
export const BOOL = builtin("bool");
export const CHAR = builtin("char");
export const CHARS = builtin("chars");

const PRIMITIVES = new Map([
  ["void", UNKNOWN],
  ["bool", BOOL],
  ["char", CHAR],
  ["float", DOUBLE],
  ["double", DOUBLE],
]);

export function wordsOf(scope: Scope, node: PlainNode): Word[] {
  const { scopes, leaf, isAbsolute } = pathOf(node);
  const words = [...scopes, leaf].map((each): Word => {
    const { start, end } = bareOf(each);
    const args = field(each, "arguments")?.children.map((argument) =>
      argument.type === "type_descriptor" ? typeOf(scope, argument) : expression(scope, argument),
    );
    return { name: spellingOf(scope.facts.text, each), start, end, args };
  });
  const [first] = words;
  if (isAbsolute && first?.name !== "std") return [{ name: "", start: node.start, end: node.start }, ...words];
  // A header may have opened `std` unseen, so a bare `vector<T>` is taken for its own unless the file declares one.
  const isStandard =
    first &&
    STANDARD_TYPES.has(first.name) &&
    (scope.opened.includes("std.") || (first.args && first.name.includes("_")));
  return isStandard && !scope.facts.scopes.find(first.name) && (first.args || first.name === "string")
    ? [{ ...first, name: "std" }, ...words]
    : words;
}

/** A value of what `words` name, given what `Scope.read` made of them. */
export function instanceNamed(named: Expr, words: readonly Word[]): Expr {
  return words[0]?.name === "std" ? named : instanceOf(named, words.at(-1)?.args);
}

export function typeOf(scope: Scope, node: PlainNode | undefined, usage: Usage = AS_TYPE): Expr {
  return node ? scope.facts.nested(() => readType(scope, node, usage), UNKNOWN) : UNKNOWN;
}

function readType(scope: Scope, node: PlainNode, usage: Usage): Expr {
  if (SPECIFIER.test(node.type)) {
    return field(node, "body") ? recordOf(scope, node) : typeOf(scope, field(node, "name"), usage);
  }
  switch (node.type) {
    case "primitive_type":
      return PRIMITIVES.get(scope.facts.source(node)) ?? INT;
    case "sized_type_specifier":
      return INT;
    case "type_descriptor":
      return declaredType(scope, typeOf(scope, field(node, "type"), usage), declaratorOf(field(node, "declarator")));
    case "macro_type_specifier":
      expression(scope, field(node, "name"), { role: "calls" });
      return typeOf(scope, field(node, "type"));
    case "dependent_type":
    case "trailing_return_type":
      return typeOf(scope, node.children.at(-1), usage);
    case "decltype":
      return expression(scope, node.children[0]);
    case "placeholder_type_specifier":
      return UNKNOWN;
    default: {
      const words = wordsOf(scope, node);
      const named = scope.read(words, usage, "type");
      return instanceNamed(named, words);
    }
  }
}

/** What a declarator makes of the type that leads it. A pointer or a reference stands for what it points to. */
export function declaredType(scope: Scope, base: Expr, { layers }: Pick<Declarator, "layers">): Expr {
  let type = base;
  for (const layer of layers.toReversed()) {
    const isArray = layer.type.includes("array");
    if (isArray) expression(scope, field(layer, "size"));
    if (layer.type.includes("function")) {
      type = functionOf(scope.facts.scopes.within(() => signatureOf(scope, layer, type)));
    } else if (layer.type.includes("reference")) continue;
    else if (type === CHAR) type = CHARS;
    else if (isArray && scope.file.tree.isCpp) type = builtin("list", type);
    else if (type === INT || type === DOUBLE || type === BOOL || type === CHARS) type = OUTSIDE;
  }
  return type;
}

/** A parameter's type as written, without its name or default. */
function writtenType({ file }: Scope, parameter: PlainNode, name: PlainNode | undefined): string {
  const end = field(parameter, "default_value")?.start ?? parameter.end;
  const { code } = file.tree;
  const written = code.slice(parameter.start, name?.start ?? end) + code.slice(name?.end ?? end, end);
  return written.replace(/=\s*$/, "").replace(/\s+/g, " ").trim();
}

/** The same for the ways in which a prototype and its definition usually differ. */
function fingerprintOf(type: string): string {
  const plain = type.replace(/\[[^\]]*\]/, "*").replace(/(?<=\*)\s*const\b/g, "");
  const constness = /[*&]/.test(plain) && /\bconst\b/.test(plain) ? "const " : "";
  return constness + plain.replace(/\b(?:const|struct|union|enum|class|register|restrict|typename)\b|\w*\s*::|\s/g, "");
}

/** Declares the parameters in the current scope. */
export function signatureOf(scope: Scope, callable: PlainNode | undefined, result: Expr): Signature {
  const { facts } = scope;
  const { code, isCpp } = scope.file.tree;
  const list = field(callable, "parameters");
  const written = (list?.children ?? []).filter(
    (each) => each.type !== "variadic_parameter" && facts.source(each) !== "void",
  );
  const parameters = written.map((node): Parameter => {
    const isOldStyle = node.type === "identifier";
    const declarator = declaratorOf(isOldStyle ? node : field(node, "declarator"));
    const type = declaredType(scope, typeOf(scope, field(node, "type")), declarator);
    const name = declarator.name ? facts.source(declarator.name) : "";
    const fallback = field(node, "default_value");
    expression(scope, fallback);
    facts.scopes.declare(name, { value: type, fixed: true });
    const text = writtenType(scope, node, declarator.name);
    return {
      op: "input",
      name,
      type,
      text,
      optional: fallback !== undefined,
      variadic: node.type.startsWith("variadic"),
    };
  });
  // In C, `f()` says nothing of the parameters.
  const isUnstated = !isCpp && list?.children.length === 0;
  if (list && (isUnstated || (/\.\.\.\s*\)$/.test(code.slice(list.start, list.end)) && !parameters.at(-1)?.variadic))) {
    parameters.push({ op: "input", name: "", type: UNKNOWN, text: "...", variadic: true });
  }
  const isConst = list && /^\s*const\b/.test(code.slice(list.end, callable?.end));
  const fingerprint = isUnstated
    ? undefined
    : `${parameters.map(({ text = "" }) => fingerprintOf(text))};${isConst ? "const" : ""}`;
  const trailing = callable?.children.find(({ type }) => type === "trailing_return_type");
  return { op: "signature", parameters, result: trailing ? typeOf(scope, trailing) : result, fingerprint };
}

/** Declares those of a `template <…>` in the current scope. */
export function typeParametersOf(scope: Scope, list: PlainNode | undefined): TypeParameter[] {
  const { facts } = scope;
  return (list?.children ?? []).map((node): TypeParameter => {
    const isType = /type_parameter|template_template/.test(node.type);
    const holder = node.type.startsWith("template_template") ? (node.children.at(-1) ?? node) : node;
    const named = isType
      ? holder.children.find(({ type }) => type === "type_identifier")
      : declaratorOf(field(node, "declarator")).name;
    const fallback = field(holder, "default_type");
    const value: TypeParameter = {
      op: "typeParameter",
      name: named ? facts.source(named) : "",
      fallback: fallback && typeOf(scope, fallback),
    };
    if (!isType) typeOf(scope, field(node, "type"));
    facts.scopes.declare(value.name, { value, fixed: true }, "type");
    return value;
  });
}
