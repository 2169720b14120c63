// Following a checkout to where git has taken it. No file is written: git has done that.
import { randomUUID } from "node:crypto";
import { branchTip, commitsMadeSince, defaultBranch, type GitCheckout, reflogBytes } from "../../git/checkout/refs.ts";
import { askGit } from "../../git/checkout/run.ts";
import { sameEntry } from "../../model/files.ts";
import type { GitBranch } from "../../universe/checkouts/index.ts";
import type { FollowAction, GitHead, Standpoint } from "../../universe/requests.ts";
import type { Universe } from "../../universe/universe.ts";
import { actOnReceipt, isRevisionKnown, standOnBranch } from "../follow.ts";
import type { Ledger } from "../ledger.ts";
import { unrecordedFile } from "../workspace.ts";
import { destinationOf, detachedRef, forgetRemovedWorktrees, GIT_AGENT, mirrorOf, tidyBranches } from "./branches.ts";
import type { Forms } from "./forms.ts";
import { followsGit, needsFollowing, shelfSuspects } from "./noticing.ts";

/** Of the commits made since the last command, how many are searched for what was pending. */
const MOST_VISITED = 20;

/** `isForced` makes a universe from before cosm followed git start from HEAD's commit now, and not once git moves. */
export async function followGit(
  ledger: Ledger,
  universe: Universe,
  forms: Forms,
  head: GitHead,
  isForced = false,
): Promise<void> {
  const { facts } = ledger;
  const { checkout } = forms;
  if (askGit(checkout.top, ["rev-parse", "--git-dir"]) === undefined) {
    const message = "git cannot be run here, so cosm does not follow it: what git changes shows as unrecorded work";
    if (facts.git) ledger.notices.push({ code: "no_git", message });
    return;
  }
  facts.userIgnoreFile = forms.settings.userIgnoreFile;
  if (!facts.git) {
    await link(ledger, universe, checkout, head);
    if (!followsGit(facts) || (!isForced && !(await needsFollowing(ledger, universe, head)))) return;
  }
  await forgetRemovedWorktrees(universe, checkout);
  await renameWithGit(ledger, universe, checkout, head);
  if (facts.git && head.hash === undefined) facts.git.head = head;
  if (head.hash !== undefined) await moveTo(ledger, universe, checkout, { ...head, hash: head.hash });
  ledger.save();
}

/** Makes the trunk stand for a branch of git's. It keeps its name, its head and all its revisions. */
async function link(ledger: Ledger, universe: Universe, checkout: GitCheckout, head: GitHead): Promise<void> {
  const { facts } = ledger;
  const { trunk } = await universe.info();
  const tracked = await universe.gitBranches();
  const logBytes = reflogBytes(checkout);
  facts.git = { branch: tracked.some(({ branch }) => branch === facts.branch) ? facts.branch : trunk, logBytes };
  if (tracked.some(({ branch }) => branch === trunk)) return;
  const ref = defaultBranch(checkout) ?? head.ref ?? trunk;
  const tip = branchTip(checkout, ref) ?? head.hash;
  const commit = tip && (await mirrorOf(universe, checkout, tip, { most: 0, near: facts.revision }));
  await universe.trackBranch({ branch: trunk, ref, mirror: commit ?? null });
  facts.git = { branch: trunk, head: { ref, hash: tip }, commit, logBytes };
}

/** Before the first commit a branch is nothing but HEAD's name for it. After that, its reflog tells of `git branch -m`. */
function wasRenamed(checkout: GitCheckout, { ref: old, mirror }: GitBranch, ref: string): boolean {
  if (branchTip(checkout, old)) return false;
  const reflog = askGit(checkout.top, ["reflog", "show", "--format=%gs", `refs/heads/${ref}`, "--"]);
  return mirror === null || (reflog ?? "").includes(`renamed refs/heads/${old} to `);
}

