// A blast radius beyond the universe that it starts in.
import { levelsOf } from "../../graph/blast-radius.ts";
import { addressOf, type Confidence, type Place } from "../../model/code.ts";
import { compareText, groupBy } from "../../model/collections.ts";
import type { Linked, Neighbour, Neighbourhood } from "./index.ts";
import { isMounted, type Joint, mounted, withJoint } from "./joint.ts";

type Reached = Place & { depth: number; confidence: Confidence };

/** What depends on `seeds` in the joint's user. Seeds may be at different depths, so each depth starts its own walk. */
async function usersIn(joint: Joint, universe: string, seeds: readonly Reached[], limit: number): Promise<Linked[]> {
  const reached: Reached[] = [];
  for (const some of groupBy(seeds, ({ depth, confidence }) => `${depth} ${confidence}`).values()) {
    const [{ depth: start, confidence: before }] = some as [Reached];
    let depth = start;
    for await (const level of levelsOf(some.map(mounted), joint.step)) {
      depth++;
      for (const { path, name, confidence } of level.filter((one) => !isMounted(one)))
        reached.push({ path, name, depth, confidence: before === "exact" ? confidence : before });
      if (depth >= limit) break;
    }
  }
  const symbols = new Map((await joint.index.symbolsAt(reached)).map((symbol) => [addressOf(symbol), symbol]));
  return reached.map(({ path, name, depth, confidence }) => {
    const address = addressOf({ path, name });
    const { kind = "File" as const, startLine = 1 } = symbols.get(address) ?? {};
    return { universe, address, path, qualified_name: name || path, kind, start_line: startLine, depth, confidence };
  });
}

const nearestFirst = (left: Linked, right: Linked): number =>
  left.depth - right.depth ||
  compareText(left.confidence, right.confidence) ||
  compareText(left.universe, right.universe) ||
  compareText(left.address, right.address);

/** The dependants of `origins` in the universes that use `home` as it is at `revision`, and in those that use them. */
export async function linkedRadius(
  neighbourhood: Neighbourhood,
  home: Neighbour,
  { origins, revision, depth }: { origins: readonly Place[]; revision: string; depth: number },
): Promise<Linked[]> {
  const best = new Map<string, Linked>();
  const seeds = origins.map((place): Reached => ({ ...place, depth: 0, confidence: "exact" }));
  const waiting = seeds.length > 0 ? [{ used: home, seeds }] : [];
  for (const { used, seeds: from } of waiting) {
    for (const name of await neighbourhood.usersOf(used.name)) {
      const user = await neighbourhood.find(name);
      if (!user) continue;
      const at = used === home ? revision : undefined;
      const found = await withJoint(user, used, at, (joint) => usersIn(joint, name, from, depth));
      const onward: Reached[] = [];
      for (const one of found.sort(nearestFirst)) {
        const key = `${name} ${one.address}`;
        if (nearestFirst(best.get(key) ?? { ...one, depth: Number.POSITIVE_INFINITY }, one) <= 0) continue;
        best.set(key, one);
        if (one.depth < depth) onward.push({ ...one, name: one.kind === "File" ? "" : one.qualified_name });
      }
      if (onward.length > 0) waiting.push({ used: user, seeds: onward });
    }
  }
  return [...best.values()].sort(nearestFirst);
}
