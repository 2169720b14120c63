// Landing waiting changes together. A batch goes in within one transaction, so the revisions inside it, which no gate
// has run on, are never the trunk's head.
import { CosmError, type ErrorCode } from "../../model/errors.ts";
import type { Db } from "../../store/schema.ts";
import { positionOf } from "../position.ts";
import { headOf, readBranch } from "../refs.ts";
import type { Receipt } from "../requests.ts";
import { Draft, Snapshot } from "../snapshot.ts";
import { followUpwards } from "../stacks.ts";
import type { Transactions } from "../transactions.ts";
import { landStep } from "../write/branch-merges.ts";
import { applyStep } from "../write/transaction.ts";
import { assertClaim } from "./claim.ts";
import { type EntryRow, endEntry, movedError, refusalOf, requestOf, waitingRows } from "./entries.ts";
import { assertProven, findEvidence } from "./evidence.ts";
import type { Candidate, Settlement } from "./index.ts";

/** These are no fault of the change in hand. */
const FAULTS: readonly ErrorCode[] = ["busy", "io", "unreachable", "damaged", "internal"];

/** Ends a transaction so that none of it is kept. */
class Rollback extends Error {}

async function rollingBack(work: Promise<unknown>): Promise<boolean> {
  return work.then(
    () => false,
    (error) => (error instanceof Rollback ? true : Promise.reject(error)),
  );
}

async function landOne(db: Db, draft: Draft, row: EntryRow, now: number): Promise<Receipt | CosmError> {
  try {
    if ((await readBranch(db, row.branch)).revision !== row.revision) return movedError(row);
    const snapshot = await Snapshot.open(db, draft);
    const request = requestOf(row);
    const step = await landStep(await positionOf(snapshot), request, row.branch);
    if (step.recording && step.branch === snapshot.trunk) return await applyStep(snapshot, request, step, now, "later");
    return new CosmError("invalid", `${row.branch} has nothing left to land on ${snapshot.trunk}`, "See: cosm log");
  } catch (error) {
    if (error instanceof CosmError && !FAULTS.includes(error.code)) return error;
    throw error;
  }
}

interface Rehearsal {
  candidate?: Candidate;
  refused?: { row: EntryRow; error: CosmError };
}

/**
 * Lands the first changes for real, and rolls back, so that what is tested is exactly what would land. The price is
 * that the merges are made under the write lock. It stops at one that is refused, which may only clash with a change
 * before it that is yet to fail: it is judged when it reaches the front.
 */
async function rehearse(db: Db, size: number, now: number): Promise<Rehearsal> {
  const draft = new Draft();
  const { trunk, trees } = await Snapshot.open(db, draft);
  const head = await headOf(db, trunk);
  const tickets: number[] = [];
  let { tree } = head;
  for (const row of (await waitingRows(db)).slice(0, size)) {
    const landed = await landOne(db, draft, row, now);
    if (landed instanceof CosmError && tickets.length === 0) return { refused: { row, error: landed } };
    if (landed instanceof CosmError) break;
    tickets.push(row.ticket);
    ({ tree } = await headOf(db, trunk));
  }
  if (tickets.length === 0) return {};
  const files = (await trees.diff(head.tree, tree)).map(({ path, before, after }) => ({
    path,
    base: before,
    entry: after,
    bytes: after && draft.contents.get(after.hash),
  }));
  return { candidate: { tickets, tree, at: { branch: trunk, revision: head.hash, files } } };
}

export async function nextCandidate(
  run: Transactions,
  { token, size }: { token: number; size: number },
): Promise<Candidate | undefined> {
  const { store } = run;
  while ((await store.read(waitingRows)).length > 0) {
    let rehearsal: Rehearsal = {};
    await rollingBack(
      store.write(async (db) => {
        await assertClaim(db, token);
        rehearsal = await rehearse(db, size, await store.now(db));
        throw new Rollback();
      }),
    );
    const { candidate, refused } = rehearsal;
    if (!refused) return candidate;
    await run.write(async (snapshot) => {
      const { db } = snapshot;
      const row = (await waitingRows(db)).find(({ ticket }) => ticket === refused.row.ticket);
      const ending = { state: "refused" as const, refusal: refusalOf(refused.error) };
      if (row) await endEntry(snapshot, row, await store.now(db), ending);
    });
  }
  return undefined;
}

async function landBatch(snapshot: Snapshot, rows: readonly EntryRow[], tree: string, now: number): Promise<void> {
  const { db, trunk, draft } = snapshot;
  const before = await headOf(db, trunk);
  const landings: { row: EntryRow; receipt: Receipt }[] = [];
  for (const row of rows) {
    const receipt = await landOne(db, draft, row, now);
    if (receipt instanceof CosmError) throw new Rollback();
    landings.push({ row, receipt });
  }
  const after = await headOf(db, trunk);
  if (after.tree !== tree) throw new Rollback();
  await assertProven(snapshot, tree, before.tree);
  const { flags: all = [] } = (await findEvidence(db, tree)) ?? {};
  for (const { row, receipt } of landings) {
    const flags = all.filter((flag) => receipt.changes.some(({ path }) => path === flag.path));
    await endEntry(snapshot, row, now, {
      state: "landed",
      landed_as: receipt.revision,
      verified_as: after.hash,
      flags,
    });
  }
}

export async function settle(run: Transactions, { token, tickets, tree, refusal }: Settlement): Promise<boolean> {
  let rows: EntryRow[] = [];
  const isOutdated = await rollingBack(
    run.write(async (snapshot) => {
      const { db } = snapshot;
      await assertClaim(db, token);
      rows = (await waitingRows(db)).filter(({ ticket }) => tickets.includes(ticket));
      if (rows.length === 0 || rows.length !== tickets.length) throw new Rollback();
      const now = await run.store.now(db);
      if (!refusal) return landBatch(snapshot, rows, tree, now);
      const error = new CosmError("unverified", refusal.message, refusal.hint, { ...refusal.run, tree });
      for (const row of rows) await endEntry(snapshot, row, now, { state: "refused", refusal: refusalOf(error) });
    }),
  );
  if (isOutdated) return false;
  for (const row of refusal ? [] : rows) await followUpwards(run.store, requestOf(row), row.branch);
  return true;
}
