// What every page of a universe has around it.
import { useQuery } from "@tanstack/react-query";
import {
  Atom,
  Coins,
  Eye,
  GitCommitHorizontal,
  GitPullRequest,
  Lock,
  Activity as Pulse,
  Waypoints,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Activity } from "../../../src/universe/overview/answers.ts";
import { Badge, type Tone } from "../../shared/basics.tsx";
import { Choices } from "../../shared/navigation.tsx";
import { Boundary, Loaded } from "../../shared/states.tsx";
import type { Connection } from "../../shared/stream.ts";
import { FeedContext } from "../live/feed.tsx";
import { EVENTS_KEPT, useEvents } from "../live/live.ts";
import { Presence } from "../live/presence.tsx";
import { run, useOperation } from "../operations.ts";
import { CostPage } from "../pages/cost.tsx";
import { FleetPage } from "../pages/fleet.tsx";
import { GraphPage } from "../pages/graph.tsx";
import { LivePage } from "../pages/live.tsx";
import { ProposalsPage } from "../pages/proposals.tsx";
import { RevisionsPage } from "../pages/revisions.tsx";
import { hrefOf, useView } from "../routes.ts";
import { useMay, useUniverseName } from "../session.ts";
import { Frame } from "./frame.tsx";
import { SearchButton } from "./search.tsx";

const PAGES = [
  { key: "", name: "Live", icon: <Pulse />, content: <LivePage /> },
  { key: "graph", name: "Graph", icon: <Waypoints />, content: <GraphPage /> },
  { key: "revisions", name: "Revisions", icon: <GitCommitHorizontal />, content: <RevisionsPage /> },
  { key: "proposals", name: "Proposals", icon: <GitPullRequest />, content: <ProposalsPage /> },
  { key: "fleet", name: "Fleet", icon: <Atom />, content: <FleetPage /> },
  { key: "cost", name: "Cost", icon: <Coins />, content: <CostPage /> },
];

const CONNECTIONS: Record<Connection, [string, Tone]> = {
  connecting: ["Connecting", "plain"],
  live: ["Connected", "good"],
  reconnecting: ["Reconnecting", "warn"],
  refused: ["Disconnected", "bad"],
};

function Tabs({ current }: { current: string }): ReactNode {
  const open = useOperation("overview.summary", {}).data?.open_proposals ?? 0;
  const choices = PAGES.map(({ key, name, icon }) => ({
    key,
    href: hrefOf({ page: key }),
    label: (
      <>
        {icon} {name} {key === "proposals" && open > 0 && <Badge tone="accent">{open}</Badge>}
      </>
    ),
  }));
  return <Choices look="tabs" label="Pages" choices={choices} current={current} />;
}

function Tools({ connection }: { connection: Connection }): ReactNode {
  const { data: summary } = useOperation("overview.summary", {});
  const [words, tone] = CONNECTIONS[connection];
  return (
    <>
      <Presence />
      {!useMay("write") && <Badge icon={Eye}>Read-only</Badge>}
      {summary?.protected && (
        <span className="row when-wide" title={`${summary.trunk} takes only approved proposals`}>
          <Badge icon={Lock}>Protected</Badge>
        </span>
      )}
      <span className="row muted small connection" role="status" data-state={connection}>
        <span className="dot" data-tone={tone} /> <span>{words}</span>
      </span>
      <SearchButton />
    </>
  );
}

function Following({ start }: { start: Activity }): ReactNode {
  const view = useView();
  const { events, connection } = useEvents(useUniverseName(), start);
  const { key = "", content = <LivePage /> } = PAGES.find((page) => page.key === view.page) ?? {};
  // The same page for another subject starts at its top.
  const subject = key === "graph" ? key : [key, view.rev, view.proposal, view.molecule].join(" ");
  return (
    <Frame tabs={<Tabs current={key} />} tools={<Tools connection={connection} />} subject={subject}>
      <FeedContext value={events}>
        <Boundary>{content}</Boundary>
      </FeedContext>
    </Frame>
  );
}

export function UniverseShell(): ReactNode {
  const universe = useUniverseName();
  const start = useQuery({
    queryKey: [`start of ${universe}`],
    queryFn: () => run(universe, "overview.activity", { events: EVENTS_KEPT }),
    staleTime: "static",
    gcTime: 0,
  });
  if (start.data) return <Following start={start.data} />;
  return (
    <Frame>
      <Loaded query={start}>{() => null}</Loaded>
    </Frame>
  );
}
