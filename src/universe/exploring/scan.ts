// What the index holds of the files on disk, and what it leaves out.

import { compareText, groupBy } from "../../model/collections.ts";
import type { FileEntry } from "../../model/files.ts";
import { useOptimiser } from "../../model/optimiser.ts";
import { cut, type Paging, pageOf } from "../../model/paging.ts";
import { readerOf, sourceReaderOf } from "../../syntax/readers.ts";
import type { Position } from "../position.ts";
import { type ScanAnswer, type Skipped, scanSchema } from "./answers.ts";
import { flawedFiles, flawOf } from "./gaps.ts";

export interface ScanRequest extends Paging {
  /** Rebuild the index first. */
  force?: boolean;
  /** What the workspace passed over on disk, of which the universe knows nothing. */
  untracked?: Skipped[];
}

/** The most surprising first. */
const REASONS = scanSchema.shape.skipped.element.shape.reason.options;

function unread({ path, kind }: FileEntry): Skipped[] {
  if (kind === "link") return [{ path, reason: "link", detail: "a symbolic link, stored and not followed" }];
  if (kind === "submodule") return [{ path, reason: "nested_repository", detail: "a submodule" }];
  return readerOf(path) ? [] : [{ path, reason: "no_parser", detail: "stored, with no symbols" }];
}

export async function scan({ snapshot, disk, revision }: Position, input: ScanRequest): Promise<ScanAnswer> {
  useOptimiser();
  const view = await disk.view();
  const entries = await snapshot.trees.list(disk.tree);
  const flaws: Skipped[] = [];
  for (const file of await flawedFiles(disk)) flaws.push(await flawOf(disk, file));
  const skipped = [...flaws, ...entries.flatMap(unread), ...(input.untracked ?? [])].sort(
    (left, right) => REASONS.indexOf(left.reason) - REASONS.indexOf(right.reason) || compareText(left.path, right.path),
  );
  const symbols = await view.allSymbols();
  const byFile = groupBy(symbols, ({ path }) => path);
  const languages = [...groupBy(await view.paths(), (path) => sourceReaderOf(path)?.displayName)]
    .flatMap(([language, paths]) => {
      const count = paths.reduce((sum, path) => sum + (byFile.get(path)?.length ?? 0), 0);
      return language === undefined ? [] : { language, files: paths.length, symbols: count };
    })
    .sort((left, right) => right.files - left.files || compareText(left.language, right.language));
  return {
    revision: revision.hash,
    rebuilt: input.force === true,
    files: entries.length,
    languages,
    manifests: (await view.paths()).filter((path) => !sourceReaderOf(path)).length,
    symbols: symbols.length,
    // Counted as `init` counts them: each symbol has one `contains` edge, which is not stored.
    edges: symbols.length + (await view.allEdges()).length,
    skipped: cut(skipped, input),
    skipped_totals: Object.fromEntries(
      [...groupBy(skipped, ({ reason }) => reason)].map(([reason, own]) => [reason, own.length]),
    ),
    page: pageOf(input, skipped.length),
  };
}
