// The list of runs, beside a picture of the chosen one.
import type { ComponentType, ReactNode } from "react";
import type { RunView } from "../../../src/signals/observing/observatory.ts";
import type { RunSummary } from "../../../src/signals/observing/runs.ts";
import { Badge } from "../../shared/basics.tsx";
import { plural } from "../../shared/format.ts";
import { Link, navigate } from "../../shared/navigation.tsx";
import { Loaded } from "../../shared/states.tsx";
import { clock, duration, Route, Silence, STATE_TONES } from "../parts.tsx";
import { useLive, usePlace } from "../state.ts";

type Picture = ComponentType<{ run: RunView }>;

function RunRow({ summary, isChosen }: { summary: RunSummary; isChosen: boolean }): ReactNode {
  const [, hrefWith] = usePlace();
  const { run, first, state, signals } = summary;
  return (
    <Link className="run-row" href={hrefWith({ run, signal: "" })} aria-current={isChosen || undefined}>
      <span className="row">
        <strong className="grow clip">
          <Route seen={first} />
        </strong>
        <Badge tone={STATE_TONES[state]}>{state}</Badge>
      </span>
      <code className="clip">{first.text || first.type}</code>
      <span className="muted small figure">
        {clock(first.time).slice(0, 8)} · {plural(signals, "Signal")}
      </span>
    </Link>
  );
}

function Chosen({ trace, picture: Picture }: { trace: string; picture: Picture }): ReactNode {
  return (
    <Loaded query={useLive<RunView>(`runs/${encodeURIComponent(trace)}`)}>
      {(run) => (
        <>
          <div className="strip row wrap">
            <code className="clip">{run.summary.run}</code>
            <Badge tone={STATE_TONES[run.summary.state]}>{run.summary.state}</Badge>
            <span className="muted small">
              {duration(run.summary.duration_ms)}
              {run.left_out > 0 && ` · its first ${plural(run.left_out, "Signal")} are in the record only`}
            </span>
          </div>
          <Picture key={run.summary.run} run={run} />
        </>
      )}
    </Loaded>
  );
}

/** Until one is chosen it follows the newest task, or failing that the newest event. */
export function Runs({ picture }: { picture: Picture }): ReactNode {
  const [{ run, state = "" }, hrefWith] = usePlace();
  return (
    <Loaded query={useLive<RunSummary[]>("runs", { state })}>
      {(runs) => {
        const trace = run ?? (runs.find((one) => one.state !== "event") ?? runs[0])?.run;
        if (trace === undefined && !state) return <Silence />;
        return (
          <div className="runs">
            <nav className="run-list" aria-label="Runs">
              <div className="strip row">
                <select
                  className="field"
                  aria-label="State"
                  value={state}
                  onChange={({ target }) => navigate(hrefWith({ state: target.value }))}
                >
                  <option value="">All runs</option>
                  {Object.keys(STATE_TONES).map((name) => (
                    <option key={name}>{name}</option>
                  ))}
                </select>
              </div>
              <div className="rows scrolls">
                {runs.map((one) => (
                  <RunRow key={one.run} summary={one} isChosen={one.run === trace} />
                ))}
                {runs.length === 0 && <p className="padded muted">None is in that state.</p>}
              </div>
            </nav>
            <div className="stage">{trace && <Chosen trace={trace} picture={picture} />}</div>
          </div>
        );
      }}
    </Loaded>
  );
}
