// Keeping up with the branches of git's that no checkout is on.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { branchTip, type GitCheckout, linkedWorktrees } from "../../git/checkout/refs.ts";
import { askGit } from "../../git/checkout/run.ts";
import type { MirrorOptions } from "../../git/mirror.ts";
import type { GitBranch } from "../../universe/checkouts/index.ts";
import type { FollowAction } from "../../universe/requests.ts";
import type { Universe } from "../../universe/universe.ts";

/** Following is nobody's doing, and so is never what an agent's `op undo` finds. */
export const GIT_AGENT = "git";
export const WORKTREE_PREFIX = "worktree:";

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

async function forgetRemovedWorktrees(universe: Universe, checkout: GitCheckout): Promise<void> {
  const worktrees = new Map(linkedWorktrees(checkout).map((one) => [WORKTREE_PREFIX + one.id, one]));
  for (const record of (await universe.workspaces()).filter(({ workspace }) => workspace.startsWith(WORKTREE_PREFIX))) {
    const worktree = worktrees.get(record.workspace);
    if (!worktree || (!worktree.isLocked && !existsSync(worktree.top)))
      await universe.forgetWorkspace({ name: record.workspace });
    else if (!existsSync(record.path)) await universe.noteWorkspace({ ...record, path: worktree.top });
  }
}

/**
 * Forgets removed worktrees, then moves each branch that no checkout is on to where git has it, or deletes it as git
 * has. `wanted` are branches of git's to follow from now on. Git is started only for one that has moved.
 */
export async function tidyBranches(universe: Universe, checkout: GitCheckout, wanted: string[] = []): Promise<void> {
  await forgetRemovedWorktrees(universe, checkout);
  const { trunk } = await universe.info();
  const tracked = await universe.gitBranches();
  const used = new Set((await universe.workspaces()).map(({ branch }) => branch));
  const idle = tracked.filter(({ branch }) => !used.has(branch));
  const send = (action: FollowAction): Promise<unknown> =>
    universe.write({ agent: GIT_AGENT, requestId: randomUUID(), operation: "follow", action });
  const untracked = wanted.filter((ref) => !tracked.some((one) => one.ref === ref));
  for (const { ref, mirror } of [...idle, ...untracked.map((one) => ({ ref: one, mirror: null }))]) {
    const hash = branchTip(checkout, ref);
    if (hash && (await universe.knownGitObjects({ hashes: [hash] }))[hash] !== mirror)
      await send(await destinationOf(universe, checkout, { ref, hash }, tracked));
  }
  const ofTrunk = tracked.find(({ branch }) => branch === trunk);
  const tip = ofTrunk && branchTip(checkout, ofTrunk.ref);
  for (const { branch, ref, mirror } of idle) {
    if (branch === trunk || !mirror || branchTip(checkout, ref)) continue;
    await send({ type: "follow", ref, commit: tip ? await mirrorOf(universe, checkout, tip) : mirror, isGone: true });
  }
}
