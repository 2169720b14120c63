// Where a small graph's nodes and links go: users on the left, what they use on the right.
import { Graph, layout } from "@dagrejs/dagre";
import type { GraphLink } from "../../../src/universe/overview/answers.ts";

export const NODE_HEIGHT = 48;
const GAP = 14;
const RANK_GAP = 46;
// Past this many links for each node, a picture is a tangle and takes long to lay out.
const LINKS_PER_NODE = 1.4;

export interface Box {
  x: number;
  y: number;
  width: number;
}

interface Point {
  x: number;
  y: number;
}

export interface Layout {
  width: number;
  height: number;
  boxes: Map<string, Box>;
  /** Those that are not `isMain` are drawn only while one of their ends is pointed at. */
  curves: (GraphLink & { path: string; isMain: boolean })[];
}

/** Those that join the nodes up, then as many more as there is room for. Earlier links come first. */
function mainLinks(links: readonly GraphLink[], nodeCount: number): Set<GraphLink> {
  const groups = new Map<string, string>();
  const groupOf = (id: string): string => {
    const joined = groups.get(id);
    return joined === undefined ? id : groupOf(joined);
  };
  const main = new Set<GraphLink>();
  for (const link of links) {
    const [from, to] = [groupOf(link.from), groupOf(link.to)];
    if (from === to) continue;
    groups.set(from, to);
    main.add(link);
  }
  const room = nodeCount <= 8 ? 2 * nodeCount : nodeCount <= 16 ? LINKS_PER_NODE * nodeCount : 0;
  for (const link of links) if (main.size < room) main.add(link);
  return main;
}

/** From the side of one box to the side of another, level at each point on the way. */
function curve(from: Box, to: Box, through: readonly Point[] = []): string {
  const isBackward = to.x + to.width < from.x;
  const isBeside = !isBackward && to.x < from.x + from.width;
  const start = { x: isBackward ? from.x : from.x + from.width, y: from.y + NODE_HEIGHT / 2 };
  const end = { x: isBackward || isBeside ? to.x + to.width + 5 : to.x - 5, y: to.y + NODE_HEIGHT / 2 };
  if (isBeside) return `M${start.x} ${start.y}C${start.x + 50} ${start.y} ${end.x + 50} ${end.y} ${end.x} ${end.y}`;
  const points = [start, ...through, end];
  const steps = points.slice(1).map((point, at) => {
    const last = points[at] ?? start;
    const middle = (last.x + point.x) / 2;
    return `C${middle} ${last.y} ${middle} ${point.y} ${point.x} ${point.y}`;
  });
  return `M${start.x} ${start.y}${steps.join("")}`;
}

/** Rows under the rest, for nodes without links, which would otherwise make the first column long. */
function shelve(
  loose: readonly [string, number][],
  { width, height }: { width: number; height: number },
): [string, Box][] {
  const cell = Math.max(...loose.map(([, own]) => own));
  const columns = Math.max(Math.floor((width + GAP) / (cell + GAP)), Math.ceil(Math.sqrt(loose.length / 3)));
  const top = height === 0 ? 0 : height + 2 * GAP;
  return loose.map(([id], at) => [
    id,
    { x: (at % columns) * (cell + GAP), y: top + Math.floor(at / columns) * (NODE_HEIGHT + GAP), width: cell },
  ]);
}

export function layOut(widths: readonly [id: string, width: number][], links: readonly GraphLink[]): Layout {
  const main = mainLinks(links, widths.length);
  const linked = new Set(links.flatMap(({ from, to }) => [from, to]));
  // The library keeps nodes in plain objects, where a file named `constructor` would be found before it was put.
  const keyOf = (id: string): string => `:${id}`;
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: GAP, ranksep: RANK_GAP, edgesep: 8 });
  const joined = widths.filter(([id]) => linked.has(id));
  for (const [id, width] of joined) graph.setNode(keyOf(id), { width, height: NODE_HEIGHT });
  for (const { from, to } of main) graph.setEdge(keyOf(from), keyOf(to), {});
  if (joined.length > 0) layout(graph);
  const placed = joined.map(([id, own]): [string, Box] => {
    const { x, y } = graph.node(keyOf(id));
    // The nodes of a column are as wide as its widest, so that links meet them in line.
    const width = Math.max(own, ...joined.flatMap(([other, its]) => (graph.node(keyOf(other)).x === x ? its : [])));
    return [id, { x: x - width / 2, y: y - NODE_HEIGHT / 2, width }];
  });
  const { width = 0, height = 0 } = graph.graph();
  const boxes = new Map([
    ...placed,
    ...shelve(
      widths.filter(([id]) => !linked.has(id)),
      { width, height },
    ),
  ]);
  const passing = ({ x, y }: Point, isBackward: boolean): Point[] => {
    const column = placed.find(([, box]) => Math.abs(box.x + box.width / 2 - x) < 1)?.[1];
    const sides = column ? [column.x, column.x + column.width] : [];
    return (isBackward ? sides.reverse() : sides).map((side) => ({ x: side, y }));
  };
  const curves = links.flatMap((link) => {
    const [from, to, isMain] = [boxes.get(link.from), boxes.get(link.to), main.has(link)];
    if (!from || !to) return [];
    const points: Point[] = isMain ? graph.edge(keyOf(link.from), keyOf(link.to)).points.slice(1, -1) : [];
    return {
      ...link,
      isMain,
      path: curve(
        from,
        to,
        points.flatMap((point) => passing(point, to.x < from.x)),
      ),
    };
  });
  return {
    width: Math.max(width, ...[...boxes.values()].map((box) => box.x + box.width)),
    height: Math.max(height, ...[...boxes.values()].map((box) => box.y + NODE_HEIGHT)),
    boxes,
    curves,
  };
}
