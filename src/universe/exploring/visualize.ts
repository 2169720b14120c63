import { isDependency, reach, relianceOf, type Step, usersOf, withMembersOf } from "../../graph/blast-radius.ts";
import { type Grain, pictureOf, type Selection, trimmed } from "../../graph/drawing/picture.ts";
import { depthAcrossLayers } from "../../graph/layers/depth.ts";
import type { View } from "../../graph/view.ts";
import { addressOf, type Place } from "../../model/code.ts";
import type { IndexedEdge } from "../../model/index-tables.ts";
import { useOptimiser } from "../../model/optimiser.ts";
import type { Code, Position } from "../position.ts";
import { allowedDepth } from "../queries.ts";
import type { DrawingAnswer } from "./answers.ts";
import { findTarget, topLevelOf } from "./subjects.ts";

export interface DrawingRequest {
  /** A symbol, file or folder; by default everything. */
  target?: string;
  format: DrawingAnswer["format"];
  by?: Grain;
  depth?: number;
  /** The most nodes. */
  limit?: number;
  /** Whether test files are drawn. */
  tests?: boolean;
}

/** Mermaid refuses more than 500 edges, and Graphviz takes minutes over a few thousand. */
const MOST = {
  mermaid: { nodes: 100, edges: 300 },
  dot: { nodes: 300, edges: 1000 },
  html: { nodes: 3000, edges: 30_000 },
};

/** `focus`, what depends on it and what it depends on, each up to `depth` steps away. */
async function neighbourhood(view: View, focus: Place[], depth: number): Promise<Pick<Selection, "places" | "edges">> {
  const dispatched: IndexedEdge[] = [];
  const users: Step = async (places) => {
    const found = await usersOf(view, places);
    for (const { edge, to } of found)
      if (edge && addressOf(edge.to) !== addressOf(to)) dispatched.push({ ...edge, to, confidence: "likely" });
    return found;
  };
  const used: Step = async (places) =>
    (await view.edgesFrom(places))
      .filter(isDependency)
      .map((edge) => ({ ...relianceOf(edge), from: edge.to, to: edge.from }));
  const around = [...(await reach(focus, users, depth)), ...(await reach(focus, used, depth))];
  const places = [...focus.map(({ path, name }) => ({ path, name, depth: 0 })), ...around];
  const edges = (await view.edgesFrom(places)).filter(isDependency);
  return { places, edges: edges.concat(dispatched) };
}

async function select(code: Code, { target = "", by, depth }: DrawingRequest): Promise<Selection> {
  const view = await code.view();
  const found = await findTarget(code, target);
  if (!("paths" in found)) {
    const focus = await withMembersOf(view, [found]);
    const near = await neighbourhood(
      view,
      focus,
      allowedDepth(code, depth ?? (focus.length > 1 ? 1 : depthAcrossLayers(focus))),
    );
    return { title: addressOf(found), grain: by ?? "symbol", ...near };
  }
  const outer = found.paths.map(topLevelOf);
  useOptimiser();
  if (target === "") {
    const places = [...outer, ...(await view.allSymbols())].map(({ path, name }) => ({ path, name, depth: 1 }));
    return { title: code.snapshot.name, grain: by ?? "module", places, edges: await view.allEdges() };
  }
  const [only, ...others] = found.paths;
  const isFile = only !== undefined && others.length === 0;
  const focus = [...outer, ...(await view.symbolsIn(found.paths))];
  const near = await neighbourhood(view, focus, allowedDepth(code, depth ?? 1));
  return { title: isFile ? only : target, grain: by ?? (isFile ? "symbol" : "file"), ...near };
}

export async function visualize({ disk }: Position, input: DrawingRequest): Promise<DrawingAnswer> {
  const { format, limit } = input;
  const whole = await pictureOf(await disk.view(), await select(disk, input), input.tests === true);
  const { nodes, edges } = MOST[format];
  const picture = trimmed(whole, limit ?? nodes, Math.max(edges, Math.round((edges * (limit ?? 0)) / nodes)));
  const text =
    format === "html"
      ? await (await import("../../graph/drawing/html.ts")).htmlOf(picture)
      : (await import("../../graph/drawing/diagrams.ts"))[format === "dot" ? "dotOf" : "mermaidOf"](picture);
  return { format, text, nodes: picture.nodes.length, edges: picture.edges.length, left_out: picture.leftOut };
}
