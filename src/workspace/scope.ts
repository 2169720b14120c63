// A partial clone: a workspace that has only some folders on disk. The other files count as unchanged.
import { posix } from "node:path";
import { unique } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import { folderOf, isWithin } from "../model/files.ts";
import { someOf } from "../model/text.ts";

/** The ignore rules above a folder come with it, or what is built there would pass for new work. */
export function isInScope(only: readonly string[] | undefined, path: string): boolean {
  if (!only || only.some((folder) => isWithin(path, folder))) return true;
  return posix.basename(path) === ".gitignore" && only.some((folder) => isWithin(folder, folderOf(path)));
}

/** Reads folders as they are typed. Undefined if one is the root. */
export function asFolders(typed: readonly string[]): string[] | undefined {
  const folders = unique(typed.map((one) => posix.normalize(`/${one.replaceAll("\\", "/")}`).replace(/^\/|\/$/g, "")));
  return folders.includes("") ? undefined : folders;
}

/** Like `asFolders`, and refuses one that holds none of `files`. */
export function foldersIn(files: readonly { path: string }[], typed: readonly string[]): string[] | undefined {
  const folders = asFolders(typed);
  const missing = folders?.find((folder) => !files.some(({ path }) => isWithin(path, folder)));
  if (missing === undefined) return folders;
  const tops = unique(files.flatMap(({ path }) => /^[^/]+(?=\/)/.exec(path) ?? []));
  const hint = `Give its path from the root.${tops.length > 0 ? ` At the top are ${someOf(tops)}.` : ""}`;
  throw new CosmError("not_found", `The universe has no folder ${missing}`, hint);
}
