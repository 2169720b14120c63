import type { UnrecordedFile } from "../universe/requests.ts";
import type { Universe } from "../universe/universe.ts";
import type { FileTree } from "./file-tree.ts";

export async function filesOfRevision(universe: Universe, revision: string): Promise<FileTree> {
  return { files: await universe.listFiles({ revision }), read: (hashes) => universe.readContents({ hashes }) };
}

/** The bytes are the ones that were hashed, so a file that is saved while the gates run cannot slip into the evidence. */
export async function withUnrecorded(recorded: FileTree, unrecorded: readonly UnrecordedFile[]): Promise<FileTree> {
  const files = new Map(recorded.files.map((file) => [file.path, file]));
  const brought = new Map<string, Uint8Array>();
  for (const { path, entry, bytes } of unrecorded) {
    files.delete(path);
    if (!entry) continue;
    const [content] = bytes || entry.kind === "submodule" ? [bytes] : await recorded.read([entry.hash]);
    if (content) brought.set(entry.hash, content);
    files.set(path, { path, ...entry, size: content?.length ?? 0 });
  }
  return {
    files: [...files.values()],
    read: async (hashes) => {
      const stored = (await recorded.read(hashes.filter((hash) => !brought.has(hash)))).values();
      return hashes.flatMap((hash) => brought.get(hash) ?? stored.next().value ?? []);
    },
  };
}
