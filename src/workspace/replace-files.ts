// Replacing working files so that neither a crash nor an editor that saves at the same instant loses anything.
import { randomBytes } from "node:crypto";
import { chmodSync, linkSync, mkdirSync, renameSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { unique } from "../model/collections.ts";
import { type Entry, folderOf, sameEntry } from "../model/files.ts";
import { flushFolder, readDiskFile, statOf } from "./disk.ts";
import { type DiskPath, diskPath, listFolder } from "./disk-names.ts";
import type { Ledger } from "./ledger.ts";
import type { PendingWrite } from "./state.ts";
import { NEW_PREFIX, OLD_PREFIX } from "./walk.ts";

/** Turn `before`, as just read from disk, into `after`; from then on the file is based on `base`. */
export type Replacement = Omit<PendingWrite, "id"> & {
  bytes?: Uint8Array;
  /** A link is written as a file that holds its target, as git does where there are no links. */
  isPlainFile?: boolean;
};

interface Paths {
  target: DiskPath;
  fresh: DiskPath;
  displaced: DiskPath;
}

function pathsOf(root: string, { path, id }: PendingWrite): Paths {
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  return {
    target: diskPath(root, path),
    fresh: diskPath(root, folder + NEW_PREFIX + id),
    displaced: diskPath(root, folder + OLD_PREFIX + id),
  };
}

/** Makes a file or link that must not exist yet. `mode` is that of a file that it is to replace. */
export function createFile(
  path: DiskPath,
  { kind }: Entry,
  bytes: Uint8Array,
  options: { flush: boolean; mode?: number },
): void {
  if (kind === "link") {
    symlinkSync(Buffer.from(bytes), path);
    return;
  }
  const { flush, mode } = options;
  writeFileSync(path, bytes, { flag: "wx", flush, mode: mode ?? (kind === "executable" ? 0o777 : 0o666) });
  if (mode === undefined) return;
  const runBits = mode & 0o100 ? mode & 0o111 : (mode & 0o444) >> 2;
  chmodSync(path, (mode & 0o666) | (kind === "executable" ? runBits : 0));
}

/**
 * The new files are written beside their targets, then the ledger notes what is about to happen, then they are
 * renamed. Whether a new file is still there afterwards tells `finishWrites` whether its rename happened.
 * Gives the paths whose write was dropped because an editor saved first.
 */
export function replaceFiles(ledger: Ledger, replacements: readonly Replacement[]): string[] {
  const { root } = ledger.location;
  const writes: PendingWrite[] = [];
  try {
    for (const { bytes = new Uint8Array(), isPlainFile, ...replacement } of replacements) {
      const write = { ...replacement, id: randomBytes(6).toString("hex") };
      writes.push(write);
      if (!write.after) continue;
      const { target, fresh } = pathsOf(root, write);
      const old = statOf(target);
      if (old?.isDirectory()) removeHollow(root, write.path);
      mkdirSync(diskPath(root, folderOf(write.path)), { recursive: true });
      const entry = isPlainFile ? { ...write.after, kind: "file" as const } : write.after;
      createFile(fresh, entry, bytes, { flush: true, mode: old?.isFile() ? old.mode : undefined });
    }
  } catch (error) {
    for (const write of writes) rmSync(pathsOf(root, write).fresh, { force: true });
    throw error;
  }
  ledger.facts.pending = writes;
  ledger.save();
  try {
    return writes.filter((write) => !swap(pathsOf(root, write), write)).map(({ path }) => path);
  } finally {
    finishWrites(ledger);
  }
}

function swap({ target, fresh, displaced }: Paths, { before, after }: PendingWrite): boolean {
  if (!sameEntry(readDiskFile(target, 0, before)?.entry, before)) return false;
  if (before && !(after && before.kind !== "link" && tryLink(target, displaced))) renameSync(target, displaced);
  if (!after) return true;
  // Unlike a rename, a link fails if someone has just made the file.
  if (!before && after.kind !== "link" && tryLink(fresh, target)) rmSync(fresh);
  else if (!before && statOf(target)) return false;
  else renameSync(fresh, target);
  return true;
}

/** A second name keeps hold of the old file with no instant in which the target is missing. Not every disk has them. */
function tryLink(existing: DiskPath, name: DiskPath): boolean {
  try {
    linkSync(existing, name);
    return true;
  } catch {
    return false;
  }
}

/** Notes which of the begun writes took place, and clears up after them. It can be run again at any point. */
export function finishWrites(ledger: Ledger): void {
  const { root } = ledger.location;
  const writes = ledger.facts.pending;
  if (!writes) return;
  for (const write of writes) {
    const { target, fresh, displaced } = pathsOf(root, write);
    const isUnused = statOf(fresh) !== undefined;
    const wasDisplaced = statOf(displaced) !== undefined;
    if (isUnused && wasDisplaced && !statOf(target)) renameSync(displaced, target);
    const found = ledger.read(write.path, 0);
    const disk = (found?.raw ?? found)?.entry;
    const isDone =
      sameEntry(found?.entry, write.after) ||
      (write.after ? !isUnused && !sameEntry(disk, write.before) : wasDisplaced);
    if (isDone) ledger.update(write.path, { base: write.base });
    if (statOf(displaced)) keepIfChanged(ledger, write, disk);
  }
  for (const folder of unique(writes.map(({ path }) => folderOf(path)))) flushFolder(diskPath(root, folder));
  ledger.facts.pending = undefined;
  ledger.save();
  // Only now: until the save, an unused new file is the evidence that its write did not happen.
  for (const write of writes) rmSync(pathsOf(root, write).fresh, { force: true });
  for (const { path, after } of writes) if (!after) removeEmptyFolders(root, folderOf(path));
}

/** Editors take no lock, so one may have written to the old file while it was being replaced. */
function keepIfChanged(ledger: Ledger, write: PendingWrite, disk: Entry | undefined): void {
  const { root } = ledger.location;
  const { displaced } = pathsOf(root, write);
  const hash = readDiskFile(displaced, 0)?.entry.hash;
  if (hash === write.before?.hash || hash === disk?.hash) {
    rmSync(displaced);
    return;
  }
  const kept = `${write.path}.cosm-kept-${write.id}`;
  renameSync(displaced, diskPath(root, kept));
  ledger.notices.push({
    code: "kept",
    address: write.path,
    message: `${write.path} was saved while cosm replaced it. What was saved is in ${kept}`,
  });
}

function removeHollow(root: string, folder: string): void {
  for (const { name } of listFolder(root, folder)) removeHollow(root, `${folder}/${name}`);
  rmdirSync(diskPath(root, folder));
}

function removeEmptyFolders(root: string, folder: string): void {
  try {
    for (let path = folder; path !== ""; path = folderOf(path)) rmdirSync(diskPath(root, path));
  } catch {
    // The first folder that still holds something ends it.
  }
}
