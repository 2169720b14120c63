// Which places the rest of the code leans on.
import { addressOf } from "../model/code.ts";
import { groupBy } from "../model/collections.ts";
import type { IndexedEdge } from "../model/index-tables.ts";

const ROUNDS = 20;
/** Lower than PageRank's usual 0.85, which would put the small helpers at the end of every chain on top. */
const DAMPING = 0.5;
/** Use from another file says more of a symbol than use from its own. */
const SAME_FILE_WEIGHT = 0.3;

/** PageRank by address. A place that nothing uses has `1 - DAMPING`, and is left out if it uses nothing either. */
export function importanceOf(edges: readonly IndexedEdge[]): Map<string, number> {
  const numbers = new Map<string, number>();
  const numberOf = (address: string): number => numbers.get(address) ?? numbers.set(address, numbers.size).size - 1;
  const links = [...groupBy(edges, ({ from }) => addressOf(from))].flatMap(([address, own]) => {
    const from = numberOf(address);
    return own.map((edge) => ({
      from,
      to: numberOf(addressOf(edge.to)),
      share: (edge.from.path === edge.to.path ? SAME_FILE_WEIGHT : 1) / own.length,
    }));
  });
  let ranks = new Float64Array(numbers.size).fill(1);
  for (let round = 0; round < ROUNDS; round++) {
    const next = new Float64Array(numbers.size).fill(1 - DAMPING);
    for (const { from, to, share } of links) next[to] = (next[to] ?? 0) + DAMPING * share * (ranks[from] ?? 0);
    ranks = next;
  }
  return new Map([...numbers].map(([address, at]) => [address, ranks[at] ?? 0]));
}
