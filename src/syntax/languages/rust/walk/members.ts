// Functions, types, traits and `impl` blocks, as declarations.
import type { Usage } from "../../../facts/builder.ts";
import { builtin, declaration, functionOf, instanceOf, memberOf } from "../../../facts/expressions.ts";
import {
  type Declaration,
  type Expr,
  HOOKS,
  type Parameter,
  PLAIN,
  type TypeParameter,
  UNKNOWN,
} from "../../../facts/form.ts";
import { field, fields, type PlainNode } from "../../../facts/plain-tree.ts";
import { POINTERS } from "../library.ts";
import { BLANKET } from "../module-paths.ts";
import { expression } from "./expressions.ts";
import { bare, isStandard, lastNameOf, type Walk } from "./paths.ts";
import { bind, fieldKey } from "./patterns.ts";
import { boundsIn, positionName, typeOf, typeParametersOf } from "./types.ts";

const IMPLEMENTED: Usage = { role: "implements" };

/** The types that get the methods of what they dereference to. */
const OWNED_FORMS = new Map([
  ["str", "String"],
  ["0slice", "Vec"],
  ["Path", "PathBuf"],
]);

export const implKey = (typeName: string): string => `impl ${typeName}`;

const byPosition = (_name: string, at: number): string => positionName(at);
const orNone = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

/** A function, a constant or a type's alias. `outer` has the type parameters of the block that it is in. */
export function memberDeclaration(walk: Walk, node: PlainNode, outer: TypeParameter[] = []): Declaration | undefined {
  const { facts } = walk;
  const at = field(node, "name");
  if (!at) return undefined;
  const name = facts.source(at);
  const symbol = facts.symbolAt(at.start, name);
  if (node.type.startsWith("function_"))
    return declaration("function", name, { symbol, value: functionValue(walk, node, outer) });
  return facts.scopes.within(() => {
    const typeParameters = orNone(typeParametersOf(walk, node, (own) => `type ${own}`));
    const value = typeOf(walk, field(node, "type") ?? field(node, "bounds"));
    expression(walk, field(node, "value"), value);
    return declaration(/^(?:const|static)_/.test(node.type) ? "variable" : "type", name, {
      symbol,
      value,
      typeParameters,
    });
  });
}

function functionValue(walk: Walk, node: PlainNode, outer: TypeParameter[]): Expr {
  const { facts } = walk;
  return facts.scopes.within(() => {
    const own = typeParametersOf(walk, node, (name) => `fn ${name}`);
    const parameters: Parameter[] = [];
    let isMethod = false;
    for (const child of field(node, "parameters")?.children ?? []) {
      const [pattern, written] = [field(child, "pattern"), field(child, "type")];
      if (child.type === "self_parameter" || pattern?.type === "self") {
        isMethod = true;
        typeOf(walk, written);
        facts.scopes.declare("self", { value: facts.scopes.find("Self", "type")?.value });
      } else if (child.type !== "attribute_item") {
        const type = typeOf(walk, written);
        const name = pattern?.type === "identifier" ? facts.source(pattern) : "";
        const variadic = child.type === "variadic_parameter";
        parameters.push({ op: "input", name, type, text: written && facts.oneLine(written), variadic });
        bind(walk, pattern, type);
      }
    }
    const written = field(node, "return_type");
    const result = written ? typeOf(walk, written) : PLAIN;
    facts.scopes.inFunction(() => expression(walk, field(node, "body"), result), result);
    // Without a receiver, only the arguments tell what the type's own parameters are.
    const typeParameters = orNone(isMethod ? own : [...own, ...outer]);
    const resultTexts = written && [facts.oneLine(written)];
    return functionOf({ op: "signature", parameters, result, resultTexts, typeParameters });
  });
}

