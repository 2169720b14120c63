// A part of the graph as boxes and arrows, before any format.
import { addressOf, type Confidence, type EdgeKind, type Place } from "../../model/code.ts";
import { compareText, remember } from "../../model/collections.ts";
import { folderOf } from "../../model/files.ts";
import type { CodeIndex, IndexedEdge } from "../../model/index-tables.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import { isDependency } from "../blast-radius.ts";
import { moduleOf } from "../modules.ts";
import { TestConventions } from "../tests.ts";

/** What one node stands for. */
export type Grain = "symbol" | "file" | "module" | "folder";

export interface Selection {
  title: string;
  grain: Grain;
  /** With their distance from what was asked about. */
  places: (Place & { depth: number })[];
  /** Those with an end outside `places` are dropped. */
  edges: IndexedEdge[];
}

export interface PictureNode {
  /** Its address, or its path. */
  id: string;
  label: string;
  /** The file or folder that holds it; "" for the root. */
  group: string;
  kind: string;
  depth: number;
  /** Of a symbol. */
  line?: number;
  /** Lines for a symbol, and symbols for anything larger. */
  size: number;
}

export interface PictureEdge {
  from: string;
  to: string;
  kinds: EdgeKind[];
  confidence: Confidence;
  /** How many edges of the graph it sums up. */
  count: number;
}

export interface Picture {
  title: string;
  grain: Grain;
  nodes: PictureNode[];
  edges: PictureEdge[];
  leftOut: { nodes: number; edges: number };
}

function idOf(place: Place, grain: Grain): string {
  if (grain === "symbol") return addressOf(place);
  if (grain === "folder") return `${folderOf(place.path) || "."}/`;
  return grain === "module" ? moduleOf(place.path) : place.path;
}

/** The node of a file, or with a final slash that of a folder. */
function nodeAt(id: string, depth: number): PictureNode {
  const group = folderOf(id.replace(/\/$/, ""));
  const label = id.slice(group === "" ? 0 : group.length + 1);
  return { id, label, group, kind: id.endsWith("/") ? "Folder" : "File", depth, size: 0 };
}

function summed(edges: readonly IndexedEdge[], grain: Grain, nodes: ReadonlyMap<string, PictureNode>): PictureEdge[] {
  const sums = new Map<string, PictureEdge>();
  for (const edge of edges) {
    const [from, to] = [idOf(edge.from, grain), idOf(edge.to, grain)];
    if (from === to || !nodes.has(from) || !nodes.has(to) || (grain === "symbol" && !isDependency(edge))) continue;
    const sum = remember(
      sums,
      `${from}\0${to}`,
      (): PictureEdge => ({ from, to, kinds: [], confidence: "likely", count: 0 }),
    );
    if (!sum.kinds.includes(edge.kind)) sum.kinds = [...sum.kinds, edge.kind].sort(compareText);
    if (edge.confidence === "exact") sum.confidence = "exact";
    sum.count++;
  }
  return [...sums].sort(([left], [right]) => compareText(left, right)).map(([, sum]) => sum);
}

/** Test files are left out unless `withTests`, or unless they are all that was asked about. */
export async function pictureOf(index: CodeIndex, selection: Selection, withTests: boolean): Promise<Picture> {
  const { title, grain } = selection;
  const conventions = await TestConventions.of(selection.places);
  const nearest = selection.places.reduce((least, { depth }) => Math.min(least, depth), Number.POSITIVE_INFINITY);
  const keepsTests =
    withTests || selection.places.every(({ path, depth }) => depth > nearest || conventions.isTestFile(path));
  const isDrawn = ({ path }: Place): boolean =>
    sourceReaderOf(path) !== undefined && (keepsTests || !conventions.isTestFile(path));
  const places = new Map<string, Selection["places"][number]>();
  for (const place of selection.places.toSorted((left, right) => right.depth - left.depth))
    if (isDrawn(place)) places.set(addressOf(place), place);
  const symbols = new Map((await index.symbolsAt([...places.values()])).map((symbol) => [addressOf(symbol), symbol]));
  const nodes = new Map<string, PictureNode>();
  for (const [address, place] of places) {
    const { path, name, depth } = place;
    const symbol = symbols.get(address);
    if (grain === "symbol") {
      const size = symbol ? symbol.endLine - symbol.startLine + 1 : 0;
      const [label, kind] = [name || "(top level)", symbol?.kind ?? "File"];
      nodes.set(address, { id: address, label, group: path, kind, depth, line: symbol?.startLine, size });
      continue;
    }
    const node = remember(nodes, idOf(place, grain), () => nodeAt(idOf(place, grain), depth));
    node.depth = Math.min(node.depth, depth);
    if (symbol) node.size++;
  }
  const edges = summed(
    selection.edges.filter(({ from, to }) => isDrawn(from) && isDrawn(to)),
    grain,
    nodes,
  );
  const linked = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const drawn = [...nodes.values()].filter(({ id, kind }) => grain !== "symbol" || kind !== "File" || linked.has(id));
  drawn.sort((left, right) => compareText(left.id, right.id));
  return { title, grain, nodes: drawn, edges, leftOut: { nodes: 0, edges: 0 } };
}

/** Keeps the nearest and best connected nodes, and among them the edges nearest to the subject, then the heaviest. */
export function trimmed(picture: Picture, mostNodes: number, mostEdges: number): Picture {
  const degrees = new Map<string, number>();
  for (const { from, to } of picture.edges) for (const id of [from, to]) degrees.set(id, (degrees.get(id) ?? 0) + 1);
  const best = picture.nodes
    .toSorted((left, right) => left.depth - right.depth || (degrees.get(right.id) ?? 0) - (degrees.get(left.id) ?? 0))
    .slice(0, mostNodes);
  const depths = new Map(best.map(({ id, depth }) => [id, depth]));
  const distanceOf = ({ from, to }: PictureEdge): number => (depths.get(from) ?? 0) + (depths.get(to) ?? 0);
  const among = picture.edges.filter(({ from, to }) => depths.has(from) && depths.has(to));
  const kept = new Set(
    among
      .toSorted((left, right) => distanceOf(left) - distanceOf(right) || right.count - left.count)
      .slice(0, mostEdges),
  );
  return {
    ...picture,
    nodes: picture.nodes.filter(({ id }) => depths.has(id)),
    edges: among.filter((edge) => kept.has(edge)),
    leftOut: { nodes: picture.nodes.length - best.length, edges: picture.edges.length - kept.size },
  };
}
