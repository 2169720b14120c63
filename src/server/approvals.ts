// On a protected trunk an approval is a key, so one token must not both make work and approve it under another name.
import { CosmError } from "../model/errors.ts";
import { partiesTo } from "../universe/proposals/parties.ts";
import { assertHead } from "../universe/proposals/refusals.ts";
import { currentProposal, workOf } from "../universe/proposals/rows.ts";
import { Transactions } from "../universe/transactions.ts";
import type { UniverseCall } from "./route.ts";

/** Gives the head that may be approved, so that no work slips in between. An admin could lift the protection anyway. */
export async function approvableHead(
  { caller, name, store }: UniverseCall,
  { proposal, revision }: { proposal: string; revision?: string },
): Promise<string | undefined> {
  if (caller.may(name, "admin")) return revision;
  return new Transactions(store).read(async (snapshot) => {
    const { db, settings, trunk } = snapshot;
    const row = settings["trunk.protected"] ? await currentProposal(snapshot, proposal) : undefined;
    if (row?.target !== trunk) return revision;
    const work = await workOf(db, row);
    assertHead(row.number, work.head, revision);
    const own = (await partiesTo(db, row, work)).find(caller.mayActAs);
    if (own === undefined) return work.head.hash;
    const message = `${own} had a part in proposal #${row.number}, and this token may act as ${own}`;
    throw new CosmError("forbidden", message, `${trunk} is protected. Ask someone with another token to approve it.`);
  });
}
