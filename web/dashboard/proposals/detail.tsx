import { MessageSquarePlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Change } from "../../../src/index.ts";
import { Agent, Badge, Card, IconButton } from "../../shared/basics.tsx";
import { Ago } from "../../shared/clock.tsx";
import { count, shortHash } from "../../shared/format.ts";
import { Link } from "../../shared/navigation.tsx";
import { Loaded, Notice } from "../../shared/states.tsx";
import { type OutputOf, useOperation } from "../operations.ts";
import { ChangeStateBadges, FlagList } from "../parts/change-state.tsx";
import { Changes, subjectOf } from "../parts/changes.tsx";
import { Dependants } from "../parts/dependants.tsx";
import { RevisionSummary } from "../parts/revision.tsx";
import { revisionHref } from "../routes.ts";
import { useMay } from "../session.ts";
import { ReviewBadge, StateBadge } from "./badges.tsx";
import { Landing } from "./landing.tsx";
import { Composer, Notes } from "./notes.tsx";

interface DetailProps {
  proposal: OutputOf<"proposal.view">;
  /** The head that the person has read. */
  revision: string;
}

function Heading({ proposal }: Pick<DetailProps, "proposal">): ReactNode {
  return (
    <>
      <h1>
        <bdi>{proposal.title}</bdi> <span className="muted number">#{proposal.number}</span>
      </h1>
      <div className="row wrap">
        <StateBadge proposal={proposal} />
        <ReviewBadge review={proposal.review} />
        <ChangeStateBadges {...proposal.verification} />
        <Agent name={proposal.agent_id} />
        <span className="muted clip">
          proposes <code>{proposal.branch}</code> for <code>{proposal.target}</code>
        </span>
        <Ago time={proposal.created_at} />
        {proposal.landed_as && (
          <Link className="link muted small" href={revisionHref(proposal.landed_as)}>
            · landed as <code>{shortHash(proposal.landed_as)}</code>
          </Link>
        )}
      </div>
    </>
  );
}

function ProposedChanges({ proposal, revision }: DetailProps): ReactNode {
  const [commenting, setCommenting] = useState<string>();
  const mayWrite = useMay("write");
  const control = (change: Change): ReactNode => {
    const subject = subjectOf(change);
    const toggle = (): void => setCommenting(commenting === subject ? undefined : subject);
    return mayWrite && <IconButton icon={MessageSquarePlus} label={`Add a comment on ${subject}`} onClick={toggle} />;
  };
  const below = (change: Change): ReactNode => (
    <>
      <Notes notes={proposal.notes.filter(({ address }) => address === subjectOf(change))} />
      {commenting === subjectOf(change) && (
        <Composer proposal={proposal} revision={revision} symbol={commenting} onDone={() => setCommenting(undefined)} />
      )}
    </>
  );
  // The lines may be megabytes, and on a busy universe every few seconds bring an event.
  const version = `${proposal.base} ${proposal.revision}`;
  return (
    <Loaded query={useOperation("proposal.diff", { proposal: proposal.number }, { version, keepsLast: true })}>
      {({ changes }) => (
        <Changes changes={changes} isUnlanded={proposal.state !== "landed"} control={control} below={below} />
      )}
    </Loaded>
  );
}

function Conversation({ proposal, revision }: DetailProps): ReactNode {
  const changed = new Set(proposal.changes.map(subjectOf));
  return (
    <Card title="Review">
      <Notes notes={proposal.notes.filter(({ address = "" }) => !changed.has(address))} withSubject />
      {useMay("write") ? (
        <Composer proposal={proposal} revision={revision} />
      ) : (
        <div className="composer padded">
          <Notice>Your token may only read. Commenting, approving and landing need write access.</Notice>
        </div>
      )}
    </Card>
  );
}

export function ProposalDetail({ proposal }: Pick<DetailProps, "proposal">): ReactNode {
  // The page follows new work as it comes, but an approval must not cover what arrived unnoticed.
  const [revision, setRevision] = useState(proposal.revision);
  const { blast_radius: reach, state } = proposal;
  return (
    <>
      <Heading proposal={proposal} />
      <FlagList {...proposal.verification} />
      <div className="columns">
        <div className="stack">
          {proposal.body && <p className="card padded prose">{proposal.body}</p>}
          <ProposedChanges proposal={proposal} revision={revision} />
          {state === "open" && revision !== proposal.revision && (
            <Notice tone="warn">
              <div className="row wrap">
                <span className="grow">
                  New work has arrived since you opened this page. It is in the changes above.
                </span>
                <button type="button" className="button" onClick={() => setRevision(proposal.revision)}>
                  I have read it
                </button>
              </div>
            </Notice>
          )}
          <Conversation proposal={proposal} revision={state === "open" ? revision : proposal.revision} />
        </div>
        <div className="stack">
          {state === "open" && <Landing proposal={proposal} revision={revision} />}
          {reach && (
            <Card
              title={
                <>
                  Blast radius <Badge tone="warn">{count(reach.page.total)}</Badge>
                </>
              }
            >
              <div className="capped">
                <Dependants reach={reach} />
              </div>
            </Card>
          )}
          <Card title="Revisions">
            <div className="rows capped">
              {proposal.revisions.map((one) => (
                <Link key={one.revision} className="row-link" href={revisionHref(one.revision)}>
                  <RevisionSummary revision={one} />
                </Link>
              ))}
            </div>
          </Card>
        </div>
      </div>
    </>
  );
}
