// A folder's folders and files, or a file's symbols.
import { SearchX, Waypoints } from "lucide-react";
import type { ReactNode } from "react";
import type { GraphLevel, GraphNode, Surroundings } from "../../../src/universe/overview/answers.ts";
import { plural } from "../../shared/format.ts";
import { Empty } from "../../shared/states.tsx";
import { hrefOf, type View } from "../routes.ts";
import { holds, Picture, type Shown } from "./picture.tsx";

interface LevelProps {
  level: GraphLevel;
  view: View;
  /** The blast radius to light up. */
  radius?: Surroundings;
  isEmbedded?: boolean;
}

function lightOn(node: GraphNode, level: GraphLevel, radius: Surroundings): Pick<Shown, "depth" | "reached"> {
  if (node.path === level.path) {
    const place = radius.reached.find(({ path, name }) => path === node.path && name === node.name);
    return { depth: node.id === radius.symbol.id ? 0 : place?.depth };
  }
  const files = radius.files.filter(({ path }) => holds(node, { path, name: "" }));
  // Files come nearest first.
  const depth = holds(node, radius.symbol) ? 0 : files[0]?.depth;
  return { depth, reached: files.reduce((sum, file) => sum + file.count, 0) };
}

function wordsOf(node: GraphNode, level: GraphLevel, view: View): Pick<Shown, "label" | "caption" | "href"> {
  if (node.name !== "")
    return {
      label: node.name,
      caption: node.kind,
      href: hrefOf({ ...view, path: level.path, symbol: node.id, rev: "" }),
    };
  const href = hrefOf({ ...view, path: node.path, match: "", offset: "" });
  if (node.path === level.path) return { label: "top level", caption: "Outside any symbol", href };
  const folder = level.path.slice(0, level.path.lastIndexOf("/") + 1);
  const label = node.path.startsWith(folder) ? node.path.slice(folder.length) : node.path;
  return { label, caption: plural(node.symbols, "symbol"), href };
}

export function LevelGraph({ level, view, radius, isEmbedded }: LevelProps): ReactNode {
  if (level.nodes.length === 0 && view.match) return <Empty icon={SearchX} tone="plain" title="No name here matches" />;
  if (level.nodes.length === 0) {
    return (
      <Empty icon={Waypoints} title="No symbols here">
        The graph shows the trunk's files in the languages that cosm parses.
      </Empty>
    );
  }
  const nodes = level.nodes.map((node) => ({
    ...node,
    ...wordsOf(node, level, view),
    ...(radius && lightOn(node, level, radius)),
  }));
  return (
    <Picture
      subject={`${level.path} ${level.offset} ${view.match && level.total}`}
      nodes={nodes}
      links={level.links}
      isEmbedded={isEmbedded}
    />
  );
}
