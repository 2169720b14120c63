import type { Class, Node, TSInterfaceDeclaration } from "oxc-parser";
import type { FactBuilder } from "../../../facts/builder.ts";
import { declaration, functionOf, instanceOf, memberOf, unionOf } from "../../../facts/expressions.ts";
import {
  type Declaration,
  type Expr,
  HOOKS,
  NOTHING,
  type Signature,
  type TypeParameter,
  UNKNOWN,
} from "../../../facts/form.ts";
import { functionIn } from "../expressions.ts";
import { decorate, expression } from "./expressions.ts";
import { signatureOf } from "./functions.ts";
import { block } from "./statements.ts";
import { entityName, TRANSPARENT, typeArguments, typeOf, typeParametersOf } from "./types.ts";

/** What a class's methods assign to `this.name`, by the expression for `this`. In JavaScript that declares a field. */
export const assignedFields = new WeakMap<Expr, Map<string, Expr[]>>();

/** The name of a member. A computed one is read, and has a name only in the outline's sense. */
export function keyOf(facts: FactBuilder, { key, computed }: { key: Node; computed?: boolean }): string {
  if (key.type === "Literal") return String(key.value);
  if (!computed) return facts.source(key);
  expression(facts, key);
  return `[${facts.oneLine(key)}]`;
}

/** Adds a declaration. An overload joins the signatures before it, and hides the implementation after it. */
export function addOverloaded(list: Declaration[], added: Declaration, hasBody: boolean): void {
  const last = list.at(-1);
  const isSame = last?.name === added.name && last.symbol === added.symbol && last.static === added.static;
  if (!isSame || last.kind !== "function" || last.value?.op !== "function" || added.value?.op !== "function")
    list.push(added);
  else if (!hasBody) last.value.signatures.push(...added.value.signatures);
}

function methodOf(name: string, kind: string, signature: Signature): Declaration {
  if (kind !== "get" && kind !== "set") return declaration("function", name, { value: functionOf(signature) });
  return declaration("variable", name, { value: kind === "get" ? signature.result : NOTHING });
}

/** The declarations that one member of a class, an interface or a type literal makes. */
function readMember(facts: FactBuilder, node: Node): Declaration[] {
  const self = facts.scopes.find("this")?.value;
  switch (node.type) {
    case "TSCallSignatureDeclaration":
      return [methodOf(HOOKS.call, "method", signatureOf(facts, node))];
    case "TSConstructSignatureDeclaration":
      return [methodOf(HOOKS.construct, "method", signatureOf(facts, node))];
    case "TSIndexSignature": {
      const value = typeOf(facts, node.typeAnnotation);
      return [HOOKS.index, HOOKS.anyMember].map((name) => declaration("variable", name, { value }));
    }
    case "TSMethodSignature":
      return [methodOf(keyOf(facts, node), node.kind, signatureOf(facts, node))];
    case "MethodDefinition":
    case "TSAbstractMethodDefinition": {
      const signature = signatureOf(facts, node.value, { self });
      const fields = node.value.params.flatMap((parameter, at) => {
        const own = parameter.type === "TSParameterProperty" ? signature.parameters[at] : undefined;
        return own ? declaration("variable", own.name, { value: own.type }) : [];
      });
      return [methodOf(keyOf(facts, node), node.kind, signature), ...fields];
    }
    case "StaticBlock":
      block(facts, node.body);
      return [];
    default: {
      if (!("key" in node) || !("typeAnnotation" in node || "value" in node)) return [];
      const declared = "typeAnnotation" in node && node.typeAnnotation ? typeOf(facts, node.typeAnnotation) : undefined;
      const initial = "value" in node ? node.value : null;
      const value = expression(facts, initial, declared);
      return [
        declaration(functionIn(initial) ? "function" : "variable", keyOf(facts, node), { value: declared ?? value }),
      ];
    }
  }
}

