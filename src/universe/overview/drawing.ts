// The parts of a small picture of the graph.
import { addressOf, type Place } from "../../model/code.ts";
import { compareText, remember } from "../../model/collections.ts";
import type { GraphLink, GraphNode } from "./answers.ts";

export function nodeAt({ path, name }: Place, kind: GraphNode["kind"], symbols = 0): GraphNode {
  return { id: addressOf({ path, name }), path, name, kind, symbols, outside: false };
}

/** One link for each pair of different ends, heaviest first. */
export function summed(links: Iterable<GraphLink>): GraphLink[] {
  const pairs = new Map<string, GraphLink>();
  for (const { from, to, weight } of links)
    if (from !== to) remember(pairs, `${from}\0${to}`, () => ({ from, to, weight: 0 })).weight += weight;
  return [...pairs.values()].sort(
    (left, right) => right.weight - left.weight || compareText(left.from, right.from) || compareText(left.to, right.to),
  );
}

export function linksAmong(nodes: readonly GraphNode[], links: readonly GraphLink[]): GraphLink[] {
  const ids = new Set(nodes.map(({ id }) => id));
  return links.filter(({ from, to }) => ids.has(from) && ids.has(to));
}
