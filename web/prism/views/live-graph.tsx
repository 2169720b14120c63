// Who is on the bus, and who is asking whom right now.
import { type ReactNode, useMemo } from "react";
import type { Participant, Wire } from "../../../src/signals/observing/traffic.ts";
import { Canvas } from "../../shared/canvas.tsx";
import { count, plural } from "../../shared/format.ts";
import { arrange, type Layout, type Shape as Outline, rankToFit } from "../../shared/layout.ts";
import { Link } from "../../shared/navigation.tsx";
import { ParticipantCard, ROLES, type Role, Shape } from "../../shared/participant.tsx";
import { Loaded } from "../../shared/states.tsx";
import { duration, Silence } from "../parts.tsx";
import { useLive, usePlace } from "../state.ts";

interface Graph {
  participants: Participant[];
  wires: Wire[];
}

const WIDTH = 208;
const ACTIVE_MS = 1500;

function noteOf({ role, is_gone, requests, median_ms, capabilities }: Participant): string {
  if (is_gone) return "Gone";
  if (requests === 0) return capabilities.join(", ") || ROLES[role].name;
  return [plural(requests, "request"), duration(median_ms)].filter(Boolean).join(" · ");
}

/** Only a new participant or wire moves anything. */
function useLayout({ participants, wires }: Graph): Layout {
  const links = wires.filter(({ from, to }) => from !== to).map(({ from, to }) => ({ from, to, weight: 1 }));
  const written = JSON.stringify({ widths: participants.map(({ id }) => [id, WIDTH]), links });
  return useMemo(() => {
    const outline: Outline = JSON.parse(written);
    const room = { width: innerWidth - 120, height: innerHeight - 200 };
    return arrange(outline, rankToFit(outline, room), room);
  }, [written]);
}

function Picture({ graph }: { graph: Graph }): ReactNode {
  const [, hrefWith] = usePlace();
  const { width, height, boxes, curves } = useLayout(graph);
  const wires = new Map(graph.wires.map((wire) => [`${wire.from}\n${wire.to}`, wire]));
  return (
    <Canvas label="Participants" width={width} height={height}>
      <svg className="wires" width={width} height={height} aria-hidden="true">
        <marker id="tip" markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="8" refX="3" refY="4" orient="auto">
          <polygon points="0,0 8,4 0,8" />
        </marker>
        {curves.map(({ from, to, path }) => {
          const { requests = 1, idle_ms = 0 } = wires.get(`${from}\n${to}`) ?? {};
          const thickness = Math.min(4, 1.3 + Math.log10(requests) / 2);
          return (
            <path
              key={`${from}\n${to}`}
              d={path}
              strokeWidth={thickness}
              markerEnd="url(#tip)"
              data-active={idle_ms < ACTIVE_MS}
            />
          );
        })}
      </svg>
      {graph.participants.map((one) => {
        const { id, role, is_gone, idle_ms = ACTIVE_MS, failures } = one;
        const { x: left, y: top } = boxes.get(id) ?? {};
        return (
          <Link
            key={id}
            className="placed"
            style={{ left, top, width: WIDTH }}
            href={hrefWith({ view: "record", words: id })}
          >
            <ParticipantCard
              of={role}
              name={id}
              note={noteOf(one)}
              data-gone={is_gone}
              data-active={idle_ms < ACTIVE_MS}
            >
              {failures > 0 && (
                <span className="failures figure" title={plural(failures, "failure")}>
                  {count(failures)}
                </span>
              )}
            </ParticipantCard>
          </Link>
        );
      })}
    </Canvas>
  );
}

function Legend(): ReactNode {
  return (
    <div className="key card row wrap small">
      {Object.entries(ROLES).map(([role, { name }]) => (
        <span key={role} className="row">
          <Shape of={role as Role} size={16} /> {name}
        </span>
      ))}
    </div>
  );
}

export function LiveGraph(): ReactNode {
  return (
    <Loaded query={useLive<Graph>("graph")}>
      {(graph) =>
        graph.participants.length === 0 ? (
          <Silence />
        ) : (
          <div className="stage">
            <Picture graph={graph} />
            <Legend />
          </div>
        )
      }
    </Loaded>
  );
}
