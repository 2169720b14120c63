import { mergeFile } from "../../merge/merge-file.ts";
import { addressOf } from "../../model/code.ts";
import { type Entry, type FileChange, isRegular, sameEntry } from "../../model/files.ts";
import type { TreeEdit } from "../../store/trees.ts";
import type { Rename } from "../difference.ts";
import type { FileConflict } from "../requests.ts";
import type { Snapshot } from "../snapshot.ts";
import { followMoves, type ThreeTrees } from "./follow-moves.ts";

export interface Labels {
  ours: string;
  theirs: string;
}

export interface TreeMerge {
  /** Where there is a conflict it holds markers or, if markers cannot say it, the file that one side kept. */
  tree: string;
  conflicts: FileConflict[];
}

/** `renames` are those that either side has recorded. */
export async function mergeTrees(
  snapshot: Snapshot,
  sides: ThreeTrees,
  labels: Labels,
  renames: readonly Rename[] = [],
): Promise<TreeMerge> {
  if (sides.base === sides.ours) return { tree: sides.theirs, conflicts: [] };
  const { base, ours, theirs } = await followMoves(snapshot, sides, renames);
  const edits: TreeEdit[] = [];
  const conflicts: FileConflict[] = [];
  for (const change of await snapshot.trees.diff(base, theirs)) {
    const merged = await mergeEntry(snapshot, change, await snapshot.trees.entry(ours, change.path), labels);
    edits.push([change.path, merged.entry]);
    if (merged.conflict) conflicts.push(merged.conflict);
  }
  return { tree: await snapshot.trees.update(ours, edits), conflicts };
}

async function mergeEntry(
  { contents, settings }: Snapshot,
  { path, before: base, after: theirs }: FileChange,
  ours: Entry | undefined,
  labels: Labels,
): Promise<{ entry?: Entry; conflict?: FileConflict }> {
  if (sameEntry(ours, base) || sameEntry(ours, theirs)) return { entry: theirs };
  if (!isRegular(ours) || !isRegular(theirs)) {
    const deleter = ours ? labels.theirs : labels.ours;
    const reason =
      ours && theirs ? "both sides changed a link" : `${deleter} deleted the file, and the other side changed it`;
    return {
      entry: ours ?? theirs,
      conflict: { path, ours, theirs, marked: false, conflicts: [{ path, address: path, reason }] },
    };
  }
  const [baseBytes, oursBytes, theirsBytes] = await Promise.all([
    contents.read(isRegular(base) ? base : undefined),
    contents.read(ours),
    contents.read(theirs),
  ]);
  const merged = await mergeFile({
    path,
    base: baseBytes,
    ours: oursBytes,
    theirs: theirsBytes,
    labels,
    mostParsedBytes: settings["limits.parse_bytes"],
  });
  const entry = contents.draft(merged.bytes, ours.kind === (base?.kind ?? "file") ? theirs.kind : ours.kind);
  if (merged.conflicts.length === 0) return { entry };
  const conflicts = merged.conflicts.map(({ symbol, reason }) => ({
    path,
    address: addressOf({ path, name: symbol }),
    reason,
  }));
  return { entry, conflict: { path, ours, theirs, marked: entry.hash !== ours.hash, conflicts } };
}
