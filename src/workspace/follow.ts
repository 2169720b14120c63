// Bringing files up to date, merging around unrecorded work.
import { addressOf } from "../model/code.ts";
import { batchesBySize, chunksOf } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import { type Entry, type FileChange, isRegular, sameEntry } from "../model/files.ts";
import { sha256 } from "../model/hash.ts";
import type { MergeConflict } from "../model/shapes.ts";
import { brief } from "../model/text.ts";
import type { FileMove, Receipt } from "../universe/requests.ts";
import type { Universe } from "../universe/universe.ts";
import { PathGuard, statOf } from "./disk.ts";
import { diskPath } from "./disk-names.ts";
import { assertGitIsIdle, followsGit, pauseOf } from "./git/noticing.ts";
import type { Ledger } from "./ledger.ts";
import { type Replacement, replaceFiles } from "./replace-files.ts";
import { isInScope } from "./scope.ts";
import { extendTrail } from "./trail.ts";

const FILES_PER_BATCH = 100;
/** A write that an editor got in before is merged with what it saved, and tried again. */
const ATTEMPTS = 3;

/** What a move comes to, given the file that is on disk. With `conflicts`, the replacement has markers, or is none. */
export interface Outcome {
  replacement: Replacement;
  conflicts: MergeConflict[];
}

function isOutsideClone(ledger: Ledger, path: string): boolean {
  return !isInScope(ledger.facts.only, path) && (ledger.isLeftOut(path) || !ledger.file(path).disk);
}

export async function bytesOf(universe: Universe, entry: Entry | undefined): Promise<Uint8Array> {
  const [bytes = new Uint8Array()] = entry ? await universe.readContents({ hashes: [entry.hash] }) : [];
  return bytes;
}

/** `atHand` are contents that have been read already. */
export async function outcomeOf(
  ledger: Ledger,
  universe: Universe,
  { path, before, after, base }: FileMove,
  atHand?: ReadonlyMap<string, Uint8Array | undefined>,
): Promise<Outcome> {
  const found = ledger.read(path);
  const isAway = isOutsideClone(ledger, path);
  const disk = isAway ? undefined : found?.entry;
  const stays = { path, before: disk, after: disk, base };
  const hasNoFile = (!disk || ledger.isLeftOut(path)) && (!after || after.kind === "submodule");
  if (sameEntry(before, after) || sameEntry(disk, after) || hasNoFile || (isAway && sameEntry(after, base)))
    return { replacement: stays, conflicts: [] };
  // Outside a partial clone, only what is not recorded is written: a conflict's markers, or an old version.
  if (sameEntry(disk, before) || isAway) {
    const bytes = atHand?.get(after?.hash ?? "") ?? (await bytesOf(universe, after));
    return { replacement: { ...stays, after, bytes }, conflicts: [] };
  }
  if (!isRegular(disk) || !isRegular(after)) {
    const reason =
      disk && after
        ? "both sides changed a link"
        : `it was ${disk ? "changed" : "deleted"} here and ${after ? "changed" : "deleted"} on the branch`;
    return { replacement: stays, conflicts: [{ path, address: path, reason }] };
  }
  const { mergeFile } = await import("../merge/merge-file.ts");
  const { bytes, conflicts } = await mergeFile({
    path,
    base: await bytesOf(universe, isRegular(before) ? before : undefined),
    ours: found?.bytes ?? new Uint8Array(),
    theirs: await bytesOf(universe, after),
    labels: { ours: "unrecorded", theirs: ledger.facts.branch },
  });
  const kind = disk.kind === (before?.kind ?? "file") ? after.kind : disk.kind;
  return {
    replacement: { ...stays, after: { kind, hash: sha256(bytes) }, bytes },
    conflicts: conflicts.map(({ symbol, reason }) => ({ path, address: addressOf({ path, name: symbol }), reason })),
  };
}

/** Gives the paths whose write was dropped because an editor saved first. */
export async function replace(ledger: Ledger, replacements: readonly Replacement[]): Promise<string[]> {
  const isWrite = ({ before, after }: Replacement): boolean => !sameEntry(before, after);
  for (const { path, base } of replacements.filter((one) => !isWrite(one))) ledger.update(path, { base });
  const dropped: string[] = [];
  for (const batch of batchesBySize(replacements.filter(isWrite), ({ bytes }) => bytes?.length ?? 0)) {
    assertGitIsIdle(ledger);
    const { forms } = ledger;
    const writes = forms ? await (await import("./git/working-forms.ts")).inWorkingForm(ledger, forms, batch) : batch;
    dropped.push(...replaceFiles(ledger, writes));
  }
  return dropped;
}

