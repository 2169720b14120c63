import { type FileTree, withFiles } from "../verify/file-tree.ts";
import { project } from "./project.ts";

/** A file with no text is one to remove. */
export type TreeFiles = string | Record<string, string | undefined>;

const EMPTY: FileTree = { files: [], read: async () => [] };

export function treeWith(files: TreeFiles, base = EMPTY): FileTree {
  return withFiles(base, new Map(Object.entries(typeof files === "string" ? project(files) : files)));
}

/** A trunk, and a candidate that differs from it by `edits`. */
export function changeOf(files: TreeFiles, edits: TreeFiles = {}) {
  const trunk = treeWith(files);
  return { trunk, candidate: treeWith(edits, trunk) };
}

export const manifest = (scripts: Record<string, string>, more: object = {}) =>
  JSON.stringify({ name: "sample", type: "module", scripts, ...more });
