// Where a project's code names a participant.
import type { Node } from "oxc-parser";
import type { Role } from "../project/modules.ts";
import type { Declaration, Module } from "./declarations.ts";
import { specifierOf } from "./imports.ts";
import { SOCKETS } from "./kinds.ts";
import { bare, keyOf, nodesIn, propertyOf, textOfNode } from "./literals.ts";

const NAMING_CALLS: Record<Role, string[]> = {
  receptor: [],
  neuron: ["call"],
  effector: ["callTool"],
  engram: ["recall", "imprint"],
};

const nodesOf = ({ program }: Module): Node[] => (program ? [...nodesIn(program)] : []);

/** Only in a declaration: elsewhere, `answers` or `calls` is the person's own data. */
function namesInSettings({ spec }: Declaration, role: Role): (Node | null)[] {
  if (!spec) return [];
  const keys = [...SOCKETS.filter(({ to }) => to === role).map(({ name }) => name), role === "engram" ? "answers" : []];
  const values = keys.flat().flatMap((key) => propertyOf(spec, key)?.value ?? []);
  const trigger = propertyOf(spec, "on");
  const senders = trigger ? [...nodesIn(trigger)].flatMap((node) => valueUnder(node, "from")) : [];
  return [...values, ...senders]
    .map(bare)
    .flatMap<Node | null>((node) => (node.type === "ArrayExpression" ? node.elements : node));
}

const valueUnder = (node: Node, key: string): Node[] =>
  node.type === "Property" && keyOf(node) === key ? [node.value] : [];

/** A task's `neuron`, and the first argument of a context's methods. */
function namesInCode(node: Node, role: Role): Node[] {
  const neuronOf = (task: Node): Node[] =>
    role === "neuron" && task.type === "ObjectExpression"
      ? task.properties.flatMap((one) => valueUnder(one, "neuron"))
      : [];
  if (node.type === "ObjectExpression")
    return node.properties.length === 1 || propertyOf(node, "input") ? neuronOf(node) : [];
  if (node.type !== "CallExpression") return [];
  const { callee } = node;
  const called = callee.type === "MemberExpression" ? callee.property : callee;
  const name = called.type === "Identifier" ? called.name : "";
  // Every function has a `call`, as in `String.prototype.trim.call`.
  const isBorrowed =
    name === "call" && [...nodesIn(callee)].some((one) => one.type === "Identifier" && one.name === "prototype");
  const first = NAMING_CALLS[role].includes(name) && !isBorrowed ? node.arguments.slice(0, 1) : [];
  return [...first, ...node.arguments.map(bare).flatMap(neuronOf)];
}

/** The texts that equal an id: those that `sure`ly mean the participant, and the `others`. */
export function mentionsOf(module: Module, { id, role }: { id: string; role: Role }): { sure: Node[]; others: Node[] } {
  const nodes = nodesOf(module);
  const names = [
    ...module.declarations.flatMap((declaration) => namesInSettings(declaration, role)),
    ...nodes.flatMap((node) => namesInCode(node, role)),
  ];
  const naming = new Set(names.map((node) => node && bare(node)));
  const specifiers = new Set(nodes.map(specifierOf));
  const all = nodes.filter((node) => node === bare(node) && textOfNode(node) === id && !specifiers.has(node));
  return { sure: all.filter((node) => naming.has(node)), others: all.filter((node) => !naming.has(node)) };
}

export function countUses(module: Module, name: string): number {
  return nodesOf(module).filter((node) => node.type === "Identifier" && node.name === name).length;
}
