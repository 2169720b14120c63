// Making a git checkout a workspace: the first of a new universe, or one more of a universe that exists.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { branchTip, defaultBranch, type GitCheckout, readHead } from "../../git/checkout/refs.ts";
import { askGit } from "../../git/checkout/run.ts";
import { CosmError } from "../../model/errors.ts";
import { siteIn } from "../../remote/protocol.ts";
import type { Universe } from "../../universe/universe.ts";
import { standOnBranch } from "../follow.ts";
import type { Progress } from "../init.ts";
import type { Ledger } from "../ledger.ts";
import { detachedRef, forgetRemovedWorktrees, mirrorOf, send, worktreePrefix } from "./branches.ts";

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

/** A guest never stands on the trunk, even for its first look at git: leaving a branch can rewrite it. */
async function giveBranch(universe: Universe, checkout: GitCheckout, ref: string, hash: string): Promise<void> {
  if ((await universe.gitBranches()).some((one) => one.ref === ref)) return;
  const near = await universe.revisionOf({ revision: "HEAD" });
  await send(universe, { type: "follow", ref, commit: await mirrorOf(universe, checkout, hash, { near }) });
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
  const prefix = worktreePrefix(checkout);
  const known = records.find(
    ({ workspace, path }) => path === facts.root && !workspace.startsWith(prefix) && siteIn(workspace) === facts.site,
  );
  if (isLinked) await forgetRemovedWorktrees(universe, checkout, prefix + basename(checkout.gitDir));
  const isTaken = !isRestore && records.some(({ workspace, path }) => workspace === trunk && existsSync(path));
  const ownName = facts.site ? `${facts.site}:checkout` : isTaken ? `checkout:${basename(facts.root)}` : trunk;
  facts.name = known?.workspace ?? (isLinked ? prefix + basename(checkout.gitDir) : ownName);
  const hash = headCommit(checkout);
  const ownRef = facts.site ? (ref ?? detachedRef(facts.name)) : ref;
  if (facts.site && ownRef && hash) await giveBranch(universe, checkout, ownRef, hash);
  const tracked = await universe.gitBranches();
  facts.branch = tracked.find((one) => one.ref === ownRef)?.branch ?? trunk;
  if (facts.site) facts.git = { branch: facts.branch };
  // A checkout that was a workspace before has had its pending revisions on disk.
  if (known || isRestore || (!hash && !isLinked)) return standOnBranch(ledger, universe, { writesMissing: isRestore });
  if (!hash) {
    const hint = "Make its first commit, and check that git is on the PATH.";
    throw new CosmError("no_universe", `git has no commit for the worktree at ${facts.root}`, hint);
  }
  await standOnBranch(ledger, universe, { revision: await mirrorOf(universe, checkout, hash), writesMissing: false });
  if (tracked.length > 0) facts.git = { branch: facts.branch };
}
