import { ArrowLeft, GitPullRequest } from "lucide-react";
import type { ReactNode } from "react";
import type { Proposal } from "../../../src/universe/proposals/answers.ts";
import { Avatar, Card } from "../../shared/basics.tsx";
import { Ago } from "../../shared/clock.tsx";
import { Choices, Link } from "../../shared/navigation.tsx";
import { Empty, Loaded } from "../../shared/states.tsx";
import { useOperation } from "../operations.ts";
import { ChangeStateBadges } from "../parts/change-state.tsx";
import { ReviewBadge, StateBadge } from "../proposals/badges.tsx";
import { ProposalDetail } from "../proposals/detail.tsx";
import { countIn, hrefOf, proposalHref, useView, type View } from "../routes.ts";

const PAGE_LENGTH = 50;
const STATES = [
  ["open", "Open"],
  ["landed", "Landed"],
  ["closed", "Closed"],
  ["all", "All"],
] as const;

function Row({ proposal }: { proposal: Proposal }): ReactNode {
  return (
    <li>
      <Link className="row-link" href={proposalHref(proposal.number)}>
        <Avatar name={proposal.agent_id} />
        <div className="grow">
          <div className="clip">
            <strong>{proposal.title}</strong>
          </div>
          <div className="muted small clip">
            #{proposal.number} · <bdi>{proposal.agent_id}</bdi> · <code>{proposal.branch}</code> →{" "}
            <code>{proposal.target}</code> · <Ago time={proposal.updated_at} />
          </div>
        </div>
        <span className="row when-wide">
          <ChangeStateBadges {...proposal.verification} />
          <ReviewBadge review={proposal.review} />
        </span>
        <StateBadge proposal={proposal} />
      </Link>
    </li>
  );
}

function ProposalList({ view }: { view: View }): ReactNode {
  const state = STATES.find(([key]) => key === view.state)?.[0] ?? "open";
  const limit = countIn(view.limit) ?? PAGE_LENGTH;
  const query = useOperation("proposal.list", { state, limit: limit + 1 }, { keepsLast: true });
  const choices = STATES.map(([key, label]) => ({ key, label, href: hrefOf({ page: "proposals", state: key }) }));
  return (
    <div className="page narrow stack">
      <div className="row wrap">
        <h1 className="grow">Proposals</h1>
        <Choices look="segments" label="State" choices={choices} current={state} />
      </div>
      <Card>
        <Loaded query={query}>
          {({ proposals }) =>
            proposals.length === 0 ? (
              <Empty
                icon={GitPullRequest}
                title={state === "all" ? "No proposals" : `No ${state} proposals`}
                command="cosm proposal create"
              >
                An agent proposes its branch, and it appears here for review, symbol by symbol.
              </Empty>
            ) : (
              <ol className="rows">
                {proposals.slice(0, limit).map((proposal) => (
                  <Row key={proposal.number} proposal={proposal} />
                ))}
              </ol>
            )
          }
        </Loaded>
      </Card>
      {(query.data?.proposals.length ?? 0) > limit && (
        <Link className="button" href={hrefOf({ ...view, limit: limit + PAGE_LENGTH })}>
          Show older
        </Link>
      )}
    </div>
  );
}

function OneProposal({ proposal }: { proposal: string }): ReactNode {
  return (
    <div className="page stack">
      <Link className="row link muted small back" href={hrefOf({ page: "proposals" })}>
        <ArrowLeft /> Proposals
      </Link>
      <Loaded query={useOperation("proposal.view", { proposal })}>
        {(detail) => <ProposalDetail key={detail.number} proposal={detail} />}
      </Loaded>
    </div>
  );
}

export function ProposalsPage(): ReactNode {
  const view = useView();
  return view.proposal ? <OneProposal proposal={view.proposal} /> : <ProposalList view={view} />;
}
