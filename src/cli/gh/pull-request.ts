// A proposal in the shape of gh's pull request.
import { once } from "../../model/collections.ts";
import type { Check, Note, Proposal, ProposalDetail } from "../../universe/proposals/answers.ts";
import { latestReviews } from "../../universe/proposals/describe.ts";
import type { Fields } from "./json.ts";
import type { Session } from "./session.ts";
import { type FileDiff, fileDiffs } from "./unified-diff.ts";

/** What costs more than a row is fetched when a field first needs it. */
export interface PullRequest {
  session: Session;
  proposal: Proposal;
  detail(): Promise<ProposalDetail>;
  files(): Promise<FileDiff[]>;
  checks(): Promise<Check[]>;
}

export function pullRequestOf(session: Session, proposal: Proposal | ProposalDetail): PullRequest {
  const { universe, agent } = session;
  const selector = { proposal: String(proposal.number) };
  const detail = once(async () => ("notes" in proposal ? proposal : universe.proposal(selector)));
  return {
    session,
    proposal,
    detail,
    files: once(async () => fileDiffs(universe, (await detail()).base, proposal.revision)),
    checks: once(() => universe.proposalChecks({ ...selector, agent })),
  };
}

const STATES = { open: "OPEN", landed: "MERGED", closed: "CLOSED" };
export const CONCLUSIONS = { passed: "SUCCESS", failed: "FAILURE", skipped: "SKIPPED" };
const DECISIONS = { approved: "APPROVED", changes_requested: "CHANGES_REQUESTED", stale: "", none: "" };

export const stateWithDraft = ({ state, draft }: Proposal): string =>
  draft && state === "open" ? "DRAFT" : STATES[state];

/** To the second, which is all that jq's `fromdate` reads. */
export const timeOf = (time: string | undefined): string | undefined => time?.replace(/\.\d+Z$/, "Z");

export const noteUrl = ({ url }: Proposal, { id }: Note): string => `${url}#note-${id}`;

/** gh has no place for a comment's symbol but its text. */
export const noteText = ({ address, outdated, body }: Note): string =>
  address ? `On ${address}${outdated ? " (outdated)" : ""}: ${body}` : body;

/** GitHub's word for an approval that new work has outdated is DISMISSED. */
export function reviewState({ kind, outdated }: Note): string {
  if (kind === "approval") return outdated ? "DISMISSED" : "APPROVED";
  return kind === "comment" ? "" : "CHANGES_REQUESTED";
}

export const lineCount = async ({ files }: PullRequest, kind: "additions" | "deletions"): Promise<number> =>
  (await files()).reduce((sum, file) => sum + file[kind], 0);

const userOf = (login: string): object => ({ id: login, is_bot: false, login, name: "" });

/** A universe's name is `owner/name`, or has no owner. */
export function nameParts(full: string): { owner: string; name: string } {
  const slash = full.lastIndexOf("/");
  return { owner: full.slice(0, Math.max(slash, 0)), name: full.slice(slash + 1) };
}

const noteFields = (note: Note): object => ({
  id: String(note.id),
  author: { login: note.agent_id },
  authorAssociation: "MEMBER",
  body: noteText(note),
  includesCreatedEdit: false,
  reactionGroups: [],
});

function reviewsOf({ revisions }: ProposalDetail, notes: readonly Note[]): object[] {
  return notes.map((note) => ({
    ...noteFields(note),
    submittedAt: timeOf(note.time),
    state: reviewState(note),
    commit: { oid: revisions.find(({ revision }) => revision === note.revision)?.git_commit ?? note.revision },
  }));
}

async function failures({ checks }: PullRequest): Promise<Check["name"][]> {
  return (await checks()).filter(({ state }) => state === "failed").map(({ name }) => name);
}

async function mergeState(pull: PullRequest): Promise<string> {
  const { state, draft } = pull.proposal;
  if (state !== "open") return "UNKNOWN";
  // The checks are in order of weight.
  const [failed] = await failures(pull);
  if (failed === "merge") return "DIRTY";
  if (draft) return "DRAFT";
  return failed === undefined ? "CLEAN" : failed === "review" ? "UNSTABLE" : "BLOCKED";
}

