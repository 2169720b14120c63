// A symbol with the nearest of its blast radius on one side, and what it uses on the other.
import { type Dependant, dependenciesOf, isDependency } from "../../graph/blast-radius.ts";
import { depthAcrossLayers } from "../../graph/layers/depth.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { groupBy } from "../../model/collections.ts";
import type { Code } from "../position.ts";
import { allowedDepth, radiusOf } from "../queries.ts";
import type { GraphLink, GraphNode, Surroundings } from "./answers.ts";
import { linksAmong, nodeAt, summed } from "./drawing.ts";
import type { SurroundingsRequest } from "./index.ts";

const MOST_DEPENDENCIES = 6;

const linkOf = (from: Place, to: Place): GraphLink => ({ from: addressOf(from), to: addressOf(to), weight: 1 });

export async function surroundings(code: Code, request: SurroundingsRequest): Promise<Surroundings> {
  const view = await code.view();
  const origin = await code.find(request.symbol);
  const depth = allowedDepth(code, request.depth ?? depthAcrossLayers([origin]));
  const radius = await radiusOf(code, [origin], depth);
  // The radius is nearest first, so what each of these was reached through is among them too.
  const nearest = radius.slice(0, request.limit);
  const taken = new Set(radius.map(addressOf));
  const used = (await dependenciesOf(view, origin))
    .filter((place) => !taken.has(addressOf(place)))
    .slice(0, MOST_DEPENDENCIES);
  const kinds = new Map((await view.symbolsAt([...nearest, ...used])).map((one) => [addressOf(one), one.kind]));
  const nodeOf = (place: Place): GraphNode => nodeAt(place, kinds.get(addressOf(place)) ?? "File");
  const symbol = nodeAt(origin, origin.kind);
  const dependants = [symbol, ...nearest.map(nodeOf)];
  const direct = (await view.edgesFrom(nearest)).filter(isDependency).map(({ from, to }) => linkOf(from, to));
  const isWanted = (one: Dependant, at: number): boolean => at < request.limit || one.path === request.path;
  return {
    symbol,
    depth,
    total: radius.length,
    nodes: [...dependants, ...used.map((place) => ({ ...nodeOf(place), outside: true }))],
    links: summed([
      ...linksAmong(dependants, direct),
      ...nearest.map((one) => linkOf(one, one.via)),
      ...used.map((place) => linkOf(origin, place)),
    ]).map((link) => ({ ...link, weight: 1 })),
    files: [...groupBy(radius, ({ path }) => path)].map(([path, group]) => ({
      path,
      count: group.length,
      depth: group[0]?.depth ?? 1,
    })),
    reached: radius.filter(isWanted).map((one) => ({ path: one.path, name: one.name, depth: one.depth })),
  };
}
