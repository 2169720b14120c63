import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { Card, Stat } from "../../shared/basics.tsx";
import { Ago } from "../../shared/clock.tsx";
import { count, plural } from "../../shared/format.ts";
import { Link } from "../../shared/navigation.tsx";
import { Loaded } from "../../shared/states.tsx";
import { LevelGraph } from "../graph/level-graph.tsx";
import { Feed } from "../live/feed.tsx";
import { Leases } from "../live/leases.tsx";
import { useLeases } from "../live/live.ts";
import { Faces, holdersOf } from "../live/presence.tsx";
import { useOperation } from "../operations.ts";
import { hrefOf } from "../routes.ts";
import { useUniverseName } from "../session.ts";

const MAP_NODES = 10;

export function LivePage(): ReactNode {
  const leases = useLeases();
  const { data: summary } = useOperation("overview.summary", {});
  const level = useOperation("overview.level", { limit: MAP_NODES });
  const agents = holdersOf(leases);
  const waiting = new Set(leases?.flatMap((lease) => lease.waiting)).size;
  const figure = (value: number | undefined): string => (value === undefined ? "–" : count(value));
  const parts = level.data?.total ?? 0;
  const explore = (
    <Link className="row link muted small" href={hrefOf({ page: "graph" })}>
      {parts > MAP_NODES ? `Explore all ${count(parts)} parts` : "Explore"} <ArrowRight />
    </Link>
  );
  return (
    <div className="page stack">
      <h1 className="unseen">{useUniverseName()}, live</h1>
      <div className="stats">
        <Stat
          label="Agents at work"
          value={figure(leases && agents.length)}
          note={agents.length > 0 ? <Faces agents={agents} most={5} /> : "All is quiet"}
        />
        <Stat
          label="Leases held"
          value={figure(leases?.length)}
          note={`${waiting === 0 ? "Nobody" : plural(waiting, "agent")} waiting`}
        />
        <Stat
          label="Open proposals"
          value={figure(summary?.open_proposals)}
          note={
            summary && (
              <span className="clip">
                {summary.trunk} changed <Ago time={summary.changed_at} />
              </span>
            )
          }
        />
        <Stat
          label="Symbols"
          value={figure(summary?.symbols)}
          note={summary && `in ${plural(summary.files, "file")}`}
        />
      </div>
      <div className="columns">
        <div className="stack">
          <Leases leases={leases} />
          <Card title="Where they work" aside={explore}>
            <div className="map">
              <Loaded query={level}>{(data) => <LevelGraph level={data} view={{ page: "graph" }} isEmbedded />}</Loaded>
            </div>
          </Card>
        </div>
        <div className="feed-column">
          <Feed />
        </div>
      </div>
    </div>
  );
}
