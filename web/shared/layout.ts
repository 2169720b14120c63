// Where a small graph's nodes and links go: users first, and what they use after them.
// All is worked out from left to right. For a picture that flows downwards, x and y change places before and after.
import { Graph, layout } from "@dagrejs/dagre";
import type { GraphLink } from "../../src/universe/overview/answers.ts";

const NODE_HEIGHT = 48;
const GAP = 16;
const [LEAST_RANK_GAP, MOST_RANK_GAP] = [44, 200];
const MOST_SPREAD = 1.35;
const MOST_IN_COLUMN = 10;
const ARROW = 5;
/** A graph with no more links than this has them all drawn. */
const FEW_LINKS = 18;

interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

export interface Shape {
  widths: [id: string, width: number][];
  /** The most telling first. */
  links: readonly GraphLink[];
}

export interface Layout extends Size {
  boxes: Map<string, Box>;
  /** Those that are not `isMain` had no say in where the nodes went. */
  curves: (GraphLink & { path: string; isMain: boolean })[];
}

/** Nodes in columns, before the columns are spaced out. */
interface Ranking {
  isDownward: boolean;
  columnWidths: number[];
  height: number;
  places: Map<string, { column: number; y: number; height: number }>;
  /** Where each main link crosses the columns between its ends. */
  routes: Map<GraphLink, { column: number; y: number }[]>;
}

/** Each node's first link in and first link out. All of them would make a tangle, and take long to lay out. */
function mainLinks(links: readonly GraphLink[]): readonly GraphLink[] {
  if (links.length <= FEW_LINKS) return links;
  const [sources, targets] = [new Set<string>(), new Set<string>()];
  return links.filter(({ from, to }) => {
    const isFirst = !sources.has(from) || !targets.has(to);
    sources.add(from);
    targets.add(to);
    return isFirst;
  });
}

/** Makes two columns of each that is crowded, by lengthening the links out of one node and into the next by turns. */
function folding({ places }: Ranking): (link: GraphLink) => number {
  const turns = new Map<string, number>();
  for (const [id, { column, y }] of places) {
    const fellows = [...places.values()].filter((other) => other.column === column);
    if (fellows.length > MOST_IN_COLUMN) turns.set(id, fellows.filter((other) => other.y < y).length % 2);
  }
  return ({ from, to }) => 1 + Number(turns.get(from) === 0) + Number(turns.get(to) === 1);
}

function rank({ widths, links }: Shape, isDownward: boolean, lengthOf: (link: GraphLink) => number = () => 1): Ranking {
  const main = mainLinks(links);
  const linked = widths.filter(([id]) => main.some(({ from, to }) => id === from || id === to));
  // The library keeps nodes in plain objects, where a file named `constructor` would be found before it was put.
  const keyOf = (id: string): string => `:${id}`;
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: GAP, edgesep: 6 });
  for (const [id, width] of linked)
    graph.setNode(keyOf(id), isDownward ? { width: NODE_HEIGHT, height: width } : { width, height: NODE_HEIGHT });
  for (const link of main) graph.setEdge(keyOf(link.from), keyOf(link.to), { minlen: lengthOf(link) });
  if (linked.length > 0) layout(graph);
  const nodes = linked.map(([id]): Box & { id: string } => ({ ...graph.node(keyOf(id)), id }));
  const centres = [...new Set(nodes.map(({ x }) => x))].sort((left, right) => left - right);
  const crossings = ({ from, to }: GraphLink): { column: number; y: number }[] =>
    (graph.edge(keyOf(from), keyOf(to)).points as Point[])
      .map(({ x, y }) => ({ column: centres.indexOf(x), y }))
      .slice(1, -1)
      .filter(({ column }) => column >= 0);
  return {
    isDownward,
    columnWidths: centres.map((x) => Math.max(...nodes.flatMap((node) => (node.x === x ? node.width : [])))),
    height: graph.graph().height ?? 0,
    places: new Map(nodes.map(({ id, x, y, height }) => [id, { column: centres.indexOf(x), y, height }])),
    routes: new Map(main.map((link) => [link, crossings(link)])),
  };
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const turned = ({ x, y, width, height }: Box): Box => ({ x: y, y: x, width: height, height: width });

