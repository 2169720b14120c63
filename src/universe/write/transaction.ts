// The one transaction through which a branch moves.
import { addressOf } from "../../model/code.ts";
import { guardsTrunk } from "../../model/settings.ts";
import type { ChangeState, Warning } from "../../model/shapes.ts";
import { readContents, storeContents } from "../../store/contents.ts";
import { queueEvent } from "../../store/events.ts";
import { readRevision, type StoredRevision, storeRevision } from "../../store/revisions.ts";
import { changeOnce, forLists, insertRows } from "../../store/rows.ts";
import { applyIndexUpdate } from "../indexing.ts";
import { covers, endLeases, type HeldLease, leasedError, leasesCovering, putLease } from "../leases/table.ts";
import { type BranchMove, logOperation } from "../operation-log.ts";
import { followProposals } from "../proposals/follow.ts";
import { findBranch, readBranch } from "../refs.ts";
import type { Receipt, WriteRequest } from "../requests.ts";
import { newSightings, storeSightings } from "../sightings.ts";
import type { Snapshot } from "../snapshot.ts";
import { hasEvidence, stateOf } from "../verification/states.ts";
import type { Authorship, Following, Recording, Step } from "./step.ts";

const moveBranch = changeOnce((db, [revision, name]: [string, string]) =>
  db.updateTable("branches").set({ revision }).where("name", "=", name),
);

/** Refuses a step that touches what another agent holds or, where leases only warn, gives the warnings. */
export function checkLeases(universe: string, leases: readonly HeldLease[], agent: string, step: Step): Warning[] {
  return leases.flatMap((lease) => {
    const claim = lease.agent !== agent && step.claims.find((one) => covers(lease, one));
    if (!claim) return [];
    const error = leasedError(universe, lease);
    if (!step.leasesWarn) throw error;
    return [
      { code: "leased", address: addressOf(claim), message: `${error.message}; this branch cannot land before then` },
    ];
  });
}

export function receiptOf(step: Step, revision: string | undefined, warnings: Warning[]): Receipt {
  return {
    ...step.receipt,
    revision: revision ?? step.heads.get(step.branch) ?? "",
    changed: step.recording !== undefined || step.moveTo !== undefined,
    warnings: [...step.receipt.warnings, ...warnings],
  };
}

async function stateAfter({ db }: Snapshot, { recording }: Step, head: string): Promise<ChangeState> {
  if (!head || !(await hasEvidence(db))) return { state: "applied" };
  return stateOf(db, (recording?.revision ?? (await readRevision(db, head))).tree);
}

/** Only a batch of the landing queue may say that its `evidence` comes later, and checks it before it commits. */
export async function applyStep(
  snapshot: Snapshot,
  request: WriteRequest,
  step: Step,
  now: number,
  evidence?: "later",
): Promise<Receipt> {
  const { db } = snapshot;
  const { agent } = request;
  const steps = [step, ...(step.following?.replays.map((one) => one.step) ?? [])];
  const relocated = steps.flatMap(({ recording }) => recording?.relocated ?? []);
  const [leases, unseen] = await Promise.all([
    leasesCovering(db, now, [...step.claims, ...relocated]),
    newSightings(db, agent, step.sightings),
  ]);
  const warnings = checkLeases(snapshot.name, leases, agent, step);
  const protection = guardsTrunk(snapshot.settings) ? await import("./protection.ts") : undefined;
  await protection?.assertApproved(snapshot, step, evidence);

  await snapshot.analyses.store();
  // What does not depend on anything else is sent together: on a server, the lock is held for each trip to the database.
  const [, revision] = await Promise.all([
    snapshot.contents.store(step.contents),
    step.recording && record(snapshot, request, step, step.recording),
  ]);
  if (revision && (step.landing || step.branch === snapshot.trunk)) await announceLanding(snapshot, step, revision);
  const head = revision?.hash ?? step.moveTo;
  const followed = step.following ? await follow(snapshot, step.following) : [];
  const moves = [...followed, ...(await moveBranches(snapshot, step, head))];
  if (step.following) await protection?.assertOnlyRenamed(snapshot, moves);
  await followProposals(snapshot, request, withoutCarried(moves, step.following));
  const reversed =
    step.reverses && (await (await import("../administration.ts")).reverseEffects(snapshot, step.reverses));

  for (const target of relocated) {
    const lease = leases.find(({ id }) => id === target.id);
    if (lease) await putLease(db, { ...lease, ...target });
  }
  if (request.options?.release) {
    const used = leases.filter((lease) => lease.agent === agent && step.claims.some((claim) => covers(lease, claim)));
    await endLeases(db, used, agent, "released");
  }
  await storeSightings(db, agent, unseen);

  const receipt = receiptOf(step, head, warnings);
  Object.assign(receipt, await stateAfter(snapshot, step, receipt.revision));
  if (moves.length > 0 || receipt.files.length > 0 || reversed || step.following?.tracking.shelves.length) {
    await logOperation(
      db,
      { ...request, description: step.description },
      reversed ?? { moves, onDisk: moves.length > 0 ? undefined : step.branch },
      receipt,
    );
  }
  return receipt;
}

