import { compareText, unique } from "../model/collections.ts";
import { type FileChange, sameEntry } from "../model/files.ts";
import { sha256 } from "../model/hash.ts";
import type { FileTree } from "../workspace/materialize.ts";

export type { FileTree };

/** In the order of their paths. */
export function changesBetween(before: FileTree, after: FileTree): FileChange[] {
  const byPath = ({ files }: FileTree): Map<string, FileTree["files"][number]> =>
    new Map(files.map((file) => [file.path, file]));
  const [old, fresh] = [byPath(before), byPath(after)];
  return unique([...old.keys(), ...fresh.keys()])
    .sort(compareText)
    .map((path) => ({ path, before: old.get(path), after: fresh.get(path) }))
    .filter((change) => !sameEntry(change.before, change.after));
}

/** A tree with some files written anew, or removed where there is no content. */
export function withFiles(tree: FileTree, changes: ReadonlyMap<string, string | Uint8Array | undefined>): FileTree {
  const contents = new Map<string, Uint8Array>();
  const files = tree.files.filter(({ path }) => !changes.has(path));
  for (const [path, content] of changes) {
    if (content === undefined) continue;
    const bytes = Buffer.from(content);
    const hash = sha256(bytes);
    contents.set(hash, bytes);
    files.push({ path, kind: "file", hash, size: bytes.length });
  }
  const added: FileTree = { files: [], read: async (hashes) => hashes.flatMap((hash) => contents.get(hash) ?? []) };
  return { files, read: (hashes) => readFromEither(hashes, (hash) => contents.has(hash), added, tree) };
}

/** A tree in which `paths` are as they are in `other`, or absent if they are absent there. */
export function withPathsFrom(tree: FileTree, other: FileTree, paths: ReadonlySet<string>): FileTree {
  const taken = other.files.filter(({ path }) => paths.has(path));
  const hashes = new Set(taken.map(({ hash }) => hash));
  const collides = (path: string): boolean =>
    taken.some((file) => file.path.startsWith(`${path}/`) || path.startsWith(`${file.path}/`));
  return {
    files: [...tree.files.filter(({ path }) => !paths.has(path) && !collides(path)), ...taken],
    read: (wanted) => readFromEither(wanted, (hash) => hashes.has(hash), other, tree),
  };
}

async function readFromEither(
  hashes: string[],
  isInFirst: (hash: string) => boolean,
  first: FileTree,
  second: FileTree,
): Promise<Uint8Array[]> {
  const read = async (tree: FileTree, own: string[]): Promise<Uint8Array[]> => (own.length > 0 ? tree.read(own) : []);
  const others = hashes.filter((hash) => !isInFirst(hash));
  const [firsts, seconds] = [
    (await read(first, hashes.filter(isInFirst))).values(),
    (await read(second, others)).values(),
  ];
  return hashes.map((hash) => (isInFirst(hash) ? firsts : seconds).next().value ?? new Uint8Array());
}

const MOST_REMEMBERED_BYTES = 200_000_000;

/** Reads each content once, if the tree is small enough to keep: it is copied for every step, maybe from a server. */
export function remembering(tree: FileTree): FileTree {
  if (tree.files.reduce((sum, { size }) => sum + size, 0) > MOST_REMEMBERED_BYTES) return tree;
  const known = new Map<string, Uint8Array | undefined>();
  const read = async (hashes: string[]): Promise<Uint8Array[]> => {
    const missing = hashes.filter((hash) => !known.has(hash));
    const contents = missing.length > 0 ? await tree.read(missing) : [];
    for (const [at, hash] of missing.entries()) known.set(hash, contents[at]);
    return hashes.map((hash) => known.get(hash) ?? new Uint8Array());
  };
  return { files: tree.files, read };
}
