// What git's own files say of a checkout. Every command asks, and starting git would cost more than most answers.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { systemCode } from "../../model/errors.ts";
import type { GitHead } from "../../universe/requests.ts";
import { askGit } from "./run.ts";

export interface GitCheckout {
  top: string;
  /** This checkout's own git folder, and the one that all worktrees share. */
  gitDir: string;
  commonDir: string;
}

const BRANCHES = "refs/heads/";
const MOST_SYMBOLIC_STEPS = 5;

/** Undefined where there is no such file. */
export function textIn(...path: string[]): string | undefined {
  try {
    return readFileSync(join(...path), "utf8");
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EISDIR", "EACCES"].includes(systemCode(error))) return undefined;
    throw error;
  }
}

/** Where a ref leads: the last name on the way, and the commit if there is one. */
function follow({ top, gitDir, commonDir }: GitCheckout, start: string): { name: string; hash?: string } {
  if (existsSync(join(commonDir, "reftable"))) {
    const name = askGit(top, ["symbolic-ref", "--quiet", start])?.trim() || start;
    return { name, hash: askGit(top, ["rev-parse", "--quiet", "--verify", start])?.trim() };
  }
  let name = start;
  for (let step = 0; step < MOST_SYMBOLIC_STEPS; step++) {
    const text = textIn(name === "HEAD" ? gitDir : commonDir, name)?.trim() ?? packed(commonDir, name);
    if (!text?.startsWith("ref:")) return { name, hash: /^[0-9a-f]{40,64}$/.exec(text ?? "")?.[0] };
    name = text.slice("ref:".length).trim();
  }
  return { name };
}

function packed(commonDir: string, name: string): string | undefined {
  const text = textIn(commonDir, "packed-refs") ?? "";
  const end = text.indexOf(` ${name}\n`);
  return end === -1 ? undefined : text.slice(text.lastIndexOf("\n", end) + 1, end);
}

export function readHead(checkout: GitCheckout): GitHead {
  const { name, hash } = follow(checkout, "HEAD");
  return { ref: name.startsWith(BRANCHES) ? name.slice(BRANCHES.length) : undefined, hash };
}

export function sameHead(left: GitHead | undefined, right: GitHead | undefined): boolean {
  return left?.ref === right?.ref && left?.hash === right?.hash;
}

/** The commit of a local branch. */
export function branchTip(checkout: GitCheckout, ref: string): string | undefined {
  return follow(checkout, BRANCHES + ref).hash;
}

/** The local branch that work ends up on: the remote's default, or one with a customary name. */
export function defaultBranch(checkout: GitCheckout): string | undefined {
  const ofRemote = follow(checkout, "refs/remotes/origin/HEAD").name.replace("refs/remotes/origin/", "");
  return [ofRemote, "main", "master"].find((ref) => ref !== "HEAD" && branchTip(checkout, ref));
}

const UNDER_WAY = [
  ["rebase-merge", "rebase"],
  ["rebase-apply/applying", "am"],
  ["rebase-apply", "rebase"],
  ["MERGE_HEAD", "merge"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
  ["BISECT_START", "bisect"],
] as const;

/** The git command that has stopped half way, and whose files these are until it ends. */
export function commandUnderWay({ gitDir }: GitCheckout): string | undefined {
  return UNDER_WAY.find(([file]) => existsSync(join(gitDir, file)))?.[1];
}

export function reflogBytes({ gitDir }: GitCheckout): number {
  return statSync(join(gitDir, "logs", "HEAD"), { throwIfNoEntry: false })?.size ?? 0;
}

/** The commits made here since the reflog had `bytes` bytes, oldest first. */
export function commitsMadeSince(checkout: GitCheckout, bytes: number): string[] {
  if (reflogBytes(checkout) <= bytes) return [];
  const added = readFileSync(join(checkout.gitDir, "logs", "HEAD")).toString("latin1", bytes);
  return [...added.matchAll(/^[0-9a-f]{40,64} ([0-9a-f]{40,64}) [^\t\n]*\tcommit\b/gm)].flatMap(
    ([, hash]) => hash ?? [],
  );
}

export interface Worktree {
  id: string;
  top: string;
  /** It is being made, or is on a disk that may be away. */
  isLocked: boolean;
}

/** The linked worktrees that git has not pruned. Their folders may be gone. */
export function linkedWorktrees({ commonDir }: GitCheckout): Worktree[] {
  const folder = join(commonDir, "worktrees");
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((id) => {
    const marker = textIn(folder, id, "gitdir")?.trim();
    const isLocked = existsSync(join(folder, id, "locked"));
    return marker ? [{ id, top: dirname(resolve(folder, id, marker)), isLocked }] : [];
  });
}
