// Where a project's code names a participant, or imports a module.
import { posix } from "node:path";
import type { Node } from "oxc-parser";
import type { Module } from "./declarations.ts";
import { SOCKETS } from "./kinds.ts";
import { bare, keyOf, nodesIn, textOfNode } from "./literals.ts";

const NAMING_KEYS = new Set([...SOCKETS.map(({ name }) => name), "answers"]);
const NAMING_CALLS = new Set(["recall", "imprint", "callTool", "call"]);

const nodesOf = ({ program }: Module): Node[] => (program ? [...nodesIn(program)] : []);

/** The parts of a node that stand for a participant if they are text. */
function namingParts(node: Node): (Node | null)[] {
  if (node.type === "CallExpression") {
    const called = node.callee.type === "MemberExpression" ? node.callee.property : node.callee;
    return called.type === "Identifier" && NAMING_CALLS.has(called.name) ? node.arguments.slice(0, 1) : [];
  }
  if (node.type !== "Property") return [];
  const [key = "", value] = [keyOf(node), bare(node.value)];
  if (key === "on")
    return [...nodesIn(value)].flatMap((one) => (one.type === "Property" && keyOf(one) === "from" ? one.value : []));
  if (!NAMING_KEYS.has(key)) return [];
  return value.type === "ArrayExpression" ? value.elements : [value];
}

/** The texts that equal an id: those that `sure`ly mean the participant, and the `others`. */
export function mentionsOf(module: Module, id: string): { sure: Node[]; others: Node[] } {
  const nodes = nodesOf(module);
  const naming = new Set(nodes.flatMap(namingParts).map((part) => part && bare(part)));
  const all = nodes.filter((node) => node === bare(node) && textOfNode(node) === id);
  return { sure: all.filter((node) => naming.has(node)), others: all.filter((node) => !naming.has(node)) };
}

const stemOf = (path: string): string => path.replace(/(\/index)?\.m?[jt]s$/, "");

export function imports(importer: Module, path: string): boolean {
  return nodesOf(importer).some((node) => {
    const source = "source" in node ? textOfNode(node.source) : undefined;
    return source?.startsWith(".") && stemOf(posix.join(posix.dirname(importer.path), source)) === stemOf(path);
  });
}

export function countUses(module: Module, name: string): number {
  return nodesOf(module).filter((node) => node.type === "Identifier" && node.name === name).length;
}
