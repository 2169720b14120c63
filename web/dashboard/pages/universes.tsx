import { GitPullRequest, KeyRound, Lock, Orbit, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge, Card, hueOf } from "../../shared/basics.tsx";
import { Ago } from "../../shared/clock.tsx";
import { count, plural } from "../../shared/format.ts";
import { Link } from "../../shared/navigation.tsx";
import { Empty } from "../../shared/states.tsx";
import { useOperation } from "../operations.ts";
import { type Listed, useStanding } from "../session.ts";
import { Frame } from "../shell/frame.tsx";

// Each card makes the server open its universe.
const MOST_CARDS = 24;
const FILTER_FROM = 7;

function UniverseCard({ name, level }: Listed): ReactNode {
  const { data: summary, error } = useOperation("overview.summary", {}, { universe: name, refetchInterval: 15_000 });
  return (
    <Link className="universe card padded stack hued" style={hueOf(name)} href={`/${name}`}>
      <div className="row">
        <span className="planet">
          <Orbit />
        </span>
        <div className="grow">
          <h2 className="clip">{name}</h2>
          <p className="muted small clip">
            {summary
              ? `${plural(summary.symbols, "symbol")} in ${plural(summary.files, "file")}`
              : (error?.message ?? "…")}
          </p>
        </div>
        <Badge>{level}</Badge>
      </div>
      {summary && (
        <div className="row wrap">
          <Badge icon={KeyRound} tone={summary.leases > 0 ? "good" : "plain"}>
            {plural(summary.leases, "lease")}
          </Badge>
          <Badge icon={GitPullRequest} tone={summary.open_proposals > 0 ? "accent" : "plain"}>
            {summary.open_proposals} open
          </Badge>
          {summary.protected && <Badge icon={Lock}>Protected</Badge>}
          <span className="grow" />
          <Ago time={summary.changed_at} />
        </div>
      )}
    </Link>
  );
}

export function Universes(): ReactNode {
  const { universes, admin } = useStanding();
  const [filter, setFilter] = useState("");
  const matching = universes.filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase()));
  return (
    <Frame>
      <div className="page narrow stack">
        <div className="row wrap">
          <h1 className="grow">Universes</h1>
          {universes.length >= FILTER_FROM && (
            <input
              className="field filter"
              type="search"
              aria-label="Filter by name"
              placeholder="Filter by name"
              value={filter}
              onChange={(event) => setFilter(event.target.value)}
            />
          )}
        </div>
        {universes.length === 0 && (
          <Card>
            <Empty
              icon={Orbit}
              title={admin ? "No universes yet" : "No universe that your token may read"}
              command={`cosm login ${location.origin}\ncosm push ${location.origin}/NAME`}
            >
              Push a project from its folder, and agents on any machine can share it.
            </Empty>
          </Card>
        )}
        {universes.length > 0 && matching.length === 0 && <Empty icon={SearchX} tone="plain" title="No name matches" />}
        <div className="universes">
          {matching.slice(0, MOST_CARDS).map((listed) => (
            <UniverseCard key={listed.name} {...listed} />
          ))}
        </div>
        {matching.length > MOST_CARDS && (
          <p className="muted">And {count(matching.length - MOST_CARDS)} more. Filter by name to find one.</p>
        )}
      </div>
    </Frame>
  );
}
