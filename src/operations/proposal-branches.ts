// The branches that an operation on proposals is about. Beside git, they may have moved since cosm last looked.
import { CosmError } from "../model/errors.ts";
import { switchBranch } from "../workspace/sync.ts";
import type { Contexts } from "./operation.ts";

type Context = Contexts["universe"];

export async function currentBranch({ workspace }: Context): Promise<string> {
  if (workspace) return workspace.current(async ({ facts }) => facts.branch);
  throw new CosmError("usage", "Name the proposal or its branch", "List them: cosm proposal list");
}

/** `wanted` is asked only beside git. */
export async function catchUp(
  { workspace, universe }: Context,
  wanted: () => Promise<{ branch: string; target?: string }[]>,
): Promise<void> {
  await workspace?.current(async () => {});
  if (!workspace || (await universe.gitBranches()).length === 0) return;
  const branches = (await wanted()).flatMap(({ branch, target = branch }) => [branch, target]);
  await (await import("../workspace/git/worktrees.ts")).catchUpWithGit(workspace, [...new Set(branches)]);
}

/** The branch that a name stands for. The trunk may have another name than git's branch has. */
export async function branchFor(context: Context, name: string): Promise<string> {
  const branch = (await context.universe.gitBranches()).find(({ ref }) => ref === name)?.branch ?? name;
  await catchUp(context, async () => [{ branch }]);
  return branch;
}

/** What selects the proposal that is meant: by default, this workspace's branch. */
export async function chosen(context: Context, given: string | number | undefined): Promise<string> {
  const proposal = String(given ?? (await currentBranch(context)));
  await catchUp(context, async () => [await context.universe.proposal({ proposal })]);
  return proposal;
}

/** A checkout goes to a branch of git's by `git switch`, and cosm follows. */
export async function goToBranch(
  { workspace, universe, agent }: Contexts["workspace"],
  branch: string,
  detach = false,
): Promise<{ branch: string; revision: string }> {
  const ofGit = (await universe.gitBranches()).find((one) => one.branch === branch);
  if (ofGit && workspace.location.git) {
    const { tryGit } = await import("../git/program.ts");
    const args = ["switch", ...(detach ? ["--detach"] : []), "--end-of-options", ofGit.ref];
    const { status, stderr } = await tryGit(workspace.location.root, args);
    const hint = "Put that right. If another worktree is on the branch, add --detach.";
    if (status !== 0) throw new CosmError("io", `git cannot switch to ${ofGit.ref}: ${stderr.trim()}`, hint);
    const isFollowed = await workspace.current(async ({ facts }) => facts.git?.branch === facts.branch);
    if (!isFollowed && !detach) await switchBranch(workspace, agent, branch);
  } else if (detach) throw new CosmError("usage", `${branch} is not checked out with git`, "Leave --detach out.");
  else await switchBranch(workspace, agent, branch);
  return workspace.current(async ({ facts }) => ({ branch: facts.branch, revision: facts.revision }));
}
