// Lays out the folders of one command: a fresh copy of the tree, an empty home, and what is lent to them.
import { constants, cpSync, existsSync, lchownSync, mkdirSync, mkdtempSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isWithin } from "../../model/files.ts";
import { diskPath, listFolder } from "../../workspace/disk-names.ts";
import { writeTree } from "../../workspace/materialize.ts";
import type { FileTree } from "../file-tree.ts";
import type { Backend, Mount } from "./job.ts";
import { type Lent, lend } from "./lending.ts";
import type { HomeFolder } from "./stores.ts";

export interface Stage {
  /** The copy, on this machine. */
  copy: string;
  /** These three as the command sees them. */
  root: string;
  home: string;
  temporary: string;
  mounts: Mount[];
}

interface Contents {
  tree: FileTree;
  workspace: string | undefined;
  lent: readonly Lent[];
  homeFolders: readonly HomeFolder[];
}

export async function setStage(backend: Backend, scratch: string, contents: Contents): Promise<Stage> {
  const { tree, workspace } = contents;
  const writable = (name: string, target: string): Mount => {
    const source = join(scratch, name);
    mkdirSync(source);
    return { source, target: backend.hasMounts ? target : source, access: "write" };
  };
  // At the workspace's own path, absolute links, editable installs and scripts' first lines all lead into the copy.
  const mayStandIn = workspace?.startsWith("/") && !["/", "/tmp"].includes(workspace);
  const project = writable("project", workspace && mayStandIn ? workspace : "/sandbox/project");
  const [home, temporary] = [writable("home", "/sandbox/home"), writable("tmp", "/tmp")];
  const own = [temporary, home, project];
  await writeTree(tree, project.source);
  const borrower = { backend, copy: project.source, root: project.target, workspace, scratch };
  const borrowed = [
    ...contents.lent.flatMap((lent) => lend(lent, borrower)),
    ...contents.homeFolders.map(({ path, ...folder }): Mount => ({ ...folder, target: join(home.target, path) })),
  ].flatMap((mount) => prepare(mount, isWithin(mount.target, home.target) ? home : project, backend));
  if (backend.userId !== undefined) {
    for (const { source } of own) handOver(source, "", backend.userId);
    for (const { source, access, changes } of borrowed)
      if (access !== "read") lchownSync(changes?.upper ?? source, backend.userId, backend.userId);
  }
  const places = { copy: project.source, root: project.target, home: home.target, temporary: temporary.target };
  return { ...places, mounts: [...own, ...borrowed] };
}

/** Makes the mount point, or what stands in for the mount where the back end has no such thing. */
function prepare(mount: Mount, within: Mount, backend: Backend): Mount[] {
  const place = join(within.source, relative(within.target, mount.target));
  mkdirSync(dirname(place), { recursive: true });
  if (mount.access === "disposable" && !backend.hasOverlays) {
    cpSync(mount.source, place, { recursive: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE });
    return [];
  }
  if (!backend.hasMounts) symlinkSync(mount.source, place);
  else if (!existsSync(place)) mkdirSync(place);
  if (mount.access !== "disposable") return [mount];
  const [upper = "", work = ""] = ["upper-", "work-"].map((name) => mkdtempSync(join(dirname(within.source), name)));
  return [{ ...mount, changes: { upper, work } }];
}

function handOver(root: string, folder: string, userId: number): void {
  lchownSync(diskPath(root, folder), userId, userId);
  for (const { name, dirent } of listFolder(root, folder)) {
    const path = folder ? `${folder}/${name}` : name;
    if (dirent.isDirectory()) handOver(root, path, userId);
    else lchownSync(diskPath(root, path), userId, userId);
  }
}
