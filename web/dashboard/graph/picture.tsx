// A small graph, drawn: nodes are links of the page, over one picture of the edges.
import { type ReactNode, useCallback, useMemo, useState } from "react";
import type { Place } from "../../../src/model/code.ts";
import type { GraphLink, GraphNode } from "../../../src/universe/overview/answers.ts";
import { hueOf } from "../../shared/basics.tsx";
import { Canvas } from "../../shared/canvas.tsx";
import { count, plural } from "../../shared/format.ts";
import { arrange, type Box, type Layout, rankToFit, type Shape, type Size } from "../../shared/layout.ts";
import { Link } from "../../shared/navigation.tsx";
import { type LiveLease, useLeases } from "../live/live.ts";
import { Faces, holdersOf } from "../live/presence.tsx";
import { KindIcon } from "../parts/address.tsx";

export interface Shown extends GraphNode {
  label: string;
  caption: string;
  href: string;
  /** Steps from the chosen symbol to the nearest thing here that depends on it; 0 where that symbol is. */
  depth?: number;
  /** How much of the blast radius a file or folder holds. */
  reached?: number;
}

interface PictureProps {
  subject: string;
  nodes: readonly Shown[];
  /** The most telling first. */
  links: readonly GraphLink[];
  isEmbedded?: boolean;
}

const LONGEST_LABEL = 21;

export function holds(node: GraphNode, { path, name }: Place): boolean {
  if (node.kind === "Folder") return path.startsWith(node.path);
  return path === node.path && (node.name === name || node.kind === "File");
}

/** A lease on a class or a file is a lease on all that it holds. */
export function isLeased(node: Pick<GraphNode, "path" | "name">, lease: Place): boolean {
  return lease.path === node.path && (lease.name === "" || `${node.name}.`.startsWith(`${lease.name}.`));
}

/** The end of a long qualified name tells more than its start. */
function shortened({ label, name }: Shown): string {
  return (name.length > LONGEST_LABEL && /^[\w$.]+\.([\w$]+)$/.exec(name)?.[1]) || label;
}

/** By the label's length in its fixed-width type, so that nothing need be measured. */
function widthOf(node: Shown): number {
  return Math.round(
    Math.min(212, 52 + Math.max(shortened(node).length * 7.5, Math.min(node.caption.length, 22) * 6, 64)),
  );
}

function Node({
  node,
  box,
  leases,
  onPoint,
}: {
  node: Shown;
  box: Box;
  leases: LiveLease[];
  onPoint(id?: string): void;
}): ReactNode {
  const { id, depth, reached } = node;
  const holders = holdersOf(leases);
  const notes = [
    depth ? `In the blast radius, ${plural(depth, "step")} out` : "",
    holders.length > 0 ? `Leased by ${holders.join(", ")}` : "",
  ].filter(Boolean);
  return (
    <Link
      href={node.href}
      className="node hued"
      style={{ left: box.x, top: box.y, width: box.width, height: box.height, ...hueOf(holders[0] ?? "") }}
      title={[id, ...notes].join("\n")}
      data-id={id}
      data-depth={depth === undefined ? undefined : Math.min(depth, 2)}
      data-outside={node.outside || undefined}
      data-leased={holders.length > 0 || undefined}
      onPointerEnter={() => onPoint(id)}
      onPointerLeave={() => onPoint()}
      onFocus={() => onPoint(id)}
      onBlur={() => onPoint()}
    >
      <KindIcon kind={node.kind} />
      <span className="node-words">
        <code className="clip">{shortened(node)}</code>
        <span className="clip muted">{node.caption}</span>
      </span>
      <span className="unseen">{notes.join(". ")}</span>
      <span className="node-marks">
        {reached ? <span className="pill lit figure">{count(reached)}</span> : null}
        <Faces agents={holders} most={holders.length > 3 ? 2 : 3} />
      </span>
    </Link>
  );
}

function Edges({ layout, nodes, pointed }: { layout: Layout; nodes: readonly Shown[]; pointed?: string }): ReactNode {
  const depths = new Map(nodes.map(({ id, depth }) => [id, depth]));
  const heaviest = Math.max(4, ...layout.curves.map(({ weight }) => weight));
  const lookOf = ({ from, to }: GraphLink): string => {
    if (from === pointed || to === pointed) return "pointed";
    return (depths.get(from) ?? -1) > (depths.get(to) ?? Number.POSITIVE_INFINITY) ? "lit" : "plain";
  };
  return (
    <svg className="edges" width={layout.width} height={layout.height} aria-hidden="true">
      {["plain", "lit", "pointed"].map((look) => (
        <g key={look} className={look} markerEnd={`url(#arrow-${look})`}>
          <marker
            id={`arrow-${look}`}
            markerUnits="userSpaceOnUse"
            markerWidth="8"
            markerHeight="8"
            refX="3"
            refY="4"
            orient="auto"
          >
            <polygon points="0,0 8,4 0,8" />
          </marker>
          {layout.curves
            .filter(
              (curve) =>
                lookOf(curve) === look &&
                (curve.isMain || look === "pointed" || (look === "lit" && depths.get(curve.to) === 0)),
            )
            .map(({ from, to, path, weight }) => (
              <path key={`${from}\0${to}`} d={path} strokeWidth={1.3 + (2.2 * (weight - 1)) / heaviest} />
            ))}
        </g>
      ))}
    </svg>
  );
}

function Drawing({ nodes, links, isEmbedded, room }: Omit<PictureProps, "subject"> & { room: Size }): ReactNode {
  const leases = useLeases() ?? [];
  const [pointed, setPointed] = useState<string>();
  // Leases and the blast radius change often, and move nothing. Nor does the picture turn when its room changes.
  const written = JSON.stringify({ widths: nodes.map((node) => [node.id, widthOf(node)]), links });
  const shape = useMemo((): Shape => JSON.parse(written), [written]);
  const [firstRoom] = useState(room);
  const ranking = useMemo(() => rankToFit(shape, firstRoom), [shape, firstRoom]);
  const layout = useMemo(() => arrange(shape, ranking, room), [shape, ranking, room]);
  return (
    <Canvas label="Graph" width={layout.width} height={layout.height} isEmbedded={isEmbedded}>
      <Edges layout={layout} nodes={nodes} pointed={pointed} />
      {nodes.map((node) => {
        const box = layout.boxes.get(node.id);
        const own = leases.filter((lease) => holds(node, lease) || isLeased(node, lease));
        return box && <Node key={node.id} node={node} box={box} leases={own} onPoint={setPointed} />;
      })}
    </Canvas>
  );
}

/** The view is fitted anew when `subject` changes, and otherwise stays where the person put it. */
export function Picture({ subject, ...rest }: PictureProps): ReactNode {
  const [room, setRoom] = useState<Size>();
  const measure = useCallback((element: HTMLDivElement) => {
    const note = (): void => setRoom({ width: element.clientWidth || 1, height: element.clientHeight || 1 });
    const sizes = new ResizeObserver(note);
    sizes.observe(element);
    return () => sizes.disconnect();
  }, []);
  return (
    <div className="picture" ref={measure}>
      {room && <Drawing key={subject} room={room} {...rest} />}
    </div>
  );
}