/** From the side of one box to the side of another, level at each point on the way. */
function curve(from: Box, to: Box, through: readonly Point[], isDownward: boolean): string {
  const at = (x: number, y: number): string => (isDownward ? `${y} ${x}` : `${x} ${y}`);
  const start = { x: to.x < from.x ? from.x : from.x + from.width, y: from.y + from.height / 2 };
  const end = { x: to.x > from.x ? to.x - ARROW : to.x + to.width + ARROW, y: to.y + to.height / 2 };
  const points = [start, ...through, end];
  const steps = points.slice(1).map(({ x, y }, index) => {
    const last = points[index] ?? start;
    const bend = to.x === from.x ? x + LEAST_RANK_GAP : (last.x + x) / 2;
    return `C${at(bend, last.y)} ${at(bend, y)} ${at(x, y)}`;
  });
  return `M${at(start.x, start.y)}${steps.join("")}`;
}

/** Rows under the rest for the nodes without links, which would otherwise make the first column long. */
function shelve(loose: Shape["widths"], above: Size): [string, Box][] {
  const width = Math.max(...loose.map(([, own]) => own));
  const columns = Math.max(Math.floor((above.width + GAP) / (width + GAP)), Math.ceil(Math.sqrt(loose.length / 2)));
  const top = above.height === 0 ? 0 : above.height + 2 * GAP;
  return loose.map(([id], at) => {
    const [x, y] = [(at % columns) * (width + GAP), top + Math.floor(at / columns) * (NODE_HEIGHT + GAP)];
    return [id, { x, y, width, height: NODE_HEIGHT }];
  });
}

/** Spaces the nodes out until the picture has the proportions of `room`. */
export function arrange({ widths, links }: Shape, ranking: Ranking, room: Size): Layout {
  const { isDownward, columnWidths, places, routes } = ranking;
  const [along, across] = isDownward ? [room.height, room.width] : [room.width, room.height];
  const shortest = sum(columnWidths) + LEAST_RANK_GAP * columnWidths.length;
  const spread = Math.max(1, Math.min(MOST_SPREAD, (0.8 * across * Math.max(1, shortest / along)) / ranking.height));
  const height = ranking.height * spread;
  const spare = along * Math.max(1, height / across) - sum(columnWidths);
  const gap = Math.max(LEAST_RANK_GAP, Math.min(MOST_RANK_GAP, spare / (columnWidths.length + 0.5)));
  const span = (column: number): { x: number; width: number } => ({
    x: sum(columnWidths.slice(0, column)) + column * gap,
    width: columnWidths[column] ?? 0,
  });
  const placed = new Map(
    [...places].map(([id, own]) => [
      id,
      { ...span(own.column), y: own.y * spread - own.height / 2, height: own.height },
    ]),
  );
  const curves = links.flatMap((link) => {
    const [from, to] = [placed.get(link.from), placed.get(link.to)];
    if (!from || !to) return [];
    const through = (routes.get(link) ?? []).flatMap(({ column, y }) => {
      const { x, width } = span(column);
      return (to.x < from.x ? [x + width, x] : [x, x + width]).map((side) => ({ x: side, y: y * spread }));
    });
    return { ...link, isMain: routes.has(link), path: curve(from, to, through, isDownward) };
  });
  const whole = { x: 0, y: 0, width: Math.max(0, span(columnWidths.length).x - gap), height };
  const size = isDownward ? turned(whole) : whole;
  const loose = widths.filter(([id]) => !places.has(id));
  const boxes = new Map([
    ...[...placed].map(([id, box]) => [id, isDownward ? turned(box) : box] as const),
    ...shelve(loose, size),
  ]);
  return {
    width: Math.max(size.width, ...[...boxes.values()].map((box) => box.x + box.width)),
    height: Math.max(size.height, ...[...boxes.values()].map((box) => box.y + box.height)),
    boxes,
    curves,
  };
}

/** Plainly from left to right, unless another way fits much better. */
export function rankToFit(shape: Shape, room: Size): Ranking {
  const scaleOf = (ranking: Ranking): number => {
    const { width, height } = arrange(shape, ranking, room);
    return Math.min(1, room.width / width, room.height / height);
  };
  const sideways = rank(shape, false);
  if (scaleOf(sideways) >= 0.8) return sideways;
  const others = [rank(shape, true), rank(shape, false, folding(sideways))];
  return others.reduce((best, other) => (scaleOf(other) > 1.1 * scaleOf(best) ? other : best), sideways);
}
