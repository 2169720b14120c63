// Turning pending revisions into git commits.
import {
  advance,
  hasStaged,
  isCheckedOut,
  makeCommits,
  type NewCommit,
  planStaging,
} from "../../git/checkout/commit.ts";
import { branchTip, type GitCheckout, readHead, sameHead } from "../../git/checkout/refs.ts";
import { askGit } from "../../git/checkout/run.ts";
import { openRepository } from "../../git/repository.ts";
import { writeHistory } from "../../git/write-history.ts";
import { writeTree } from "../../git/write-objects.ts";
import { unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { brief, shellWord, someOf } from "../../model/text.ts";
import type { PendingRevision } from "../../universe/checkouts/index.ts";
import { commitMessageOf } from "../../universe/mirror/trailers.ts";
import type { Universe } from "../../universe/universe.ts";
import { assertNotSyncing } from "../conflicts.ts";
import type { Ledger } from "../ledger.ts";
import { checkoutOf } from "../location.ts";
import type { Workspace } from "../workspace.ts";
import { assertGitIsIdle, followsGit } from "./noticing.ts";
import { catchUpWithGit } from "./worktrees.ts";

export interface CommitOptions {
  per: "revision" | "run" | "all";
  /** In place of the intents. */
  message?: string;
  prompts?: boolean;
  dryRun?: boolean;
  /** A branch of git's that no worktree has checked out, instead of this checkout's. */
  branch?: string;
}

export interface Committed {
  branch: string;
  /** A dry run makes no commit, and so gives no hash. */
  commits: { commit?: string; message: string; revisions: string[] }[];
}

interface Planned {
  message: string;
  revisions: PendingRevision[];
  /** It ends in a commit that was pushed here, which others have, and which is therefore not made anew. */
  pushed?: string;
}

/** Runs that took turns give a commit for each turn: a commit is a state that the branch really had. */
function planOf(pending: readonly PendingRevision[], { per, message, prompts }: CommitOptions): Planned[] {
  const pushed = pending.slice(0, pending.findLastIndex(({ gitHash }) => gitHash) + 1);
  const last = pushed.at(-1);
  const groups: PendingRevision[][] = [];
  const runOf = (one: PendingRevision | undefined): string => JSON.stringify(one?.run_id ?? [one?.agent_id]);
  for (const revision of pending.slice(pushed.length)) {
    const group = groups.at(-1);
    const joins = per === "all" || (per === "run" && runOf(group?.at(-1)) === runOf(revision));
    if (group && joins) group.push(revision);
    else groups.push([revision]);
  }
  const made = groups
    .filter((group) => group.some(({ merged }) => merged) || group[0]?.treeBefore !== group.at(-1)?.tree)
    .map((revisions) => ({ revisions, message: commitMessageOf(revisions, { prompts, message }) }));
  return last ? [{ revisions: pushed, message: last.intent, pushed: last.gitHash }, ...made] : made;
}

async function writeCommits(universe: Universe, top: string, revisions: string[]): Promise<void> {
  const repository = await openRepository(top);
  await writeHistory(universe, repository, await universe.planGitCommits({ format: repository.format, revisions }), []);
}

async function writePushed(
  universe: Universe,
  top: string,
  old: string | undefined,
  { revisions, pushed = "" }: Planned,
): Promise<string> {
  await writeCommits(
    universe,
    top,
    revisions.slice(-1).map(({ revision }) => revision),
  );
  if (old === undefined || askGit(top, ["merge-base", "--is-ancestor", old, pushed]) !== undefined) return pushed;
  throw new CosmError(
    "conflict",
    `The pushed commit ${brief(pushed)} does not follow git's`,
    `Merge it with git: git merge ${pushed}`,
  );
}

async function commitsOf(universe: Universe, top: string, old: string | undefined, plan: Planned[]): Promise<string[]> {
  const kept = plan[0]?.pushed ? [await writePushed(universe, top, old, plan[0])] : [];
  const commits: NewCommit[] = [];
  // What was landed may have been committed in another repository.
  const absent = plan
    .flatMap(({ revisions }) => revisions)
    .filter(({ merged }) => merged && askGit(top, ["cat-file", "-e", merged]) === undefined)
    .flatMap(({ parents }) => parents.slice(1));
  if (absent.length > 0) await writeCommits(universe, top, absent);
  for (const { revisions, message } of plan.slice(kept.length)) {
    const tree = await writeTree(universe, top, revisions.at(-1)?.revision ?? "");
    commits.push({ tree, message, merged: unique(revisions.flatMap(({ merged }) => merged ?? [])) });
  }
  return [...kept, ...(await makeCommits(top, kept[0] ?? old, commits))];
}

function answerOf(branch: string, plan: readonly Planned[], hashes: readonly string[]): Committed {
  const commits = plan.map(({ message, revisions }, at) => ({
    commit: hashes[at],
    message,
    revisions: revisions.map(({ revision }) => revision),
  }));
  return { branch, commits };
}

function assertReady(ledger: Ledger, checkout: GitCheckout): void {
  const { facts } = ledger;
  assertGitIsIdle(ledger);
  assertNotSyncing(ledger);
  if (!followsGit(facts)) {
    const hint = facts.git ? `Land this branch, then: cosm switch ${shellWord(facts.git.branch)}` : "Install git.";
    throw new CosmError("invalid", `${facts.branch} is not the branch that git has checked out`, hint);
  }
  if (!sameHead(facts.git?.head, readHead(checkout)))
    throw new CosmError("conflict", "git has moved HEAD meanwhile", "No commit was added. Try again.");
  const behind = ledger.behind().map(({ path }) => path);
  if (behind.length > 0)
    throw new CosmError(
      "conflict",
      `${someOf(behind)} could not follow the revisions`,
      "Bring that up to date: cosm sync",
    );
}

async function commitHere(workspace: Workspace, checkout: GitCheckout, options: CommitOptions): Promise<Committed> {
  const { universe } = workspace;
  const work = async (ledger: Ledger): Promise<Committed> => {
    assertReady(ledger, checkout);
    const { branch, revision, git } = ledger.facts;
    const pending = await universe.pendingRevisions({ branch });
    // What the checkout has not taken in is not on disk, where git would see it as undone.
    const plan = planOf(pending.slice(0, pending.findIndex((one) => one.revision === revision) + 1), options);
    const old = git?.head?.hash;
    const hashes = options.dryRun ? [] : await commitsOf(universe, checkout.top, old, plan);
    const tip = hashes.at(-1);
    if (tip) {
      const earlier: string[] = [];
      if (hasStaged(checkout.top))
        for (const one of plan.flatMap(({ revisions }) => revisions))
          earlier.push(await writeTree(universe, checkout.top, one.revision));
      const staging = await planStaging(checkout.top, old, tip, earlier);
      assertReady(ledger, checkout);
      await advance(checkout.top, { ref: "HEAD", old, tip, staging });
    }
    return answerOf(branch, plan, hashes);
  };
  const committed = await workspace.current(work, { startsFromGit: true });
  await workspace.current(async () => {});
  return committed;
}

async function commitElsewhere(
  workspace: Workspace,
  checkout: GitCheckout,
  branch: string,
  options: CommitOptions,
): Promise<Committed> {
  const { universe } = workspace;
  await catchUpWithGit(workspace, [branch]);
  const tracked = (await universe.gitBranches()).find((one) => one.branch === branch);
  const old = tracked && branchTip(checkout, tracked.ref);
  if (!old) throw new CosmError("not_found", `git has no branch named ${branch}`, "List them: git branch");
  const ref = `refs/heads/${tracked.ref}`;
  if (await isCheckedOut(checkout.top, ref))
    throw new CosmError(
      "in_use",
      `Another worktree has ${branch} checked out`,
      "There, run cosm sync and cosm git commit.",
    );
  if ((await universe.knownGitObjects({ hashes: [old] }))[old] !== tracked.mirror)
    throw new CosmError(
      "conflict",
      `git has moved ${branch} since cosm last followed it`,
      "Check it out, and try again there.",
    );
  const plan = planOf(await universe.pendingRevisions({ branch }), options);
  const hashes = options.dryRun ? [] : await commitsOf(universe, checkout.top, old, plan);
  const tip = hashes.at(-1);
  if (tip) await advance(checkout.top, { ref, old, tip });
  await catchUpWithGit(workspace);
  return answerOf(branch, plan, hashes);
}

export async function commitToGit(workspace: Workspace, options: CommitOptions): Promise<Committed> {
  const checkout = checkoutOf(workspace.location);
  if (!checkout) {
    const hint = "Run it in the checkout that the work has landed in. To write to another repository: cosm git export";
    throw new CosmError(
      "invalid",
      `${workspace.location.root} is not the top of a git checkout that cosm follows`,
      hint,
    );
  }
  const { branch } = options;
  const isHere = branch === undefined || branch === (await workspace.current(async ({ facts }) => facts.branch));
  return isHere ? commitHere(workspace, checkout, options) : commitElsewhere(workspace, checkout, branch, options);
}
