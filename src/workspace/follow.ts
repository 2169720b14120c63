// Bringing files up to date, merging around unrecorded work.
import { addressOf } from "../model/code.ts";
import { batchesBySize, chunksOf } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import { type Entry, isRegular, sameEntry } from "../model/files.ts";
import { sha256 } from "../model/hash.ts";
import type { MergeConflict } from "../model/shapes.ts";
import type { FileMove, Receipt } from "../universe/requests.ts";
import type { Universe } from "../universe/universe.ts";
import { PathGuard } from "./disk.ts";
import type { Ledger } from "./ledger.ts";
import { type Replacement, replaceFiles } from "./replace-files.ts";

const FILES_PER_BATCH = 100;

/** What a move comes to, given the file that is on disk. With `conflicts`, the replacement has markers, or is none. */
export interface Outcome {
  replacement: Replacement;
  conflicts: MergeConflict[];
}

async function bytesOf(universe: Universe, entry: Entry | undefined): Promise<Uint8Array> {
  const [bytes = new Uint8Array()] = entry ? await universe.readContents({ hashes: [entry.hash] }) : [];
  return bytes;
}

export async function outcomeOf(
  ledger: Ledger,
  universe: Universe,
  { path, before, after, base }: FileMove,
): Promise<Outcome> {
  const found = ledger.read(path);
  const disk = found?.entry;
  const stays = { path, before: disk, after: disk, base };
  if (sameEntry(before, after) || sameEntry(disk, after)) return { replacement: stays, conflicts: [] };
  if (sameEntry(disk, before))
    return { replacement: { ...stays, after, bytes: await bytesOf(universe, after) }, conflicts: [] };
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

export function replace(ledger: Ledger, replacements: readonly Replacement[]): void {
  const isWrite = ({ before, after }: Replacement): boolean => !sameEntry(before, after);
  for (const { path, base } of replacements.filter((one) => !isWrite(one))) ledger.update(path, { base });
  for (const batch of batchesBySize(replacements.filter(isWrite), ({ bytes }) => bytes?.length ?? 0))
    replaceFiles(ledger, batch);
}

/** Makes the moves that can be made. A file whose move would conflict or be unsafe stays as it is, on its old base. */
export async function moveFiles(ledger: Ledger, universe: Universe, moves: readonly FileMove[]): Promise<void> {
  // Removals come first: they may free a name for a folder, or for the same name in other letter case.
  const batches = [moves.filter(({ after }) => !after), moves.filter(({ after }) => after)].flatMap((some) => [
    ...chunksOf(some, FILES_PER_BATCH),
  ]);
  for (const batch of batches) {
    const guard = new PathGuard(ledger.location.root);
    const replacements: Replacement[] = [];
    for (const move of batch) {
      const obstacle = sameEntry(move.before, move.after) ? undefined : obstacleTo(guard, move);
      if (sameEntry(move.before, move.after) || (obstacle && !move.after)) {
        // Nothing is to be written, or what is to be removed is not there.
        ledger.update(move.path, { base: move.base });
        continue;
      }
      const outcome = obstacle ? undefined : await outcomeOf(ledger, universe, move);
      const [conflict] = outcome?.conflicts ?? [];
      if (outcome && !conflict) replacements.push(outcome.replacement);
      else ledger.obstacles.set(move.path, obstacle ?? `unrecorded work conflicts in ${conflict?.address}`);
    }
    replace(ledger, replacements);
  }
  ledger.save();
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

/** Brings the workspace to the head of its branch. */
export async function followBranch(ledger: Ledger, universe: Universe): Promise<void> {
  const { facts } = ledger;
  const head = await universe.revisionOf({ revision: "HEAD", branch: facts.branch });
  if (head !== facts.revision) {
    const changes = await universe.changedFiles({ from: facts.revision, to: head });
    for (const { path, after } of changes) ledger.update(path, { wanted: after });
    facts.revision = head;
  }
  ledger.obstacles.clear();
  await moveFiles(
    ledger,
    universe,
    ledger.behind().map(({ path, base, wanted }) => ({ path, before: base, after: wanted, base: wanted })),
  );
}

/** Does what a write asked of the workspace. After a crash it is done again from the stored receipt. */
export async function actOnReceipt(ledger: Ledger, universe: Universe, receipt: Receipt | undefined): Promise<void> {
  const { facts } = ledger;
  if (receipt?.merging)
    Object.assign(facts, {
      merging: receipt.merging.from,
      conflicts: receipt.merging.conflicts,
      incoming: receipt.files,
    });
  else if (receipt?.changed && facts.merging) ledger.endSync();
  await moveFiles(ledger, universe, receipt?.files ?? []);
  facts.request = undefined;
  ledger.save();
}
