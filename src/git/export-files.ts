// Exporting to a branch that is checked out, whose files must move with it.
import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CosmError } from "../model/errors.ts";
import { git, tryGit } from "./program.ts";
import { HEADS, type RefUpdate } from "./refs.ts";
import type { Repository } from "./repository.ts";

interface Checkout {
  folder: string;
  /** A rebase has the branch, and would put it back. */
  isBusy?: boolean;
}

/** By branch, the folder that has it checked out. */
export async function checkoutsOf({ folder, commonDir }: Repository): Promise<Map<string, Checkout>> {
  const checkouts = new Map<string, Checkout>();
  for (const entry of (await git(folder, ["worktree", "list", "--porcelain"])).toString().split("\n\n")) {
    const [top, branch] = [/^worktree (.*)$/m.exec(entry)?.[1], /^branch (.*)$/m.exec(entry)?.[1]];
    if (top && branch) checkouts.set(branch, { folder: top });
  }
  for (const branch of branchesBeingRebased(commonDir)) checkouts.set(branch, { folder, isBusy: true });
  return checkouts;
}

function branchesBeingRebased(commonDir: string): string[] {
  const linked = join(commonDir, "worktrees");
  const gitDirs = [commonDir, ...(existsSync(linked) ? readdirSync(linked) : []).map((name) => join(linked, name))];
  return gitDirs
    .flatMap((gitDir) => ["rebase-merge", "rebase-apply"].map((state) => join(gitDir, state, "head-name")))
    .filter((file) => existsSync(file))
    .map((file) => readFileSync(file, "utf8").trim());
}

/** Brings the files of a clean checkout to the commit that its branch is about to move to, as git's `updateInstead` does. */
export async function updateCheckout(
  { folder, isBusy }: Checkout,
  { name, from, to }: RefUpdate,
  isOwn = false,
): Promise<void> {
  const refuse = (why: string, next: string): CosmError =>
    new CosmError(
      "in_use",
      `${name.slice(HEADS.length)} is checked out in ${folder}, ${why}`,
      `${next}, or write another branch: --as NAME`,
    );
  if (isOwn) throw refuse("which is this universe's own", "Commit there with cosm git commit");
  if (isBusy) throw refuse("which is in a rebase", "Finish that");
  const agrees = async (...args: string[]): Promise<boolean> => (await tryGit(folder, args)).status === 0;
  await tryGit(folder, ["update-index", "-q", "--refresh"]);
  const isStaged = from
    ? !(await agrees("diff-index", "--quiet", "--cached", from))
    : (await git(folder, ["ls-files"])).length > 0;
  // An export that was interrupted may have left the files ahead of the branch.
  if (isStaged && (await agrees("diff-index", "--quiet", "--cached", to))) return;
  if (isStaged || !(await agrees("diff-files", "--quiet")))
    throw refuse("which has uncommitted changes", "Commit or stash them");
  // Git would overwrite an ignored file without a word.
  const added = await git(
    folder,
    from
      ? ["diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", from, to]
      : ["ls-tree", "-r", "-z", "--name-only", to],
  );
  const inTheWay = added
    .toString()
    .split("\0")
    .find((path) => path && isFileAt(join(folder, path)));
  if (inTheWay) throw refuse(`where the untracked ${inTheWay} is in the way`, "Move it");
  const { status, stderr } = await tryGit(folder, ["read-tree", "-u", "-m", ...(from ? [from] : []), to]);
  if (status !== 0) throw refuse(`where git says: ${stderr.trim()}`, "Put that right");
}

function isFileAt(path: string): boolean {
  try {
    return !lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}
