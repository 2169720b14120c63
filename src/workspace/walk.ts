import { rmSync } from "node:fs";
import { systemCode } from "../model/errors.ts";
import { folderOf } from "../model/files.ts";
import { isReservedName } from "../model/safe-path.ts";
import { diskPath, listFolder } from "./disk-names.ts";
import type { IgnoreRules } from "./ignore-rules.ts";

/** Starts the names of the files that a write makes beside its target. */
export const NEW_PREFIX = ".cosm-new-";
export const OLD_PREFIX = ".cosm-old-";

/** A new file that a crash left before its write was noted. It holds nothing that cannot be made again. */
const LEFT_OVER = /^\.cosm-new-[0-9a-f]{12}$/;

export interface Walk {
  files: string[];
  /** The outermost ignored files and folders. */
  ignored: string[];
  skipped: { path: string; reason: string }[];
}

/** The files under `root` that are tracked, or that no rule ignores. It is synchronous because that is the faster way. */
export function walk(
  root: string,
  rules: IgnoreRules,
  tracked: ReadonlySet<string>,
  beforeListing?: (folder: string) => void,
): Walk {
  const found: Walk = { files: [], ignored: [], skipped: [] };
  const trackedFolders = new Set<string>();
  for (const path of tracked) {
    for (let folder = folderOf(path); folder !== "" && !trackedFolders.has(folder); folder = folderOf(folder))
      trackedFolders.add(folder);
  }

  /** With no rules, the folder is entered only for the tracked files in it. */
  const visit = (folder: string, inherited: IgnoreRules | undefined): void => {
    beforeListing?.(folder);
    const entries = entriesOf(root, folder);
    const prefix = folder === "" ? "" : `${folder}/`;
    const isForeign = folder !== "" && entries.some(({ name }) => name === ".git" || name === ".cosm");
    if (isForeign && inherited)
      found.skipped.push({ path: prefix, reason: "it is a repository or workspace of its own" });
    const hasRules = entries.some(({ name, dirent }) => name === ".gitignore" && dirent.isFile());
    const outer = isForeign ? undefined : inherited;
    const here = hasRules ? outer?.withInner(diskPath(root, `${prefix}.gitignore`), folder) : outer;
    // A folder that ignores all of itself, as a virtual environment does, is an ignored folder.
    const mayIgnoreItself = hasRules && folder !== "" && !trackedFolders.has(folder);
    if (
      mayIgnoreItself &&
      entries.every(({ name, dirent }) => here?.ignores(prefix + name + (dirent.isDirectory() ? "/" : "")))
    ) {
      found.ignored.push(folder);
      return;
    }
    for (const { name, dirent } of entries) {
      const path = prefix + name;
      const isFile = dirent.isFile() || dirent.isSymbolicLink();
      if (isFile && tracked.has(path)) found.files.push(path);
      else if (dirent.isDirectory() && trackedFolders.has(path))
        visit(path, here && !here.ignores(`${path}/`) ? here.entering(path) : undefined);
      else if (isFile && !isForeign && LEFT_OVER.test(name)) rmSync(diskPath(root, path), { force: true });
      else if (!here || name === ".git" || name === ".cosm") continue;
      else if (here.ignores(dirent.isDirectory() ? `${path}/` : path)) found.ignored.push(path);
      else if (isReservedName(name))
        found.skipped.push({ path, reason: "some file systems take its name for .git or .cosm" });
      else if (dirent.isDirectory()) visit(path, here.entering(path));
      else if (isFile) found.files.push(path);
      else found.skipped.push({ path, reason: "it is a socket, pipe or device" });
    }
  };
  visit("", rules);
  return found;
}

/** A build may remove a folder while it is being walked. */
function entriesOf(root: string, folder: string): ReturnType<typeof listFolder> {
  try {
    return listFolder(root, folder);
  } catch (error) {
    if (folder !== "" && systemCode(error) === "ENOENT") return [];
    throw error;
  }
}
