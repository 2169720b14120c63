// A molecule's work lands by way of `done`, and only while the molecule is completed.
import { CosmError } from "../../model/errors.ts";
import { ownerOfBranch } from "../../model/molecules/names.ts";
import { illegalMove } from "../../model/molecules/refusals.ts";
import type { Db } from "../../store/schema.ts";
import { summariesOf } from "./rows.ts";

export async function assertMayLand(db: Db, branch: string): Promise<void> {
  const owner = ownerOfBranch(branch);
  const summary = owner && (await summariesOf(db, [owner.molecule])).get(owner.molecule);
  if (!summary) return;
  const { molecule: id } = summary;
  if (!owner.isLanding) {
    const hint = `Once every step is recorded and it is completed: cosm fleet done ${id}`;
    throw new CosmError("invalid", `${branch} is the branch of a worker of ${id}, which the fleet lands`, hint);
  }
  if (summary.state !== "completed") throw illegalMove(summary, "land");
}
