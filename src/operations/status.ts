import * as z from "zod";
import { checkoutSchema, shelvedSchema } from "../model/git-shapes.ts";
import { changeSchema, changeStateSchema, conflictSchema, overlapSchema } from "../model/shapes.ts";
import { openConflicts } from "../workspace/conflicts.ts";
import { standingOf } from "../workspace/git/standing.ts";
import { defineOperation } from "./operation.ts";

export const status = defineOperation({
  name: "status",
  description: "Unrecorded changes by symbol, and who else is changing or leasing the same symbols.",
  needs: "workspace",
  readOnly: true,
  input: z.object({}),
  output: z.object({
    universe: z.string(),
    workspace: z.string(),
    branch: z.string(),
    revision: z.string(),
    parent: z.string().nullable(),
    ahead: z.number(),
    behind: z.number(),
    ...changeStateSchema.shape,
    changes: z.array(changeSchema),
    overlaps: z.array(overlapSchema),
    held_back: z
      .array(z.object({ path: z.string(), reason: z.string() }))
      .describe("Files that could not follow the branch"),
    conflicts: z.array(conflictSchema),
    syncing: z.boolean().describe("A sync met conflicts, and is not recorded yet"),
    server: z.string().optional().describe("The universe's URL, if it is on a server"),
    only: z.array(z.string()).optional().describe("The folders of a partial clone"),
    git: checkoutSchema.optional().describe("In a git checkout"),
    shelved: z.array(shelvedSchema).describe("Revisions that git took off the disk"),
  }),
  handler: async (_input, { agent, universe, workspace }) => {
    const { at, ...local } = await workspace.current(async (ledger) => ({
      at: await workspace.standpointOf(ledger, "parsed"),
      workspace: ledger.facts.name,
      revision: ledger.facts.revision,
      server: workspace.attachment?.url,
      only: ledger.facts.only,
      held_back: [...ledger.obstacles].map(([path, reason]) => ({ path, reason })),
      conflicts: openConflicts(ledger).flatMap(({ conflicts }) => conflicts),
      syncing: ledger.facts.merging !== undefined,
      ...(await standingOf(ledger, universe)),
    }));
    const isAtWork = (at.files?.length ?? 0) > 0 || local.git?.pending || at.branch !== (await universe.info()).trunk;
    if (local.git && isAtWork) await (await import("../workspace/git/worktrees.ts")).noticeWorktrees(workspace);
    const {
      changes,
      overlaps,
      touched,
      state,
      flags,
      branch: { branch, parent, ahead, behind },
    } = await universe.status({ agent, at });
    const elsewhere =
      touched.length > 0
        ? await (await import("../workspace/others.ts")).unrecordedElsewhere(workspace, agent, touched)
        : [];
    return {
      universe: (await universe.info()).name,
      branch,
      parent,
      ahead,
      behind,
      state,
      flags,
      changes,
      overlaps: [...overlaps, ...elsewhere],
      ...local,
    };
  },
});
