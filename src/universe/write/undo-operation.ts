import { unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { sameEntry } from "../../model/files.ts";
import { readRevision, revisionsWithPrefix } from "../../store/revisions.ts";
import type { TreeEdit } from "../../store/trees.ts";
import { type BranchMove, type Operation, readOperation } from "../operation-log.ts";
import { type Position, positionOf } from "../position.ts";
import { headOf } from "../refs.ts";
import type { WriteRequest } from "../requests.ts";
import type { Snapshot } from "../snapshot.ts";
import { mergeTrees } from "./merge-trees.ts";
import { diskStep } from "./restore.ts";
import { emptyStep, type Step } from "./step.ts";
import { inverseStep } from "./undo.ts";

/** Undoes an entry of the operation log, by default the agent's newest, in whichever way fits what it did. */
export async function undoOperationStep(
  position: Position,
  request: WriteRequest,
  id: number | undefined,
): Promise<Step> {
  const operation = await readOperation(position.snapshot.db, request.agent, id);
  const step = await reversalOf(position, request, operation);
  const { effects: _effects, receipt: _receipt, ...undone } = operation;
  return { ...step, receipt: { ...step.receipt, undone } };
}

async function reversalOf(position: Position, request: WriteRequest, operation: Operation): Promise<Step> {
  const { snapshot, branch } = position;
  const description = `Undo operation ${operation.id}: ${operation.description}`;
  const { moves, branches, workspaces, settings } = operation.effects;
  if (operation.receipt?.followed) {
    const hint = "Move git's branch back, and cosm follows. For revisions that it shelved, see cosm git shelf.";
    throw new CosmError("invalid", `Operation ${operation.id} only followed git`, hint);
  }
  await assertNotCollected(snapshot, operation);
  const [move] = moves;
  if (branches || workspaces || settings) {
    return { ...emptyStep(branch, await headOf(snapshot.db, branch), description), reverses: operation.effects };
  }
  if (!move?.to) return undoOnDisk(position, operation, description);
  const revision = await readRevision(snapshot.db, move.to);
  const madeIt =
    revision.operation !== "sync" && operation.operation !== "sync" && (revision.parents[0] ?? null) === move.from;
  if (!madeIt && move.branch !== snapshot.trunk) return moveBack(position, move, description);
  const there = move.branch === branch ? position : await positionOf(snapshot, { branch: move.branch });
  // An import or a push may have moved the trunk by many revisions at once.
  return inverseStep(there, request, [madeIt || !move.from ? revision : { ...revision, parents: [move.from] }]);
}

/** A sync is taken back by moving the branch, since an inverse would revert others' work when it landed. */
async function moveBack({ snapshot }: Position, { branch, from, to }: BranchMove, description: string): Promise<Step> {
  const head = await headOf(snapshot.db, branch);
  if (head.hash !== to || !from) {
    throw new CosmError(
      "conflict",
      `${branch} has moved on since that operation`,
      "A sync can be undone only while it is the branch's last change.",
    );
  }
  return { ...emptyStep(branch, head, description), moveTo: from };
}

async function undoOnDisk(position: Position, { id, receipt, effects }: Operation, description: string): Promise<Step> {
  const { snapshot, disk, branch } = position;
  if (effects.onDisk !== branch) {
    throw new CosmError(
      "invalid",
      `Operation ${id} changed files in a workspace on ${effects.onDisk}`,
      "Undo it in that workspace.",
    );
  }
  const files = (receipt?.files ?? []).filter(({ before, after }) => !sameEntry(before, after));
  const withSide = (side: "before" | "after"): Promise<string> =>
    snapshot.trees.update(
      disk.tree,
      files.map((file): TreeEdit => [file.path, file[side]]),
    );
  const sides = { base: await withSide("after"), ours: disk.tree, theirs: await withSide("before") };
  const { tree, conflicts } = await mergeTrees(snapshot, sides, { ours: "the workspace", theirs: "the undo" });
  const [conflict] = conflicts.flatMap((file) => file.conflicts);
  if (conflict) {
    const hint = "Commit or restore the newer change, and try again in the workspace where the operation ran.";
    throw new CosmError("conflict", `${conflict.address} has changed on disk since that operation`, hint, {
      conflicts: [conflict],
    });
  }
  return diskStep(position, tree, description);
}

async function assertNotCollected({ db, contents }: Snapshot, { id, moves, receipt }: Operation): Promise<void> {
  const revisions = moves.flatMap(({ from, to }) => [from, to]).filter((hash) => hash !== null);
  const found = await Promise.all(revisions.map((hash) => revisionsWithPrefix(db, hash)));
  const files = moves.length > 0 ? [] : (receipt?.files ?? []);
  const hashes = unique(
    files.flatMap(({ before, after }) => [before?.hash, after?.hash]).filter((hash) => hash !== undefined),
  );
  if (found.every(({ length }) => length > 0) && (await contents.sizes(hashes)).size === hashes.length) return;
  throw new CosmError(
    "not_found",
    `What operation ${id} replaced has been collected by cosm gc`,
    "A backup from before then still has it.",
  );
}
