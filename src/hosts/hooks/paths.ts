// From the paths that a tool gives to the workspaces that hold them.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { isReservedName } from "../../model/safe-path.ts";
import { statOf } from "../../workspace/disk.ts";
import { findLocation, joinableLocation, type Location } from "../../workspace/location.ts";

/** With links followed, as far as it exists. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** The workspace that holds a file or a folder, which need not exist. */
export function locationOf(path: string): Location | undefined {
  let folder = realPath(path);
  while (!statOf(folder)?.isDirectory() && dirname(folder) !== folder) folder = dirname(folder);
  return findLocation(folder) ?? joinableLocation(folder);
}

/** From the root. Undefined for a file that is outside it, or among git's or cosm's own. */
export function pathIn({ root }: Location, file: string): string | undefined {
  const names = relative(root, realPath(file)).split(sep);
  return names.some((name) => name === "" || name === ".." || isReservedName(name)) ? undefined : names.join("/");
}
