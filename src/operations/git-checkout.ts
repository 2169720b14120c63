import * as z from "zod";
import { CosmError } from "../model/errors.ts";
import { type Shelved, shelvedSchema } from "../model/git-shapes.ts";
import type { Receipt } from "../universe/requests.ts";
import { acting, send, writeOutput, written } from "./common.ts";
import { type Contexts, defineOperation } from "./operation.ts";

export const gitCommit = defineOperation({
  name: "git.commit",
  description:
    "Turn the pending revisions into commits on git's current branch. Staged and unrecorded work stays as it is.",
  needs: "workspace",
  readOnly: false,
  input: z.object({
    per: z
      .enum(["revision", "run", "all"])
      .optional()
      .describe("A commit per revision (the default), per run, or one for all"),
    message: z.string().trim().min(1).optional().describe("The message of one commit for all"),
    branch: z.string().min(1).optional().describe("A branch that no worktree has checked out, instead"),
    prompts: z.boolean().optional().describe("Put prompts in the messages, from which they cannot be erased"),
    dryRun: z.boolean().optional().describe("List the commits, but make none"),
  }),
  output: z.object({
    branch: z.string(),
    commits: z.array(z.object({ commit: z.string().optional(), message: z.string(), revisions: z.array(z.string()) })),
  }),
  handler: async ({ per, ...options }, { workspace }) => {
    if (options.message !== undefined && per !== undefined && per !== "all")
      throw new CosmError(
        "usage",
        "A message is for one commit of all the revisions",
        "Leave out -m, or use --squash.",
      );
    const { commitToGit } = await import("../workspace/git/committing.ts");
    return commitToGit(workspace, { ...options, per: per ?? (options.message === undefined ? "revision" : "all") });
  },
});

/** With no names, those that were shelved from the workspace's branch. */
async function chosen({ universe, workspace }: Contexts["workspace"], names: readonly string[]): Promise<Shelved[]> {
  const branch = await workspace.current(async ({ facts }) => facts.branch);
  const shelved = await universe.shelved();
  const hashes: string[] = [];
  for (const revision of names) {
    const hash = await universe.revisionOf({ revision, branch });
    if (!shelved.some((one) => one.revision === hash))
      throw new CosmError("not_found", `${revision} is not shelved`, "List those that are: cosm git shelf");
    hashes.push(hash);
  }
  return shelved.filter((one) => (names.length === 0 ? one.branch === branch : hashes.includes(one.revision)));
}

export const gitShelf = defineOperation({
  name: "git.shelf",
  description: "List the revisions that git took off the disk before any commit had them, or drop some for good.",
  needs: "workspace",
  readOnly: false,
  input: z.object({ drop: z.array(z.string().min(1)).min(1).optional().describe("Revisions that are not wanted") }),
  output: z.object({ shelved: z.array(shelvedSchema) }),
  handler: async ({ drop }, context) => {
    const revisions = await chosen(context, drop ?? []);
    if (drop) await context.universe.dropShelved({ ...acting(context), revisions });
    return { shelved: await context.universe.shelved() };
  },
});

export const gitUnshelve = defineOperation({
  name: "git.unshelve",
  description: "Put shelved revisions back on this branch and on disk, oldest first, with their authors and intents.",
  needs: "workspace",
  readOnly: false,
  input: z.object({
    revisions: z.array(z.string().min(1)).default([]).describe("By default, all that were shelved from this branch"),
  }),
  output: writeOutput,
  handler: async ({ revisions }, context) => {
    const receipts: Receipt[] = [];
    for (const { revision } of await chosen(context, revisions))
      receipts.push(await send(context, "git unshelve", {}, { type: "unshelve", revision }));
    return written(
      context,
      {},
      {
        revision: await context.workspace.locked(async ({ facts }) => facts.revision),
        changed: receipts.some(({ changed }) => changed),
        changes: receipts.flatMap(({ changes }) => changes),
        warnings: receipts.flatMap(({ warnings }) => warnings),
      },
    );
  },
});

export const gitCheckoutOperations = { "git.commit": gitCommit, "git.shelf": gitShelf, "git.unshelve": gitUnshelve };
