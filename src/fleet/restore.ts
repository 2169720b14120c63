// A new branch with a molecule's recorded work on its target's head. Conflicts are recorded with their markers, so
// that whatever works there next sees them as ordinary text.
import { randomUUID } from "node:crypto";
import { type Entry, type FileChange, folderOf, isRegular, sameEntry } from "../model/files.ts";
import { sha256 } from "../model/hash.ts";
import type { Checkpoint, Molecule } from "../model/molecules/shapes.ts";
import type { Lineage } from "../model/shapes.ts";
import type { Action, Receipt, UnrecordedFile, WriteOptions } from "../universe/requests.ts";
import { bytesOf } from "../workspace/follow.ts";
import { catchUpWithGit } from "../workspace/git/worktrees.ts";
import { unlessMissing } from "./events.ts";
import { changesOfFiles, contentOf, storeFiles } from "./files/work.ts";
import type { Fleet } from "./fleet.ts";
import { FILES } from "./folder.ts";

export interface Restored {
  target: string;
  /** The target's head, and the new branch's. */
  base: string;
  head: string;
  /** Conflicts and broken contracts. */
  troubles: string[];
  /** The files that have markers. */
  marked: string[];
  /** Some conflict has none: the file is binary or a link, or one side deleted it. */
  isUnmarked: boolean;
}

type Merged = Omit<Restored, "target" | "base">;

/** The text was checked when its step was recorded, and is again once the conflicts are settled. */
const AS_IT_IS: WriteOptions = { allowMarkers: true, allowSyntaxErrors: true, revert: true };

export const lineageOf = ({ molecule, spec }: Molecule): Lineage => ({ run_id: molecule, trace_id: spec.trace_id });

interface Place {
  fleet: Fleet;
  molecule: Molecule;
  branch: string;
  base: string;
}

function send({ fleet, molecule, branch }: Place, action: Action, files?: UnrecordedFile[]): Promise<Receipt> {
  return fleet.universe.write({
    agent: fleet.agent,
    requestId: randomUUID(),
    at: { branch, files },
    operation: action.type,
    intent: `Put back the recorded work of ${molecule.molecule}`,
    lineage: lineageOf(molecule),
    options: AS_IT_IS,
    action,
  });
}

function unmarkedTrouble({ fleet, molecule }: Place, path: string, reason: string, ours: Entry | undefined): string {
  const kept = ours ? `is ${fleet.folder}/${molecule.molecule}/${FILES.work}/${ours.hash}` : "deletes it";
  return `${path}: ${reason}. The file is as the others left it; this task's version ${kept}`;
}

/** Whether the universe has the work's own history, on a base that the target still has. Git may have reset that. */
async function hasHistory({ fleet, branch, base }: Place, checkpoint: Checkpoint): Promise<boolean> {
  const { universe, agent } = fleet;
  for (const revision of [checkpoint.revision, checkpoint.base])
    if ((await universe.revisionOf({ revision }).catch(unlessMissing)) !== revision) return false;
  if (checkpoint.base === base) return true;
  const { changed, merging } = await universe.write({
    ...{ agent, requestId: randomUUID(), at: { branch }, operation: "sync", options: { dryRun: true } },
    action: { type: "sync", from: checkpoint.base },
  });
  return !changed && !merging;
}

async function mergeHistory(place: Place, from: string): Promise<Merged> {
  const first = await send(place, { type: "sync", from });
  const conflicts = first.merging?.conflicts ?? [];
  const resolved = conflicts.map(({ path }) => path);
  const files = conflicts.map(({ path, marked, ours }) => ({
    path,
    base: ours,
    entry: marked ? first.files.find((file) => file.path === path)?.after : ours,
  }));
  const { revision, warnings } = first.merging ? await send(place, { type: "sync", from, resolved }, files) : first;
  const troubles = conflicts.flatMap(({ path, marked, theirs, conflicts: each }) =>
    each.map(({ address, reason }) =>
      marked ? `${address}: ${reason}` : unmarkedTrouble(place, path, reason, theirs),
    ),
  );
  return {
    head: revision,
    troubles: [...troubles, ...warnings.filter(({ code }) => code === "broken_use").map(({ message }) => message)],
    marked: conflicts.filter(({ marked }) => marked).map(({ path }) => path),
    isUnmarked: conflicts.some(({ marked }) => !marked),
  };
}

interface MergedFile {
  entry?: Entry;
  bytes?: Uint8Array;
  /** With markers in `bytes`. */
  conflicts?: string[];
  /** Why it cannot be merged at all. */
  refusal?: string;
}

