import { readRevision } from "../../store/revisions.ts";
import type { Db, Tables } from "../../store/schema.ts";
import { describeRevision } from "../history/log.ts";
import { Code } from "../position.ts";
import type { Snapshot } from "../snapshot.ts";
import { stateOf, statesOf } from "../verification/states.ts";
import type { Note, Proposal, ProposalDetail } from "./answers.ts";
import type { ProposalFilter, Selector } from "./index.ts";
import { currentProposal, type ProposalRow, refreshed, urlOf, workOf } from "./rows.ts";
import { describeSubject } from "./subjects.ts";

export type NoteRow = Tables["proposal_notes"];

export function notesOf(db: Db, proposal: number): Promise<NoteRow[]> {
  return db.selectFrom("proposal_notes").selectAll().where("proposal", "=", proposal).orderBy("id").execute();
}

/** Each reviewer's last word counts. */
export function latestReviews<One extends Pick<Note, "kind" | "agent_id">>(notes: readonly One[]): One[] {
  return [...new Map(notes.filter(({ kind }) => kind !== "comment").map((note) => [note.agent_id, note])).values()];
}

/**
 * An approval holds for the files that it saw, so it outlasts a new name for the same
 * files, as a git commit gives; a request for changes holds until its reviewer approves.
 */
function verdictOf(
  notes: readonly NoteRow[],
  tree: string,
): Pick<Proposal, "review" | "approved_by" | "changes_requested_by"> {
  const last = latestReviews(notes);
  const approving = last
    .filter((note) => note.kind === "approval" && note.tree === tree)
    .map(({ agent_id }) => agent_id);
  const objecting = last.filter(({ kind }) => kind === "changes_requested").map(({ agent_id }) => agent_id);
  const otherwise = last.length > 0 ? "stale" : "none";
  const review = objecting.length > 0 ? "changes_requested" : approving.length > 0 ? "approved" : otherwise;
  return { review, approved_by: approving, changes_requested_by: objecting };
}

export async function describeProposal(snapshot: Snapshot, row: ProposalRow): Promise<Proposal> {
  const { target_revision: _, draft, landed_as, ended_at, ended_by, ...plain } = row;
  const head = await readRevision(snapshot.db, row.revision);
  return {
    ...plain,
    url: urlOf(snapshot, row.number),
    draft: draft === 1,
    git_commit: head.gitHash,
    landed_as: landed_as ?? undefined,
    ended_at: ended_at ?? undefined,
    ended_by: ended_by ?? undefined,
    verification: await stateOf(snapshot.db, head.tree),
    ...verdictOf(await notesOf(snapshot.db, row.number), head.tree),
  };
}

export async function describeNote(head: Code, row: NoteRow): Promise<Note> {
  const { proposal: _, tree, subject, ...plain } = row;
  if (subject !== null) return { ...plain, ...(await describeSubject(head, JSON.parse(subject))) };
  return { ...plain, outdated: row.kind !== "comment" && tree !== head.tree };
}

export async function listProposals(snapshot: Snapshot, filter: ProposalFilter): Promise<Proposal[]> {
  const { states, by, branch, target, draft, words = [], limit } = filter;
  const isWanted = (row: ProposalRow): boolean =>
    (by ?? row.agent_id) === row.agent_id &&
    (branch ?? row.branch) === row.branch &&
    (target ?? row.target) === row.target &&
    Number(draft ?? row.draft) === row.draft &&
    words.every((word) => `${row.title}\n${row.body}`.toLowerCase().includes(word.toLowerCase()));
  const all = snapshot.db.selectFrom("proposals").selectAll().where("state", "in", states).orderBy("number", "desc");
  const proposals: Proposal[] = [];
  for (const stored of await all.execute()) {
    if (proposals.length === limit) break;
    const row = await refreshed(snapshot, stored);
    if (isWanted(row)) proposals.push(await describeProposal(snapshot, row));
  }
  return proposals;
}

export async function detailOf(snapshot: Snapshot, { proposal }: Selector): Promise<ProposalDetail> {
  const row = await currentProposal(snapshot, proposal);
  const { head, base, own } = await workOf(snapshot.db, row);
  const code = Code.of(snapshot, head);
  const notes: Note[] = [];
  for (const note of await notesOf(snapshot.db, row.number)) notes.push(await describeNote(code, note));
  const states = await statesOf(
    snapshot.db,
    own.map(({ tree }) => tree),
  );
  const revisions = own.map((one) => ({ ...describeRevision(one), ...states(one.tree), git_commit: one.gitHash }));
  return { ...(await describeProposal(snapshot, row)), base: base.hash, revisions, notes };
}
