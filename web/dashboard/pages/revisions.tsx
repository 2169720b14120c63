import { ArrowLeft, GitCommitHorizontal, Sprout, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Revision } from "../../../src/index.ts";
import { Agent, Badge, Card } from "../../shared/basics.tsx";
import { Ago } from "../../shared/clock.tsx";
import { firstLine, shortHash } from "../../shared/format.ts";
import { Link } from "../../shared/navigation.tsx";
import { Empty, Loaded } from "../../shared/states.tsx";
import { useOperation } from "../operations.ts";
import { ChangeStateBadges, FlagList } from "../parts/change-state.tsx";
import { Changes } from "../parts/changes.tsx";
import { Lineage, RevisionRow } from "../parts/revision.tsx";
import { countIn, hrefOf, revisionHref, useView, type View } from "../routes.ts";

const PAGE_LENGTH = 50;
const FILTERS = [
  ["by", "Agent"],
  ["model", "Model"],
  ["run", "Run"],
] as const;

function RevisionList({ view }: { view: View }): ReactNode {
  const limit = countIn(view.limit) ?? PAGE_LENGTH;
  const query = useOperation(
    "log",
    { by: view.by, model: view.model, run: view.run, limit: limit + 1 },
    { keepsLast: true },
  );
  return (
    <div className="page narrow stack">
      <div className="row wrap">
        <h1 className="grow">Revisions</h1>
        {FILTERS.filter(([key]) => view[key]).map(([key, label]) => (
          <Link key={key} className="button filter" href={hrefOf({ ...view, [key]: "" })} title="Remove this filter">
            <span className="muted">{label}</span> <span className="clip">{view[key]}</span> <X />
          </Link>
        ))}
      </div>
      <Card>
        <Loaded query={query}>
          {({ revisions }) =>
            revisions.length === 0 ? (
              <Empty icon={GitCommitHorizontal} title="No revision on the trunk matches">
                Work that has not landed is under its proposal.
              </Empty>
            ) : (
              <ol className="rows">
                {revisions.slice(0, limit).map((revision) => (
                  <RevisionRow key={revision.revision} revision={revision} />
                ))}
              </ol>
            )
          }
        </Loaded>
      </Card>
      {(query.data?.revisions.length ?? 0) > limit && (
        <Link className="button" href={hrefOf({ ...view, limit: limit + PAGE_LENGTH })}>
          Show older
        </Link>
      )}
    </div>
  );
}

function RevisionChanges({ revision: { revision, parents } }: { revision: Revision }): ReactNode {
  const isFirst = parents.length === 0;
  const query = useOperation("diff", { rev: revision }, { enabled: !isFirst, isFixed: true });
  if (!isFirst) return <Loaded query={query}>{({ changes }) => <Changes changes={changes} />}</Loaded>;
  const explore = (
    <Link className="button" href={hrefOf({ page: "graph" })}>
      Explore the graph
    </Link>
  );
  return (
    <Card>
      <Empty icon={Sprout} tone="good" title="History starts here" action={explore}>
        This revision recorded every file as it then was.
      </Empty>
    </Card>
  );
}

function RevisionDetail({ revision }: { revision: Revision }): ReactNode {
  const title = firstLine(revision.intent);
  const more = revision.intent.trim().slice(title.length).trim();
  return (
    <>
      <h1>{title}</h1>
      <div className="row wrap">
        <Agent name={revision.agent_id} /> <Badge>{revision.operation}</Badge>
        <ChangeStateBadges state={revision.state} flags={revision.flags} /> <Ago time={revision.time} />
        {revision.parents.map((parent, at) => (
          <Link key={parent} className="link muted small" href={revisionHref(parent)}>
            · {at === 0 ? "after" : "merging"} <code>{shortHash(parent)}</code>
          </Link>
        ))}
      </div>
      <FlagList flags={revision.flags} />
      {more && <p className="prose">{more}</p>}
      <div className="columns">
        <RevisionChanges revision={revision} />
        <div>
          <Card title="Lineage">
            <div className="padded">
              <Lineage revision={revision} />
            </div>
          </Card>
        </div>
      </div>
    </>
  );
}

function OneRevision({ rev }: { rev: string }): ReactNode {
  return (
    <div className="page stack">
      <Link className="row link muted small back" href={hrefOf({ page: "revisions" })}>
        <ArrowLeft /> Revisions
      </Link>
      <Loaded query={useOperation("log", { rev, limit: 1 })}>
        {({ revisions: [revision] }) => revision && <RevisionDetail key={revision.revision} revision={revision} />}
      </Loaded>
    </div>
  );
}

export function RevisionsPage(): ReactNode {
  const view = useView();
  return view.rev ? <OneRevision rev={view.rev} /> : <RevisionList view={view} />;
}
