// Reading working files, and telling where one can safely be written.
import { createHash } from "node:crypto";
import { closeSync, fsyncSync, lstatSync, openSync, readFileSync, readlinkSync, readSync, type Stats } from "node:fs";
import { remember } from "../model/collections.ts";
import { systemCode } from "../model/errors.ts";
import type { Entry, FileKind } from "../model/files.ts";
import { sha256 } from "../model/hash.ts";
import { assertSafePath, isReservedName, unsafePathError } from "../model/safe-path.ts";
import { type DiskPath, diskPath, listFolder } from "./disk-names.ts";

const IS_WINDOWS = process.platform === "win32";

export interface DiskFile {
  entry: Entry;
  /** Left out for a file over the size that was asked for. */
  bytes?: Uint8Array;
  /** Left out when the file changed too recently for its times to be trusted. */
  stamp?: Stamp;
  /** The file as it is on disk, where git converts it and the rest is what git would store. */
  raw?: DiskFile;
}

export function statOf(path: DiskPath): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (["ENOTDIR", "ENAMETOOLONG"].includes(systemCode(error))) return undefined;
    throw error;
  }
}

/** ctime is what catches an edit whose size is the same and whose mtime was put back. */
export type Stamp = readonly [size: number, mtimeMs: number, ctimeMs: number, inode: number];

export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): Stamp {
  return [size, mtimeMs, ctimeMs, ino];
}

export function sameStamp(left: Stamp | undefined, right: Stamp | undefined): boolean {
  return left?.[0] === right?.[0] && left?.[1] === right?.[1] && left?.[2] === right?.[2] && left?.[3] === right?.[3];
}

/** A second write within one tick of the file system's clock would leave the times as they are. */
function isSettled({ ctimeMs }: Stats): boolean {
  const tickMs = ctimeMs % 1000 === 0 ? 2100 : 50;
  return Date.now() - ctimeMs > tickMs;
}

function kindOf(stats: Stats, known: FileKind | undefined): FileKind {
  if (stats.isSymbolicLink()) return "link";
  // Windows has no run bit, so a file keeps the one that was recorded.
  return (IS_WINDOWS ? known === "executable" : stats.mode & 0o100) ? "executable" : "file";
}

/** Undefined where there is no file or link. The times are taken first, so a write during the read shows next time. */
export function readDiskFile(path: DiskPath, mostBytes: number, known?: Entry): DiskFile | undefined {
  const stats = statOf(path);
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined;
  const stamp = isSettled(stats) ? stampOf(stats) : undefined;
  const kind = kindOf(stats, known?.kind);
  try {
    if (kind !== "link" && stats.size > mostBytes) return { entry: { kind, hash: hashInPieces(path) }, stamp };
    const bytes = kind === "link" ? readlinkSync(path, "buffer") : readFileSync(path);
    return { entry: { kind, hash: sha256(bytes) }, bytes, stamp };
  } catch (error) {
    if (systemCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

function hashInPieces(path: DiskPath): string {
  const hash = createHash("sha256");
  const buffer = Buffer.allocUnsafe(1 << 16);
  const file = openSync(path, "r");
  try {
    for (let length = readSync(file, buffer); length > 0; length = readSync(file, buffer))
      hash.update(buffer.subarray(0, length));
  } finally {
    closeSync(file);
  }
  return hash.digest("hex");
}

/** Makes a rename in `folder` survive a power cut. Windows cannot open a folder, and needs no such step. */
export function flushFolder(folder: DiskPath): void {
  if (!IS_WINDOWS && statOf(folder)) flush(folder, "r");
}

export function flush(path: DiskPath, mode: "r" | "r+"): void {
  const file = openSync(path, mode);
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

const NOT_ON_WINDOWS = /[<>:"|?*\\]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Refuses a path that no folder on this machine may hold. */
export function assertPortable(path: string): void {
  assertSafePath(path);
  const lengthOf = (name: string): number =>
    process.platform === "linux" ? Buffer.byteLength(diskPath("", name)) - 1 : name.length;
  if (path.split("/").some((name) => lengthOf(name) > 255)) throw unsafePathError(path, "a name in it is too long");
  if (IS_WINDOWS && path.split("/").some((name) => NOT_ON_WINDOWS.test(name)))
    throw unsafePathError(path, "Windows cannot name a file so");
}

/** Whether reading `path` would leave the root, or enter .git or .cosm. */
export function leadsOutside(root: string, path: string): boolean {
  const names = path.split(IS_WINDOWS ? /[\\/]/ : "/");
  if (names.some((name) => ["", ".", ".."].includes(name) || name.includes("\0") || isReservedName(name))) return true;
  return names.some((_, at) => at > 0 && statOf(diskPath(root, names.slice(0, at).join("/")))?.isSymbolicLink());
}

/** Checks paths against what is under one root now. It remembers folders, so one is made for each batch of writes. */
export class PathGuard {
  private readonly root: string;
  private readonly names = new Map<string, Set<string>>();

  constructor(root: string) {
    this.root = root;
  }

  /** Refuses a path that passes through a link or a file, is a folder, or is another's name to this file system. */
  assertWritable(path: string): void {
    assertPortable(path);
    let folder = "";
    for (const name of path.split("/")) {
      const step = folder === "" ? name : `${folder}/${name}`;
      const stats = statOf(diskPath(this.root, step));
      if (!stats) return;
      if (!this.namesIn(folder).has(name))
        throw unsafePathError(path, `${step} collides with another name on this file system`);
      if (step === path && stats.isDirectory() && !this.isHollow(path))
        throw unsafePathError(path, "a folder is in its place");
      if (step !== path && !stats.isDirectory())
        throw unsafePathError(path, `it passes through ${stats.isSymbolicLink() ? "the link" : "the file"} ${step}`);
      folder = step;
    }
  }

  /** Whether a folder holds nothing but folders. A universe does not know of such, so a file may take its place. */
  private isHollow(folder: string): boolean {
    return listFolder(this.root, folder).every(
      ({ name, dirent }) => dirent.isDirectory() && this.isHollow(`${folder}/${name}`),
    );
  }

  private namesIn(folder: string): Set<string> {
    return remember(this.names, folder, () => new Set(listFolder(this.root, folder).map(({ name }) => name)));
  }
}
