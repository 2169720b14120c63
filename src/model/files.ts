/** A `submodule` entry's hash is a git commit's, and has no content in the universe. */
export type FileKind = "file" | "executable" | "link" | "submodule";

/** A file as a tree names it: `hash` is the SHA-256 of its bytes, or of a link's target. */
export interface Entry {
  kind: FileKind;
  hash: string;
}

export interface FileEntry extends Entry {
  path: string;
}

/** One path in two trees; a side is undefined where the file is absent. */
export interface FileChange {
  path: string;
  before?: Entry;
  after?: Entry;
}

export function sameEntry(left: Entry | undefined, right: Entry | undefined): boolean {
  return left === right || (left?.hash === right?.hash && left?.kind === right?.kind);
}

/** Whether the entry's bytes are a file's own, as opposed to a link's target or nothing. */
export function isRegular(entry: Entry | undefined): entry is Entry {
  return entry?.kind === "file" || entry?.kind === "executable";
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** Whether `path` is `folder` or lies under it; "" is the root. */
export function isWithin(path: string, folder: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}
