// Keeping the index tables equal to what the trunk's files give.
import { randomUUID } from "node:crypto";
import { indexedSymbols } from "../graph/view.ts";
import { batchesBySize } from "../model/collections.ts";
import type { FileResolution } from "../model/index-tables.ts";
import { useOptimiser } from "../model/optimiser.ts";
import { StoredIndex } from "../store/index-reader.ts";
import { type IndexedFile, IndexWriter } from "../store/index-writer.ts";
import { fillingIndex } from "../store/migrations.ts";
import { changeOnce, writeMeta } from "../store/rows.ts";
import type { Db } from "../store/schema.ts";
import type { Analysis } from "../syntax/analyse.ts";
import { type AnalysisKey, analysisKeyOf, type FileAt, storeAnalyses } from "./analyses.ts";
import { resolveAll } from "./analysis-pool.ts";
import { headOf } from "./refs.ts";
import { Snapshot } from "./snapshot.ts";

/** A hash of the code that parses and resolves, put in by the build. An index that other code made is rebuilt. */
declare const INDEXER_FINGERPRINT: string;

export interface IndexUpdate {
  tree: string;
  files: IndexedFile[];
  resolutions: FileResolution[];
  /** The analyses of the files as they were. */
  superseded: AnalysisKey[];
}

function indexedFile(file: FileAt, analysis: Analysis | undefined): IndexedFile {
  const [{ path }, key] = [file, analysisKeyOf(file)];
  if (!analysis) return { path, reader: "", symbols: [], isFlawed: key !== undefined };
  const { outline } = analysis;
  return { path, reader: "", ...key, symbols: indexedSymbols(path, outline), isFlawed: outline.errors.length > 0 };
}

/** What takes the index from the trunk's tree to `tree`. */
export async function indexUpdate(snapshot: Snapshot, tree: string): Promise<IndexUpdate> {
  const view = await snapshot.view(tree);
  const changes = (await snapshot.trees.diff(snapshot.indexTree, tree)).filter(({ path }) => view.files.has(path));
  const files = changes.map(({ path, after }) => indexedFile({ path, entry: after }, view.files.get(path)));
  const superseded = changes.flatMap(({ path, before }) => analysisKeyOf({ path, entry: before }) ?? []);
  return { tree, files, resolutions: await view.resolutions(), superseded };
}

const deleteUnusedAnalysis = changeOnce((db, [content, reader, again]: [string, string, string]) =>
  db
    .deleteFrom("analyses")
    .where("content", "=", content)
    .where("reader", "=", reader)
    .where(({ not, exists }) => not(exists(db.selectFrom("index_files").select("id").where("content", "=", again)))),
);

export async function applyIndexUpdate(db: Db, { tree, files, resolutions, superseded }: IndexUpdate): Promise<void> {
  const writer = new IndexWriter(db);
  if (await writer.putFiles(files)) await writeMeta(db, "index.layout", randomUUID());
  await writer.putResolutions(resolutions);
  await writeMeta(db, "index.tree", tree);
  // An analysis is several times the size of an edit, so keeping each would make it most of the history.
  for (const { content, reader } of superseded) await deleteUnusedAnalysis(db, [content, reader, content]);
}

function indexerOf({ settings }: Snapshot): string {
  return `${INDEXER_FINGERPRINT} ${settings["limits.parse_bytes"]}`;
}

export function isIndexCurrent(snapshot: Snapshot): boolean {
  return snapshot.trunk === "" || snapshot.meta.get("index.by") === indexerOf(snapshot);
}

export async function ensureIndex(snapshot: Snapshot): Promise<void> {
  if (!isIndexCurrent(snapshot)) await reindex(snapshot);
}

/** Parses and resolves the trunk anew, trusting nothing that is derived. */
export async function reindex({ db, trunk }: Snapshot): Promise<void> {
  for (const table of ["analyses", "word_lists"] as const) await db.deleteFrom(table).execute();
  await buildIndex(await Snapshot.open(db), (await headOf(db, trunk)).tree);
}

/** Indexes `tree` from nothing but the cached analyses. It works in batches, so memory does not grow with the tree. */
export async function buildIndex(
  snapshot: Snapshot,
  tree: string,
  onProgress?: (done: number, total: number) => void,
): Promise<void> {
  const { db } = snapshot;
  useOptimiser();
  // Nothing that this process has kept may be taken for stored.
  await writeMeta(db, "index.layout", randomUUID());
  const writer = new IndexWriter(db);
  await writer.clear();
  const readable = (await snapshot.trees.list(tree)).filter((entry) => analysisKeyOf({ path: entry.path, entry }));
  const sizes = await snapshot.contents.sizes(readable.map(({ hash }) => hash));
  for (const batch of batchesBySize(readable, ({ hash }) => sizes.get(hash) ?? 0)) {
    const scratch = await Snapshot.open(db);
    const located = batch.map((entry) => ({ path: entry.path, entry }));
    const analyses = await scratch.analyses.of(located);
    await storeAnalyses(db, scratch.draft.analyses.values());
    await writer.putFiles(located.map((file, at) => indexedFile(file, analyses[at])));
  }

  const index = new StoredIndex(db);
  const total = (await index.paths()).length;
  let done = 0;
  await fillingIndex(db, () =>
    resolveAll(index, async (resolutions) => {
      await writer.putResolutions(resolutions);
      done += resolutions.length;
      onProgress?.(done, total);
    }),
  );
  await writeMeta(db, "index.tree", tree);
  await writeMeta(db, "index.layout", randomUUID());
  await writeMeta(db, "index.by", indexerOf(snapshot));
}
