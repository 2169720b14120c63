// Where the nodes of a picture go. It is worked out here so that the page opens at once and always looks the same.
import { remember } from "../../model/collections.ts";
import type { Picture, PictureNode } from "./picture.ts";

/** Around its centre. A circle's width is its height. */
export interface Shape {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Layout {
  style: "layers" | "circles";
  /** In the order of the picture's nodes. */
  nodes: Shape[];
  /** The points that each edge passes, in the order of the picture's edges; none in circles. */
  routes: [number, number][][];
  /** The folders and files around the nodes, outermost first; none in layers. */
  groups: (Shape & { label: string })[];
}

/** Past these, layers are too large or too tangled to read. */
const MOST_IN_LAYERS = { nodes: 50, edges: 80 };
const BOX = { height: 44, padding: 30, labelCharacter: 8.2, groupCharacter: 6.1, mostCharacters: 40 };

const rounded = (value: number): number => Math.round(value * 10) / 10;
const shapeOf = ({ x = 0, y = 0, width = 0, height = 0 }: Partial<Shape>): Shape => ({
  x: rounded(x),
  y: rounded(y),
  width: rounded(width),
  height: rounded(height),
});

/** Users to the left of, or above, what they use. */
async function inLayers({ nodes, edges }: Picture, rankdir: "LR" | "TB"): Promise<Layout> {
  const { Graph, layout } = await import("@dagrejs/dagre");
  const graph = new Graph().setGraph({ rankdir, nodesep: 16, edgesep: 8, ranksep: rankdir === "LR" ? 70 : 46 });
  // The library keeps nodes in plain objects, where a name such as `__proto__` would not be safe.
  const ids = new Map(nodes.map(({ id }, at) => [id, `n${at}`]));
  const idOf = (id: string): string => ids.get(id) ?? "";
  const lengthOf = (text: string): number => Math.min(text.length, BOX.mostCharacters);
  for (const { id, label, group } of nodes) {
    const text = Math.max(lengthOf(label) * BOX.labelCharacter, lengthOf(group) * BOX.groupCharacter);
    graph.setNode(idOf(id), { width: text + BOX.padding, height: BOX.height });
  }
  for (const { from, to } of edges) graph.setEdge(idOf(from), idOf(to), {});
  layout(graph);
  const routeOf = (from: string, to: string): { x: number; y: number }[] => graph.edge(idOf(from), idOf(to)).points;
  return {
    style: "layers",
    nodes: nodes.map(({ id }) => shapeOf(graph.node(idOf(id)))),
    routes: edges.map(({ from, to }) => routeOf(from, to).map(({ x, y }) => [rounded(x), rounded(y)])),
    groups: [],
  };
}

interface Branch {
  label: string;
  children: Map<string, Branch>;
  node?: PictureNode;
}

/** The folders of the nodes. One that holds a single folder or file and nothing else is joined with it. */
function treeOf(nodes: readonly PictureNode[]): Branch {
  const root: Branch = { label: "", children: new Map() };
  for (const node of nodes) {
    let branch = root;
    for (const label of node.group.split("/").filter(Boolean))
      branch = remember(branch.children, label, () => ({ label, children: new Map() }));
    branch.children.set(`/${node.id}`, { label: node.label, children: new Map(), node });
  }
  const pending = [root];
  for (const branch of pending) {
    for (let [only] = branch.children.values(); only && !only.node && branch.children.size === 1; ) {
      branch.label = [branch.label, only.label].filter(Boolean).join("/");
      branch.children = only.children;
      [only] = branch.children.values();
    }
    for (const child of branch.children.values()) pending.push(child);
  }
  return root;
}

/** Circles within the circles of their files and folders, each the larger the more uses it has. */
async function inCircles({ nodes, edges }: Picture): Promise<Layout> {
  const { hierarchy, pack } = await import("d3-hierarchy");
  const users = new Map<string | undefined, number>();
  for (const { to } of edges) users.set(to, (users.get(to) ?? 0) + 1);
  const radiusOf = ({ node }: Branch): number => 7 + 2.5 * Math.sqrt(Math.min(users.get(node?.id) ?? 0, 400));
  const tree = hierarchy(treeOf(nodes), ({ children }) => [...children.values()])
    .sum((branch) => (branch.node ? radiusOf(branch) ** 2 : 0))
    .sort((left, right) => (right.value ?? 0) - (left.value ?? 0));
  const circles = pack<Branch>()
    .radius(({ data }) => radiusOf(data))
    .padding(({ height }) => 8 + 10 * height)(tree)
    .descendants()
    .map(({ x, y, r, data }) => ({ ...data, shape: shapeOf({ x, y, width: 2 * r, height: 2 * r }) }));
  const byNode = new Map(circles.map(({ node, shape }) => [node, shape]));
  return {
    style: "circles",
    nodes: nodes.map((node) => byNode.get(node) ?? shapeOf({})),
    routes: [],
    groups: circles.filter(({ node, label }) => !node && label !== "").map(({ label, shape }) => ({ label, ...shape })),
  };
}

const SCREEN_PROPORTION = 4 / 3;

/** How wide a screen must be to show all of it at full size. */
function screenFor({ nodes }: Layout): number {
  const sides = nodes.map(({ x, y, width, height }) => Math.max(x + width / 2, (y + height / 2) * SCREEN_PROPORTION));
  return Math.max(0, ...sides);
}

export async function layoutOf(picture: Picture): Promise<Layout> {
  const isSmall = picture.nodes.length <= MOST_IN_LAYERS.nodes && picture.edges.length <= MOST_IN_LAYERS.edges;
  if (!isSmall) return inCircles(picture);
  const [across, down] = [await inLayers(picture, "LR"), await inLayers(picture, "TB")];
  return screenFor(across) <= screenFor(down) ? across : down;
}
