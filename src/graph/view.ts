import { addressOf, leafOf, type Place } from "../model/code.ts";
import { groupBy, once, unique } from "../model/collections.ts";
import type { CodeIndex, Facts, FileResolution, IndexedEdge, IndexedSymbol } from "../model/index-tables.ts";
import { type Analysis, analyse } from "../syntax/analyse.ts";
import type { Document } from "../syntax/document.ts";
import type { Outline } from "../syntax/outline.ts";
import { readerOf, sourceReaderOf } from "../syntax/readers.ts";
import { pathsWith } from "./paths.ts";
import type { FactChange } from "./resolve/index.ts";

/** The graph as it stands for some tree, with the text of its source files. */
export interface View extends CodeIndex {
  /** Undefined for a file that is absent or has no symbols to offer. */
  document(path: string): Promise<Document | undefined>;
}

export interface AnalysedFile extends Analysis {
  text(): Promise<string>;
}

/** Files by path; undefined for one that is gone, or can no longer be parsed. */
export type AnalysedFiles = ReadonlyMap<string, AnalysedFile | undefined>;

export function indexedSymbols(path: string, { symbols }: Outline): IndexedSymbol[] {
  return symbols.map(({ qualifiedName, kind, parent, startLine, endLine, version, signatureHash }) => ({
    path,
    name: qualifiedName,
    kind,
    parent: symbols[parent]?.qualifiedName ?? "",
    startLine,
    endLine,
    version,
    signatureHash,
  }));
}

interface EdgeChanges {
  resolutions: FileResolution[];
  isReplaced(from: Place): boolean;
  byTarget: Map<string, IndexedEdge[]>;
  bySource: Map<string, IndexedEdge[]>;
}

/** Gives what `resolve` would, perhaps from an earlier view of the same two trees. */
type Recall = (resolve: () => Promise<FileResolution[]>) => Promise<FileResolution[]>;

/**
 * A view that differs from `base` in some files. Nothing is resolved until an edge is asked for. The write path stores
 * these same resolutions, so an answer about unrecorded files is the answer that recording them will give.
 */
export class OverlayView implements View {
  readonly base: View;
  readonly files: AnalysedFiles;

  private readonly recall: Recall;

  constructor(base: View, files: AnalysedFiles, recall: Recall = (resolve) => resolve()) {
    this.base = base;
    this.files = files;
    this.recall = recall;
  }

  /** What the differing files do to the base's edges. */
  async resolutions(): Promise<FileResolution[]> {
    return (await this.edgeChanges()).resolutions;
  }

  async document(path: string): Promise<Document | undefined> {
    if (!this.files.has(path)) return this.base.document(path);
    const file = this.files.get(path);
    const reader = sourceReaderOf(path);
    return file && reader && { path, reader, outline: file.outline, text: await file.text() };
  }

  async paths(): Promise<readonly string[]> {
    return pathsWith(
      await this.base.paths(),
      new Map([...this.files].map(([path, file]) => [path, file !== undefined])),
    );
  }

  declarations(paths: readonly string[]): Promise<Map<string, string>> {
    return this.facts("declarations", paths);
  }

  references(paths: readonly string[]): Promise<Map<string, string>> {
    return this.facts("references", paths);
  }

  async filesWithKeys(keys: readonly number[]): Promise<Map<number, string[]>> {
    const resolutions = await this.resolutions();
    const replaced = new Set(resolutions.filter(({ names }) => names === "all").map(({ path }) => path));
    const wanted = new Set(keys);
    const found = new Map<number, string[]>();
    for (const [key, paths] of await this.base.filesWithKeys(keys)) {
      const kept = paths.filter((path) => !replaced.has(path));
      if (kept.length > 0) found.set(key, kept);
    }
    for (const { path, keys: own } of resolutions) {
      for (const key of own) if (wanted.has(key)) found.set(key, unique([...(found.get(key) ?? []), path]));
    }
    return found;
  }

  async symbolsWithLeaf(leaf: string): Promise<IndexedSymbol[]> {
    return this.symbols(await this.base.symbolsWithLeaf(leaf), ({ name }) => leafOf(name) === leaf);
  }

  async symbolsAt(places: readonly Place[]): Promise<IndexedSymbol[]> {
    const addresses = new Set(places.map(addressOf));
    return this.symbols(await this.base.symbolsAt(places), (symbol) => addresses.has(addressOf(symbol)));
  }

