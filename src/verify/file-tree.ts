import type { FileEntry } from "../model/files.ts";

/** The files of one tree, recorded or not. */
export interface FileTree {
  files: readonly (FileEntry & { size: number })[];
  /** In the order of `hashes`. */
  read(hashes: string[]): Promise<Uint8Array[]>;
}