const ifLanded = <Value>({ state }: Proposal, value: Value): Value | null => (state === "landed" ? value : null);

/** Of what cosm does not keep, a proposal has none. */
const ALWAYS = {
  assignees: [],
  autoMergeRequest: null,
  isCrossRepository: false,
  labels: [],
  milestone: null,
  projectCards: [],
  projectItems: [],
  reactionGroups: [],
  reviewRequests: [],
};

export const PULL_REQUEST_FIELDS: Fields<PullRequest> = {
  ...Object.fromEntries(Object.entries(ALWAYS).map(([name, value]) => [name, () => value])),
  additions: (pull) => lineCount(pull, "additions"),
  author: ({ proposal }) => userOf(proposal.agent_id),
  baseRefName: ({ proposal }) => proposal.target,
  body: ({ proposal }) => proposal.body,
  changedFiles: async ({ files }) => (await files()).length,
  closed: ({ proposal }) => proposal.state !== "open",
  closedAt: ({ proposal }) => timeOf(proposal.ended_at),
  comments: async ({ proposal, detail, session }) =>
    (await detail()).notes
      .filter(({ kind }) => kind === "comment")
      .map((note) => ({
        ...noteFields(note),
        createdAt: timeOf(note.time),
        isMinimized: false,
        minimizedReason: "",
        url: noteUrl(proposal, note),
        viewerDidAuthor: note.agent_id === session.agent,
      })),
  commits: async ({ detail }) =>
    (await detail()).revisions.map(({ revision, git_commit, intent, time, agent_id }) => ({
      authoredDate: timeOf(time),
      authors: [{ email: "", id: agent_id, login: agent_id, name: agent_id }],
      committedDate: timeOf(time),
      messageBody: intent.replace(/^[^\n]*/, "").trim(),
      messageHeadline: intent.split("\n", 1)[0],
      oid: git_commit ?? revision,
    })),
  createdAt: ({ proposal }) => timeOf(proposal.created_at),
  deletions: (pull) => lineCount(pull, "deletions"),
  files: async ({ files }) => (await files()).map(({ patch: _, ...counts }) => counts),
  headRefName: ({ proposal }) => proposal.branch,
  headRefOid: ({ proposal }) => proposal.git_commit ?? proposal.revision,
  headRepository: ({ session }) => ({ id: session.name, name: nameParts(session.name).name }),
  headRepositoryOwner: ({ session }) => userOf(nameParts(session.name).owner),
  id: ({ proposal }) => String(proposal.number),
  isDraft: ({ proposal }) => proposal.draft,
  latestReviews: async ({ detail }) => reviewsOf(await detail(), latestReviews((await detail()).notes)),
  mergeable: async (pull) => {
    if (pull.proposal.state !== "open") return "UNKNOWN";
    return (await failures(pull)).includes("merge") ? "CONFLICTING" : "MERGEABLE";
  },
  mergeCommit: ({ proposal }) => ifLanded(proposal, { oid: proposal.landed_as }),
  mergedAt: ({ proposal }) => ifLanded(proposal, timeOf(proposal.ended_at)),
  mergedBy: ({ proposal }) => ifLanded(proposal, userOf(proposal.ended_by ?? "")),
  mergeStateStatus: mergeState,
  number: ({ proposal }) => proposal.number,
  reviewDecision: ({ proposal }) => DECISIONS[proposal.review],
  reviews: async ({ detail }) =>
    reviewsOf(
      await detail(),
      (await detail()).notes.filter(({ kind }) => kind !== "comment"),
    ),
  state: ({ proposal }) => STATES[proposal.state],
  statusCheckRollup: async ({ proposal, checks }) =>
    (await checks()).map(({ name, state }) => ({
      __typename: "CheckRun",
      completedAt: timeOf(new Date().toISOString()),
      conclusion: CONCLUSIONS[state],
      detailsUrl: proposal.url,
      name,
      startedAt: timeOf(new Date().toISOString()),
      status: "COMPLETED",
      workflowName: "cosm",
    })),
  title: ({ proposal }) => proposal.title,
  updatedAt: ({ proposal }) => timeOf(proposal.updated_at),
  url: ({ proposal }) => proposal.url,
};
