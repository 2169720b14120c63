import { ChartColumn, GitFork, ListTree, Pause, Play, Rows3, Waypoints } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Watched } from "../../src/server/routes/prism.ts";
import { IconButton, type Tone } from "../shared/basics.tsx";
import { Choices } from "../shared/navigation.tsx";
import { Boundary } from "../shared/states.tsx";
import { ToolFrame } from "../shared/tool-frame.tsx";
import { PausedContext, useLive, usePlace } from "./state.ts";
import { CausalTree } from "./views/causal-tree.tsx";
import { ExecutionGraph } from "./views/execution-graph.tsx";
import { LiveGraph } from "./views/live-graph.tsx";
import { NumbersView } from "./views/numbers.tsx";
import { RecordView } from "./views/record.tsx";
import { Runs } from "./views/runs.tsx";
import { SignalPanel } from "./views/signal-panel.tsx";

const LIVE = { key: "live", name: "Live", icon: <Waypoints />, page: <LiveGraph /> };
const VIEWS = [
  LIVE,
  { key: "run", name: "Execution", icon: <GitFork />, page: <Runs picture={ExecutionGraph} /> },
  { key: "tree", name: "Causes", icon: <ListTree />, page: <Runs picture={CausalTree} /> },
  { key: "record", name: "Record", icon: <Rows3 />, page: <RecordView /> },
  { key: "numbers", name: "Numbers", icon: <ChartColumn />, page: <NumbersView /> },
];

function standing(watched: Watched | undefined, error: Error | null, isPaused: boolean): [string, Tone] {
  if (error) return ["Prism is not answering", "bad"];
  if (isPaused) return ["Paused, and still recording", "warn"];
  if (!watched) return ["Connecting", "plain"];
  if (!watched.is_connected) return [`Reconnecting to ${watched.url}`, "warn"];
  return [[watched.url, watched.universe && `universe ${watched.universe}`].filter(Boolean).join(" and "), "good"];
}

export function App(): ReactNode {
  const [place, hrefWith] = usePlace();
  const [isPaused, setPaused] = useState(false);
  const { data: watched, error } = useLive<Watched>("watched");
  const view = VIEWS.find(({ key }) => key === place.view) ?? LIVE;
  const [words, tone] = standing(watched, error, isPaused);
  const choices = VIEWS.map(({ key, name, icon }) => ({
    key,
    href: hrefWith({ view: key, signal: "", before: "" }),
    label: (
      <>
        {icon} {name}
      </>
    ),
  }));
  const tools = (
    <>
      <span className="row connection muted small" role="status" data-tone={tone} title={words}>
        <span className="dot" /> <span className="clip">{words}</span>
      </span>
      <IconButton
        icon={isPaused ? Play : Pause}
        label={isPaused ? "Go on" : "Pause"}
        onClick={() => setPaused(!isPaused)}
      />
    </>
  );
  const tabs = <Choices look="tabs" label="Views" choices={choices} current={view.key} />;
  return (
    <ToolFrame name="Prism" subject={watched?.namespace} tabs={tabs} tools={tools} error={error}>
      <PausedContext value={isPaused}>
        <div className="prism">
          <div className="prism-view">
            <Boundary key={view.key}>{view.page}</Boundary>
          </div>
          {place.signal && <SignalPanel id={place.signal} />}
        </div>
      </PausedContext>
    </ToolFrame>
  );
}
