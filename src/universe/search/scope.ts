import { isWithin } from "../../model/files.ts";
import type { Code } from "../position.ts";

/** Gives a test of whether a file is one of `paths`, or in one. With no paths, every file is. */
export async function scopeOf(code: Code, paths: readonly string[]): Promise<(path: string) => boolean> {
  const roots: string[] = [];
  for (const given of paths) {
    const path = given.replace(/\/+$/, "");
    const isKnown = path === "" || (await code.snapshot.trees.has(code.tree, path));
    roots.push(isKnown ? path : await code.findPath(path));
  }
  return (path) => roots.length === 0 || roots.some((root) => isWithin(path, root));
}
