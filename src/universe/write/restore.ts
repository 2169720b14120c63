import { describeChanges } from "../describe-changes.ts";
import { compare } from "../difference.ts";
import type { Position } from "../position.ts";
import { findRevision, headOf } from "../refs.ts";
import type { Action, FileMove } from "../requests.ts";
import { claimsOf, sightingsAfter } from "./claims.ts";
import { applySelection, selectionOf } from "./selection.ts";
import { addFileMoves, emptyStep, type Step } from "./step.ts";

/** Puts files or symbols on disk back as a revision has them. It records nothing, and keeps what it replaces. */
export async function restoreStep(
  position: Position,
  { targets, from }: Extract<Action, { type: "restore" }>,
): Promise<Step> {
  const { snapshot, disk, branch, revision } = position;
  const source = from === undefined ? revision : await findRevision(snapshot.db, from, branch);
  const all = await compare(disk, source.tree);
  const selection = await selectionOf(all, targets);
  // A file that the revision lacks is somebody's new work: only its own name removes it, not its folder's.
  const stays = new Set(
    all.files.filter(({ path, after }) => !after && !targets.includes(path)).map(({ path }) => path),
  );
  const tree = await applySelection(all, {
    file: (file) => selection.file(file) && !stays.has(file.path),
    symbol: (change) => selection.symbol(change) && !stays.has(change.place.path),
  });
  return diskStep(position, tree, `Restore ${targets.map((target) => target || ".").join(", ")}`);
}

/** A step that turns the files on disk into `tree`, and moves no branch. */
export async function diskStep(
  { snapshot, disk, recorded, branch, revision }: Position,
  tree: string,
  description: string,
): Promise<Step> {
  const difference = await compare(disk, tree);
  const moves: FileMove[] = [];
  for (const { path, before, after } of difference.files) {
    // A file that could not follow the branch has caught up once it is what the branch has.
    const current = await snapshot.trees.entry(revision.tree, path);
    moves.push({
      path,
      before,
      after,
      base: after?.hash === current?.hash ? current : await snapshot.trees.entry(recorded.tree, path),
    });
  }
  const step = emptyStep(branch, await headOf(snapshot.db, branch), description);
  const unrecorded = new Set((await claimsOf(await compare(recorded, disk.tree))).map(({ id }) => id));
  // Another agent's lease guards its unrecorded work on the trunk, which this would take off the disk.
  step.claims = branch === snapshot.trunk ? (await claimsOf(difference)).filter(({ id }) => unrecorded.has(id)) : [];
  step.sightings = await sightingsAfter(difference, true);
  step.receipt.changes = await describeChanges(difference);
  return addFileMoves(snapshot, step, moves);
}