/**
 * Makes the moves that can be made, and gives for each of the others why not. A file whose move would conflict or be
 * unsafe stays as it is, on its old base.
 */
export async function moveFiles(
  ledger: Ledger,
  universe: Universe,
  moves: readonly FileMove[],
): Promise<Map<string, string>> {
  const obstacles = new Map<string, string>();
  // Removals come first: they may free a name for a folder, or for the same name in other letter case.
  for (const some of [moves.filter(({ after }) => !after), moves.filter(({ after }) => after)]) {
    for (let batch of chunksOf(some, FILES_PER_BATCH)) {
      for (let attempt = 0; attempt < ATTEMPTS && batch.length > 0; attempt++) {
        const dropped = await replace(ledger, await replacementsFor(ledger, universe, batch, obstacles));
        batch = batch.filter(({ path }) => dropped.includes(path));
      }
      for (const { path } of batch) obstacles.set(path, "another program keeps writing to it");
    }
  }
  ledger.save();
  return obstacles;
}

const isOnDisk = (entry: Entry | undefined): boolean => entry !== undefined && entry.kind !== "submodule";

/** The contents of the files that are simply to be replaced, in one request. */
async function readAhead(
  ledger: Ledger,
  universe: Universe,
  moves: readonly FileMove[],
): Promise<Map<string, Uint8Array | undefined>> {
  const hashes = moves.flatMap(({ path, before, after }) => {
    const isPlain = isOnDisk(after) && !sameEntry(before, after) && sameEntry(ledger.file(path).disk, before);
    return after && isPlain && !isOutsideClone(ledger, path) ? [after.hash] : [];
  });
  const contents = hashes.length > 1 ? await universe.readContents({ hashes }) : [];
  return new Map(hashes.map((hash, at) => [hash, contents[at]]));
}

async function replacementsFor(
  ledger: Ledger,
  universe: Universe,
  moves: readonly FileMove[],
  obstacles: Map<string, string>,
): Promise<Replacement[]> {
  const guard = new PathGuard(ledger.location.root);
  const replacements: Replacement[] = [];
  const pause = pauseOf(ledger);
  ledger.forms?.prepare(moves.map(({ path }) => ledger.file(path)));
  const atHand = pause ? undefined : await readAhead(ledger, universe, moves);
  for (const move of moves) {
    const isWrite = !sameEntry(move.before, move.after) && [move.before, move.after].some(isOnDisk);
    const obstacle = isWrite ? obstacleTo(guard, move) : undefined;
    if (isWrite && pause) obstacles.set(move.path, pause);
    // Nothing is to be written, or what is to be removed is not there.
    else if (!isWrite || (obstacle && !move.after)) replacements.push({ path: move.path, base: move.base });
    else if (obstacle) obstacles.set(move.path, obstacle);
    else {
      const {
        replacement,
        conflicts: [conflict],
      } = await outcomeOf(ledger, universe, move, atHand);
      if (conflict) obstacles.set(move.path, `unrecorded work conflicts in ${conflict.address}`);
      else replacements.push(replacement);
    }
  }
  return replacements;
}

export function obstacleTo(guard: PathGuard, { path, after }: FileMove): string | undefined {
  try {
    guard.assertWritable(path);
    return after?.kind === "submodule" ? "it is a git submodule" : undefined;
  } catch (error) {
    if (error instanceof CosmError) return error.message;
    throw error;
  }
}

/** Bases the workspace on its branch's head. Files that are on disk stay as they are, and the others are to be written. */
export async function standOnBranch(
  ledger: Ledger,
  universe: Universe,
  { revision: given = "HEAD", writesMissing = true } = {},
): Promise<void> {
  const revision = await universe.revisionOf({ revision: given, branch: ledger.facts.branch });
  ledger.forgetRevision();
  for (const { path, kind, hash } of await universe.listFiles({ revision })) {
    const stays = !writesMissing || statOf(diskPath(ledger.location.root, path)) !== undefined;
    ledger.update(path, { wanted: { kind, hash }, base: stays ? { kind, hash } : undefined });
  }
  ledger.facts.revision = revision;
}

