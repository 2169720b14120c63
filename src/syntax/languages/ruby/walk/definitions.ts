// Classes, modules, constants and methods.
import type { FactBuilder, Usage } from "../../../facts/builder.ts";
import { builtin, declaration, functionOf, instanceOf, itemOf, memberOf, unionOf } from "../../../facts/expressions.ts";
import { type Declaration, type Expr, HOOKS, type Parameter, PLAIN, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { partTag } from "../../../facts/stored.ts";
import { MAKES_CLASS } from "../idioms.ts";
import {
  constant,
  constantAt,
  HEIRS,
  type Holder,
  INHERITED_CONSTANTS,
  isConstant,
  namespaceAt,
  namespaceOf,
  OWN_CONSTANTS,
  pathIn,
  TOP,
  type Walk,
} from "./constants.ts";
import { expression, statements } from "./expressions.ts";
import { declareAttributes } from "./macros.ts";

export const BLOCK = "&";
export const INHERITED: Usage = { role: "extends" };

/** A value that has no members. */
const EMPTY = namespaceAt("::::");

export function walkFile(facts: FactBuilder, root: PlainNode): void {
  statements({ facts, nesting: [], selfIsClass: false, definesStatic: false }, root.children);
}

/** What `self` is. It stands for whichever heir the code runs on. */
export function selfOf({ holder, selfIsClass }: Walk): Expr {
  if (!holder) return UNKNOWN;
  const instance: Expr = { op: "typeParameter", name: "this", bound: instanceOf(holder.value) };
  return selfIsClass ? { op: "classOf", of: instance } : instance;
}

/** Lets the class itself answer to the methods of a module's instances. */
export function lend(holder: Holder, module: Expr): void {
  holder.members.unshift(declaration("variable", HOOKS.lender, { value: instanceOf(module) }));
}

export function classDefinition(walk: Walk, node: PlainNode): void {
  const name = field(node, "name");
  if (name) defineClass(walk, name, field(node, "superclass")?.children[0], field(node, "body"), true);
}

/** The class that a new one derives from. One that is made on the spot, as by `Struct.new`, adds to the heir. */
function parentOf(walk: Walk, holder: Holder, written: PlainNode | undefined): Expr | undefined {
  if (!written || /^(?:::)?(?:Basic)?Object$/.test(walk.facts.source(written))) return undefined;
  if (isConstant(written)) return constant(walk, written, INHERITED);
  if (!MAKES_CLASS.test(walk.facts.source(written))) return expression(walk, written);
  const given = field(written, "arguments")?.children ?? [];
  declareAttributes({ ...walk, holder }, given, true, true);
  return isConstant(given[0]) ? constant(walk, given[0], INHERITED) : undefined;
}

function defineClass(
  walk: Walk,
  written: PlainNode,
  base: PlainNode | undefined,
  body: PlainNode | undefined,
  opensNamespace: boolean,
): void {
  const { facts } = walk;
  const at = field(written, "name") ?? written;
  const [name, module] = [facts.source(at), namespaceOf(walk, written)];
  const path = pathIn(module, name);
  const holder: Holder = { value: constantAt(path), members: [], mixins: [], prepended: [] };
  // In `class Error < Error`, the base is one from further out.
  const isNamesake = base !== undefined && facts.source(base) === name;
  const parent = parentOf(isNamesake ? { ...walk, nesting: walk.nesting.slice(0, -1) } : walk, holder, base);
  holder.parent = parent;
  const nesting = opensNamespace ? [...walk.nesting, path] : walk.nesting;
  const inner: Walk = { facts, nesting, holder, selfIsClass: true, definesStatic: false };
  facts.scopes.within(() => expression(inner, body), { parent: undefined });

  const ancestors = [...holder.prepended, ...holder.mixins, ...(parent ? [parent] : [])];
  const inherited = ancestors.flatMap((each) => [memberOf(each, OWN_CONSTANTS), memberOf(each, INHERITED_CONSTANTS)]);
  const members = [
    ...holder.members,
    ...shadowed(holder),
    declaration("variable", HEIRS, { value: EMPTY }),
    declaration("variable", OWN_CONSTANTS, { value: namespaceAt(path), static: true }),
    declaration("variable", INHERITED_CONSTANTS, {
      value: { op: "intersection", items: [EMPTY, ...inherited] },
      static: true,
    }),
  ];
  const bases = ancestors.map((each) => instanceOf(each));
  const declared = declaration("class", name, {
    module,
    symbol: facts.symbolAt(at.start, name),
    members,
    bases,
    partial: true,
  });
  facts.declarations.push(declared);
  facts.markCombining(declared);
  for (const ancestor of ancestors) addHeir(facts, ancestor, holder.value);
  if (name === "ClassMethods" && walk.holder) lend(walk.holder, holder.value);
}

/** Lets an ancestor's code find the methods that it calls and leaves to its heirs. */
function addHeir(facts: FactBuilder, ancestor: Expr, heir: Expr): void {
  if (ancestor.op !== "scoped") return;
  const [tag, name] = [partTag(ancestor.name), `heir of ${ancestor.name}`];
  if (!facts.tags.some(([own]) => own === tag)) facts.tags.push([tag, name]);
  const members = [declaration("variable", HEIRS, { value: instanceOf(heir) })];
  facts.declarations.push(declaration("part", name, { value: ancestor, members }));
}

/** A call of a method that a prepended module has too runs the module's, and most likely the class's after it. */
function shadowed({ members, prepended }: Holder): Declaration[] {
  const methods = members.filter((member) => member.kind === "function" && !member.static);
  return prepended.flatMap((module) =>
    methods.map(({ name }) => declaration("alias", name, { value: memberOf(instanceOf(module), name) })),
  );
}

export function constantDefinition(walk: Walk, left: PlainNode, right: PlainNode | undefined): Expr {
  const { facts } = walk;
  if (right?.type === "call" && MAKES_CLASS.test(facts.source(right))) {
    defineClass(walk, left, right, field(field(right, "block"), "body"), false);
    return UNKNOWN;
  }
  const at = field(left, "name") ?? left;
  const [name, module] = [facts.source(at), namespaceOf(walk, left)];
  const value = expression(walk, right);
  facts.declarations.push(declaration("variable", name, { module, value, symbol: facts.symbolAt(at.start, name) }));
  return value;
}

/** Declares a parameter, or each name of one in brackets. */
export function declareParameter(walk: Walk, node: PlainNode, given: Expr): void {
  const { facts } = walk;
  if (node.type === "destructured_parameter") {
    for (const [at, child] of node.children.entries()) declareParameter(walk, child, itemOf(given, at));
    return;
  }
  const name = node.type === "identifier" ? node : field(node, "name");
  const written = field(node, "value");
  let value = written ? unionOf([expression(walk, written), given]) : given;
  if (node.type === "splat_parameter") value = builtin("0array", UNKNOWN);
  if (name) facts.scopes.declare(facts.source(name), { value });
}

function parametersOf(walk: Walk, list: PlainNode | undefined): Parameter[] {
  return (list?.children ?? []).flatMap((node): Parameter[] => {
    declareParameter(walk, node, UNKNOWN);
    if (node.type === "block_parameter" || node.type === "hash_splat_nil") return [];
    const input: Parameter = {
      op: "input",
      name: walk.facts.source(field(node, "name") ?? node),
      type: UNKNOWN,
      optional: field(node, "value") !== undefined,
      variadic: /splat|forward/.test(node.type),
      keywordOnly: /^(?:keyword|hash_splat)_/.test(node.type),
    };
    return node.type === "forward_parameter" ? [input, { ...input, keywordOnly: true }] : [input];
  });
}

/** The block that a method yields to, as a keyword that no call can spell. */
function blockParameter(yielded: Expr): Parameter {
  const parameters = [0, 1, 2].map((at): Parameter => ({ op: "input", name: "", type: itemOf(yielded, at) }));
  const type = functionOf({ op: "signature", parameters, result: UNKNOWN });
  return { op: "input", name: BLOCK, type, optional: true, keywordOnly: true };
}

/** The class that `def Name.method` or `class << Name` adds to, as a part of it. */
function holderFor(walk: Walk, object: PlainNode | undefined): Holder | undefined {
  const { facts, nesting, holder } = walk;
  if (!object || object.type === "self" || nesting.at(-1)?.endsWith(`::${facts.source(object)}`)) return holder;
  const members: Declaration[] = [];
  if (!isConstant(object)) return { value: UNKNOWN, members, mixins: [], prepended: [] };
  const name = facts.source(field(object, "name") ?? object);
  facts.declarations.push(declaration("part", name, { module: namespaceOf(walk, object), members }));
  return { value: constant(walk, object), members, mixins: [], prepended: [] };
}

export function singletonClass(walk: Walk, node: PlainNode): void {
  const inner = { ...walk, holder: holderFor(walk, field(node, "value")), selfIsClass: true, definesStatic: true };
  expression(inner, field(node, "body"));
}

export function methodDefinition(walk: Walk, node: PlainNode): Expr {
  const { facts } = walk;
  const [at, object] = [field(node, "name"), field(node, "object")];
  if (!at) return PLAIN;
  const name = facts.source(at);
  const holder = holderFor(walk, object);
  const isStatic = object !== undefined || walk.definesStatic;
  const inner: Walk = { ...walk, holder, selfIsClass: isStatic, definesStatic: false, method: name };
  let parameters: Parameter[] = [];
  let last = UNKNOWN;
  // A method does not see the locals around it.
  const frame = facts.scopes.within(
    () =>
      facts.scopes.inFunction(() => {
        parameters = parametersOf(inner, field(node, "parameters"));
        last = field(node, "body") ? expression(inner, field(node, "body")) : PLAIN;
      }),
    { parent: undefined },
  );
  if (frame.yields.length > 0) parameters.push(blockParameter(unionOf(frame.yields)));
  const value = functionOf({ op: "signature", parameters, result: unionOf([...frame.returns, last]) });
  const declared = declaration("function", name, { value, symbol: facts.symbolAt(at.start, name) });
  if (!holder) facts.declarations.push({ ...declared, module: TOP });
  else {
    holder.members.push({ ...declared, static: isStatic });
    if (holder.isModuleFunction && !isStatic) holder.members.push({ ...declared, static: true });
    if (declared.symbol) facts.use(memberOf(instanceOf(holder.value), name), at, { role: "overrides" });
  }
  return PLAIN;
}
