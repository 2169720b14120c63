// What the derived index holds. The store keeps it for the trunk; a view lays other files over it.
import type { Confidence, EdgeKind, Place, SymbolKind } from "./code.ts";

export interface IndexedSymbol extends Place {
  kind: SymbolKind;
  /** The qualified name of the symbol whose text holds this one, or "". */
  parent: string;
  startLine: number;
  endLine: number;
  version: string;
  signatureHash: string;
}

/** All the uses of one kind that one place makes of another. */
export interface IndexedEdge {
  from: Place;
  to: Place;
  kind: EdgeKind;
  confidence: Confidence;
  /**
   * The lines of the uses, ascending, counted from 0 at the first line of `from` (of the file, for code outside any
   * symbol). Being relative, they stay true when an edit above moves the symbol.
   */
  lines: number[];
  /** Whether a use may reach an override or implementation of `to` when it runs; false for `super.f()`. */
  dispatches: boolean;
}

/**
 * What resolving needs to know of one file, serialized. It depends on the file's content and its reader alone, never
 * on its folder or on another file, which is what lets it be cached per content.
 */
export interface Facts {
  /** What other files can see. */
  declarations: string;
  /** What the file's own code uses. */
  references: string;
}

/** The facts of every file in one tree that a language reads: sources and manifests. */
export interface FactSource {
  paths(): Promise<readonly string[]>;
  declarations(paths: readonly string[]): Promise<Map<string, string>>;
  references(paths: readonly string[]): Promise<Map<string, string>>;
  /** The files filed under each key (see `FileResolution.keys`). Keys with no file are left out. */
  filesWithKeys(keys: readonly number[]): Promise<Map<number, string[]>>;
}

/** The outcome of resolving a file, or some of its symbols. */
export interface FileResolution {
  path: string;
  /** The places whose edges `edges` replaces, by name; "all" replaces those of the whole file. */
  names: readonly string[] | "all";
  edges: IndexedEdge[];
  /**
   * Safe integers under which to file this path: the lookups that it depends on, and whatever else the resolver needs
   * to find it by. They replace the file's keys when `names` is "all", and are added to them otherwise.
   */
  keys: number[];
}

/** The graph of one tree. Results come in no particular order. */
export interface CodeIndex extends FactSource {
  symbolsWithLeaf(leaf: string): Promise<IndexedSymbol[]>;
  symbolsAt(places: readonly Place[]): Promise<IndexedSymbol[]>;
  symbolsIn(paths: readonly string[]): Promise<IndexedSymbol[]>;
  allSymbols(): Promise<IndexedSymbol[]>;
  edgesTo(places: readonly Place[]): Promise<IndexedEdge[]>;
  edgesFrom(places: readonly Place[]): Promise<IndexedEdge[]>;
  allEdges(): Promise<IndexedEdge[]>;
}
