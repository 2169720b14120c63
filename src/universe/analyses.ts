import { batchesBySize, once } from "../model/collections.ts";
import { type Entry, isRegular, sameEntry } from "../model/files.ts";
import { textOf } from "../model/text.ts";
import type { Kept } from "../store/memory.ts";
import { compiledOnce, forLists, insertRows } from "../store/rows.ts";
import type { Db } from "../store/schema.ts";
import type { Analysis } from "../syntax/analyse.ts";
import type { Outline } from "../syntax/outline.ts";
import { readerOf, sourceReaderOf } from "../syntax/readers.ts";
import { analyseAll } from "./analysis-pool.ts";
import { type AnalysedContent, type PackedAnalysis, packed } from "./analysis-worker.ts";
import type { Contents } from "./contents.ts";

export interface FileAt {
  path: string;
  entry?: Entry;
}

/** A content and the way that it is read: what an analysis is cached under. */
export interface AnalysisKey {
  content: string;
  reader: string;
}

export type FreshAnalyses = Map<string, AnalysisKey & AnalysedContent>;

export function analysisKeyOf({ path, entry }: FileAt): AnalysisKey | undefined {
  const reader = readerOf(path);
  return reader && isRegular(entry) ? { content: entry.hash, reader: reader.key } : undefined;
}

export const keyText = ({ content, reader }: AnalysisKey): string => `${content} ${reader}`;

function unpacked({ outline, declarations, references }: PackedAnalysis): Analysis {
  const parsed = once((): Outline => JSON.parse(outline));
  return {
    facts: { declarations, references },
    get outline(): Outline {
      return parsed();
    },
  };
}

export async function storeAnalyses(db: Db, analyses: Iterable<AnalysisKey & PackedAnalysis>): Promise<void> {
  const rows = [...analyses].map(({ content, reader, declarations, outline, references }) => ({
    content,
    reader,
    declarations,
    outline,
    references,
  }));
  await insertRows(db, "analyses", rows, "skip");
}

/** Parsing a smaller file whole is quicker than fetching its last version, and many files are shared among threads. */
const WORTH_REVISING_BYTES = 4000;
const MOST_REVISED_FILES = 8;

const analysisRows = compiledOnce((db, contents: string[]) =>
  db.selectFrom("analyses").selectAll().where("content", "in", contents),
);
const indexedAnalysis = compiledOnce((db, [path]: [string]) =>
  db
    .selectFrom("index_files")
    .innerJoin("analyses", (join) =>
      join.onRef("analyses.content", "=", "index_files.content").onRef("analyses.reader", "=", "index_files.reader"),
    )
    .selectAll("analyses")
    .where("path", "=", path),
);

/**
 * Whoever is given an analysis that is not fresh counts on its being stored. Those of the files in the index always
 * are, so only these are given from memory.
 */
export interface IndexedMemory {
  kept: Kept<Analysis>;
  indexedEntry(path: string): Promise<Entry | undefined>;
}

const MOST_RECALLED_FILES = 8;
/** Of JSON, with the outline that is parsed from it. */
const BYTES_PER_CHARACTER = 4;

/** Gives the analysis of any content: from the cache, or by parsing it, in which case it is added to `fresh`. */
export class Analyses {
  private readonly db: Db;
  private readonly contents: Contents;
  private readonly fresh: FreshAnalyses;
  private readonly parseBytes: number;
  private readonly memory?: IndexedMemory;
  private readonly loaded = new Map<string, Analysis | undefined>();

  constructor(db: Db, contents: Contents, fresh: FreshAnalyses, parseBytes: number, memory?: IndexedMemory) {
    this.memory = memory;
    this.db = db;
    this.contents = contents;
    this.fresh = fresh;
    this.parseBytes = parseBytes;
  }

  /** In the order of `files`; undefined for one that is not parsed. */
  async of(files: readonly FileAt[]): Promise<(Analysis | undefined)[]> {
    for (const [key, analysis] of await this.keptOf(files)) this.loaded.set(key, analysis);
    const keyed = files.map((file) => ({ path: file.path, key: analysisKeyOf(file) }));
    const wanted = new Map<string, AnalysisKey & { path: string }>();
    for (const { path, key } of keyed)
      if (key && !this.loaded.has(keyText(key))) wanted.set(keyText(key), { ...key, path });
    if (wanted.size > 0) await this.load(wanted);
    return keyed.map(({ key }) => key && this.loaded.get(keyText(key)));
  }

