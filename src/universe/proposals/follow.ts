// What the moves of branches mean for proposals. It runs in the transaction that moves them.
import { CosmError } from "../../model/errors.ts";
import { revisionsSince } from "../../store/ancestry.ts";
import { readRevision } from "../../store/revisions.ts";
import type { BranchMove } from "../operation-log.ts";
import type { WriteRequest } from "../requests.ts";
import type { Snapshot } from "../snapshot.ts";
import { assertHead, assertLandable } from "./refusals.ts";
import { findProposal, openProposals, refreshed, saveProposal } from "./rows.ts";

/** A proposal has landed once its head arrives in its target or the trunk, whatever brought it there. */
export async function followProposals(
  snapshot: Snapshot,
  { agent, proposal }: Pick<WriteRequest, "agent" | "proposal">,
  moves: readonly BranchMove[],
): Promise<void> {
  if (moves.length === 0) return;
  if (proposal) await assertAsRequested(snapshot, proposal, moves);
  const rows = await openProposals(snapshot.db);
  if (rows.length === 0) return;
  const arrivals = await arrivalsOf(snapshot, moves);
  const moveOf = (branch: string): BranchMove | undefined => moves.find((move) => move.branch === branch);
  const trunk = arrivals.get(snapshot.trunk);
  for (const stored of rows) {
    const row = await refreshed(snapshot, stored);
    // Landing also moves the branch, up to the merge.
    const before = moveOf(row.branch)?.from ?? row.revision;
    const arrival = [arrivals.get(row.target), trunk].find((one) => one?.hashes.has(before));
    if (arrival) {
      const heads = { revision: before, target: arrival.branch, target_revision: arrival.from, landed_as: arrival.to };
      const ending = { state: "landed" as const, ended_at: new Date().toISOString(), ended_by: agent };
      await saveProposal(snapshot, { ...row, ...heads, ...ending }, "landed", agent, { landed_as: arrival.to });
    } else if (row.target !== snapshot.trunk && trunk?.hashes.has(row.target_revision)) {
      await saveProposal(snapshot, { ...row, target: snapshot.trunk, target_revision: trunk.to }, "updated", agent);
    } else if (moveOf(row.branch)) await saveProposal(snapshot, row, "updated", agent);
  }
}

interface Arrival {
  branch: string;
  from: string;
  to: string;
  hashes: Set<string>;
}

/** By branch, the revisions that it has gained. */
async function arrivalsOf({ db }: Snapshot, moves: readonly BranchMove[]): Promise<Map<string, Arrival>> {
  const arrivals = new Map<string, Arrival>();
  for (const { branch, from, to } of moves) {
    if (!from || !to) continue;
    const gained = await revisionsSince(db, await readRevision(db, from), await readRevision(db, to));
    arrivals.set(branch, { branch, from, to, hashes: new Set(gained.map(({ hash }) => hash)) });
  }
  return arrivals;
}

/** It may have been closed, or gained work that nobody has seen, since the request was made. */
async function assertAsRequested(
  snapshot: Snapshot,
  { number, revision }: NonNullable<WriteRequest["proposal"]>,
  moves: readonly BranchMove[],
): Promise<void> {
  const row = await refreshed(snapshot, await findProposal(snapshot, String(number)));
  assertLandable({ ...row, draft: row.draft === 1 });
  if (!moves.some(({ branch }) => branch === row.target))
    throw new CosmError("stale", `Proposal #${number} now goes onto ${row.target}`, "Land it again, if that is meant.");
  const head = moves.find(({ branch }) => branch === row.branch)?.from ?? row.revision;
  assertHead(number, await readRevision(snapshot.db, head), revision);
}