/** `owner` is the named type that they are members of, if they are symbols. */
export function membersOf(facts: FactBuilder, nodes: readonly Node[], owner?: Expr, self?: Expr): Declaration[] {
  const { scopes } = facts;
  const members: Declaration[] = [];
  for (const node of nodes) {
    decorate(facts, node);
    const isStatic = node.type === "StaticBlock" || ("static" in node && node.static === true);
    const read = (): Declaration[] => {
      if (self) scopes.declare("this", { value: isStatic ? { op: "classOf", of: self } : self, fixed: true });
      return readMember(facts, node);
    };
    const [member, ...fields] = self
      ? scopes.within(read, isStatic ? {} : { frame: { returns: [], yields: [] } })
      : read();
    if (!member) continue;
    const key = owner && "key" in node ? node.key : undefined;
    const symbol = key && facts.symbolAt(key.start, member.name);
    const hasBody = node.type === "MethodDefinition" && node.value.body !== null;
    addOverloaded(members, { ...member, symbol, static: isStatic || undefined }, hasBody);
    members.push(...fields);
    if (owner && key && symbol && !isStatic)
      facts.use(memberOf(instanceOf(owner), member.name), key, { role: "overrides" });
  }
  return members;
}

function declareThis(facts: FactBuilder, named: Expr, typeParameters: TypeParameter[] | undefined): Expr {
  const value: Expr = { op: "typeParameter", name: "this", bound: instanceOf(named, typeParameters) };
  facts.scopes.declare("this", { value }, "type");
  return value;
}

/** Stands for a class that has no name to be found by, while its body is read. */
function sketchOf(facts: FactBuilder, node: Class, bases: Expr[]): Expr {
  const members = node.body.body.flatMap((member) =>
    "key" in member ? declaration("variable", facts.source(member.key), { value: UNKNOWN, static: member.static }) : [],
  );
  return { op: "shape", declaration: declaration("class", "", { members, bases: [...bases, UNKNOWN] }) };
}

function withAssigned(members: Declaration[], assigned: ReadonlyMap<string, Expr[]>): Declaration[] {
  const isOpen = ({ kind, value, symbol }: Declaration): boolean =>
    kind === "variable" && !symbol && (value === UNKNOWN || value === NOTHING);
  const declared = new Set(members.map(({ name }) => name));
  const typed = members.map((member) =>
    isOpen(member) ? { ...member, value: unionOf(assigned.get(member.name) ?? [UNKNOWN]) } : member,
  );
  const added = [...assigned].filter(([name]) => !declared.has(name));
  return [
    ...typed,
    ...added.map(([name, values]) => declaration("variable", name, { value: unionOf(values), weak: true })),
  ];
}

/** `named` finds the class, unless it is local or anonymous. */
export function classOf(facts: FactBuilder, node: Class, name: string, named: Expr | undefined): Declaration {
  const { scopes } = facts;
  decorate(facts, node);
  return scopes.within(() => {
    const typeParameters = typeParametersOf(facts, node.typeParameters);
    const parent = node.superClass ? expression(facts, node.superClass, undefined, { role: "extends" }) : undefined;
    const inherited: Expr[] = parent
      ? [{ op: "instance", of: parent, args: typeArguments(facts, node.superTypeArguments) }]
      : [];
    const implemented = (node.implements ?? []).map((clause) =>
      instanceOf(
        entityName(facts, clause.expression, { role: "implements" }, "type"),
        typeArguments(facts, clause.typeArguments),
      ),
    );
    const bases = [...inherited, ...implemented];
    const own = named ?? sketchOf(facts, node, bases);
    if (node.id && (!named || node.id.name !== name)) {
      for (const space of ["value", "type"] as const) scopes.declare(node.id.name, { value: own, fixed: true }, space);
    }
    scopes.declare("super", { value: parent });
    const self = declareThis(facts, own, typeParameters);
    const assigned = new Map<string, Expr[]>();
    assignedFields.set(self, assigned);
    const members = withAssigned(membersOf(facts, node.body.body, named, self), assigned);
    const declared = declaration("class", name, { members, bases, typeParameters });
    if (named?.op === "name" && parent && implemented.length > 0)
      facts.markCombining({ ...declared, bases: inherited });
    return declared;
  });
}

export function interfaceOf(facts: FactBuilder, node: TSInterfaceDeclaration, named: Expr | undefined): Declaration {
  return facts.scopes.within(() => {
    const typeParameters = typeParametersOf(facts, node.typeParameters);
    declareThis(facts, named ?? UNKNOWN, typeParameters);
    const bases = node.extends.map((clause) => {
      const base = entityName(facts, clause.expression, { role: "extends" }, "type");
      const args = typeArguments(facts, clause.typeArguments);
      return (base.op === "name" && TRANSPARENT.test(base.name) && args?.[0]) || instanceOf(base, args);
    });
    return declaration("interface", node.id.name, {
      members: membersOf(facts, node.body.body, named),
      bases,
      typeParameters,
    });
  });
}
