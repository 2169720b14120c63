import { existsSync } from "node:fs";
import { isAbsolute, resolve as resolvePath } from "node:path";
import * as z from "zod";
import { CosmError } from "../model/errors.ts";
import {
  type Branch,
  branchSchema,
  type ChangeState,
  type Warning,
  warningSchema,
  workspaceSchema,
} from "../model/shapes.ts";
import { someOf } from "../model/text.ts";
import { catchUpWithGit, noticeWorktrees } from "../workspace/git/worktrees.ts";
import { createWorkspace, removeWorkspace } from "../workspace/others.ts";
import { abortSync, type Synced, sourcesOf, switchBranch, sync as syncWorkspace } from "../workspace/sync.ts";
import { acting, callerOf, rooted, send, writeInput, writeOutput, written } from "./common.ts";
import { type Landed, landThroughQueue, queuedOutput, waitInput } from "./landing.ts";
import { type Contexts, defineOperation } from "./operation.ts";

const nameInput = z.string().min(1);
const branchesOutput = z.object({ current: z.string(), branches: z.array(branchSchema) });

async function currentBranch({ workspace, universe }: Contexts["universe"]): Promise<string> {
  return workspace ? workspace.branch() : (await universe.info()).trunk;
}

/** Before a merge: git may have moved the branch, or the one that it lands on, since cosm last ran there. */
async function catchUp({ workspace, universe }: Contexts["universe"], branch: string): Promise<void> {
  if (workspace) await catchUpWithGit(workspace, [branch, ...(await sourcesOf(universe, branch))]);
}

export const workspaceCreate = defineOperation({
  name: "workspace.create",
  description: "Make a private branch and a folder of its files, ready for tests.",
  needs: "workspace",
  readOnly: false,
  input: z.object({
    name: nameInput,
    dir: nameInput,
    on: nameInput.optional().describe("The branch to stack it on; the trunk, or git's current branch, by default"),
  }),
  output: z.object({
    workspace: z.string(),
    branch: z.string(),
    path: z.string(),
    borrowed: z.array(z.string()),
    warnings: z.array(warningSchema),
  }),
  handler: async ({ name, dir, on }, { workspace, agent, cwd }) => {
    await catchUpWithGit(workspace, on === undefined ? [] : [on]);
    const created = await createWorkspace(workspace, { agent, name, folder: resolvePath(cwd, dir), parent: on });
    return { workspace: name, branch: name, ...created };
  },
});

export const workspaceList = defineOperation({
  name: "workspace.list",
  description: "The workspaces of this universe.",
  needs: "universe",
  readOnly: true,
  input: z.object({}),
  output: z.object({
    workspaces: z.array(
      workspaceSchema.extend({ current: z.boolean(), missing: z.boolean(), ahead: z.number(), behind: z.number() }),
    ),
  }),
  handler: async (_input, { universe, workspace }) => {
    await workspace?.branch();
    if (workspace) await noticeWorktrees(workspace);
    const branches = new Map((await universe.branches()).map((branch) => [branch.branch, branch]));
    const workspaces = (await universe.workspaces()).map((record) => {
      const { ahead = 0, behind = 0 } = branches.get(record.branch) ?? {};
      return {
        ...record,
        current: record.path === workspace?.location.root,
        // Another machine's path is not absolute.
        missing: isAbsolute(record.path) && !existsSync(record.path),
        ahead,
        behind,
      };
    });
    return { workspaces };
  },
});

export const workspaceRemove = defineOperation({
  name: "workspace.remove",
  description: "Delete a workspace's folder and branch. Refused while it has unrecorded or unlanded work.",
  needs: "workspace",
  readOnly: false,
  input: z.object({ name: nameInput, force: z.boolean().optional() }),
  output: workspaceSchema.extend({ ignored: z.array(z.string()).describe("The ignored files that went with it") }),
  handler: (input, { workspace, agent }) => removeWorkspace(workspace, { ...input, agent }),
});

