// A protected trunk takes only approved proposals, and a verified one only landings on which the gates have passed.
import { CosmError } from "../../model/errors.ts";
import { shellWord } from "../../model/text.ts";

import { readRevision } from "../../store/revisions.ts";
import type { BranchMove } from "../operation-log.ts";
import { latestReviews, notesOf } from "../proposals/describe.ts";
import { partiesTo } from "../proposals/parties.ts";
import { openProposals, type ProposalRow, refreshed, workOf } from "../proposals/rows.ts";
import type { Snapshot } from "../snapshot.ts";
import { assertProven } from "../verification/evidence.ts";
import type { Step } from "./step.ts";

/** A sub-agent, or an agent that is named under a person's token, is not independent of its parent. */
export const familyOf = (agent: string): string => agent.split("/", 1)[0] ?? agent;

const protectedError = (trunk: string, why: string, hint: string): CosmError =>
  new CosmError("protected", `${trunk} is protected, and ${why}`, hint);

/** Why this proposal may not land on a protected trunk, if it may not. */
export async function lackOfApproval({ db }: Snapshot, row: ProposalRow): Promise<string | undefined> {
  const reviews = latestReviews(await notesOf(db, row.number));
  const objectors = reviews.filter(({ kind }) => kind === "changes_requested").map(({ agent_id }) => agent_id);
  if (objectors.length > 0) return `${objectors.join(", ")} asked for changes to proposal #${row.number}`;
  if (row.draft) return `proposal #${row.number} is a draft`;
  const work = await workOf(db, row);
  const { head, base } = work;

  const authors = new Set((await partiesTo(db, row, work)).map(familyOf));
  for (const { agent_id, tree, revision } of reviews) {
    if (tree !== head.tree || authors.has(familyOf(agent_id))) continue;
    // The same files on a newer base would take back what has landed since, which the reviewer never saw.
    if ((await workOf(db, { ...row, revision })).base.tree === base.tree) return undefined;
  }
  return `proposal #${row.number} has no approval of its present work from someone who had no part in it`;
}

const movesTrunk = ({ trunk }: Snapshot, { branch, recording, moveTo, following }: Step): boolean =>
  branch === trunk && !following && Boolean(recording || moveTo);

/**
 * Call before the step is applied, in the transaction that applies it. Evidence comes `later` for a dry run, and for a
 * batch, which is held to it as a whole.
 */
export async function assertApproved(snapshot: Snapshot, step: Step, evidence?: "later"): Promise<void> {
  const { settings, trunk } = snapshot;
  if (!movesTrunk(snapshot, step)) return;
  if (settings["trunk.protected"]) await assertReviewed(snapshot, step);
  if (!settings["trunk.verified"]) return;
  if (!step.landing || !step.recording) {
    const hint = "Work on a branch, and land it: cosm switch -c NAME, cosm commit -m INTENT, cosm land";
    throw protectedError(trunk, "takes only landings on which the gates have passed", hint);
  }
  if (evidence === "later") return;
  const { tree } = await readRevision(snapshot.db, step.heads.get(trunk) ?? "");
  await assertProven(snapshot, step.recording.revision.tree, tree);
}

async function assertReviewed(snapshot: Snapshot, { landing }: Step): Promise<void> {
  const { db, trunk } = snapshot;
  if (!landing) {
    const hint = "Work on a branch, and propose it: cosm switch -c NAME, cosm commit -m INTENT, cosm proposal create";
    throw protectedError(trunk, "takes only approved proposals", hint);
  }
  const row = (await openProposals(db)).find((one) => one.branch === landing.branch && one.target === trunk);
  if (!row)
    throw protectedError(
      trunk,
      `${landing.branch} is not proposed onto it`,
      `Propose it: cosm proposal create ${shellWord(landing.branch)}`,
    );
  const lack = await lackOfApproval(snapshot, await refreshed(snapshot, row));
  if (lack) throw protectedError(trunk, lack, `Have it reviewed: cosm proposal approve ${row.number}`);
}

/** Git may give what has landed a commit, but may not bring the trunk other files. */
export async function assertOnlyRenamed(snapshot: Snapshot, moves: readonly BranchMove[]): Promise<void> {
  const { db, trunk, settings } = snapshot;
  const [from, to] = [
    moves.find(({ branch }) => branch === trunk)?.from,
    moves.findLast(({ branch }) => branch === trunk)?.to,
  ];
  if (!from || !to || (await readRevision(db, from)).tree === (await readRevision(db, to)).tree) return;
  const hint = settings["trunk.protected"]
    ? "Move git's commits to a branch, and propose it: git switch -c NAME, cosm proposal create"
    : "Move git's commits to a branch, and land it: git switch -c NAME, cosm land";
  throw protectedError(trunk, "git has changed its files in this checkout", hint);
}
