import { addressOf, type Place } from "../model/code.ts";
import type { CodeIndex } from "../model/index-tables.ts";
import { isDeclarative, levelsOf, type Reliance, type Step, usersOf } from "./blast-radius.ts";

/** A shortest chain of uses from any of `starts` to any of `ends`. One that runs is preferred to one through types. */
export async function pathBetween(
  index: CodeIndex,
  starts: readonly Place[],
  ends: readonly Place[],
): Promise<Reliance[] | undefined> {
  const anyUse: Step = (places) => usersOf(index, places);
  const running: Step = async (places) =>
    (await anyUse(places)).filter(({ edge }) => edge && !isDeclarative(edge.kind));
  return (await search(starts, ends, running)) ?? search(starts, ends, anyUse);
}

/** It goes backwards from the ends, as a blast radius does, so that it follows dispatch in the same way. */
async function search(starts: readonly Place[], ends: readonly Place[], step: Step): Promise<Reliance[] | undefined> {
  const wanted = new Set(starts.map(addressOf));
  const onwards = new Map<string, Reliance>();
  for await (const level of levelsOf(ends, step)) {
    for (const { path, name, via, edges } of level) {
      const direct = edges.filter(({ to }) => addressOf(to) === addressOf(via));
      const edge = direct.find(({ confidence }) => confidence === "exact") ?? direct[0];
      const dispatched = edge ? undefined : edges.find(({ dispatches }) => dispatches);
      const from = { path, name };
      onwards.set(addressOf(from), {
        from,
        to: via,
        confidence: edge?.confidence ?? "likely",
        edge: edge ?? dispatched,
      });
    }
    const arrived = level.filter((place) => wanted.has(addressOf(place)));
    const first = arrived.find(({ confidence }) => confidence === "exact") ?? arrived[0];
    if (!first) continue;
    const chain: Reliance[] = [];
    for (let hop = onwards.get(addressOf(first)); hop; hop = onwards.get(addressOf(hop.to))) chain.push(hop);
    return chain;
  }
  return undefined;
}
