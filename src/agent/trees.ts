// The trees that a run reads and is judged on. They come from the universe, so an ignored file is in none of them.
import { type FileTree, withFiles } from "../verify/file-tree.ts";
import { filesOfRevision } from "../verify/standpoint-files.ts";
import { bytesOf } from "../workspace/follow.ts";
import type { Sitting } from "./sitting.ts";

/** The code without the model's part: a revision of the target, and whatever the caller's disk brought. */
export async function referenceTree({ universe, checkpoint }: Sitting, revision: string): Promise<FileTree> {
  const { carried = [] } = checkpoint;
  const contents = new Map<string, Uint8Array | undefined>();
  for (const { path, after } of carried) contents.set(path, after && (await bytesOf(universe, after)));
  const { files, read } = withFiles(await filesOfRevision(universe, revision), contents);
  const entries = new Map(carried.map(({ path, after }) => [path, after]));
  return { files: files.map((file) => ({ ...file, ...entries.get(file.path) })), read };
}
