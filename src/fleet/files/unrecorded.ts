// unrecorded/: what a workspace held when it was cleared away, and no step had recorded.
import { cpSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { unique } from "../../model/collections.ts";
import type { Molecule } from "../../model/molecules/shapes.ts";
import { plural } from "../../model/text.ts";
import { readDiskFile } from "../../workspace/disk.ts";
import { diskPath } from "../../workspace/disk-names.ts";
import { workIn } from "../../workspace/others.ts";
import { Workspace } from "../../workspace/workspace.ts";
import type { Fleet } from "../fleet.ts";
import { FILES, FLEET_FOLDER, type Post } from "../folder.ts";
import { outputsBeside } from "./outputs.ts";
import { plainPath } from "./plain-files.ts";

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
      return unique([...committed.map((file) => file.path), ...work, ...outputs]);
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
  const paths = (await touchedIn(from, post, await outputsBeside(fleet, steps, post.start))).filter((path) => {
    const hash = readDiskFile(diskPath(from, path), 0)?.entry.hash;
    return hash === undefined ? path.endsWith("/") : hash !== recorded.get(path);
  });
  if (paths.length === 0) return;
  const names = [id, FILES.unrecorded, `epoch-${post.epoch}`];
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