async function mergeOne(
  place: Place,
  { path, before, after }: FileChange,
  now: Entry | undefined,
): Promise<MergedFile> {
  const { fleet, molecule } = place;
  const read = (entry: Entry): Promise<Uint8Array> => contentOf(fleet, molecule.molecule, entry.hash, path);
  if (sameEntry(now, before)) return { entry: after, bytes: after && (await read(after)) };
  if (!isRegular(now) || !isRegular(after))
    return { refusal: now && after ? "both sides changed a link" : "one side deleted it, and the other changed it" };
  const { mergeFile } = await import("../merge/merge-file.ts");
  const sides = { ours: await bytesOf(fleet.universe, now), theirs: await read(after) };
  const { bytes, conflicts } = await mergeFile({
    path,
    ...sides,
    base: isRegular(before) ? await read(before) : new Uint8Array(),
    labels: { ours: molecule.spec.target, theirs: molecule.molecule },
  });
  if (conflicts[0] && Buffer.compare(bytes, sides.ours) === 0) return { refusal: conflicts[0].reason };
  return {
    entry: { kind: now.kind === (before?.kind ?? "file") ? after.kind : now.kind, hash: sha256(bytes) },
    bytes,
    conflicts: conflicts.map(({ symbol, reason }) => `${symbol ? `${path}#${symbol}` : path}: ${reason}`),
  };
}

const foldersAbove = (path: string): string[] =>
  folderOf(path) ? [folderOf(path), ...foldersAbove(folderOf(path))] : [];

/** Where the universe lacks the work's history, each file is merged by itself from what the folder holds. */
async function mergeFiles(place: Place, checkpoint: Checkpoint): Promise<Merged> {
  const { fleet, molecule, base } = place;
  const listed = await fleet.universe.listFiles({ revision: base });
  const present = new Map(listed.map(({ path, kind, hash }) => [path, { kind, hash }]));
  const changes = changesOfFiles(molecule.molecule, checkpoint.files);
  const going = new Set(
    changes.filter(({ path, before, after }) => !after && sameEntry(present.get(path), before)).map(({ path }) => path),
  );
  const staying = new Set([...present.keys()].filter((path) => !going.has(path)));
  const folders = new Set([...staying].flatMap(foldersAbove));
  const merged: Merged = { head: base, troubles: [], marked: [], isUnmarked: false };
  const files: UnrecordedFile[] = [];
  for (const change of changes.filter(({ path, after }) => !sameEntry(present.get(path), after))) {
    const { path, after } = change;
    const isBlocked = after && (folders.has(path) || foldersAbove(path).some((folder) => staying.has(folder)));
    const {
      entry,
      bytes,
      conflicts = [],
      refusal,
    }: MergedFile = isBlocked
      ? { refusal: "one side has a folder where the other has a file" }
      : await mergeOne(place, change, present.get(path));
    merged.troubles.push(...(refusal ? [unmarkedTrouble(place, path, refusal, after)] : conflicts));
    if (conflicts.length > 0) merged.marked.push(path);
    if (refusal) merged.isUnmarked = true;
    else files.push({ path, base: present.get(path), entry, bytes });
  }
  if (files.length === 0) return merged;
  await storeFiles(
    fleet,
    files.flatMap(({ path, bytes }) => (bytes ? [{ path, bytes }] : [])),
  );
  const named = files.map(({ bytes: _bytes, ...file }) => file);
  return { ...merged, head: (await send(place, { type: "commit", targets: [] }, named)).revision };
}

/** A molecule from another clone may name a branch that this universe lacks. It then works on the trunk. */
export async function targetOf({ universe, origin, notices }: Fleet, { molecule, spec }: Molecule): Promise<string> {
  await catchUpWithGit(origin, [spec.target]);
  if (await universe.revisionOf({ revision: "HEAD", branch: spec.target }).catch(unlessMissing)) return spec.target;
  const { trunk } = await universe.info();
  notices.push(`There is no branch ${spec.target} here, so ${molecule} is for ${trunk}`);
  return trunk;
}

export async function restoreBranch(
  fleet: Fleet,
  molecule: Molecule,
  branch: string,
  target: string,
): Promise<Restored> {
  const { universe, agent } = fleet;
  const { checkpoint } = molecule;
  await universe.createBranch({ agent, requestId: randomUUID(), name: branch, parent: target });
  const base = await universe.revisionOf({ revision: "HEAD", branch });
  if (!checkpoint?.files.length) return { target, base, head: base, troubles: [], marked: [], isUnmarked: false };
  const place = { fleet, molecule, branch, base };
  const merged = (await hasHistory(place, checkpoint))
    ? await mergeHistory(place, checkpoint.revision)
    : await mergeFiles(place, checkpoint);
  return { target, base, ...merged };
}
