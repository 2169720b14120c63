// Who had a part in a proposal, and so cannot be the one whose approval opens a protected trunk.
import { unique } from "../../model/collections.ts";
import type { StoredRevision } from "../../store/revisions.ts";
import type { Db } from "../../store/schema.ts";
import type { Effects } from "../operation-log.ts";
import type { ProposalRow, Work } from "./rows.ts";

/** Whoever moved `branch` to one of these revisions. It reads through the whole operation log. */
async function bringersOf(db: Db, branch: string, revisions: readonly StoredRevision[]): Promise<string[]> {
  const hashes = new Set(revisions.map(({ hash }) => hash));
  const rows = await db
    .selectFrom("operations")
    .select(["agent_id", "effects"])
    .where("effects", "like", `%"branch":"${branch.replace(/[^A-Za-z0-9]+/g, "%")}"%`)
    .execute();
  const brings = ({ moves }: Effects): boolean =>
    moves.some((one) => one.branch === branch && hashes.has(one.to ?? ""));
  return rows.filter(({ effects }) => brings(JSON.parse(effects))).map(({ agent_id }) => agent_id);
}

/**
 * A sync counts, since it may settle a conflict in any way. A commit of git's names any author that it likes, so
 * whoever pushed it counts too.
 */
export async function partiesTo(db: Db, { agent_id, branch }: ProposalRow, { revisions }: Work): Promise<string[]> {
  const bringers = revisions.some(({ gitHash }) => gitHash) ? await bringersOf(db, branch, revisions) : [];
  return unique([agent_id, ...revisions.map(({ agent }) => agent), ...bringers]);
}
