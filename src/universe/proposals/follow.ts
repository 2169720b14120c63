// What the moves of branches mean for proposals. It runs in the transaction that moves them.
import { CosmError } from "../../model/errors.ts";
import { revisionsSince } from "../../store/ancestry.ts";
import { readRevision } from "../../store/revisions.ts";
import { homeOf } from "../branches.ts";
import { findTracked } from "../checkouts/tracked.ts";
import type { BranchMove } from "../operation-log.ts";
import type { WriteRequest } from "../requests.ts";
import type { Snapshot } from "../snapshot.ts";
import { assertHead, assertLandable } from "./refusals.ts";
import { findProposal, openProposals, type ProposalRow, refreshed, saveProposal } from "./rows.ts";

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
    const heads = arrival
      ? { revision: before, target: arrival.branch, target_revision: arrival.from, landed_as: arrival.to }
      : await landedThroughGit(snapshot, stored, row, moveOf(row.branch));
    if (heads) {
      const ending = { state: "landed" as const, ended_at: new Date().toISOString(), ended_by: agent };
      await saveProposal(snapshot, { ...row, ...heads, ...ending }, "landed", agent, { landed_as: heads.landed_as });
      continue;
    }
    const onward = await landingOfTarget(snapshot, row, arrivals);
    const next = onward ? { ...row, target: onward.branch, target_revision: onward.to } : row;
    if (onward || moveOf(row.branch)) await saveProposal(snapshot, next, "updated", agent);
  }
}

/**
 * Pending revisions may be committed and merged with git before cosm looks again. The target then moves first, and the
 * branch follows to a commit that is already there. A reset would take it there too, but absorbs nothing.
 */
async function landedThroughGit(
  { db }: Snapshot,
  stored: ProposalRow,
  { target_revision: landed_as }: ProposalRow,
  move: BranchMove | undefined,
): Promise<Pick<ProposalRow, "revision" | "target_revision" | "landed_as"> | undefined> {
  if (!move?.from) return undefined;
  const isInTarget = async (hash: string): Promise<boolean> =>
    (await revisionsSince(db, await readRevision(db, landed_as), await readRevision(db, hash))).length === 0;
  for (const { mirror } of await db
    .selectFrom("absorptions")
    .select("mirror")
    .where("revision", "=", move.from)
    .execute())
    if ((await isInTarget(mirror)) && (await isInTarget(move.to ?? mirror)))
      return { revision: mirror, target_revision: stored.target_revision, landed_as };
  return undefined;
}

/** A private branch that has landed passes its proposals on. One of git's, such as `develop`, lives on and keeps them. */
async function landingOfTarget(
  snapshot: Snapshot,
  { target, target_revision }: ProposalRow,
  arrivals: ReadonlyMap<string, Arrival>,
): Promise<Arrival | undefined> {
  if (target === snapshot.trunk || (await findTracked(snapshot.db, target))) return undefined;
  const arrival = arrivals.get(await homeOf(snapshot, target));
  return arrival?.hashes.has(target_revision) ? arrival : undefined;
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
