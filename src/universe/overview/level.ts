// The graph one level at a time: a folder's folders and files, or a file's symbols, with what they touch outside.
import { isDependency } from "../../graph/blast-radius.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { compareText, groupBy } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import type { Code } from "../position.ts";
import type { GraphLevel, GraphLink, GraphNode } from "./answers.ts";
import { linksAmong, nodeAt, summed } from "./drawing.ts";
import { type FileGraph, fileGraph } from "./file-graph.ts";
import type { LevelRequest } from "./index.ts";

const MOST_NEIGHBOURS = 6;

type Drawing = Pick<GraphLevel, "nodes" | "links">;

/** The deepest folder that holds all these paths, with its slash. */
function folderOf([first = "", ...others]: readonly string[]): string {
  const above = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
  let folder = above(first);
  for (const path of others) while (!path.startsWith(folder)) folder = above(folder.slice(0, -1));
  return folder;
}

/** By each file's path, what stands for it as seen from `scope`: itself, or its highest folder that `scope` is not in. */
function standIns({ files }: FileGraph, scope: string): Map<string, GraphNode> {
  const groups = groupBy(files, ({ path }) => {
    const slash = path.indexOf("/", folderOf([path, scope]).length);
    return slash === -1 ? path : path.slice(0, slash + 1);
  });
  return new Map(
    [...groups].flatMap(([key, group]) => {
      const isFolder = key.endsWith("/");
      const path = isFolder ? folderOf(group.map((file) => file.path)) : key;
      const symbols = group.reduce((sum, file) => sum + file.symbols, 0);
      const isInside = isFolderPath(scope) ? path.startsWith(scope) : path === scope;
      const node = { ...nodeAt({ path, name: "" }, isFolder ? "Folder" : "File", symbols), outside: !isInside };
      return group.map((file) => [file.path, node] as const);
    }),
  );
}

const isFolderPath = (path: string): boolean => path === "" || path.endsWith("/");

function folderDrawing(graph: FileGraph, folder: string): Drawing {
  const nodes = standIns(graph, folder);
  const idOf = (path: string): string => nodes.get(path)?.id ?? path;
  const touching = graph.links.filter(({ from, to }) => from.startsWith(folder) || to.startsWith(folder));
  return {
    nodes: [...new Set(nodes.values())],
    links: summed(touching.map(({ from, to, weight }) => ({ from: idOf(from), to: idOf(to), weight }))),
  };
}

async function fileDrawing(code: Code, graph: FileGraph, path: string): Promise<Drawing> {
  const index = await code.view();
  const symbols = await index.symbolsIn([path]);
  const topLevel = { path, name: "" };
  const places = [...symbols, topLevel];
  const incoming = (await index.edgesTo(places)).filter(({ from }) => from.path !== path);
  const edges = [...(await index.edgesFrom(places)), ...incoming].filter(isDependency);
  const others = standIns(graph, path);
  const idOf = (place: Place): string => (place.path === path ? addressOf(place) : (others.get(place.path)?.id ?? ""));
  const links = summed(edges.map(({ from, to }) => ({ from: idOf(from), to: idOf(to), weight: 1 })));
  const hasTopLevel = links.some(({ from, to }) => from === path || to === path);
  return {
    nodes: [
      ...symbols.map((symbol) => nodeAt(symbol, symbol.kind)),
      ...(hasTopLevel ? [nodeAt(topLevel, "File")] : []),
      ...[...new Set(others.values())].filter(({ outside }) => outside),
    ],
    links,
  };
}

/** Those with the most edges first. */
function ranked(nodes: readonly GraphNode[], links: readonly GraphLink[]): { node: GraphNode; weight: number }[] {
  const weights = new Map<string, number>();
  for (const { from, to, weight } of links)
    for (const id of [from, to]) weights.set(id, (weights.get(id) ?? 0) + weight);
  return nodes
    .map((node) => ({ node, weight: weights.get(node.id) ?? 0 }))
    .sort((left, right) => right.weight - left.weight || compareText(left.node.id, right.node.id));
}

function pageOf(path: string, { nodes, links }: Drawing, { match = "", limit, offset }: LevelRequest): GraphLevel {
  const inside = nodes.filter(
    ({ id, outside }) => !outside && id.slice(path.length).toLowerCase().includes(match.toLowerCase()),
  );
  const page = ranked(inside, links)
    .slice(offset, offset + limit)
    .map(({ node }) => node);
  const ids = new Set(page.map(({ id }) => id));
  const touching = links.filter(({ from, to }) => ids.has(from) || ids.has(to));
  const neighbours = ranked(
    nodes.filter(({ outside }) => outside),
    touching,
  ).flatMap(({ node, weight }) => (weight > 0 ? node : []));
  const shown = [...page, ...neighbours.slice(0, MOST_NEIGHBOURS)];
  return { path, nodes: shown, links: linksAmong(shown, touching), offset, total: inside.length };
}

export async function graphLevel(code: Code, request: LevelRequest): Promise<GraphLevel> {
  const graph = await fileGraph(code);
  const paths = graph.files.map(({ path }) => path);
  if (paths.includes(request.path)) return pageOf(request.path, await fileDrawing(code, graph, request.path), request);
  const asked = isFolderPath(request.path) ? request.path : `${request.path}/`;
  const inside = paths.filter((path) => path.startsWith(asked));
  if (inside.length === 0 && asked !== "") {
    const hint = "It may have moved, or be of a kind that cosm does not parse. Start from the top folder.";
    throw new CosmError("not_found", `The trunk has no symbols at ${request.path}`, hint);
  }
  const path = folderOf(inside);
  return pageOf(path, folderDrawing(graph, path), request);
}
