import fc from "fast-check";
import { expect, test } from "vitest";
import { stagesOf } from "./ordering.ts";

function reachable(graph: Map<string, string[]>, start: string) {
  const seen = new Set([start]);
  for (const node of seen) for (const next of graph.get(node) ?? []) seen.add(next);
  return seen;
}

test("nodes share a stage exactly when each reaches the other, and dependencies come in earlier waves", () => {
  const graphs = fc.array(fc.array(fc.nat(11), { maxLength: 3 }), { minLength: 12, maxLength: 12 });
  fc.assert(
    fc.property(graphs, (lists) => {
      const graph = new Map(lists.map((list, at) => [String(at), list.map(String)]));
      const stages = stagesOf(graph);
      const at = (node: string) => stages.findIndex(({ nodes }) => nodes.includes(node));
      expect(stages.flatMap(({ nodes }) => nodes).sort()).toEqual([...graph.keys()].sort());
      for (const [node, needs] of graph) {
        const mutual = [...reachable(graph, node)].filter((other) => reachable(graph, other).has(node));
        expect(stages[at(node)].nodes).toEqual(mutual.sort());
        for (const need of needs.filter((one) => !mutual.includes(one))) {
          expect(stages[at(need)].wave).toBeLessThan(stages[at(node)].wave);
          expect(stages[at(node)].needs).toContain(at(need));
        }
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a chain or a ring of 200,000 does not overflow the stack", () => {
  const length = 200_000;
  const linked = (next: (at: number) => number[]) =>
    new Map(Array.from({ length }, (_, at) => [String(at), next(at).map(String)]));
  expect(stagesOf(linked((at) => (at + 1 < length ? [at + 1] : []))).at(-1)).toMatchObject({
    nodes: ["0"],
    wave: length,
  });
  expect(stagesOf(linked((at) => [(at + 1) % length])).map(({ nodes }) => nodes.length)).toEqual([length]);
});