export const branch = defineOperation({
  name: "branch",
  description: "List branches; with a name, make one on the current branch, or delete it.",
  needs: "universe",
  readOnly: false,
  input: z.object({
    name: nameInput.optional(),
    on: nameInput.optional(),
    delete: z.boolean().optional(),
    force: z.boolean().optional(),
  }),
  output: branchesOutput,
  handler: async ({ name, on, delete: isDeletion, force }, context) => {
    const { universe } = context;
    const current = await currentBranch(context);
    if (name === undefined && (isDeletion || on))
      throw new CosmError("usage", "Name the branch", "For example: cosm branch NAME --delete");
    if (name !== undefined && isDeletion) await universe.deleteBranch({ ...acting(context), name, force });
    else if (name !== undefined) await universe.createBranch({ ...acting(context), name, parent: on ?? current });
    return { current, branches: await universe.branches() };
  },
});

export const switchTo = defineOperation({
  name: "switch",
  description: "Put this workspace on another branch. Unrecorded work comes along.",
  needs: "workspace",
  readOnly: false,
  input: z.object({
    branch: nameInput,
    create: z.boolean().optional().describe("Make the branch first, on the current one"),
  }),
  output: z.object({ branch: z.string(), revision: z.string() }),
  handler: async ({ branch: name, create }, context) => {
    if (create) await context.universe.createBranch({ ...acting(context), name, parent: await currentBranch(context) });
    return { branch: name, revision: await switchBranch(context.workspace, context.agent, name) };
  },
});

export const stack = defineOperation({
  name: "stack",
  description: "The branches below and above the current one, lowest first.",
  needs: "universe",
  readOnly: true,
  input: z.object({}),
  output: branchesOutput,
  handler: async (_input, context) => {
    const [current, all] = [await currentBranch(context), await context.universe.branches()];
    const chain = (name: string | null): string[] =>
      name === null ? [] : [name, ...chain(all.find((one) => one.branch === name)?.parent ?? null)];
    const isInStack = (one: Branch): boolean =>
      chain(current).includes(one.branch) || chain(one.branch).includes(current);
    return { current, branches: all.filter(isInStack) };
  },
});

/** A sync may be several writes or none, so its state is that of the revision at which it ends. */
async function withState(
  { universe, agent }: Contexts["universe"],
  synced: Synced,
): Promise<Synced & Partial<ChangeState>> {
  const [head] = await universe.log({ agent, at: { revision: synced.revision }, limit: 1 });
  return { ...synced, state: head?.state, flags: head?.flags };
}

export const sync = defineOperation({
  name: "sync",
  description: "Bring the trunk, and any branch below this one, into this workspace. Conflicts are written as markers.",
  needs: "workspace",
  readOnly: false,
  input: writeInput.extend({ abort: z.boolean().optional().describe("Give up a sync that met conflicts") }),
  output: writeOutput,
  handler: async (input, context) => {
    if (!input.abort) await catchUp(context, await currentBranch(context));
    const synced = await (input.abort ? abortSync : syncWorkspace)(context.workspace, callerOf(context, input));
    return written(context, input, await withState(context, synced));
  },
});

async function stayingBehind({ workspace }: Contexts["universe"]): Promise<Warning[]> {
  const paths = (await workspace?.locked(async (ledger) => ledger.unrecorded().map(({ path }) => path))) ?? [];
  return paths.length > 0
    ? [{ code: "unrecorded", message: `Unrecorded work does not land: ${someOf(paths)}. See cosm commit` }]
    : [];
}

async function landOne(
  context: Contexts["universe"],
  input: z.output<typeof writeInput> & { wait?: boolean },
  branch: string,
): Promise<Landed> {
  const ofQueue = await landThroughQueue(context, { ...callerOf(context, input), branch }, input.wait);
  return ofQueue ?? send(context, "land", input, { type: "land", branch });
}

