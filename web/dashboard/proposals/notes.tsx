// Comments and reviews, and writing one.
import { type ReactNode, useState } from "react";
import type { Note, Proposal } from "../../../src/universe/proposals/answers.ts";
import { Agent, Badge } from "../../shared/basics.tsx";
import { Ago } from "../../shared/clock.tsx";
import { Refusal } from "../../shared/states.tsx";
import { useAction } from "../operations.ts";
import { AddressLink } from "../parts/address.tsx";
import { useStanding } from "../session.ts";
import { ReviewBadge } from "./badges.tsx";

export function Notes({ notes, withSubject }: { notes: readonly Note[]; withSubject?: boolean }): ReactNode {
  return notes.map(({ id, kind, agent_id, body, time, address, outdated }) => (
    <div key={id} className="note padded">
      <div className="row wrap">
        <Agent name={agent_id} />
        {kind !== "comment" && <ReviewBadge review={kind === "approval" ? "approved" : kind} />}
        {withSubject && address && <AddressLink address={address} />}
        <Ago time={time} />
        {outdated && <Badge tone="warn">outdated</Badge>}
      </div>
      {body && <p className="prose">{body}</p>}
    </div>
  ));
}

interface ComposerProps {
  proposal: Proposal;
  /** The head that the person has read. A review of any other is refused. */
  revision: string;
  /** Makes it a comment on this symbol or file, with no review. */
  symbol?: string;
  onDone?(): void;
}

export function Composer({ proposal, revision, symbol, onDone }: ComposerProps): ReactNode {
  const [body, setBody] = useState("");
  const actions = [useAction("proposal.comment"), useAction("proposal.request-changes"), useAction("proposal.approve")];
  const [comment, requestChanges, approve] = actions;
  const isBusy = actions.some(({ isPending }) => isPending);
  const isBlank = body.trim() === "";
  const mayReview = symbol === undefined && proposal.state === "open";

  function submit(action: (typeof actions)[number] | undefined): void {
    for (const one of actions) one.reset();
    const onSuccess = (): void => {
      setBody("");
      onDone?.();
    };
    action?.mutate({ proposal: proposal.number, body, revision, ...(symbol && { symbol }) }, { onSuccess });
  }

  return (
    <div className="composer padded stack">
      <textarea
        className="field"
        rows={symbol ? 2 : 3}
        aria-label={symbol ? `Comment on ${symbol}` : "Comment"}
        placeholder={symbol ? "Comment on this change" : "Leave a comment, or a review"}
        value={body}
        onChange={(event) => setBody(event.target.value)}
      />
      <Refusal error={actions.find(({ error }) => error)?.error ?? null} />
      <div className="row wrap">
        <span className="grow muted small clip">
          As <bdi>{useStanding().agent}</bdi>
        </span>
        <button type="button" className="button" disabled={isBusy || isBlank} onClick={() => submit(comment)}>
          Comment
        </button>
        {mayReview && (
          <>
            <button
              type="button"
              className="button"
              data-tone="bad"
              disabled={isBusy || isBlank}
              onClick={() => submit(requestChanges)}
            >
              Request changes
            </button>
            <button type="button" className="button" data-tone="good" disabled={isBusy} onClick={() => submit(approve)}>
              Approve
            </button>
          </>
        )}
      </div>
    </div>
  );
}
