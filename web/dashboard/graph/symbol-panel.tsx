// One symbol: its code, what depends on it, and how it came to be.
import { ChevronDown, Crosshair, PhoneOff, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Revision } from "../../../src/index.ts";
import type { Surroundings } from "../../../src/universe/overview/answers.ts";
import { Avatar, Badge, hueOf, IconButton } from "../../shared/basics.tsx";
import { Patch, Source } from "../../shared/code.tsx";
import { count, dollars, plural, tokens } from "../../shared/format.ts";
import { Choices, Link, navigate } from "../../shared/navigation.tsx";
import { Empty, Loaded } from "../../shared/states.tsx";
import { Countdown } from "../live/leases.tsx";
import { useLeases } from "../live/live.ts";
import { type OutputOf, useOperation } from "../operations.ts";
import { AddressLink, KindIcon } from "../parts/address.tsx";
import { subjectOf } from "../parts/changes.tsx";
import { Dependants } from "../parts/dependants.tsx";
import { Lineage, RevisionSummary } from "../parts/revision.tsx";
import { hrefOf, type View } from "../routes.ts";
import { isLeased } from "./picture.tsx";

const MOST_LISTED = 100;

interface TabProps {
  symbol: string;
  depth: number;
  view: View;
}

function Holders({ place }: { place: Surroundings["symbol"] }): ReactNode {
  return useLeases()
    ?.filter((lease) => isLeased(place, lease))
    .map((lease) => (
      <div key={lease.address} className="holder row hued" style={hueOf(lease.agent_id)}>
        <Avatar name={lease.agent_id} />
        <div className="grow">
          <div className="row">
            <span className="grow clip">
              Leased by <strong>{lease.agent_id}</strong>
            </span>
            <Countdown lease={lease} />
          </div>
          <div className="muted small clip" title={lease.intent}>
            {lease.intent}
          </div>
        </div>
      </div>
    ));
}

function CodeTab({ symbol }: TabProps): ReactNode {
  // With a revision named, this does not count as a reading on which an agent's next edit would be based.
  const shown = useOperation("show", { symbol, rev: "HEAD" });
  const last = useOperation("log", { target: symbol, limit: 1 }).data?.revisions[0];
  return (
    <Loaded query={shown}>
      {({ source, path, start_line }) => (
        <>
          <Source text={source} path={path} firstLine={start_line} />
          {last && <LastChange revision={last} />}
        </>
      )}
    </Loaded>
  );
}

function LastChange({ revision }: { revision: Revision }): ReactNode {
  return (
    <section className="last-change padded stack">
      <h3 className="muted small">Last change</h3>
      <p className="prose">
        <strong>{revision.intent}</strong>
      </p>
      <Lineage revision={revision} />
    </section>
  );
}

function RadiusTab({ symbol, depth }: TabProps): ReactNode {
  const query = useOperation("impact", { symbol, depth, limit: MOST_LISTED });
  return <Loaded query={query}>{(reach) => <Dependants reach={reach} />}</Loaded>;
}

function CallersTab({ symbol }: TabProps): ReactNode {
  return (
    <Loaded query={useOperation("callers", { symbol, all: true, limit: MOST_LISTED })}>
      {({ callers, page }) => (
        <ul className="rows">
          {page.total === 0 && (
            <li>
              <Empty icon={PhoneOff} tone="plain" title="No known callers" />
            </li>
          )}
          {callers.map(({ address, kind, confidence, via, path, sites }) => (
            <li key={`${address} ${kind} ${via}`}>
              <div className="list-row row">
                <AddressLink address={address} withPath />
                <span className="grow" />
                {confidence === "likely" && <Badge>likely</Badge>}
                <Badge tone="info">{kind.replace("_", " ")}</Badge>
              </div>
              {sites.slice(0, 3).map(({ line, text }) => (
                <Source key={line} text={text.trim()} path={path} firstLine={line} />
              ))}
            </li>
          ))}
          {page.total > callers.length && (
            <li className="list-row muted small">
              And {count(page.total - callers.length)} more. <code>cosm callers</code> lists them all.
            </li>
          )}
        </ul>
      )}
    </Loaded>
  );
}

