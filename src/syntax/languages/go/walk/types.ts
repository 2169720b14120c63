import { AS_TYPE, type FactBuilder, READ, type Usage } from "../../../facts/builder.ts";
import { builtin, declaration, functionOf, instanceOf, memberOf, unionOf } from "../../../facts/expressions.ts";
import {
  type Declaration,
  type Expr,
  type Parameter,
  PLAIN,
  type Signature,
  type TypeParameter,
  UNKNOWN,
} from "../../../facts/form.ts";
import { field, fields, type PlainNode } from "../../../facts/plain-tree.ts";
import { expression } from "./expressions.ts";

const EMBEDDED: Usage = { role: "extends" };
const PLAIN_TYPE = /^(?:string|bool|byte|rune|error|u?int(?:8|16|32|64)?|float(?:32|64))$/;
const SAME_TYPES = new Map([
  ["byte", "uint8"],
  ["rune", "int32"],
  ["any", "interface"],
]);

/** The generic types of the standard library through which a project's own types pass. */
const STANDARD_TYPES = new Map([
  ["iter.Seq", "chan"],
  ["iter.Seq2", "map"],
  ["atomic.Pointer", "0pointer"],
  ["weak.Pointer", "0pointer"],
]);

const isExported = (name: string): boolean => /^\p{Lu}/u.test(name);

/** What a possibly qualified name stands for: the type itself, and not a value of it. */
export function typeName(facts: FactBuilder, node: PlainNode, usage: Usage): Expr {
  const [qualifier, name] = node.children;
  if (!qualifier || !name) return facts.name(facts.source(node), node, usage);
  const member = memberOf(facts.name(facts.source(qualifier), qualifier, READ), facts.source(name));
  return facts.use(member, name, { ...usage, qualifier: { start: node.start, end: name.start } });
}

export function typeArguments(facts: FactBuilder, list: PlainNode | undefined): Expr[] | undefined {
  return list?.children.map((argument) => typeOf(facts, argument));
}

/** A value of the type. Pointers are left out, since selectors see through them. */
export function typeOf(facts: FactBuilder, node: PlainNode | undefined, usage = AS_TYPE): Expr {
  return node ? facts.nested(() => readType(facts, node, usage), UNKNOWN) : UNKNOWN;
}

function readType(facts: FactBuilder, node: PlainNode, usage: Usage): Expr {
  const part = (name: string): Expr => typeOf(facts, field(node, name));
  switch (node.type) {
    case "type_identifier":
    case "identifier":
      // The commonest names of all, which no sane package declares again.
      if (PLAIN_TYPE.test(facts.source(node))) return PLAIN;
      return instanceOf(typeName(facts, node, usage));
    case "qualified_type":
    case "selector_expression":
      return instanceOf(typeName(facts, node, usage));
    case "generic_type": {
      const name = field(node, "type") ?? node;
      const args = typeArguments(facts, field(node, "type_arguments")) ?? [];
      const type = instanceOf(typeName(facts, name, usage), args);
      const standard = STANDARD_TYPES.get(facts.source(name));
      return standard ? builtin(standard, ...args) : type;
    }
    case "array_type":
    case "slice_type":
    case "implicit_length_array_type":
      expression(facts, field(node, "length"));
      return builtin("0slice", part("element"));
    case "map_type":
      return builtin("map", part("key"), part("value"));
    case "channel_type":
      return builtin("chan", part("value"));
    case "function_type":
      return functionOf(facts.scopes.within(() => signatureOf(facts, node)));
    case "struct_type":
    case "interface_type":
      return instanceOf({
        op: "shape",
        declaration: { ...typeBody(facts, "", node), symbol: facts.holderAt(node.start) },
      });
    case "pointer_type":
    case "parenthesized_type":
    case "negated_type":
    case "type_elem":
    case "type_constraint":
      return unionOf(node.children.map((child) => typeOf(facts, child, node.children.length > 1 ? AS_TYPE : usage)));
    default:
      return instanceOf(expression(facts, node));
  }
}

/** The last name in a type as written: `Mutex` in `*sync.Mutex`. */
export function baseNameOf(type: PlainNode | undefined): PlainNode | undefined {
  let node = type;
  while (node && node.type !== "type_identifier") node = field(node, "name") ?? field(node, "type") ?? node.children[0];
  return node;
}