  async symbolsIn(paths: readonly string[]): Promise<IndexedSymbol[]> {
    const wanted = new Set(paths);
    const inBase = await this.base.symbolsIn(paths.filter((path) => !this.files.has(path)));
    return this.symbols(inBase, ({ path }) => wanted.has(path));
  }

  async allSymbols(): Promise<IndexedSymbol[]> {
    return this.symbols(await this.base.allSymbols(), () => true);
  }

  async edgesTo(places: readonly Place[]): Promise<IndexedEdge[]> {
    return this.edges(await this.base.edgesTo(places), "byTarget", places);
  }

  async edgesFrom(places: readonly Place[]): Promise<IndexedEdge[]> {
    return this.edges(await this.base.edgesFrom(places), "bySource", places);
  }

  async allEdges(): Promise<IndexedEdge[]> {
    const { resolutions, isReplaced } = await this.edgeChanges();
    const kept = (await this.base.allEdges()).filter(({ from }) => !isReplaced(from));
    return kept.concat(resolutions.flatMap(({ edges }) => edges));
  }

  private readonly ownSymbols = once(() =>
    [...this.files].flatMap(([path, file]) => (file ? indexedSymbols(path, file.outline) : [])),
  );

  private async resolve(): Promise<FileResolution[]> {
    const paths = [...this.files.keys()];
    const [declarations, references] = await Promise.all([this.base.declarations(paths), this.base.references(paths)]);
    const changes = [...this.files].map(([path, file]): FactChange => {
      const declared = declarations.get(path);
      const before =
        declared === undefined ? undefined : { declarations: declared, references: references.get(path) ?? "" };
      return { path, before, after: file?.facts };
    });
    const resolutions: FileResolution[] = [];
    const relevant = changes.filter(({ before, after }) => before || after);
    if (relevant.length > 0) {
      const { resolveChanges } = await import("./resolve/index.ts");
      for await (const resolution of resolveChanges(this.base, relevant)) resolutions.push(resolution);
    }
    return resolutions;
  }

  private readonly edgeChanges = once(async (): Promise<EdgeChanges> => {
    const resolutions = this.files.size > 0 ? await this.recall(() => this.resolve()) : [];
    const replaced = new Map(resolutions.map(({ path, names }) => [path, names === "all" ? names : new Set(names)]));
    const edges = resolutions.flatMap((resolution) => resolution.edges);
    return {
      resolutions,
      isReplaced: ({ path, name }) => {
        const names = replaced.get(path);
        return names === "all" || names?.has(name) === true;
      },
      byTarget: groupBy(edges, ({ to }) => addressOf(to)),
      bySource: groupBy(edges, ({ from }) => addressOf(from)),
    };
  });

  private async facts(part: keyof Facts, paths: readonly string[]): Promise<Map<string, string>> {
    const found = await this.base[part](paths.filter((path) => !this.files.has(path)));
    for (const path of paths) {
      const file = this.files.get(path);
      if (file) found.set(path, file.facts[part]);
    }
    return found;
  }

  private symbols(inBase: IndexedSymbol[], matches: (symbol: IndexedSymbol) => boolean): IndexedSymbol[] {
    return inBase.filter(({ path }) => !this.files.has(path)).concat(this.ownSymbols().filter(matches));
  }

  private async edges(
    inBase: IndexedEdge[],
    by: "byTarget" | "bySource",
    places: readonly Place[],
  ): Promise<IndexedEdge[]> {
    const changes = await this.edgeChanges();
    const own = unique(places.map(addressOf)).flatMap((address) => changes[by].get(address) ?? []);
    return inBase.filter(({ from }) => !changes.isReplaced(from)).concat(own);
  }
}

const none = async (): Promise<never[]> => [];
const noFacts = async (): Promise<Map<never, never>> => new Map<never, never>();

export const emptyView: View = {
  document: async () => undefined,
  paths: none,
  declarations: noFacts,
  references: noFacts,
  filesWithKeys: noFacts,
  symbolsWithLeaf: none,
  symbolsAt: none,
  symbolsIn: none,
  allSymbols: none,
  edgesTo: none,
  edgesFrom: none,
  allEdges: none,
};

/** `base` with these texts in place of its own; undefined removes a file. */
export async function withTexts(
  base: View,
  texts: Iterable<readonly [string, string | undefined]>,
): Promise<OverlayView> {
  const files = new Map<string, AnalysedFile | undefined>();
  for (const [path, text] of texts) {
    const reader = readerOf(path);
    if (!reader) continue;
    files.set(path, text === undefined ? text : { ...(await analyse(reader, text)), text: async () => text });
  }
  return new OverlayView(base, files);
}
