import { CosmError } from "../../model/errors.ts";
import type { Db } from "../../store/schema.ts";
import type { Store } from "../../store/store.ts";
import { activeLeases } from "../leases/table.ts";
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

async function stillHolds({ db, indexTree }: Snapshot, { heads }: Step, indexedThen: string): Promise<boolean> {
  if (indexTree !== indexedThen) return false;
  for (const [branch, head] of heads) if ((await findBranch(db, branch))?.revision !== head) return false;
  return true;
}

/** The write path. Every change to a branch comes through here. */
export async function write(store: Store, request: WriteRequest): Promise<Receipt> {
  if (request.intent?.trim() === "")
    throw new CosmError("usage", "The intent is empty", 'Say what the change is for: -m "…"');
  await checkWords(request);
  const draft = new Draft();
  let indexed = "";
  const prepareIn = async (db: Db): Promise<Step> => {
    const snapshot = await Snapshot.open(db, draft);
    indexed = snapshot.indexTree;
    return prepare(await positionOf(snapshot, request.at), request, await store.now(db));
  };

  // Parsing and merging come before the lock because they are slow, and other writers would queue behind them.
  const prepared = await store.read(async (db): Promise<Receipt | Step> => {
    const done = await findReceipt(db, request.requestId);
    if (done) return done;
    const step = await prepareIn(db);
    if (!request.options?.dryRun) return step;
    const leases = await activeLeases(db, await store.now(db));
    const snapshot = await Snapshot.open(db);
    const warnings = checkLeases(snapshot.name, leases, request.agent, step);
    if (snapshot.settings["trunk.protected"]) await (await import("./protection.ts")).assertApproved(snapshot, step);
    return receiptOf(step, undefined, warnings);
  });
  if (!("heads" in prepared)) return prepared;

  return store.write(async (db) => {
    const done = await findReceipt(db, request.requestId);
    if (done) return done;
    // The price is that a head may have moved. Preparing again under the lock means that a busy trunk starves nobody.
    const snapshot = await Snapshot.open(db, draft);
    const step = (await stillHolds(snapshot, prepared, indexed)) ? prepared : await prepareIn(db);
    return applyStep(snapshot, request, step, await store.now(db));
  });
}
