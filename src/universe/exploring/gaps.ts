// The files that the graph knows less of than their text says.
import { isUtf8 } from "node:buffer";
import { compareText } from "../../model/collections.ts";
import { type FileEntry, isRegular } from "../../model/files.ts";
import { numberText, plural } from "../../model/text.ts";
import type { Outline } from "../../syntax/outline.ts";
import { readerOf } from "../../syntax/readers.ts";
import type { Code } from "../position.ts";
import type { Skipped } from "./answers.ts";

/** Reads every stored outline, but parses only those few that have errors. */
async function withSyntaxErrors(code: Code): Promise<Skipped[]> {
  const view = await code.snapshot.view(code.tree);
  const rows = await code.snapshot.db
    .selectFrom("index_files")
    .innerJoin("analyses", (join) =>
      join.onRef("analyses.content", "=", "index_files.content").onRef("analyses.reader", "=", "index_files.reader"),
    )
    .select(["path", "outline"])
    .where("outline", "like", '%"errors":[{%')
    .execute();
  const outlines = new Map<string, Outline | undefined>(rows.map(({ path, outline }) => [path, JSON.parse(outline)]));
  for (const [path, file] of view.files) outlines.set(path, file?.outline);
  return [...outlines].flatMap(([path, outline]): Skipped[] => {
    const [first] = outline?.errors ?? [];
    if (!outline || !first) return [];
    const detail = `${plural(outline.errors.length, "syntax error")}, from line ${first.line}; the rest is indexed`;
    return [{ path, reason: "syntax_errors", detail }];
  });
}

async function whyNotRead({ snapshot }: Code, entry: FileEntry): Promise<Skipped> {
  const { path, hash } = entry;
  const limit = snapshot.settings["limits.parse_bytes"];
  const size = (await snapshot.contents.sizes([hash])).get(hash) ?? Number.POSITIVE_INFINITY;
  if (size > limit) return { path, reason: "too_large", detail: `over limits.parse_bytes (${numberText(limit)})` };
  return isUtf8(await snapshot.contents.read(entry))
    ? { path, reason: "parser_failed", detail: "its parser failed on it, which is a fault in cosm" }
    : { path, reason: "not_utf8", detail: "not UTF-8" };
}

/** Those of `entries`, the files of the tree, that a language reads and that were not parsed, or not all through. */
export async function gapsIn(code: Code, entries: readonly FileEntry[]): Promise<Skipped[]> {
  const indexed = new Set(await (await code.view()).paths());
  const gaps = await withSyntaxErrors(code);
  for (const entry of entries)
    if (!indexed.has(entry.path) && isRegular(entry) && readerOf(entry.path)) gaps.push(await whyNotRead(code, entry));
  return gaps.sort((left, right) => compareText(left.path, right.path));
}
