import { PAGE_LENGTH } from "../../model/paging.ts";
import { describeChanges } from "../describe-changes.ts";
import { compare } from "../difference.ts";
import { impactOf } from "../exploring/impact.ts";
import { renamesIn } from "../history/changes.ts";
import { Code, positionOf } from "../position.ts";
import type { Snapshot } from "../snapshot.ts";
import type { ProposalChanges } from "./answers.ts";
import type { ProposalRequests } from "./index.ts";
import { currentProposal, workOf } from "./rows.ts";

/** Counted from where the branch parts from its target, so that what others have landed since is left out. */
export async function changesOf(
  snapshot: Snapshot,
  { proposal, withPatches, withRadius, depth }: Parameters<ProposalRequests["proposalChanges"]>[0],
  now: number,
): Promise<ProposalChanges> {
  const { head, base, revisions } = await workOf(snapshot.db, await currentProposal(snapshot, proposal));
  const renames = await renamesIn(snapshot.db, revisions);
  const changes = await describeChanges(await compare(Code.of(snapshot, base), head.tree, { renames }), withPatches);
  if (!withRadius) return { changes };
  const position = await positionOf(snapshot, { revision: head.hash });
  return { changes, blast_radius: await impactOf(position, { from: base.hash, depth, limit: PAGE_LENGTH }, now) };
}
