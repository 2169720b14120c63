// What gh does to branches: cosm's own, git's in the same checkout, or those of a git clone of the universe.
import { git } from "../../git/program.ts";
import { CosmError } from "../../model/errors.ts";
import { shellWord } from "../../model/text.ts";
import { acting } from "../../operations/common.ts";
import { gitCommit } from "../../operations/git-checkout.ts";
import { goToBranch } from "../../operations/proposal-branches.ts";
import { sync } from "../../operations/teamwork.ts";
import type { Proposal } from "../../universe/proposals/answers.ts";
import { usageError } from "./command.ts";
import type { Session } from "./session.ts";

export async function checkOut(session: Session, branch: string, detach = false): Promise<void> {
  const { agent, cwd, universe, workspace, place } = session;
  if (workspace) return void (await goToBranch({ agent, cwd, universe, workspace }, branch, detach));
  if (place.relation !== "origin")
    throw usageError("A checkout needs a folder of that universe", "Run it in one, without --repo.");
  await git(cwd, ["fetch", "origin"]);
  await git(cwd, detach ? ["switch", "--detach", `origin/${branch}`] : ["switch", "--end-of-options", branch]);
  await git(cwd, ["merge", "--ff-only", `origin/${branch}`]);
}

async function refOf({ universe }: Session, branch: string): Promise<string | undefined> {
  return (await universe.gitBranches()).find((one) => one.branch === branch)?.ref;
}

/**
 * Git's branch may go only once git's target has its commits. gh pulls the target at this point, so moving that ref is
 * asked for; committing other agents' pending revisions is not.
 */
async function commitLanding(session: Session, { target, landed_as }: Proposal): Promise<void> {
  const pending = await session.universe.pendingRevisions({ branch: target });
  if (pending.length === 0) return;
  if (pending.some(({ revision }) => revision !== landed_as))
    throw new CosmError(
      "unlanded",
      `${target} has other revisions that git lacks`,
      "Commit them there: cosm git commit",
    );
  if ((await session.currentBranch()) === target) await session.run(sync, {});
  await session.run(gitCommit, { branch: target });
}

async function deleteEverywhere(session: Session, proposal: Proposal): Promise<void> {
  const { universe, cwd, place } = session;
  const { branch, target, state, revision, landed_as } = proposal;
  const ref = await refOf(session, branch);
  const isOfCheckout = ref !== undefined && session.workspace?.location.git !== undefined;
  if (![revision, landed_as].includes(await universe.revisionOf({ revision: "HEAD", branch })))
    throw new CosmError("unlanded", "it has moved since the proposal ended", "Look at what it has gained.");
  if (isOfCheckout && state === "landed") await commitLanding(session, proposal);
  if ((await session.currentBranch()) === branch) await checkOut(session, target);
  if (isOfCheckout) {
    await git(cwd, ["branch", "-D", "--end-of-options", ref]);
    return;
  }
  await universe.deleteBranch({ ...acting(session), name: branch, force: true });
  // Git's own check keeps a local branch with commits that were never pushed.
  if (place.relation === "origin" && (await git(cwd, ["branch", "--list", branch])).length > 0)
    await git(cwd, ["branch", "-d", "--end-of-options", branch]);
}

/** The proposal has ended by now, so a branch that must stay is news and not a failure. */
export async function deleteBranch(session: Session, number: number): Promise<string> {
  const proposal = await session.proposal(String(number));
  if (!(await session.universe.branches()).some(({ branch }) => branch === proposal.branch))
    return `! The branch ${proposal.branch} is already deleted`;
  try {
    await deleteEverywhere(session, proposal);
    return `✓ Deleted branch ${proposal.branch}`;
  } catch (error) {
    if (!(error instanceof CosmError)) throw error;
    return `! Kept branch ${shellWord(proposal.branch)}: ${error.message}\n  ${error.hint}`;
  }
}