function fieldsIn(walk: Walk, list: PlainNode | undefined, variant = ""): Declaration[] {
  if (!list) return [];
  const inOrder = fields(list, "type").map((type, at) => [at, type] as const);
  const byName = list.children.flatMap((child) => {
    const name = child.type === "field_declaration" ? field(child, "name") : undefined;
    return name ? [[walk.facts.source(name), field(child, "type")] as const] : [];
  });
  return [...inOrder, ...byName].map(([name, type]) =>
    declaration("variable", fieldKey(name, variant), { value: typeOf(walk, type) }),
  );
}

function makerOf(own: readonly Declaration[], result: Expr, typeParameters: TypeParameter[]): Expr {
  const parameters = own.map(({ name, value = PLAIN }): Parameter => ({ op: "input", name, type: value }));
  return functionOf({ op: "signature", parameters, result, typeParameters: orNone(typeParameters) });
}

function variantsIn(
  walk: Walk,
  list: PlainNode | undefined,
  self: Expr,
  typeParameters: TypeParameter[],
): Declaration[] {
  return (list?.children ?? []).flatMap((variant) => {
    const [at, body] = [field(variant, "name"), field(variant, "body")];
    if (!at) return [];
    const name = walk.facts.source(at);
    expression(walk, field(variant, "value"));
    const own = fieldsIn(walk, body, name);
    const maker = makerOf(own, self, typeParameters);
    return [declaration("variable", name, { value: body?.type.startsWith("ordered") ? maker : self }), ...own];
  });
}

/** A struct, a union, an enum or a trait. `named` is how its own module names it. */
export function typeDeclaration(walk: Walk, node: PlainNode, at: PlainNode, named: Expr): Declaration {
  const { facts } = walk;
  const name = facts.source(at);
  const body = field(node, "body");
  return facts.scopes.within(() => {
    const parameters = typeParametersOf(walk, node, byPosition);
    const own = { symbol: facts.symbolAt(at.start, name), typeParameters: orNone(parameters) };
    const self = instanceOf(named, parameters);
    const isTrait = node.type === "trait_item";
    facts.scopes.declare(
      "Self",
      { value: isTrait ? { op: "typeParameter", name: "this", bound: self } : self },
      "type",
    );
    if (!isTrait) {
      const members = node.type === "enum_item" ? variantsIn(walk, body, self, parameters) : fieldsIn(walk, body);
      // The values given to its fields tell what a generic struct's parameters are.
      const maker = declaration("function", HOOKS.construct, { value: makerOf(members, self, parameters) });
      const isMade = node.type !== "enum_item" && (parameters.length > 0 || body?.type.startsWith("ordered"));
      return declaration("class", name, { ...own, members: isMade ? [...members, maker] : members });
    }
    const bases = boundsIn(walk, field(node, "bounds"), { role: "extends" });
    return declaration("interface", name, { ...own, bases, members: membersIn(walk, body, []) });
  });
}

function membersIn(walk: Walk, body: PlainNode | undefined, outer: TypeParameter[]): Declaration[] {
  return (body?.children ?? []).flatMap((child) => {
    if (child.type === "macro_invocation") expression(walk, child);
    return memberDeclaration(walk, child, outer) ?? [];
  });
}

function withoutReferences(type: PlainNode): PlainNode {
  let node = type;
  while (/^(?:reference|pointer|dynamic)_type$/.test(node.type)) node = node.children.at(-1) ?? { ...node, type: "" };
  return node;
}

