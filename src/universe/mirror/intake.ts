// Taking in git's blobs and trees.
import { CosmError } from "../../model/errors.ts";
import { sha256 } from "../../model/hash.ts";
import { damagedError, storeContents, storedContents } from "../../store/contents.ts";
import { type GitName, readGitNames, readKeptObjects, storeGitNames } from "../../store/git-names.ts";
import { insertRows } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { EMPTY_TREE, type Folder, storeFolders, type TreeEntry, treeHash } from "../../store/trees.ts";
import { readerOf } from "../../syntax/readers.ts";
import { keyText, storeAnalyses } from "../analyses.ts";
import { analyseAll } from "../analysis-pool.ts";
import type { Draft } from "../snapshot.ts";
import type { Transactions } from "../transactions.ts";
import {
  encodeTree,
  type GitObject,
  type GitTreeEntry,
  gitHashOf,
  type ObjectFormat,
  parseTree,
} from "./git-objects.ts";
import type { GitBlob } from "./index.ts";

export function missingObjectError(gitHash: string): CosmError {
  const hint = "Run the command again; cosm gc may have collected it meanwhile.";
  return new CosmError("not_found", `The git object ${gitHash} is not in the universe`, hint);
}

/** Parses before taking the write lock. What it read and parsed stays in `recent`, for the commits that follow. */
export async function storeBlobs(
  run: Transactions,
  recent: Draft,
  format: ObjectFormat,
  blobs: readonly GitBlob[],
): Promise<void> {
  const files = blobs.map((blob) => ({ ...blob, hash: sha256(blob.bytes), reader: readerOf(blob.path)?.key ?? "" }));
  const parsable = await run.read(async ({ db, settings }) => {
    const stored = await storedContents(
      db,
      files.map(({ hash }) => hash),
    );
    const limit = settings["limits.parse_bytes"];
    return files.filter(({ hash, reader, bytes }) => reader && bytes.length <= limit && !stored.has(hash));
  });
  const results = await analyseAll(
    parsable.map(({ path, bytes, isCurrent }) => ({ path, bytes, outlineOnly: !isCurrent })),
  );
  const parsed = parsable.flatMap(({ hash, reader, bytes, isCurrent }, at) => {
    const result = results[at];
    return result ? [{ bytes, isCurrent, analysis: { ...result, content: hash, reader } }] : [];
  });
  const cuts = new Map(parsed.map(({ analysis }) => [analysis.content, analysis.cuts]));
  await run.store.write(async (db) => {
    await storeContents(
      db,
      files.map(({ hash, bytes, isCurrent }) => ({ hash, bytes, cuts: cuts.get(hash) ?? [], isOld: !isCurrent })),
    );
    await storeAnalyses(
      db,
      parsed.flatMap(({ isCurrent, analysis }) => (isCurrent ? [analysis] : [])),
    );
    await storeGitNames(
      db,
      files.map(({ hash, bytes }) => ({ gitHash: gitHashOf(format, { type: "blob", bytes }), type: "blob", hash })),
    );
  });
  for (const { bytes, analysis } of parsed) {
    recent.contents.set(analysis.content, bytes);
    recent.analyses.set(keyText(analysis), { ...analysis, declarations: "", references: "", cuts: [] });
  }
  dropOldest(recent.analyses, MOST_OUTLINE_BYTES, ({ outline }) => outline.length);
  dropOldest(recent.contents, MOST_CONTENT_BYTES, ({ length }) => length);
}

/** An outline that is dropped is parsed again if a later commit changes its file; a content is only read again. */
const MOST_OUTLINE_BYTES = 128_000_000;
const MOST_CONTENT_BYTES = 48_000_000;

function dropOldest<Value>(values: Map<string, Value>, most: number, sizeOf: (value: Value) => number): void {
  let size = 0;
  for (const [key, value] of [...values].reverse()) {
    size += sizeOf(value);
    if (size > most) values.delete(key);
  }
}

/** Stores objects byte for byte, and reads them back. */
export async function keepObjects(db: Db, format: ObjectFormat, objects: readonly GitObject[]): Promise<void> {
  const rows = objects.map((object) => ({ git_hash: gitHashOf(format, object), ...object }));
  await insertRows(db, "git_objects", rows, "skip");
  await assertKept(
    db,
    format,
    rows.map(({ git_hash }) => git_hash),
  );
}

export async function assertKept(db: Db, format: ObjectFormat, gitHashes: readonly string[]): Promise<void> {
  const kept = await readKeptObjects(db, gitHashes);
  for (const gitHash of gitHashes) {
    const object = kept.get(gitHash);
    if (!object || gitHashOf(format, object as GitObject) !== gitHash)
      throw damagedError(`git object ${gitHash} did not read back as written`);
  }
}

/** Each tree comes after those that it holds. One that its folder would not give back is odd, and kept as it is. */
export async function storeTrees(db: Db, format: ObjectFormat, trees: readonly Uint8Array[]): Promise<void> {
  const parsed = trees.map((bytes) => ({ bytes, entries: parseTree(format, bytes) }));
  const known = await readGitNames(
    db,
    parsed.flatMap(({ entries }) => entries.map(({ hash }) => hash)),
  );
  const folders = new Map<string, Folder>();
  const names: GitName[] = [];
  const odd: GitObject[] = [];
  for (const { bytes, entries } of parsed) {
    const { folder, regular } = folderOf(entries, known);
    const type = encodeTree(regular).equals(bytes) ? "tree" : "odd";
    const name = { gitHash: gitHashOf(format, { type: "tree", bytes }), type, hash: treeHash(folder) } as const;
    folders.set(name.hash, folder);
    known.set(name.gitHash, name);
    names.push(name);
    if (type === "odd") odd.push({ type: "tree", bytes });
  }
  await storeFolders(db, folders, true);
  await storeGitNames(db, names);
  await keepObjects(db, format, odd);
}

/** Leaves out what a folder cannot hold: an empty folder, a repeated name, and a name that is empty or has a slash. */
function folderOf(
  entries: readonly GitTreeEntry[],
  known: ReadonlyMap<string, GitName>,
): { folder: Folder; regular: GitTreeEntry[] } {
  const folder = new Map<string, TreeEntry>();
  const regular: GitTreeEntry[] = [];
  for (const entry of entries) {
    const { name, kind } = entry;
    const { hash, type } = kind === "submodule" ? { hash: entry.hash, type: "blob" } : (known.get(entry.hash) ?? {});
    if (!hash) throw missingObjectError(entry.hash);
    const isMistyped = (kind === "folder") === (type === "blob");
    if (isMistyped || (kind === "folder" && hash === EMPTY_TREE) || folder.has(name) || /^$|\//.test(name)) continue;
    folder.set(name, { kind, hash });
    if (type !== "odd") regular.push(entry);
  }
  return { folder, regular };
}
