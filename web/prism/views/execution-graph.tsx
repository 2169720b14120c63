// A run as what was asked of whom: each request to the right of the one that it served, in the order of time downwards.
import type { ReactNode } from "react";
import type { RunView } from "../../../src/signals/observing/observatory.ts";
import type { Seen } from "../../../src/signals/observing/record.ts";
import type { Span } from "../../../src/signals/observing/runs.ts";
import { Canvas } from "../../shared/canvas.tsx";
import { Link } from "../../shared/navigation.tsx";
import { ParticipantCard, type Role } from "../../shared/participant.tsx";
import { duration, STATE_TONES } from "../parts.tsx";
import { usePlace } from "../state.ts";

const [WIDTH, HEIGHT, ACROSS, DOWN] = [290, 48, 340, 62];
const SERVERS: Partial<Record<Seen["type"], Role>> = {
  TASK: "neuron",
  TASK_AWARDED: "neuron",
  TOOL_CALL: "effector",
  RECALL: "engram",
  IMPRINT: "engram",
};
const TITLES: Partial<Record<Seen["type"], string>> = {
  CLARIFICATION: "Question",
  PERMISSION: "Permission",
  TASK_OFFER: "Offer",
};

interface Placed {
  span: Span;
  x: number;
  y: number;
  parent: Placed | undefined;
}

/** A first child is level with its parent, so a new request never moves one that is above it. */
function place(spans: RunView["spans"]): Placed[] {
  const path: Placed[] = [];
  let row = -1;
  return spans.map(({ node: span, depth }) => {
    if (depth < path.length || row < 0) row++;
    const placed = { span, x: depth * ACROSS, y: row * DOWN, parent: path[depth - 1] };
    path.splice(depth, path.length, placed);
    return placed;
  });
}

function curve(from: Placed, to: Placed): string {
  const [start, middle] = [from.x + WIDTH, (from.x + WIDTH + to.x) / 2];
  const [high, low] = [from.y + HEIGHT / 2, to.y + HEIGHT / 2];
  return `M${start} ${high}C${middle} ${high} ${middle} ${low} ${to.x} ${low}`;
}

function Request({ placed: { span, x, y }, run }: { placed: Placed; run: RunView }): ReactNode {
  const [{ signal }, hrefWith] = usePlace();
  const { request, state, duration_ms } = span;
  const { first, duration_ms: whole, run: trace } = run.summary;
  const share = (ms: number): string => `${Math.max(0, Math.min(100, (100 * ms) / (whole || 1)))}%`;
  const name = TITLES[request.type] ?? request.to ?? (state === "event" ? request.from : undefined) ?? "(anyone)";
  return (
    <Link
      className="placed"
      style={{ left: x, top: y, width: WIDTH }}
      href={hrefWith({ run: trace, signal: request.id })}
      aria-current={signal === request.id || undefined}
      title={`${request.type} ${request.text}`}
    >
      <ParticipantCard
        of={SERVERS[request.type] ?? "outsider"}
        name={name}
        note={request.text || request.type}
        data-active={state === "running"}
      >
        <span className="outcome figure" data-tone={STATE_TONES[state]}>
          {state === "done" ? duration(duration_ms) : state}
        </span>
        <span className="extent" data-tone={STATE_TONES[state]}>
          <span
            style={{
              left: share(request.time - first.time),
              width: share(duration_ms ?? (state === "event" ? 0 : whole)),
            }}
          />
        </span>
      </ParticipantCard>
    </Link>
  );
}

export function ExecutionGraph({ run }: { run: RunView }): ReactNode {
  const all = place(run.spans);
  if (all.length === 0)
    return <p className="padded muted">Nothing was asked in this run. Its Signals are under Causes.</p>;
  const [width, height] = [Math.max(...all.map(({ x }) => x)) + WIDTH, Math.max(...all.map(({ y }) => y)) + HEIGHT];
  return (
    <Canvas label="Execution graph" width={width} height={height}>
      <svg className="wires" width={width} height={height} aria-hidden="true">
        {all.map(
          (one) => one.parent && <path key={one.span.request.id} d={curve(one.parent, one)} strokeWidth={1.5} />,
        )}
      </svg>
      {all.map((one) => (
        <Request key={one.span.request.id} placed={one} run={run} />
      ))}
    </Canvas>
  );
}
