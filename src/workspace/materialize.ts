import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { batchesBySize } from "../model/collections.ts";
import { CosmError, systemCode } from "../model/errors.ts";
import { type FileEntry, folderOf } from "../model/files.ts";
import { unsafePathError } from "../model/safe-path.ts";
import type { Universe } from "../universe/universe.ts";
import { assertPortable } from "./disk.ts";
import { diskPath } from "./disk-names.ts";
import type { Progress } from "./init.ts";
import { createFile } from "./replace-files.ts";

export function assertEmpty(folder: string): void {
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (!stats || (stats.isDirectory() && readdirSync(folder).length === 0)) return;
  throw new CosmError(
    "exists",
    `${folder} exists and is not an empty folder`,
    "Give a new folder: cosm never writes over what is there.",
  );
}

/** The files of one tree, recorded or not. */
export interface FileTree {
  files: readonly (FileEntry & { size: number })[];
  /** In the order of `hashes`. */
  read(hashes: string[]): Promise<Uint8Array[]>;
}

export async function materialize(
  universe: Universe,
  revision: string,
  folder: string,
  onProgress?: Progress,
): Promise<number> {
  const files = await universe.listFiles({ revision });
  return writeTree({ files, read: (hashes) => universe.readContents({ hashes }) }, folder, onProgress);
}

/** Writes a tree's files into a new folder, and gives their number. If it fails it leaves none behind. */
export async function writeTree(tree: FileTree, folder: string, onProgress?: Progress): Promise<number> {
  assertEmpty(folder);
  const files = tree.files.filter(({ kind }) => kind !== "submodule");
  for (const { path } of files) assertPortable(path);
  const created = mkdirSync(folder, { recursive: true });
  const made = new Set([""]);
  // Everything here is made anew, so a name that exists is another's alias, and no link is ever followed.
  const makeFolder = (path: string): void => {
    if (made.has(path)) return;
    makeFolder(folderOf(path));
    mkdirSync(diskPath(folder, path));
    made.add(path);
  };
  let [written, current] = [0, ""];
  try {
    for (const batch of batchesBySize(files, ({ size }) => size)) {
      const contents = await tree.read(batch.map(({ hash }) => hash));
      for (const [at, file] of batch.entries()) {
        current = file.path;
        makeFolder(folderOf(file.path));
        createFile(diskPath(folder, file.path), file, contents[at] ?? new Uint8Array(), { flush: false });
      }
      written += batch.length;
      onProgress?.("Writing", written, files.length);
    }
  } catch (error) {
    for (const path of created ? [created] : readdirSync(folder).map((name) => join(folder, name)))
      rmSync(path, { recursive: true, force: true });
    throw systemCode(error) === "EEXIST"
      ? unsafePathError(current, "it collides with another name on this file system")
      : error;
  }
  return written;
}
