// Making a git checkout a workspace: the first of a new universe, or one more of a universe that exists.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { branchTip, defaultBranch, type GitCheckout, readHead } from "../../git/checkout/refs.ts";
import { askGit } from "../../git/checkout/run.ts";
import { CosmError } from "../../model/errors.ts";
import type { Universe } from "../../universe/universe.ts";
import { standOnBranch } from "../follow.ts";
import type { Progress } from "../init.ts";
import type { Ledger } from "../ledger.ts";
import { forgetRemovedWorktrees, mirrorOf, WORKTREE_PREFIX } from "./branches.ts";

/** Undefined before the first commit, and where git cannot be run. */
export function headCommit(checkout: GitCheckout): string | undefined {
  const { hash } = readHead(checkout);
  return hash && askGit(checkout.top, ["cat-file", "-e", hash]) !== undefined ? hash : undefined;
}

/** Gives a new universe its trunk: git's default branch, as far back as where HEAD left it. */
export async function startFromGit(
  universe: Universe,
  checkout: GitCheckout,
  hash: string,
  { agent, name, onProgress }: { agent: string; name: string; onProgress?: Progress },
): Promise<void> {
  const ref = defaultBranch(checkout) ?? readHead(checkout).ref ?? "main";
  const tip = branchTip(checkout, ref) ?? hash;
  const fork = askGit(checkout.top, ["merge-base", tip, hash])?.trim() ?? tip;
  const near = await mirrorOf(universe, checkout, fork, { most: 0, onProgress });
  const revision = await mirrorOf(universe, checkout, tip, { near, onProgress });
  const request = { agent, requestId: randomUUID(), name, trunk: ref, revision };
  await universe.createFromRevision(request, (done, total) => onProgress?.("Resolving", done, total));
  await universe.trackBranch({ branch: ref, ref, mirror: revision });
}

/** Names the workspace, and bases it on what git has checked out. Its first look at git then puts it on its branch. */
export async function standOnHead(
  ledger: Ledger,
  universe: Universe,
  checkout: GitCheckout,
  isRestore: boolean,
): Promise<void> {
  const { facts } = ledger;
  const [{ trunk }, records, { ref }] = [await universe.info(), await universe.workspaces(), readHead(checkout)];
  const isLinked = checkout.gitDir !== checkout.commonDir;
  const known = records.find(({ workspace, path }) => path === facts.root && !workspace.startsWith(WORKTREE_PREFIX));
  if (isLinked) await forgetRemovedWorktrees(universe, checkout, WORKTREE_PREFIX + basename(checkout.gitDir));
  const tracked = await universe.gitBranches();
  const isTaken = !isRestore && records.some(({ workspace, path }) => workspace === trunk && existsSync(path));
  const ownName = isTaken ? `checkout:${basename(facts.root)}` : trunk;
  facts.name = known?.workspace ?? (isLinked ? WORKTREE_PREFIX + basename(checkout.gitDir) : ownName);
  facts.branch = tracked.find((one) => one.ref === ref)?.branch ?? trunk;
  const hash = headCommit(checkout);
  // A checkout that was a workspace before has had its pending revisions on disk.
  if (known || isRestore || (!hash && !isLinked)) return standOnBranch(ledger, universe, { writesMissing: isRestore });
  if (!hash) {
    const hint = "Make its first commit, and check that git is on the PATH.";
    throw new CosmError("no_universe", `git has no commit for the worktree at ${facts.root}`, hint);
  }
  await standOnBranch(ledger, universe, { revision: await mirrorOf(universe, checkout, hash), writesMissing: false });
  if (tracked.length > 0) facts.git = { branch: facts.branch };
}
