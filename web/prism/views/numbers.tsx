// Rates, counts and latencies since Prism started.
import type { ReactNode } from "react";
import type { Numbers } from "../../../src/signals/observing/observatory.ts";
import type { Participant } from "../../../src/signals/observing/traffic.ts";
import { Badge, Card, Stat } from "../../shared/basics.tsx";
import { count } from "../../shared/format.ts";
import { Link } from "../../shared/navigation.tsx";
import { Shape } from "../../shared/participant.tsx";
import { Loaded } from "../../shared/states.tsx";
import { clock, duration, TypeBadge, toneOf } from "../parts.tsx";
import { useLive, usePlace } from "../state.ts";

const RATE_SECONDS = 5;

function Rate({ counts }: { counts: number[] }): ReactNode {
  const most = Math.max(...counts);
  const bars = counts.map((one, at) => `M${at + 0.1} 100v${(-100 * one) / (most || 1)}h0.8V100Z`).join("");
  return (
    <Card title="Signals a second" aside={<span className="muted small">Last two minutes, at most {count(most)}</span>}>
      <svg className="rate" viewBox={`0 0 ${counts.length} 100`} preserveAspectRatio="none" aria-hidden="true">
        <path d={bars} />
      </svg>
    </Card>
  );
}

function Types({ types }: Pick<Numbers, "types">): ReactNode {
  const [, hrefWith] = usePlace();
  const most = types[0]?.[1] ?? 1;
  return (
    <Card title="By type">
      {types.map(([type, total]) => (
        <Link key={type} className="line type-line" href={hrefWith({ view: "record", type, words: "" })}>
          <span>
            <TypeBadge seen={{ type }} />
          </span>
          <span className="share" data-tone={toneOf({ type })} style={{ width: `${(100 * total) / most}%` }} />
          <span className="figure">{count(total)}</span>
        </Link>
      ))}
    </Card>
  );
}

function Servers(): ReactNode {
  const all = useLive<{ participants: Participant[] }>("graph").data?.participants ?? [];
  const servers = all.filter(({ requests }) => requests > 0).sort((left, right) => right.requests - left.requests);
  return (
    <Card title="By participant" aside={<span className="muted small">Times are of its last 1,000 replies</span>}>
      <table className="servers">
        <thead>
          <tr>
            {["Participant", "Requests", "Failed", "Median", "99th"].map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {servers.map(({ id, role, requests, failures, median_ms, p99_ms }) => (
            <tr key={id}>
              <th>
                <span className="row">
                  <Shape of={role} size={16} /> <bdi className="clip">{id}</bdi>
                </span>
              </th>
              <td>{count(requests)}</td>
              <td>{count(failures)}</td>
              <td>{duration(median_ms)}</td>
              <td>{duration(p99_ms)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

function Troubles({ troubles }: Pick<Numbers, "troubles">): ReactNode {
  return (
    <Card title="Latest trouble">
      {Array.from(troubles.entries(), ([at, { time, kind, message }]) => (
        <div key={at} className="line" title={message}>
          <span className="muted small figure">{clock(time)}</span>
          <Badge tone={kind === "reconnected" ? "good" : "warn"}>{kind}</Badge>
          <span className="clip">{message}</span>
        </div>
      ))}
    </Card>
  );
}

export function NumbersView(): ReactNode {
  return (
    <Loaded query={useLive<Numbers>("numbers")}>
      {({ signals, kept, failures, duplicates, per_second, types, troubles, trouble_count }) => {
        const rate = per_second.slice(-RATE_SECONDS).reduce((sum, one) => sum + one, 0) / RATE_SECONDS;
        return (
          <div className="scrolls">
            <div className="page stack">
              <div className="stats">
                <Stat label="Signals" value={count(signals)} note={`${count(kept)} kept`} />
                <Stat
                  label="A second"
                  value={count(rate < 10 ? rate : Math.round(rate))}
                  note={`over the last ${RATE_SECONDS} s`}
                />
                <Stat label="Failures" value={count(failures)} note="of tasks, tools and memory" />
                <Stat label="Trouble" value={count(trouble_count)} note={`and ${count(duplicates)} heard twice`} />
              </div>
              <Rate counts={per_second} />
              <div className="halves">
                <Servers />
                <Types types={types} />
              </div>
              {troubles.length > 0 && <Troubles troubles={troubles} />}
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}
