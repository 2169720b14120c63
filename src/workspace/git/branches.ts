// Keeping up with the branches of git's that no checkout is on.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { branchTip, type GitCheckout, linkedWorktrees, readHead } from "../../git/checkout/refs.ts";
import { askGit } from "../../git/checkout/run.ts";
import type { MirrorOptions } from "../../git/mirror.ts";
import type { WorkspaceRecord } from "../../model/shapes.ts";
import type { GitBranch } from "../../universe/checkouts/index.ts";
import type { FollowAction } from "../../universe/requests.ts";
import type { Universe } from "../../universe/universe.ts";
import { readAttachment } from "../home.ts";

/** Following is nobody's doing, and so is never what an agent's `op undo` finds. */
export const GIT_AGENT = "git";
const WORKTREE_PREFIX = "worktree:";

/** How the names of this repository's worktrees start. On a server, other repositories have worktrees too. */
export function worktreePrefix({ commonDir }: GitCheckout): string {
  const site = readAttachment(join(commonDir, "cosm", "universe.db"))?.site;
  return site === undefined ? WORKTREE_PREFIX : `${site}:${WORKTREE_PREFIX}`;
}

/** Stands for a detached HEAD. No branch of git's can have a colon in its name. */
export const detachedRef = (workspace: string): string => `detached:${workspace.replace(WORKTREE_PREFIX, "")}`;

/** A command that finds more new commits than this takes only the newest, so as not to keep an agent waiting. */
const MOST_COMMITS = 200;

/** The revision that stands for a commit, which is brought in if it is new. */
export async function mirrorOf(
  universe: Universe,
  { top }: GitCheckout,
  hash: string,
  options: Omit<MirrorOptions, "tips"> = {},
): Promise<string> {
  const { mirrorCommits } = await import("../../git/mirror.ts");
  const { revisionOf } = await mirrorCommits(universe, top, { tips: [hash], most: MOST_COMMITS, ...options });
  return revisionOf.get(hash) ?? "";
}

export async function destinationOf(
  universe: Universe,
  checkout: GitCheckout,
  { ref, hash, near }: { ref: string; hash: string; near?: string },
  tracked: readonly GitBranch[],
): Promise<FollowAction> {
  const old = tracked.find((one) => one.ref === ref)?.gitHash ?? hash;
  const isForward = old === hash || askGit(checkout.top, ["merge-base", "--is-ancestor", old, hash]) !== undefined;
  return { type: "follow", ref, commit: await mirrorOf(universe, checkout, hash, { near }), isForward };
}

export function send(universe: Universe, action: FollowAction): Promise<unknown> {
  return universe.write({ agent: GIT_AGENT, requestId: randomUUID(), operation: "follow", action });
}

/** Deletes a branch that git has deleted. What was pending there is shelved, unless the trunk has it. */
async function dropBranch(
  universe: Universe,
  checkout: GitCheckout,
  { branch, ref, mirror }: GitBranch,
): Promise<void> {
  const { trunk } = await universe.info();
  const isUsed = (await universe.workspaces()).some((one) => one.branch === branch);
  if (branch === trunk || isUsed || !mirror || branchTip(checkout, ref)) return;
  const ofTrunk = (await universe.gitBranches()).find((one) => one.branch === trunk);
  const tip = ofTrunk && branchTip(checkout, ofTrunk.ref);
  await send(universe, {
    type: "follow",
    ref,
    commit: tip ? await mirrorOf(universe, checkout, tip) : mirror,
    isGone: true,
  });
}

/** Shelves what was pending in a worktree that is gone, so that it is not written into the next one on that branch. */
async function abandon(
  universe: Universe,
  checkout: GitCheckout,
  { workspace, branch }: WorkspaceRecord,
): Promise<void> {
  const tracked = await universe.gitBranches();
  const own = tracked.find((one) => one.branch === branch);
  const hash = own && branchTip(checkout, own.ref);
  const isShared = (await universe.workspaces()).some((one) => one.branch === branch && one.workspace !== workspace);
  if (hash && !isShared)
    await send(universe, {
      ...(await destinationOf(universe, checkout, { ref: own.ref, hash }, tracked)),
      isAbandoned: true,
    });
  await universe.forgetWorkspace({ name: workspace });
  if (own) await dropBranch(universe, checkout, own);
}

/** `replaced` is the name of a new worktree: one that is known by it is a removed one. */
export async function forgetRemovedWorktrees(
  universe: Universe,
  checkout: GitCheckout,
  replaced?: string,
): Promise<void> {
  const prefix = worktreePrefix(checkout);
  const worktrees = new Map(linkedWorktrees(checkout).map((one) => [prefix + one.id, one]));
  for (const record of (await universe.workspaces()).filter(({ workspace }) => workspace.startsWith(prefix))) {
    const worktree = record.workspace === replaced ? undefined : worktrees.get(record.workspace);
    // One that was moved by hand is known to git at its old place until it is repaired, and may be asking.
    const isAsking = worktree && join(checkout.commonDir, "worktrees", worktree.id) === checkout.gitDir;
    if (isAsking) continue;
    if (!worktree || (!worktree.isLocked && !existsSync(worktree.top) && !existsSync(record.path)))
      await abandon(universe, checkout, record);
    else if (!existsSync(record.path)) await universe.noteWorkspace({ ...record, path: worktree.top });
  }
}

/**
 * Forgets removed worktrees, then moves each branch that no checkout is on to where git has it, or deletes it as git
 * has. `wanted` are branches of git's to follow from now on. Git is started only for one that has moved.
 */
export async function tidyBranches(universe: Universe, checkout: GitCheckout, wanted: string[] = []): Promise<void> {
  await forgetRemovedWorktrees(universe, checkout);
  const tracked = await universe.gitBranches();
  const used = new Set((await universe.workspaces()).map(({ branch }) => branch));
  const idle = tracked.filter(({ branch }) => !used.has(branch));
  const untracked = wanted.filter((ref) => !tracked.some((one) => one.ref === ref));
  for (const { ref, mirror } of [...idle, ...untracked.map((one) => ({ ref: one, mirror: null }))]) {
    const hash = branchTip(checkout, ref);
    if (hash && (await universe.knownGitObjects({ hashes: [hash] }))[hash] !== mirror)
      await send(universe, await destinationOf(universe, checkout, { ref, hash }, tracked));
  }
  // A checkout that is away on a private branch may yet come back to its detached HEAD.
  const kept = (await universe.workspaces()).map(({ workspace }) => detachedRef(workspace));
  const isAway = (ref: string): boolean => kept.includes(ref) && readHead(checkout).ref === undefined;
  for (const branch of idle.filter(({ ref }) => !branchTip(checkout, ref) && !isAway(ref)))
    await dropBranch(universe, checkout, branch);
}
