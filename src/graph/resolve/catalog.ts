import { chunksOf, compareText, groupBy, unique } from "../../model/collections.ts";
import type { FactSource } from "../../model/index-tables.ts";
import { tagHolderKey } from "./keys.ts";
import { SourceFile } from "./source-file.ts";

export type CatalogSource = Pick<FactSource, "declarations" | "filesWithKeys">;

/** Resolving is synchronous and the facts are not: this ends one attempt, to be made again after `Catalog.load`. */
export const NOT_LOADED = new Error("The resolver needs facts that are not loaded yet");

const BATCH = 200;

// A name that is looked for in many namespaces misses their tags one after another, and each miss starts its place
// again. Past this many rounds, which grows with the tree, loading every file is the cheaper way.
const FEWEST_ROUNDS = 4;
const FILES_PER_ROUND = 200;

export interface Tagged {
  file: SourceFile;
  entry: string;
}

/** The declarations of one language's files, loaded in batches as they turn out to be needed. */
export class Catalog {
  private readonly source: CatalogSource;
  private readonly paths: ReadonlySet<string>;
  private readonly files = new Map<string, SourceFile>();
  private readonly tagPaths = new Map<string, readonly string[]>();
  private readonly wantedPaths = new Set<string>();
  private readonly wantedTags = new Set<string>();
  /** Set once every file is loaded. */
  private allTags: Map<string, Tagged[]> | undefined;
  private tagRounds = 0;
  private changedTags = new Map<string, Tagged[]>();

  constructor(source: CatalogSource, paths: ReadonlySet<string>) {
    this.source = source;
    this.paths = paths;
  }

  filesAt(paths: readonly string[]): SourceFile[] {
    const absent = paths.filter((path) => !this.files.has(path) && this.paths.has(path));
    for (const path of absent) this.wantedPaths.add(path);
    if (absent.length > 0) throw NOT_LOADED;
    return paths.flatMap((path) => this.files.get(path) ?? []);
  }

  /** In the order of their paths. */
  tagged(tag: string): readonly Tagged[] {
    if (this.allTags) return this.allTags.get(tag) ?? [];
    this.prefetchTags([tag]);
    return this.filesAt(this.tagPaths.get(tag) ?? []).flatMap((file) =>
      file.tags().flatMap(([own, entry]) => (own === tag ? { file, entry } : [])),
    );
  }

  /** Has several tags loaded in one batch, ahead of lookups that would each miss one. */
  prefetchTags(tags: readonly string[]): void {
    const absent = this.allTags ? [] : tags.filter((tag) => !this.tagPaths.has(tag));
    for (const tag of absent) this.wantedTags.add(tag);
    if (absent.length > 0) throw NOT_LOADED;
  }

  /** Fetches what was missed since the last call. */
  async load(): Promise<void> {
    const tags = [...this.wantedTags];
    const paths = [...this.wantedPaths];
    this.wantedTags.clear();
    this.wantedPaths.clear();
    if (tags.length > 0 && ++this.tagRounds > FEWEST_ROUNDS + this.paths.size / FILES_PER_ROUND) return this.loadAll();
    const holders = tags.length > 0 ? await this.source.filesWithKeys(tags.map(tagHolderKey)) : undefined;
    for (const tag of tags) {
      const changed = (this.changedTags.get(tag) ?? []).map(({ file }) => file.path);
      this.tagPaths.set(tag, unique([...(holders?.get(tagHolderKey(tag)) ?? []), ...changed]).sort(compareText));
    }
    await this.loadFiles(unique([...paths, ...tags.flatMap((tag) => this.tagPaths.get(tag) ?? [])]));
  }

  /** For a full index, which has no keys yet to find tags by. */
  async loadAll(): Promise<void> {
    this.allTags = await this.loadTags([...this.paths].sort(compareText));
  }

  /** For the files whose tags the source's keys do not know yet. */
  async loadChanged(paths: readonly string[]): Promise<void> {
    this.changedTags = await this.loadTags(paths);
  }

  private async loadTags(paths: readonly string[]): Promise<Map<string, Tagged[]>> {
    await this.loadFiles(paths);
    const tagged = this.filesAt(paths).flatMap((file) => file.tags().map(([tag, entry]) => ({ tag, file, entry })));
    return groupBy(tagged, ({ tag }) => tag);
  }

  async loadFiles(paths: readonly string[]): Promise<void> {
    const absent = paths.filter((path) => this.paths.has(path) && !this.files.has(path));
    for (const batch of chunksOf(absent, BATCH)) {
      const found = await this.source.declarations(batch);
      for (const path of batch) {
        const declarations = found.get(path);
        if (declarations === undefined) throw new Error(`The index lists ${path} but has no facts for it`);
        this.files.set(path, new SourceFile(path, declarations));
      }
    }
  }
}