/** False once the universe has been restored from a backup that is older than the revision, by default the workspace's. */
export function isRevisionKnown({ facts }: Ledger, universe: Universe, revision = facts.revision): Promise<boolean> {
  return universe.revisionOf({ revision }).then(
    () => true,
    (error) => (error instanceof CosmError && error.code === "not_found" ? false : Promise.reject(error)),
  );
}

/** The files may be the only copy of what was lost, so they must not follow the branch backwards. */
async function recoverLostRevision(ledger: Ledger, universe: Universe): Promise<void> {
  const { facts } = ledger;
  const message = `The universe no longer has revision ${brief(facts.revision)}. What the files have beyond ${facts.branch} is now unrecorded work`;
  ledger.notices.push({ code: "revision_lost", message });
  // Others may have gone on from the backup. Against the head, the lack of their work would pass for a change.
  let revision: string | undefined;
  for (const earlier of facts.trail ?? [])
    if (revision === undefined && (await isRevisionKnown(ledger, universe, earlier))) revision = earlier;
  await standOnBranch(ledger, universe, { revision });
  ledger.scan();
}

/** Undefined if the universe has lost the workspace's revision. */
function changesUpTo(ledger: Ledger, universe: Universe, head: string): Promise<FileChange[] | undefined> {
  return universe.changedFiles({ from: ledger.facts.revision, to: head }).catch(async (error) => {
    const mayBeLost = error instanceof CosmError && ["not_found", "damaged"].includes(error.code);
    return mayBeLost && !(await isRevisionKnown(ledger, universe)) ? undefined : Promise.reject(error);
  });
}

/** Brings the workspace to the head of its branch. A git checkout goes there only when it has asked to. */
export async function followBranch(ledger: Ledger, universe: Universe): Promise<void> {
  const { facts } = ledger;
  const head = await universe.revisionOf({ revision: "HEAD", branch: facts.branch });
  while (head !== facts.revision) {
    const mayMove = facts.takesIn || !followsGit(facts);
    if (!mayMove && (await isRevisionKnown(ledger, universe))) break;
    const changes = mayMove ? await changesUpTo(ledger, universe, head) : undefined;
    if (changes) {
      for (const { path, after } of changes) ledger.update(path, { wanted: after });
      facts.revision = head;
    } else await recoverLostRevision(ledger, universe);
  }
  if (facts.trail) facts.trail = extendTrail(facts.trail, facts.revision);
  facts.takesIn = undefined;
  const moves = ledger.behind().map(({ path, base, wanted }) => ({ path, before: base, after: wanted, base: wanted }));
  ledger.obstacles = await moveFiles(ledger, universe, moves);
}

async function standWhereGitIs(
  ledger: Ledger,
  universe: Universe,
  { branch, revision, commit, head }: NonNullable<Receipt["followed"]>,
): Promise<void> {
  const { facts } = ledger;
  for (const { path, after } of await universe.changedFiles({ from: facts.revision, to: revision }))
    ledger.rebase(path, after);
  if (revision !== facts.revision) {
    facts.since = undefined;
    ledger.endSync();
  }
  Object.assign(facts, { branch, revision, git: { ...facts.git, branch, commit, head } });
}

/** Does what a write asked of the workspace. After a crash it is done again from the stored receipt. */
export async function actOnReceipt(ledger: Ledger, universe: Universe, receipt: Receipt | undefined): Promise<void> {
  const { facts } = ledger;
  if (receipt?.followed) await standWhereGitIs(ledger, universe, receipt.followed);
  if (receipt?.changed && followsGit(facts)) facts.takesIn = true;
  const endsSync = receipt?.changed && facts.merging !== undefined;
  // A file that the sync could not write is not based on the merge. It is behind, and follows like any other.
  const merged = new Set([...(facts.incoming ?? []), ...(facts.conflicts ?? [])].map(({ path }) => path));
  const moves = (receipt?.files ?? []).filter(({ path }) => !endsSync || merged.has(path));
  const obstacles = await moveFiles(ledger, universe, moves);
  for (const [path, reason] of receipt?.changed ? [] : obstacles) {
    ledger.notices.push({ code: "not_written", address: path, message: `${path} was not written: ${reason}` });
  }
  if (endsSync) ledger.endSync();
  if (receipt?.merging) {
    facts.merging = receipt.merging.from;
    facts.incoming = moves.filter(({ path }) => !obstacles.has(path));
    facts.conflicts = receipt.merging.conflicts.map((file) => ({
      ...file,
      marked: file.marked && !obstacles.has(file.path),
    }));
  }
  facts.request = undefined;
  ledger.save();
}