  /** By key, those of a few files that are as the index has them, and that this process has kept. */
  async keptOf(files: readonly FileAt[]): Promise<Map<string, Analysis>> {
    const found = new Map<string, Analysis>();
    if (!this.memory || files.length > MOST_RECALLED_FILES) return found;
    for (const file of files) {
      const key = analysisKeyOf(file);
      const analysis = key && this.memory.kept.get(keyText(key));
      if (analysis && sameEntry(file.entry, await this.memory.indexedEntry(file.path)))
        found.set(keyText(key), analysis);
    }
    return found;
  }

  /** Stores all that the request has parsed. */
  async store(): Promise<void> {
    await storeAnalyses(this.db, this.fresh.values());
    for (const analysis of this.fresh.values()) if (this.memory) this.hold(analysis);
  }

  private hold(stored: AnalysisKey & PackedAnalysis): void {
    const key = keyText(stored);
    const analysis = this.loaded.get(key) ?? unpacked(stored);
    const characters = stored.outline.length + stored.declarations.length + stored.references.length;
    this.loaded.set(key, analysis);
    this.memory?.kept.set(key, analysis, characters * BYTES_PER_CHARACTER);
  }

  private async load(wanted: Map<string, AnalysisKey & { path: string }>): Promise<void> {
    const stored = await forLists(
      [...wanted.values()].map(({ content }) => content).filter((content) => !this.contents.wasWritten(content)),
      (some) => analysisRows(this.db, some),
    );
    const inHand = [...wanted.keys()].flatMap((key) => this.fresh.get(key) ?? []);
    for (const analysis of [...stored, ...inHand]) if (wanted.delete(keyText(analysis))) this.hold(analysis);
    const sizes = await this.contents.sizes([...wanted.values()].map(({ content }) => content));
    const sizeOf = ({ content }: AnalysisKey): number => sizes.get(content) ?? Number.POSITIVE_INFINITY;
    for (const key of wanted.keys()) this.loaded.set(key, undefined);
    const parsable: (AnalysisKey & { path: string })[] = [];
    for (const file of wanted.values()) {
      if (sizeOf(file) > this.parseBytes) continue;
      const isWorthTrying = wanted.size <= MOST_REVISED_FILES && sizeOf(file) >= WORTH_REVISING_BYTES;
      const revised = isWorthTrying ? await this.revised(file) : undefined;
      if (revised) this.keep(file, revised);
      else parsable.push(file);
    }
    for (const batch of batchesBySize(parsable, sizeOf)) await this.parse(batch);
  }

  /** From the analysis of the trunk's file at that path, if they differ inside one symbol. */
  private async revised({ path, content }: AnalysisKey & { path: string }): Promise<AnalysedContent | undefined> {
    const reader = sourceReaderOf(path);
    const [indexed] = reader?.language.symbolsStandAlone ? await indexedAnalysis(this.db, [path]) : [];
    if (!reader || !indexed) return undefined;
    const textAt = async (hash: string): Promise<string | undefined> =>
      textOf(await this.contents.read({ kind: "file", hash }));
    const [before, text] = [await textAt(indexed.content), await textAt(content)];
    if (before === undefined || text === undefined) return undefined;
    const { facts, outline } = this.loaded.get(keyText(indexed)) ?? unpacked(indexed);
    const { reanalyse } = await import("../syntax/reanalyse.ts");
    // Whatever goes wrong here happens again in the whole parse, which reports it.
    const analysis = await reanalyse(reader, { text: before, facts, outline }, text).catch(() => undefined);
    return analysis && packed(text, analysis);
  }

  private keep({ content, reader }: AnalysisKey, analysis: AnalysedContent): void {
    this.fresh.set(keyText({ content, reader }), { content, reader, ...analysis });
    this.loaded.set(keyText({ content, reader }), unpacked(analysis));
  }

  private async parse(files: readonly (AnalysisKey & { path: string })[]): Promise<void> {
    const contents = await this.contents.readAll(files.map(({ content }) => content));
    const results = await analyseAll(
      files.map(({ path, content }) => ({ path, bytes: contents.get(content) ?? new Uint8Array() })),
    );
    for (const [at, file] of files.entries()) {
      const analysis = results[at];
      if (analysis) this.keep(file, analysis);
    }
  }
}
