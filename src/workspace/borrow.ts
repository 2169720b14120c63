// Giving a new workspace the ignored files that its tests need.
import { cpSync, existsSync, mkdirSync, readdirSync, readlinkSync, realpathSync, statSync, symlinkSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import ignore from "ignore";
import { folderOf, isWithin } from "../model/files.ts";
import type { Settings } from "../model/settings.ts";

/** Copies or links those of `ignored` that the settings name, and gives their paths. */
export function borrow(from: string, to: string, ignored: readonly string[], settings: Settings): string[] {
  const [copies, links] = [settings["workspace.copy"], settings["workspace.link"]].map((patterns) =>
    ignore({ allowRelativePaths: true }).add(patterns),
  );
  return ignored.filter((path) => {
    const [source, target] = [join(from, path), join(to, path)];
    const stats = statSync(source, { throwIfNoEntry: false });
    if (!stats || existsSync(target) || !existsSync(join(to, folderOf(path)))) return false;
    const tested = stats.isDirectory() ? `${path}/` : path;
    if (links?.ignores(tested)) {
      if (stats.isDirectory()) linkEntries({ from, to, borrowed: path }, path);
      else symlinkSync(source, target);
    } else if (copies?.ignores(tested)) cpSync(source, target, { recursive: true, verbatimSymlinks: true });
    else return false;
    return true;
  });
}

/**
 * Links a folder entry by entry, not whole. A package manager links a monorepo's own packages into it, and those must
 * lead to the new workspace's copies, or its tests would run the other workspace's code.
 */
function linkEntries(roots: { from: string; to: string; borrowed: string }, folder: string): void {
  const { from, to, borrowed } = roots;
  mkdirSync(join(to, folder));
  for (const entry of readdirSync(join(from, folder), { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    const source = join(from, path);
    if (entry.isDirectory() && entry.name.startsWith("@")) {
      linkEntries(roots, path);
      continue;
    }
    const leadsTo = entry.isSymbolicLink() ? resolve(realpathSync(dirname(source)), readlinkSync(source)) : source;
    const inProject = relative(from, leadsTo).split(sep).join("/");
    const isOwnCode = !inProject.startsWith("..") && !isWithin(inProject, borrowed) && existsSync(join(to, inProject));
    // Windows lets anyone make a junction, which is for folders only; elsewhere the type is ignored.
    const type = statSync(source, { throwIfNoEntry: false })?.isDirectory() ? "junction" : "file";
    symlinkSync(isOwnCode ? join(to, inProject) : source, join(to, path), type);
  }
}
