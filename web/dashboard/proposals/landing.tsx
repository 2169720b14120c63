// Whether a proposal would land now, and landing it.
import { CircleCheck, CircleDashed, CircleX, GitMerge } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Proposal } from "../../../src/universe/proposals/answers.ts";
import { Card } from "../../shared/basics.tsx";
import { Confirm } from "../../shared/dialog.tsx";
import { shortHash } from "../../shared/format.ts";
import { Loaded } from "../../shared/states.tsx";
import { useAction, useOperation } from "../operations.ts";
import { useMay, useStanding } from "../session.ts";

const MARKS = {
  passed: <CircleCheck data-tone="good" role="img" aria-label="Passed" />,
  failed: <CircleX data-tone="bad" role="img" aria-label="Failed" />,
  skipped: <CircleDashed data-tone="plain" role="img" aria-label="Skipped" />,
};

interface LandingProps {
  proposal: Proposal;
  /** The head that the person has read. */
  revision: string;
}

function Land({ proposal, revision, onClose }: LandingProps & { onClose(): void }): ReactNode {
  const landing = useAction("proposal.land");
  const objectors = proposal.changes_requested_by;
  return (
    <Confirm
      label={`Land proposal #${proposal.number}?`}
      verb="Land"
      work={landing}
      onConfirm={() => landing.mutate({ proposal: proposal.number, revision }, { onSuccess: onClose })}
      onClose={onClose}
    >
      This merges <code>{proposal.branch}</code>, as of <code>{shortHash(revision)}</code>, into{" "}
      <code>{proposal.target}</code>.{objectors.length > 0 && ` Changes were requested by ${objectors.join(", ")}.`}
    </Confirm>
  );
}

export function Landing({ proposal, revision }: LandingProps): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const { local } = useStanding();
  const queue = useOperation("queue.list", { ended: 0 }).data;
  const queued = queue?.entries.find((one) => one.branch === proposal.branch && one.revision === proposal.revision);
  const mayLand = useMay("write") && !queued && !proposal.draft && !local;
  return (
    <Card title="Checks">
      <div className="padded stack">
        <Loaded query={useOperation("proposal.checks", { proposal: proposal.number })}>
          {({ checks }) => (
            <ul className="checks">
              {checks.map(({ name, state, description }) => (
                <li key={name}>
                  {MARKS[state]}
                  <strong>{name}</strong>
                  <span className="muted small prose">{description}</span>
                </li>
              ))}
            </ul>
          )}
        </Loaded>
        {queued && (
          <p className="muted small prose">
            It is in the landing queue, with ticket {queued.ticket}.{" "}
            {queue?.runner ? `${queue.runner} is running the queue.` : "No verifier is running."}
          </p>
        )}
        {local && <code className="command">cosm proposal land {proposal.number}</code>}
        {mayLand && (
          <button type="button" className="button primary" onClick={() => setAsking(true)}>
            <GitMerge /> <span className="clip">Land on {proposal.target}</span>
          </button>
        )}
      </div>
      {isAsking && <Land proposal={proposal} revision={revision} onClose={() => setAsking(false)} />}
    </Card>
  );
}