async function renameWithGit(ledger: Ledger, universe: Universe, checkout: GitCheckout, head: GitHead): Promise<void> {
  const { facts } = ledger;
  const [old, ref] = [facts.git?.head?.ref, head.ref];
  let tracked = await universe.gitBranches();
  const left = tracked.find((one) => one.ref === old);
  if (left && ref && !tracked.some((one) => one.ref === ref) && wasRenamed(checkout, left, ref)) {
    await universe.trackBranch({ branch: left.branch, ref, mirror: left.mirror, renames: true });
    tracked = await universe.gitBranches();
  }
  if (!facts.git || tracked.some(({ branch }) => branch === facts.branch)) return;
  facts.branch = tracked.find((one) => one.ref === ref)?.branch ?? (await universe.info()).trunk;
  facts.git.branch = facts.branch;
}

async function moveTo(
  ledger: Ledger,
  universe: Universe,
  checkout: GitCheckout,
  head: GitHead & { hash: string },
): Promise<void> {
  const { facts } = ledger;
  if (!(await isRevisionKnown(ledger, universe))) await standOnBranch(ledger, universe, { writesMissing: false });
  const logBytes = reflogBytes(checkout);
  const tracked = await universe.gitBranches();
  const ref = head.ref ?? detachedRef(facts.name);
  const visited = await visitedCommits(ledger, universe, checkout, tracked);
  const action: FollowAction = {
    ...(await destinationOf(universe, checkout, { ref, hash: head.hash, near: facts.revision }, tracked)),
    workspace: facts.name,
    head,
    visited,
    seatsIndex: checkout.gitDir === checkout.commonDir,
  };
  const at = await standpointFor(ledger, universe, action.commit);
  facts.request = randomUUID();
  ledger.save();
  const record = { workspace: facts.name, branch: facts.branch, path: facts.root, agent_id: "" };
  await universe.noteWorkspace(record);
  const receipt = await universe.write({ agent: GIT_AGENT, requestId: facts.request, operation: "follow", at, action });
  await actOnReceipt(ledger, universe, receipt);
  ledger.notices.push(...receipt.warnings);
  ledger.scan();
  Object.assign(facts.git ?? {}, { logBytes, examined: await shelfSuspects(ledger, universe) });
  await tidyBranches(universe, checkout);
}

/** Work may have been committed on a branch that the checkout has left again. */
async function visitedCommits(
  { facts }: Ledger,
  universe: Universe,
  checkout: GitCheckout,
  tracked: readonly GitBranch[],
): Promise<string[]> {
  if (facts.revision === facts.git?.commit && (await universe.shelved()).length === 0) return [];
  const left = tracked.find(({ branch }) => branch === facts.branch);
  const tip = left && branchTip(checkout, left.ref);
  const made = commitsMadeSince(checkout, facts.git?.logBytes ?? Number.POSITIVE_INFINITY).slice(-MOST_VISITED);
  const revisions: string[] = [];
  for (const hash of new Set([...made, ...(tip && tip !== left.gitHash ? [tip] : [])])) {
    // The reflog may outlive a commit.
    if (askGit(checkout.top, ["cat-file", "-e", hash]) !== undefined)
      revisions.push(await mirrorOf(universe, checkout, hash, { near: facts.revision }));
  }
  return revisions;
}

/** After a checkout thousands of files may differ. Those that are the new commit's are stored, and are not read again. */
async function standpointFor(ledger: Ledger, universe: Universe, commit: string): Promise<Standpoint> {
  const { branch, revision } = ledger.facts;
  const { settings } = await universe.info();
  const changes = await universe.changedFiles({ from: revision, to: commit });
  const committed = new Map(changes.map(({ path, after }) => [path, after]));
  const files = ledger
    .all()
    .filter(({ wanted, base, disk }) => !sameEntry(disk, wanted) || !sameEntry(base, wanted))
    .map(({ path, base, disk }) =>
      sameEntry(disk, committed.get(path))
        ? { path, base, entry: disk }
        : unrecordedFile(ledger, path, "all", settings),
    );
  return { branch, revision, files };
}