/** The declaration of `type name <node>`. */
export function typeBody(facts: FactBuilder, name: string, node: PlainNode | undefined): Declaration {
  const members: Declaration[] = [];
  const bases: Expr[] = [];
  if (node?.type === "struct_type") {
    for (const member of node.children[0]?.children ?? []) {
      const names = fields(member, "name");
      const written = field(member, "type");
      const value = typeOf(facts, written, names.length > 0 ? AS_TYPE : EMBEDDED);
      if (names.length === 0) bases.push(value);
      for (const own of names.length > 0 ? names : [baseNameOf(written)]) {
        if (own) members.push(declaration("variable", facts.source(own), { value }));
      }
    }
    return declaration("class", name, { members, bases });
  }
  if (node?.type !== "interface_type") return declaration("class", name, { value: typeOf(facts, node) });
  for (const member of node.children) {
    const own = field(member, "name");
    if (own)
      members.push(
        methodOf(
          facts,
          own,
          member,
          facts.scopes.within(() => signatureOf(facts, member)),
        ),
      );
    else bases.push(typeOf(facts, member, EMBEDDED));
  }
  return declaration("interface", name, { members, bases });
}

export function methodOf(facts: FactBuilder, nameNode: PlainNode, node: PlainNode, signature: Signature): Declaration {
  const name = facts.source(nameNode);
  return declaration("function", name, {
    symbol: facts.symbolAt(nameNode.start, name),
    value: functionOf({ ...signature, fingerprint: fingerprintOf(facts, node) }),
    visibility: isExported(name) ? undefined : "module",
  });
}

/** The types of a signature, without the names of parameters and packages, which differ between equal signatures. */
function fingerprintOf(facts: FactBuilder, method: PlainNode): string {
  const words: string[] = [];
  const result = field(method, "result");
  const pending: (PlainNode | string | undefined)[] = [result, "=", field(method, "parameters")];
  while (pending.length > 0) {
    const node = pending.pop();
    if (typeof node === "string") words.push(node);
    else if (node?.type === "type_identifier") words.push(SAME_TYPES.get(facts.source(node)) ?? facts.source(node));
    else if (node?.type === "parameter_declaration") {
      for (let left = Math.max(1, fields(node, "name").length); left > 0; left--) pending.push(field(node, "type"));
    } else if (node) {
      const word = /^(pointer|slice|array|map|channel|function|interface|struct|variadic)_/.exec(node.type)?.[1];
      if (word) words.push(word);
      for (const child of node.children.toReversed()) pending.push(child);
    }
  }
  return words.join(" ");
}

/** Declares them. Those of a type go by position, since each of its methods may name them afresh. */
export function typeParametersOf(facts: FactBuilder, list: PlainNode | undefined, ofType: boolean): TypeParameter[] {
  const declared = (list?.children ?? []).flatMap((group) => fields(group, "name").map((node) => ({ node, group })));
  const declare = (withBounds: boolean): TypeParameter[] =>
    declared.map(({ node, group }, at) => {
      const bound = withBounds ? typeOf(facts, field(group, "type")) : undefined;
      const value: TypeParameter = { op: "typeParameter", name: ofType ? `#${at}` : facts.source(node), bound };
      facts.scopes.declare(facts.source(node), { value, fixed: true });
      return value;
    });
  declare(false);
  return declare(true);
}

/** Declares the parameters in the current scope. */
function parametersOf(facts: FactBuilder, list: PlainNode | undefined): Parameter[] {
  return (list?.children ?? []).flatMap((group) => {
    const written = field(group, "type");
    const type = typeOf(facts, written);
    const names = fields(group, "name").map((name) => facts.source(name));
    const variadic = group.type === "variadic_parameter_declaration";
    return (names.length > 0 ? names : [""]).map(
      (name): Parameter => ({ op: "input", name, type, text: written && facts.oneLine(written), variadic }),
    );
  });
}

export function signatureOf(facts: FactBuilder, node: PlainNode): Signature {
  const typeParameters = typeParametersOf(facts, field(node, "type_parameters"), false);
  const parameters = parametersOf(facts, field(node, "parameters"));
  const written = field(node, "result");
  const results =
    written && written.type !== "parameter_list"
      ? [{ name: "", type: typeOf(facts, written), text: facts.oneLine(written), variadic: false }]
      : parametersOf(facts, written);
  for (const { name, type, variadic } of [...parameters, ...results]) {
    facts.scopes.declare(name, { value: variadic ? builtin("0slice", type) : type, fixed: true });
  }
  const items = results.map(({ type }) => type);
  return {
    op: "signature",
    parameters,
    result: items.length > 1 ? { op: "tuple", items } : (items[0] ?? PLAIN),
    resultTexts: results.length > 0 ? results.map(({ text = "" }) => text) : undefined,
    typeParameters: typeParameters.length > 0 ? typeParameters : undefined,
  };
}
