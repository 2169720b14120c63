import {
  Check,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  GitPullRequestDraft,
  History,
  type LucideIcon,
  PenLine,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Proposal } from "../../../src/universe/proposals/answers.ts";
import { Badge, type Tone } from "../../shared/basics.tsx";

interface Look {
  icon: LucideIcon;
  tone: Tone;
  words: string;
}

const STATES: Record<Proposal["state"] | "draft", Look> = {
  open: { icon: GitPullRequest, tone: "good", words: "Open" },
  draft: { icon: GitPullRequestDraft, tone: "plain", words: "Draft" },
  landed: { icon: GitMerge, tone: "accent", words: "Landed" },
  closed: { icon: GitPullRequestClosed, tone: "bad", words: "Closed" },
};

const REVIEWS: Record<Proposal["review"], Look | undefined> = {
  approved: { icon: Check, tone: "good", words: "Approved" },
  changes_requested: { icon: PenLine, tone: "bad", words: "Changes requested" },
  stale: { icon: History, tone: "warn", words: "Changed since approval" },
  none: undefined,
};

const badgeOf = (look?: Look): ReactNode =>
  look && (
    <Badge icon={look.icon} tone={look.tone}>
      {look.words}
    </Badge>
  );

export function StateBadge({ proposal: { state, draft } }: { proposal: Proposal }): ReactNode {
  return badgeOf(STATES[draft && state === "open" ? "draft" : state]);
}

export function ReviewBadge({ review }: Pick<Proposal, "review">): ReactNode {
  return badgeOf(REVIEWS[review]);
}
