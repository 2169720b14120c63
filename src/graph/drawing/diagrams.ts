// A picture as Mermaid or DOT. Nodes get made-up ids, so a name appears only as the escaped text of a label.
import { groupBy } from "../../model/collections.ts";
import { plural } from "../../model/text.ts";
import type { Picture, PictureEdge, PictureNode } from "./picture.ts";

const LONGEST_LABEL = 60;
const FOCUS = { fill: "#dbeafe", stroke: "#2563eb", text: "#0f172a" };

function oneLine(text: string): string {
  const characters = [...text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ")];
  return characters.length > LONGEST_LABEL ? `…${characters.slice(-LONGEST_LABEL).join("")}` : characters.join("");
}

/** A plain call, the usual edge between symbols, goes without words. */
function captionOf({ kinds, count }: PictureEdge, { grain }: Picture): string {
  if (grain !== "symbol") return count > 1 ? String(count) : "";
  return kinds.includes("calls") ? "" : kinds.join(", ").replaceAll("_", " ");
}

interface Syntax {
  node(id: string, node: PictureNode): string;
  group(id: string, label: string, lines: string[]): string[];
  edge(from: string, to: string, edge: PictureEdge, caption: string): string;
  comment: string;
}

function linesOf(picture: Picture, syntax: Syntax): string[] {
  const ids = new Map(picture.nodes.map(({ id }, at) => [id, `n${at}`]));
  const idOf = (id: string): string => ids.get(id) ?? "";
  const groups = [...groupBy(picture.nodes, ({ group }) => group)].flatMap(([group, nodes], at) => {
    const lines = nodes.map((node) => syntax.node(idOf(node.id), node));
    return group === ""
      ? lines
      : syntax.group(
          `cluster${at}`,
          group,
          lines.map((line) => `  ${line}`),
        );
  });
  const edges = picture.edges.map((edge) =>
    syntax.edge(idOf(edge.from), idOf(edge.to), edge, captionOf(edge, picture)),
  );
  const { leftOut } = picture;
  const note = `${syntax.comment} Left out: ${plural(leftOut.nodes, "node")} and ${plural(leftOut.edges, "edge")}`;
  return [...groups, ...edges, ...(leftOut.nodes + leftOut.edges > 0 ? [note] : [])].map((line) => `  ${line}`);
}

/** Mermaid reads HTML, Markdown, formulas and icon names in labels, so all but the harmless is written as an entity. */
function mermaidText(text: string): string {
  const escaped = oneLine(text).replace(/[^\p{L}\p{N} ./]/gu, (character) => `#${character.codePointAt(0)};`);
  // Kept for the many names that have them, where Markdown gives them no meaning.
  return `"${escaped.replace(/(?<=[\p{L}\p{N}])#(95|45);(?=[\p{L}\p{N}])/gu, (_, code) => String.fromCharCode(code)) || " "}"`;
}

export function mermaidOf(picture: Picture): string {
  const lines = linesOf(picture, {
    node: (id, { label, depth }) => `${id}(${mermaidText(label)})${depth === 0 ? ":::focus" : ""}`,
    group: (id, label, inner) => [`subgraph ${id}[${mermaidText(label)}]`, ...inner, "end"],
    edge: (from, to, { confidence }, caption) =>
      `${from} ${confidence === "exact" ? "-->" : "-.->"}${caption && `|${caption}|`} ${to}`,
    comment: "%%",
  });
  const focus = `  classDef focus fill:${FOCUS.fill},stroke:${FOCUS.stroke},color:${FOCUS.text}`;
  return `${["flowchart LR", ...lines, focus].join("\n")}\n`;
}

/** Graphviz reads entities and backslash codes even in a quoted label. */
function dotText(text: string): string {
  return `"${oneLine(text).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;")}"`;
}

export function dotOf(picture: Picture): string {
  const lines = linesOf(picture, {
    node: (id, { label, depth }) =>
      `${id} [label=${dotText(label)}${depth === 0 ? `, fillcolor="${FOCUS.fill}", color="${FOCUS.stroke}"` : ""}];`,
    group: (id, label, inner) => [`subgraph ${id} {`, `  label=${dotText(label)};`, ...inner, "}"],
    edge: (from, to, { confidence }, caption) => {
      const attributes = [caption && `label="${caption}"`, confidence === "likely" && "style=dashed"].filter(Boolean);
      return `${from} -> ${to}${attributes.length > 0 ? ` [${attributes.join(", ")}]` : ""};`;
    },
    comment: "//",
  });
  return `${[
    "digraph cosm {",
    `  graph [label=${dotText(picture.title)}, labelloc=t, rankdir=LR, newrank=true, fontname=Helvetica, fontsize=11, style=rounded, color="#cbd5e1", fontcolor="#475569"];`,
    '  node [shape=box, style="rounded,filled", fontname=Helvetica, fontsize=11, height=0.3, fillcolor="#f8fafc", color="#94a3b8"];',
    '  edge [fontname=Helvetica, fontsize=9, arrowsize=0.7, color="#64748b", fontcolor="#64748b"];',
    ...lines,
    "}",
  ].join("\n")}\n`;
}