type Logged = OutputOf<"why">["revisions"][number];

function OwnChanges({ revision }: { revision: Logged }): ReactNode {
  const targets = (revision.changes ?? []).map(subjectOf);
  return (
    <Loaded query={useOperation("diff", { rev: revision.revision, targets }, { isFixed: true })}>
      {({ changes }) =>
        changes.map((change) => (
          <div key={`${change.op} ${subjectOf(change)}`}>
            {change.from && (
              <p className="list-row muted small prose">
                Was <code>{change.from}</code>
              </p>
            )}
            {change.patch && <Patch patch={change.patch} path={change.path} />}
          </div>
        ))
      }
    </Loaded>
  );
}

function HistoryEntry({ revision, isOpen, view }: { revision: Logged; isOpen: boolean; view: View }): ReactNode {
  return (
    <li>
      <Link
        className="row-link disclosure"
        aria-expanded={isOpen}
        href={hrefOf({ ...view, rev: isOpen ? "none" : revision.revision.slice(0, 12) })}
      >
        <RevisionSummary revision={revision} />
        <ChevronDown />
      </Link>
      {isOpen && (
        <>
          {revision.changes?.length ? <OwnChanges revision={revision} /> : null}
          <div className="padded">
            <Lineage revision={revision} />
          </div>
        </>
      )}
    </li>
  );
}

function HistoryTab({ symbol, view }: TabProps): ReactNode {
  return (
    <Loaded query={useOperation("why", { symbol })}>
      {({ revisions, agents, tokens: used, cost_usd }) => (
        <ol className="rows">
          <li className="list-row muted small">
            {plural(revisions.length, "revision")} by {plural(agents.length, "agent")} · tokens {tokens(used)} · cost{" "}
            {dollars(cost_usd)}
          </li>
          {revisions.map((revision, at) => (
            <HistoryEntry
              key={revision.revision}
              revision={revision}
              view={view}
              isOpen={view.rev ? revision.revision.startsWith(view.rev) : at === 0}
            />
          ))}
        </ol>
      )}
    </Loaded>
  );
}

const TABS = [
  { key: "", label: "Code", Tab: CodeTab },
  { key: "radius", label: "Blast radius", Tab: RadiusTab },
  { key: "callers", label: "Callers", Tab: CallersTab },
  { key: "history", label: "History", Tab: HistoryTab },
];

export function SymbolPanel({ radius, view }: { radius: Surroundings; view: View }): ReactNode {
  const { symbol, depth, total } = radius;
  const { key: current = "", Tab = CodeTab } = TABS.find(({ key }) => key === view.tab) ?? {};
  const choices = TABS.map(({ key, label }) => ({
    key,
    href: hrefOf({ ...view, tab: key, rev: "" }),
    label: (
      <>
        {label} {key === "radius" && total > 0 && <Badge tone="warn">{count(total)}</Badge>}
      </>
    ),
  }));
  const closed = hrefOf({
    page: "graph",
    ...(view.view ? { path: symbol.path } : { path: view.path, match: view.match, offset: view.offset }),
  });
  return (
    <>
      <header className="panel-head">
        <div className="row">
          <KindIcon kind={symbol.kind} />
          <h2 className="grow clip" title={symbol.name}>
            <code>{symbol.name}</code>
          </h2>
          {!view.view && (
            <IconButton
              icon={Crosshair}
              label="Centre the graph on it"
              onClick={() => navigate(hrefOf({ ...view, view: "symbol", path: "", match: "", offset: "" }))}
            />
          )}
          <IconButton icon={X} label="Close" onClick={() => navigate(closed)} />
        </div>
        <p className="muted small clip">
          {symbol.kind} in <bdi>{symbol.path}</bdi>
        </p>
        <Holders place={symbol} />
      </header>
      <Choices look="tabs" label="About the symbol" choices={choices} current={current} />
      <div className="panel-body">
        <Tab key={symbol.id} symbol={symbol.id} depth={depth} view={view} />
      </div>
    </>
  );
}
