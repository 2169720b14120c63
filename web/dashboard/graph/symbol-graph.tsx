// A symbol between its blast radius and what it uses.
import type { ReactNode } from "react";
import { addressOf } from "../../../src/model/code.ts";
import type { GraphLink, Surroundings } from "../../../src/universe/overview/answers.ts";
import { hrefOf, pathHref, type View } from "../routes.ts";
import { Picture } from "./picture.tsx";

export function SymbolGraph({ radius, view }: { radius: Surroundings; view: View }): ReactNode {
  const depths = new Map([[radius.symbol.id, 0], ...radius.reached.map((one) => [addressOf(one), one.depth] as const)]);
  const nodes = radius.nodes.map((node) => ({
    ...node,
    label: node.name || "top level",
    caption: node.path,
    href: node.name ? hrefOf({ ...view, symbol: node.id, rev: "" }) : pathHref(node.path),
    depth: depths.get(node.id),
  }));
  // Links between dependants at one distance would scatter them over the columns.
  const isInward = ({ from, to }: GraphLink): boolean => (depths.get(from) ?? 0) > (depths.get(to) ?? -1);
  return (
    <Picture subject={`${radius.symbol.id} ${radius.depth}`} nodes={nodes} links={radius.links.filter(isInward)} />
  );
}
