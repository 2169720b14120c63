// Putting work in dependency-first order.
import { compareText } from "../model/collections.ts";

/** One node, or all the nodes of a cycle. */
export interface Stage {
  nodes: string[];
  /** One more than the latest wave that it needs, so the stages of one wave do not depend on each other. */
  wave: number;
  /** The positions of the earlier stages that it depends on directly. */
  needs: number[];
}

type Dependencies = ReadonlyMap<string, readonly string[]>;

/** Tarjan's strongly connected components, each after all that it depends on. The stack is explicit, as chains are long. */
function componentsOf(dependencies: Dependencies): string[][] {
  const components: string[][] = [];
  const order = new Map<string, number>();
  const closed = new Set<string>();
  const open: string[] = [];
  const frames: { node: string; order: number; lowest: number; start: number; rest: Iterator<string> }[] = [];
  const enter = (node: string): void => {
    const rest = (dependencies.get(node) ?? []).values();
    frames.push({ node, order: order.size, lowest: order.size, start: open.length, rest });
    order.set(node, order.size);
    open.push(node);
  };
  for (const root of dependencies.keys()) {
    if (!order.has(root)) enter(root);
    for (let frame = frames.at(-1); frame; frame = frames.at(-1)) {
      const next = frame.rest.next();
      if (!next.done) {
        const seenAt = order.get(next.value);
        if (seenAt === undefined) enter(next.value);
        else if (!closed.has(next.value)) frame.lowest = Math.min(frame.lowest, seenAt);
        continue;
      }
      frames.pop();
      const caller = frames.at(-1);
      if (caller) caller.lowest = Math.min(caller.lowest, frame.lowest);
      if (frame.lowest < frame.order) continue;
      const component = open.splice(frame.start);
      for (const node of component) closed.add(node);
      components.push(component.sort(compareText));
    }
  }
  return components;
}

/** By wave, then by name. `dependencies` has an entry for every node. */
export function stagesOf(dependencies: Dependencies): Stage[] {
  interface Linked {
    nodes: string[];
    wave: number;
    needs: Set<Linked>;
    position: number;
  }
  const stageOf = new Map<string, Linked>();
  const stages = componentsOf(dependencies).map((nodes) => {
    const needs = new Set(
      nodes.flatMap((node) => dependencies.get(node) ?? []).flatMap((one) => stageOf.get(one) ?? []),
    );
    const wave = [...needs].reduce((latest, stage) => Math.max(latest, stage.wave), 0) + 1;
    const stage: Linked = { nodes, wave, needs, position: 0 };
    for (const node of nodes) stageOf.set(node, stage);
    return stage;
  });
  stages.sort((left, right) => left.wave - right.wave || compareText(left.nodes[0] ?? "", right.nodes[0] ?? ""));
  for (const [position, stage] of stages.entries()) stage.position = position;
  return stages.map(({ nodes, wave, needs }) => ({
    nodes,
    wave,
    needs: [...needs].map(({ position }) => position).sort((left, right) => left - right),
  }));
}
