import type * as z from "zod";
import { commandUnderWay } from "../../git/checkout/refs.ts";
import type { checkoutSchema, Shelved } from "../../model/git-shapes.ts";
import type { Universe } from "../../universe/universe.ts";
import type { Ledger } from "../ledger.ts";
import { followsGit } from "./noticing.ts";

/** How a checkout stands to git. Of the shelf, it has what came from its branch or from one that is gone. */
export async function standingOf(
  { facts, forms }: Ledger,
  universe: Universe,
): Promise<{ git?: z.infer<typeof checkoutSchema>; shelved: Shelved[] }> {
  if (!forms || !followsGit(facts)) return { shelved: [] };
  if ((await universe.workspaces()).length > 1)
    await (await import("./branches.ts")).forgetRemovedWorktrees(universe, forms.checkout);
  const line = await universe.pendingRevisions({ branch: facts.branch });
  const pending = line.findIndex(({ revision }) => revision === facts.revision) + 1;
  const shelved = await universe.shelved();
  const others =
    shelved.length > 0 ? (await universe.gitBranches()).filter(({ branch }) => branch !== facts.branch) : [];
  return {
    git: {
      branch: facts.git?.head?.ref ?? null,
      commit: facts.git?.head?.hash ?? null,
      pending,
      incoming: line.length - pending,
      under_way: commandUnderWay(forms.checkout),
    },
    shelved: shelved.filter((one) => !others.some(({ branch }) => branch === one.branch)),
  };
}
