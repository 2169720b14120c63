import { AS_TYPE, type FactBuilder, type LiteralKind, type Usage } from "../../facts/builder.ts";
import { type Declaration, type Expr, type Space, UNKNOWN } from "../../facts/form.ts";
import type { PlainNode } from "../../facts/plain-tree.ts";

/** Records a node's declarations and uses, and gives its value if it has one. `expected` is the type wanted of it. */
export type Handler = (walk: Walker, node: PlainNode, expected: Expr | undefined) => Expr | undefined;

/** What one language adds to the shared walk. */
export interface Dialect {
  handlers: ReadonlyMap<string, Handler>;
  /** For the nodes that have no handler. */
  otherwise: Handler;
  type(walk: Walker, node: PlainNode, usage: Usage): Expr;
  /** What stands for an argument that takes its type from the call, while the call is being resolved. */
  standIn(node: PlainNode): Expr | undefined;
  literals: ReadonlyMap<string, LiteralKind>;
  hasOverloads: boolean;
}

/** The type whose members are being read. */
export interface Owner {
  declaration: Declaration;
  members: Declaration[];
  /** The type itself, and a value of it. */
  named: Expr;
  self: Expr;
  /** Anonymous or inside a function, so that no lookup finds it and its members are no symbols. */
  isLocal: boolean;
}

export interface Position {
  namespace: string;
  owner?: Owner;
  /** What is searched for a bare name before the file is, outermost first. */
  namespaces: readonly Expr[];
  owners: readonly Owner[];
}

export class Walker {
  readonly facts: FactBuilder;
  readonly dialect: Dialect;
  position: Position = { namespace: "", namespaces: [], owners: [] };

  constructor(facts: FactBuilder, dialect: Dialect) {
    this.facts = facts;
    this.dialect = dialect;
  }

  value(node: PlainNode | undefined, expected?: Expr): Expr {
    if (!node) return UNKNOWN;
    const handler = this.dialect.handlers.get(node.type) ?? this.dialect.otherwise;
    return this.nested(() => handler(this, node, expected) ?? UNKNOWN);
  }

  type(node: PlainNode | undefined, usage = AS_TYPE): Expr {
    return node ? this.nested(() => this.dialect.type(this, node, usage)) : UNKNOWN;
  }

  /** Walks siblings in order. One of them may move the position for those that follow, as a namespace does. */
  all(nodes: readonly (PlainNode | undefined)[] = []): undefined {
    for (const node of nodes) this.value(node);
  }

  text(node: PlainNode | undefined): string {
    return node ? this.facts.oneLine(node) : "";
  }

  /** Runs `visit` in a scope of its own, for a statement that has no value. */
  inScope(visit: () => void): undefined {
    this.facts.scopes.within(visit);
  }

  at<Result>(position: Position, visit: () => Result): Result {
    const outer = this.position;
    this.position = position;
    const result = visit();
    this.position = outer;
    return result;
  }

  declare(name: PlainNode | undefined, value: Expr): Expr {
    if (name) this.facts.scopes.declare(this.text(name), { value, fixed: true });
    return value;
  }

  /** A name that is no local: a member of a type around it or of a namespace, or else what the file makes of it. */
  outerName(name: string, space?: Space): Expr {
    const { namespaces, owners } = this.position;
    const scopes = [...namespaces, ...owners.map(({ named, self }) => (space === "type" ? named : self))];
    return withinScopes(scopes, name, { op: "name", name, space }, space);
  }

  private nested(step: () => Expr): Expr {
    const { position } = this;
    let isPutOff = false;
    const value = this.facts.nested(() => (isPutOff ? this.at(position, step) : step()), UNKNOWN);
    isPutOff = true;
    return value;
  }
}

/** `name` in the last of `scopes` that has it. */
export function withinScopes(scopes: readonly Expr[], name: string, otherwise: Expr, space?: Space): Expr {
  return scopes.reduce((outer, of): Expr => ({ op: "scoped", of, name, otherwise: outer, space }), otherwise);
}

/** A table from names, several to an entry and parted by spaces. */
export function tableOf<Item>(entries: Readonly<Record<string, Item>>): Map<string, Item> {
  return new Map(Object.entries(entries).flatMap(([names, item]) => names.split(" ").map((name) => [name, item])));
}

export function childOf(node: PlainNode | undefined, type: string): PlainNode | undefined {
  return node?.children.find((child) => child.type === type);
}

export function childrenOf(node: PlainNode | undefined, type: string): PlainNode[] {
  return node?.children.filter((child) => child.type === type) ?? [];
}

export const visitChildren: Handler = (walk, node) => walk.all(node.children);

export const visitInScope: Handler = (walk, node) => walk.inScope(() => walk.all(node.children));

/** For brackets and the like, whose value is that of what they hold. */
export const passThrough: Handler = (walk, node, expected) => walk.value(node.children.at(-1), expected);

export const skip: Handler = () => undefined;

export const returnStatement: Handler = (walk, { children: [result] }) => {
  const { frame } = walk.facts.scopes.current;
  const value = walk.value(result, frame?.expected);
  if (result) frame?.returns.push(value);
};
