import { CosmError } from "../../model/errors.ts";
import { guardsTrunk } from "../../model/settings.ts";
import { Turns } from "../../model/turns.ts";
import type { Db } from "../../store/schema.ts";
import type { Store } from "../../store/store.ts";
import { leasesCovering } from "../leases/table.ts";
import { findReceipt } from "../operation-log.ts";
import { type Position, positionOf } from "../position.ts";
import { findBranch } from "../refs.ts";
import type { Receipt, WriteRequest } from "../requests.ts";
import { Draft, Snapshot } from "../snapshot.ts";
import { checkWords } from "./checks.ts";
import { proposalStep } from "./proposal.ts";
import type { Step } from "./step.ts";
import { applyStep, checkLeases, receiptOf } from "./transaction.ts";

/** Each action's code loads when it is used. */
async function prepare(position: Position, request: WriteRequest, now: number): Promise<Step> {
  const { action } = request;
  switch (action.type) {
    case "edit":
      return proposalStep(
        position,
        request,
        await (await import("./edits.ts")).proposeEdits(position, request, action.edits, now),
      );
    case "commit":
      return proposalStep(
        position,
        request,
        await (await import("./commit.ts")).proposeCommit(position, request, action.targets, now),
      );
    case "rename":
    case "move":
      return proposalStep(
        position,
        request,
        await (await import("./refactor.ts")).proposeRefactoring(position, action),
      );
    case "follow":
      return (await import("../checkouts/follow-step.ts")).followStep(position, request, action);
    case "unshelve":
      return (await import("../checkouts/shelf.ts")).unshelveStep(position, action.revision);
    case "restore":
      return (await import("./restore.ts")).restoreStep(position, action);
    case "undo":
      return (await import("./undo.ts")).undoStep(position, request, action);
    case "undo_operation":
      return (await import("./undo-operation.ts")).undoOperationStep(position, request, action.id);
    case "sync":
      return (await import("./branch-merges.ts")).syncStep(position, request, action);
    case "land":
      return (await import("./branch-merges.ts")).landStep(position, request, action.branch ?? position.branch);
  }
}

interface Prepared {
  step: Step;
  /** What the index described when the step was prepared. */
  indexTree: string;
}

async function stillHolds({ db, indexTree }: Snapshot, prepared: Prepared): Promise<boolean> {
  if (indexTree !== prepared.indexTree) return false;
  for (const [branch, head] of prepared.step.heads) if ((await findBranch(db, branch))?.revision !== head) return false;
  return true;
}

/** The writes to one store that this process has in hand. */
interface Traffic {
  writes: number;
  /** Only one waits for the lock at a time, so that a lease, which takes no turn here, waits behind one at most. */
  turns: Turns;
}

const traffics = new WeakMap<Store, Traffic>();

const MOST_QUICK_BYTES = 100_000;

/** A few symbol edits, with little to parse besides. */
function isQuick({ action, at, options }: WriteRequest): boolean {
  const unrecorded = (at?.files ?? []).reduce((total, { bytes }) => total + (bytes?.length ?? 0), 0);
  if (action.type !== "edit" || action.edits.length > 4 || options?.dryRun) return false;
  return unrecorded + JSON.stringify(action).length <= MOST_QUICK_BYTES;
}

/** The write path. Every change to a branch comes through here. */
export async function write(store: Store, request: WriteRequest): Promise<Receipt> {
  if (request.intent?.trim() === "")
    throw new CosmError("usage", "The intent is empty", 'Say what the change is for: -m "…"');
  await checkWords(request);
  const traffic = traffics.get(store) ?? { writes: 0, turns: new Turns() };
  traffics.set(store, traffic);
  traffic.writes++;
  try {
    // Half a surrogate pair, as when an intent was cut short, would not read back as it was hashed.
    return await prepareAndApply(
      store,
      { ...request, intent: request.intent?.replace(/\p{Surrogate}/gu, "\ufffd") },
      traffic,
    );
  } finally {
    traffic.writes--;
  }
}

async function prepareAndApply(store: Store, request: WriteRequest, traffic: Traffic): Promise<Receipt> {
  const draft = new Draft();
  const open = (db: Db): Promise<[Receipt | undefined, Snapshot]> =>
    Promise.all([findReceipt(db, request.requestId), Snapshot.open(db, draft)]);
  const prepareOn = async (snapshot: Snapshot): Promise<Prepared> => ({
    step: await prepare(await positionOf(snapshot, request.at), request, await store.now(snapshot.db)),
    indexTree: snapshot.indexTree,
  });

  // Parsing and merging come before the lock because they are slow, and other writers would queue behind them. But
  // behind another write the head is about to move, and a quick one would only be prepared twice.
  const prepared =
    traffic.writes > 1 && isQuick(request)
      ? undefined
      : await store.read(async (db): Promise<Receipt | Prepared> => {
          const [done, snapshot] = await open(db);
          if (done) return done;
          const early = await prepareOn(snapshot);
          return request.options?.dryRun ? rehearse(snapshot, request, early.step, await store.now(db)) : early;
        });
  if (prepared && !("step" in prepared)) return prepared;

  const endTurn = await traffic.turns.take();
  try {
    return await store.write(async (db) => {
      const [done, snapshot] = await open(db);
      if (done) return done;
      // The price is that a head may have moved. Preparing again under the lock means that a busy trunk starves nobody.
      const { step } = prepared && (await stillHolds(snapshot, prepared)) ? prepared : await prepareOn(snapshot);
      return applyStep(snapshot, request, step, await store.now(db));
    });
  } finally {
    endTurn();
  }
}

async function rehearse(snapshot: Snapshot, { agent }: WriteRequest, step: Step, now: number): Promise<Receipt> {
  const warnings = checkLeases(snapshot.name, await leasesCovering(snapshot.db, now, step.claims), agent, step);
  if (guardsTrunk(snapshot.settings)) await (await import("./protection.ts")).assertApproved(snapshot, step, "later");
  return receiptOf(step, undefined, warnings);
}