/** What a reviewer wakes on. `revision.recorded` has every change; this has those that callers may have to follow. */
function announceLanding({ db, name }: Snapshot, { branch, receipt }: Step, revision: StoredRevision): Promise<void> {
  const { hash, agent, intent, lineage } = revision;
  const signatures = receipt.changes.flatMap(({ signature_changed, address }) => (signature_changed && address) || []);
  const facts = { universe: name, branch, revision: hash, agent_id: agent, intent, signatures };
  return queueEvent(db, "revision.landed", agent, facts, lineage.trace_id);
}

/** Revisions that git took along from one branch to another have not landed there. */
function withoutCarried(moves: BranchMove[], following: Following | undefined): BranchMove[] {
  const [entered] = following && following.branches.length > 1 ? following.tracking.branches : [];
  return moves.map((move) => (move.branch === entered?.branch ? { ...move, to: entered.mirror } : move));
}

async function follow(snapshot: Snapshot, { replays, branches, index, tracking }: Following): Promise<BranchMove[]> {
  const { db } = snapshot;
  for (const { author, step } of replays) {
    await storeContents(db, step.contents);
    if (step.recording) await record(snapshot, author, step, step.recording);
  }
  if (index) await applyIndexUpdate(db, index);
  const moves: BranchMove[] = [];
  for (const row of branches) {
    const from = (await findBranch(db, row.name))?.revision ?? null;
    if (from === null) await db.insertInto("branches").values(row).execute();
    else await moveBranch(db, [row.revision, row.name]);
    if (from !== row.revision) moves.push({ branch: row.name, from, to: row.revision });
  }
  const moved = moves.map(({ branch }) => branch);
  await (await import("../checkouts/tracking.ts")).applyTracking(snapshot, tracking, moved);
  return moves;
}

async function record(
  snapshot: Snapshot,
  request: Authorship,
  step: Step,
  recording: Recording,
): Promise<StoredRevision> {
  const { db, trees } = snapshot;
  // New contents were read back as they were stored. These are the ones that were there already.
  for (const hash of recording.written) if (!snapshot.draft.contents.has(hash)) await readContents(db, [hash]);
  const [revision] = await Promise.all([
    storeRevision(db, recording.revision),
    trees.store(recording.revision.tree),
    trees.store(recording.revision.identities),
    recording.index && applyIndexUpdate(db, recording.index),
  ]);
  const { hash, sequence, intent, lineage } = revision;
  await insertRows(
    db,
    "changes",
    recording.rows.map((row) => ({ ...row, sequence })),
    "skip",
  );
  if (request.lineage?.prompt)
    await insertRows(db, "prompts", [{ revision: hash, prompt: request.lineage.prompt }], "skip");
  if (step.branch !== snapshot.trunk) await insertRows(db, "unlanded", [{ sequence, branch: step.branch }], "skip");
  const changes = step.receipt.changes.map(({ op, path, address }) => ({ op, address: address ?? path }));
  const facts = { universe: snapshot.name, branch: step.branch, revision: hash, intent, changes };
  await queueEvent(db, "revision.recorded", request.agent, facts, lineage.trace_id);
  return revision;
}

async function moveBranches({ db, trees }: Snapshot, step: Step, head: string | undefined): Promise<BranchMove[]> {
  const { branch, landing, unsettled } = step;
  const moves: BranchMove[] = [];
  for (const name of landing && !landing.stays ? [branch, landing.branch] : [branch]) {
    const from = step.heads.get(name) ?? null;
    if (!head || head === from) continue;
    await moveBranch(db, [head, name]);
    moves.push({ branch: name, from, to: head });
  }
  if (landing) {
    await forLists(landing.sequences, (some) => db.deleteFrom("unlanded").where("sequence", "in", some).execute());
    await db.updateTable("branches").set({ unsettled: "[]" }).where("name", "=", landing.branch).execute();
  }
  if (unsettled) {
    await trees.store(unsettled.ours.tree);
    const all = JSON.stringify([...JSON.parse((await readBranch(db, branch)).unsettled), unsettled]);
    await db.updateTable("branches").set({ unsettled: all }).where("name", "=", branch).execute();
  }
  return moves;
}