/** What an `impl` block adds to the top level of its file. */
export function implementation(walk: Walk, node: PlainNode): Declaration[] {
  const { facts } = walk;
  const [written, trait, body] = [field(node, "type"), field(node, "trait"), field(node, "body")];
  if (!written) return [];
  const target = withoutReferences(written);
  const given = (field(target, "type_arguments")?.children ?? target.children).filter(
    ({ type }) => type !== "lifetime",
  );
  return facts.scopes.within(() => {
    const parameters = typeParametersOf(walk, node, (name) => {
      const at = given.findIndex((argument) => facts.source(argument) === name);
      return name === facts.source(target) ? "this" : at < 0 ? `impl ${name}` : positionName(at);
    });
    const self = typeOf(walk, written);
    facts.scopes.declare("Self", { value: self }, "type");
    const contract = trait && typeOf(walk, trait, IMPLEMENTED);
    let members = membersIn(walk, body, parameters);
    let bases: Expr[] = [];
    if (trait && contract) {
      for (const child of body?.children ?? []) {
        const at = field(child, "name");
        if (at) facts.use(memberOf(contract, facts.source(at)), at, IMPLEMENTED);
      }
      const traitName = lastNameOf(walk, trait);
      const implied = impliedBy(traitName, members);
      bases = [...(isStandard(walk, trait) || traitName === "Iterator" ? [] : [contract]), ...implied.bases];
      // The type's own method of a name comes first. `<Type as Trait>::name` finds this one by its longer name.
      const both = members.flatMap((each) => [
        { ...each, yields: true },
        { ...each, name: `${traitName}::${each.name}` },
      ]);
      members = [...both, ...implied.members];
    }
    const extended = extendedBy(walk, node, target, self);
    if (!extended)
      return self.op === "typeParameter" && written.type === "type_identifier" ? members.flatMap(forEveryType) : [];
    if (trait && extended.name === lastNameOf(walk, trait)) return [];
    const owning = OWNED_FORMS.get(extended.name);
    return [extended, ...(owning ? [{ name: owning, type: builtin(owning) }] : [])].map(({ name, type }) =>
      declaration("part", implKey(name), { value: { op: "classOf", of: type }, members, bases }),
    );
  });
}

/** Whether the receiver has the bound is not known, so the alias leaves the call in doubt. */
function forEveryType(member: Declaration): Declaration[] {
  if (member.kind !== "function" || !member.yields) return [];
  return [{ ...member, module: BLANKET }, declaration("alias", member.name, { module: BLANKET, value: UNKNOWN })];
}

/** A block for every type with some trait adds to that trait. One for a pointer to a type is not the type's own. */
function extendedBy(
  walk: Walk,
  block: PlainNode,
  target: PlainNode,
  self: Expr,
): { name: string; type: Expr } | undefined {
  if (target.type === "array_type") return { name: "0slice", type: self };
  if (self.op !== "typeParameter") {
    const name = lastNameOf(walk, target);
    return POINTERS.test(name) && field(target, "type_arguments") ? undefined : { name, type: self };
  }
  const clauses = block.children.flatMap((child) =>
    /^(?:type_parameters|where_clause)$/.test(child.type) ? child.children : [],
  );
  const bounds = clauses
    .filter(({ children: [subject] }) => subject && walk.facts.source(subject) === walk.facts.source(target))
    .flatMap((clause) => field(clause, "bounds")?.children ?? []);
  const bound = bounds.find((each) => /identifier$/.test(bare(each).type) && !isStandard(walk, each));
  return bound && { name: lastNameOf(walk, bound), type: walk.facts.silently(() => typeOf(walk, bound)) };
}

/** What the language makes of the standard traits that stand behind its syntax. */
function impliedBy(trait: string, members: readonly Declaration[]): { bases: Expr[]; members: Declaration[] } {
  const typeCalled = (name: string): Expr[] =>
    members.flatMap((member) => (member.name === name && member.value) || []);
  const hook = (name: string, type: string): Declaration[] =>
    typeCalled(type).map((value) => declaration("variable", name, { value }));
  if (trait === "Deref") return { bases: typeCalled("Target"), members: [] };
  if (trait === "Iterator") return { bases: typeCalled("Item").map((item) => builtin("Iterator", item)), members: [] };
  if (trait === "IntoIterator") return { bases: [], members: hook(HOOKS.element, "Item") };
  return { bases: [], members: trait === "Index" ? hook(HOOKS.index, "Output") : [] };
}
