// A step's output that the project ignores. It is in no revision and its step is not run again, so the checkpoint names it.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { unique } from "../../model/collections.ts";
import { isRegular } from "../../model/files.ts";
import type { Checkpoint, Molecule, Step } from "../../model/molecules/shapes.ts";
import { assertSafePath } from "../../model/safe-path.ts";
import { PathGuard, readDiskFile, statOf } from "../../workspace/disk.ts";
import { diskPath } from "../../workspace/disk-names.ts";
import type { Fleet } from "../fleet.ts";
import { keepWork, readWork } from "./work.ts";

/** The outputs of these steps that `revision` does not have. */
export async function outputsBeside({ universe }: Fleet, steps: readonly Step[], revision: string): Promise<string[]> {
  const outputs = unique(steps.flatMap(({ output }) => (output ? posix.normalize(output) : [])));
  const listed = outputs.length > 0 ? await universe.listFiles({ revision }) : [];
  return outputs.filter((output) => !listed.some(({ path }) => path === output));
}

/** Copies them into work/, as the workspace at `root` has them. */
export async function withOutputs(
  fleet: Fleet,
  { molecule: id, steps }: Molecule,
  checkpoint: Checkpoint,
  root: string,
): Promise<Checkpoint> {
  const outputs = (await outputsBeside(fleet, steps, checkpoint.revision)).flatMap((path) => {
    const file = readDiskFile(diskPath(root, path), Number.POSITIVE_INFINITY);
    return file?.bytes && isRegular(file.entry) ? { path, hash: keepWork(fleet.folder, id, file.bytes) } : [];
  });
  return outputs.length > 0 ? { ...checkpoint, outputs } : checkpoint;
}

export function restoreOutputs({ folder, notices }: Fleet, { molecule: id, checkpoint }: Molecule, root: string): void {
  for (const { path, hash } of checkpoint?.outputs ?? []) {
    assertSafePath(path);
    new PathGuard(root).assertWritable(path);
    const [file, bytes] = [join(root, path), readWork(folder, id, hash)];
    if (!bytes) notices.push(`${path}, which an earlier step wrote and the project ignores, is not on this machine`);
    if (!bytes || statOf(file)) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, bytes);
  }
}
