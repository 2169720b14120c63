// unrecorded/: what a workspace held when it was cleared away, and no step had recorded.
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { unique } from "../../model/collections.ts";
import type { Molecule, StepState } from "../../model/molecules/shapes.ts";
import { plural } from "../../model/text.ts";
import { PathGuard, readDiskFile, statOf } from "../../workspace/disk.ts";
import { diskPath } from "../../workspace/disk-names.ts";
import { workIn } from "../../workspace/others.ts";
import { Workspace } from "../../workspace/workspace.ts";
import type { Fleet } from "../fleet.ts";
import { FILES, FLEET_FOLDER, type Post } from "../folder.ts";
import { plainPath, readPlain } from "./plain-files.ts";

const outputsOf = (steps: readonly StepState[]): string[] =>
  unique(steps.flatMap(({ output }) => (output ? posix.normalize(output) : [])));

const folderOf = (id: string, epoch: number): string[] => [id, FILES.unrecorded, `epoch-${epoch}`];

/**
 * The paths that differ on disk from the workspace's start, whether or not its worker had committed them. Of ignored
 * files only `outputs` and changed copies, such as `.env`, are among them: the rest are what builds and installs leave.
 */
async function touchedIn(path: string, { start }: Post, outputs: string[]): Promise<string[]> {
  const workspace = await Workspace.open(path);
  return workspace
    .locked(async (ledger) => {
      const { work } = workIn(ledger, path);
      const committed = await workspace.universe.changedFiles({ from: start, to: ledger.facts.revision });
      const listed = outputs.length > 0 ? await workspace.universe.listFiles({ revision: start }) : [];
      const fresh = outputs.filter((output) => !listed.some((file) => file.path === output));
      return unique([...committed.map((file) => file.path), ...work, ...fresh]);
    })
    .finally(() => workspace.close());
}

export async function saveUnrecorded(
  fleet: Fleet,
  { molecule: id, checkpoint, steps }: Molecule,
  from: string,
  post: Post,
): Promise<void> {
  const recorded = new Map(checkpoint?.files.map(({ path, after }) => [path, after]));
  const paths = (await touchedIn(from, post, outputsOf(steps))).filter((path) => {
    const hash = readDiskFile(diskPath(from, path), 0)?.entry.hash;
    return hash === undefined ? path.endsWith("/") : hash !== recorded.get(path);
  });
  if (paths.length === 0) return;
  const names = folderOf(id, post.epoch);
  for (const path of paths) {
    const to = join(plainPath(fleet.folder, ...names, ...dirname(path).split("/")), path.replace(/^.*\/(?=.)/, ""));
    mkdirSync(dirname(to), { recursive: true });
    // What is there is from a try that was cut short.
    rmSync(to, { recursive: true, force: true });
    cpSync(join(from, path), to, { recursive: true, verbatimSymlinks: true });
  }
  const where = [FLEET_FOLDER, ...names].join("/");
  fleet.notices.push(`Kept ${plural(paths.length, "file")} that no step had recorded in ${where}`);
}

/** An output that the project ignores is in no checkpoint, and its step is not run again. */
export async function restoreOutputs(
  fleet: Fleet,
  { molecule: id, epoch, steps }: Molecule,
  root: string,
): Promise<void> {
  const restored: string[] = [];
  for (const output of outputsOf(steps.filter(({ status }) => status === "recorded"))) {
    new PathGuard(root).assertWritable(output);
    const file = join(root, output);
    for (let earlier = epoch - 1; earlier > 0 && !statOf(file); earlier--) {
      const names = [...folderOf(id, earlier), ...output.split("/")];
      const bytes = statOf(join(fleet.folder, ...names))?.isFile() && readPlain(fleet.folder, ...names);
      if (!bytes) continue;
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, bytes);
      restored.push(output);
    }
  }
  if (restored.length === 0) return;
  // One that is not ignored is missing because a recorded step has deleted it.
  const workspace = await Workspace.open(root);
  const { files = [] } = await workspace.standpoint().finally(() => workspace.close());
  for (const { path } of files) if (restored.includes(path)) rmSync(join(root, path));
}
