// Lends installed dependencies to a copy. Their links to the project's own packages must lead into the copy: if they
// led to the workspace, a gate would test the workspace's files in place of the candidate's.
import { existsSync, mkdirSync, readdirSync, readlinkSync, realpathSync, symlinkSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { folderOf, isWithin } from "../../model/files.ts";
import type { FileTree } from "../file-tree.ts";
import type { Backend, Mount } from "./job.ts";

/** An installed folder, and its path from the project's root. */
export interface Lent {
  source: string;
  path: string;
}

const PACKAGES = "node_modules";
const ENVIRONMENTS = [".venv", "venv", "env"];
const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|setup\.(py|cfg)|requirements[^/]*\.txt)$/;
/** Tools write to these. They start empty, so that no result comes from the workspace's own runs. */
const CACHES = [".cache", ".vite", ".vite-temp", ".vitest", ".tmp", ".astro"];

export const isEnvironment = ({ path }: Lent): boolean => basename(path) !== PACKAGES;

/** What is installed under `root` for the projects of a tree. */
export function installedIn(root: string, tree: FileTree): Lent[] {
  const folders = new Set([
    "",
    ...tree.files.filter(({ path }) => MANIFEST.test(path)).map(({ path }) => folderOf(path)),
  ]);
  return [...folders]
    .flatMap((folder) => [PACKAGES, ...ENVIRONMENTS].map((name) => (folder ? `${folder}/${name}` : name)))
    .filter((path) => existsSync(join(root, path, basename(path) === PACKAGES ? "." : "pyvenv.cfg")))
    .filter((path) => !tree.files.some((file) => isWithin(file.path, path)))
    .map((path) => ({ source: realpathSync(join(root, path)), path }));
}

interface Borrower {
  backend: Backend;
  /** The copy on this machine, and as the command sees it. */
  copy: string;
  root: string;
  workspace: string | undefined;
  scratch: string;
}

export function lend(lent: Lent, borrower: Borrower): Mount[] {
  const { backend, copy, root, scratch } = borrower;
  const { source } = lent;
  const [place, target] = [join(copy, lent.path), join(root, lent.path)];
  if (isEnvironment(lent)) return [{ source, target, access: "read" }];
  mkdirSync(place);
  if (backend.hasOverlays) {
    // A read-only folder has no room for the caches' mount points, so an overlay adds them.
    const beside = join(scratch, "caches");
    for (const name of CACHES) for (const folder of [beside, place]) mkdirSync(join(folder, name), { recursive: true });
    const caches = CACHES.map(
      (name): Mount => ({ source: join(place, name), target: join(target, name), access: "write" }),
    );
    return [{ source, target, access: "read", beside }, ...caches];
  }
  // Under this name, packages still find each other; and what they do not find there, they find among the links.
  const inner = join(target, ".lent", PACKAGES);
  linkEntries(source, place, inner, borrower);
  return [{ source, target: inner, access: "read" }];
}

function linkEntries(source: string, place: string, mounted: string, borrower: Borrower): void {
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    const { name } = entry;
    const [from, to] = [join(source, name), join(place, name)];
    if (CACHES.includes(name) || name === ".lent") continue;
    if (entry.isSymbolicLink()) symlinkSync(intoCopy(from, borrower), to);
    else if (entry.isDirectory() && (name.startsWith("@") || name === ".bin")) {
      mkdirSync(to);
      linkEntries(from, to, join(mounted, name), borrower);
    } else symlinkSync(join(mounted, name), to);
  }
}

function intoCopy(link: string, { workspace, root }: Borrower): string {
  const text = readlinkSync(link);
  const target = resolve(dirname(link), text);
  return isAbsolute(text) && workspace && isWithin(target, workspace) ? join(root, relative(workspace, target)) : text;
}

/** What a workspace has installed, as far as it can run under the back end: an image has its own interpreters. */
export function borrowable(backend: Backend, workspace: string | undefined, tree: FileTree): Lent[] {
  if (!workspace || (backend.usesImages && process.platform !== "linux")) return [];
  return installedIn(workspace, tree).filter((lent) => !(backend.usesImages && isEnvironment(lent)));
}
