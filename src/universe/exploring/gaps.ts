// The files that the graph knows less of than their text says.
import { isUtf8 } from "node:buffer";
import { compareText } from "../../model/collections.ts";
import { type FileEntry, isRegular } from "../../model/files.ts";
import { numberText, plural } from "../../model/text.ts";
import { StoredIndex } from "../../store/index-reader.ts";
import type { Code } from "../position.ts";
import type { Skipped } from "./answers.ts";

/** The files that a language reads and that were not parsed, or not all through; by path. */
export async function flawedFiles(
  { snapshot, tree }: Code,
  isWanted: (path: string) => boolean = () => true,
): Promise<FileEntry[]> {
  const paths = new Set(await new StoredIndex(snapshot.db).flawedPaths());
  for (const [path, file] of (await snapshot.view(tree)).files) {
    if (file?.outline.errors.length === 0) paths.delete(path);
    else paths.add(path);
  }
  const files: FileEntry[] = [];
  for (const path of [...paths].filter(isWanted).sort(compareText)) {
    const entry = await snapshot.trees.entry(tree, path);
    if (isRegular(entry)) files.push({ ...entry, path });
  }
  return files;
}

export async function flawOf({ snapshot }: Code, entry: FileEntry): Promise<Skipped> {
  const { path, hash } = entry;
  const limit = snapshot.settings["limits.parse_bytes"];
  const size = (await snapshot.contents.sizes([hash])).get(hash) ?? Number.POSITIVE_INFINITY;
  if (size > limit) return { path, reason: "too_large", detail: `over limits.parse_bytes (${numberText(limit)})` };
  if (!isUtf8(await snapshot.contents.read(entry))) return { path, reason: "not_utf8", detail: "not UTF-8" };
  const [analysis] = await snapshot.analyses.of([{ path, entry }]);
  const errors = analysis?.outline.errors ?? [];
  if (!errors[0]) return { path, reason: "parser_failed", detail: "its parser failed on it, which is a fault in cosm" };
  const detail = `${plural(errors.length, "syntax error")}, from line ${errors[0].line}; the rest is indexed`;
  return { path, reason: "syntax_errors", detail };
}