export const land = defineOperation({
  name: "land",
  description:
    "Merge a branch's revisions into the trunk, then sync. Refused on a conflict or a broken contract. Where the trunk takes only verified changes, it waits for the gates.",
  needs: "universe",
  readOnly: false,
  input: writeInput.extend({
    branch: nameInput.optional().describe("This workspace's by default"),
    stack: z.boolean().optional().describe("Land the branches below it first, in order"),
    wait: waitInput,
  }),
  output: writeOutput.extend({ landed: z.array(z.string()), queued: queuedOutput }),
  handler: async (input, context) => {
    const name = input.branch ?? (await currentBranch(context));
    await catchUp(context, name);
    const below = input.stack ? await context.universe.unlandedBelow({ branch: name }) : [];
    const landed: string[] = [];
    const receipts: Landed[] = [];
    // A dry run lands nothing, so only the lowest can be tried.
    for (const one of [...below, name].slice(0, input.dryRun ? 1 : undefined)) {
      const receipt = await landOne(context, input, one).catch((error) => {
        if (!(error instanceof CosmError) || landed.length === 0) throw error;
        throw new CosmError(
          error.code,
          `${landed.join(", ")} landed, but ${one} did not. ${error.message}`,
          error.hint,
          { ...error.details, landed },
        );
      });
      if (receipt.changed) landed.push(one);
      receipts.push(receipt);
      if (receipt.queued?.state === "waiting") break;
    }
    const { revision = "", state, flags, queued } = receipts.at(-1) ?? {};
    const isWaiting = queued?.state === "waiting";
    // Landing brings the branch up to the trunk. With nothing to land, that is still what the agent expects.
    // A branch of git's is not moved by its landing, and takes the trunk in as pending.
    const isOfGit = (await context.universe.gitBranches()).some((one) => one.branch === name);
    const isBehind = (landed.length === 0 || isOfGit) && input.branch === undefined && !input.dryRun;
    // A branch that moved now would lose its place in the queue.
    if (isBehind && !isWaiting && context.workspace) await syncWorkspace(context.workspace, { agent: context.agent });
    const changes = receipts.flatMap((one) => one.changes);
    const warnings = [
      ...receipts.flatMap((one) => one.warnings),
      ...(input.branch === undefined ? await stayingBehind(context) : []),
      ...(isWaiting && queued.branch !== name
        ? [{ code: "unlanded", message: `Only ${queued.branch} is queued. Land the stack again once it has landed` }]
        : []),
    ];
    return {
      ...written(context, input, { revision, changed: landed.length > 0, changes, warnings, state, flags }),
      landed,
      queued,
    };
  },
});

export const resolve = defineOperation({
  name: "resolve",
  description: "Settle conflicts that sync marked, in a symbol, a file or everywhere: with ours, theirs or new text.",
  needs: "workspace",
  readOnly: false,
  input: writeInput.omit({ dryRun: true }).extend({
    target: z.string().default(""),
    side: z.enum(["ours", "theirs"]).optional().describe("Ours is this workspace's; theirs is what came in"),
    source: z.string().optional().describe("New text for the symbol or file"),
  }),
  output: writeOutput.extend({ left: z.array(z.string()).describe("The conflicts that are left") }),
  handler: async (input, context) => {
    const { side, source, target } = input;
    const choice = side ?? (source === undefined ? undefined : { text: source });
    if (!choice || (side && source !== undefined))
      throw new CosmError(
        "usage",
        "Give one of --ours, --theirs and --file",
        "For example: cosm resolve NAME --theirs",
      );
    const { resolveConflicts } = await import("../workspace/resolve.ts");
    const result = await resolveConflicts(
      context.workspace,
      callerOf(context, input),
      target && rooted(context, target),
      choice,
    );
    return { ...written(context, input, await withState(context, result)), left: result.left };
  },
});
