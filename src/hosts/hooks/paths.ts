// From the paths that a tool gives to the workspaces that hold them.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { unique } from "../../model/collections.ts";
import { isReservedName } from "../../model/safe-path.ts";
import { statOf } from "../../workspace/disk.ts";
import { findLocation, joinableLocation, type Location } from "../../workspace/location.ts";

const MOST_WORDS = 200;

/** With links followed, as far as it exists. */
function realPath(path: string): string {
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

/** The files that a shell command may name: a guess by its words, from `cwd` and from any folder that it enters. */
export function filesNamedIn(command: string, cwd: string): string[] {
  const quoted = [...command.matchAll(/"([^"\n]+)"|'([^'\n]+)'/g)].map((match) => match[1] ?? match[2] ?? "");
  const words = unique([...command.split(/[\s"'`;|&<>()=,]+/), ...quoted]).filter(
    (word) => word !== "" && word.length < 250 && !word.includes("\0") && !word.startsWith("-"),
  );
  const entered = [...command.matchAll(/\bcd\s+(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))/g)].map((match) =>
    resolve(cwd, match[1] ?? match[2] ?? match[3] ?? ""),
  );
  const files = words.flatMap((word) => [cwd, ...entered].map((folder) => resolve(folder, word)));
  const isFile = (file: string): boolean => (existsSync(file) ? !statOf(file)?.isDirectory() : /\.\w+$/.test(file));
  return unique(files).filter(isFile).slice(0, MOST_WORDS);
}
