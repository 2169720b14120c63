import { setImmediate as nextTurn } from "node:timers/promises";
import { addressOf, leafOf, type Place } from "../model/code.ts";
import { groupBy, once, unique } from "../model/collections.ts";
import type { CodeIndex, Facts, FileResolution, IndexedEdge, IndexedSymbol } from "../model/index-tables.ts";
import { pathsWith } from "./paths.ts";
import { resolveChanges } from "./resolve/index.ts";

export interface HeldFile {
  facts: Facts;
  symbols: IndexedSymbol[];
}

/** The graph of files that no one tree holds, kept current step by step as the stored index is. */
export class MemoryIndex implements CodeIndex {
  private readonly files = new Map<string, HeldFile>();
  private readonly resolved = new Map<string, Pick<FileResolution, "edges" | "keys">>();
  private readonly filed = new Map<number, Set<string>>();
  private sorted: readonly string[] = [];
  private byTarget = this.targetLookup();

  /** Undefined removes a file. Nothing may be asked until this has ended. */
  async update(changed: ReadonlyMap<string, HeldFile | undefined>): Promise<void> {
    const changes = [...changed]
      .map(([path, file]) => ({ path, before: this.files.get(path)?.facts, after: file?.facts }))
      .filter(({ before, after }) => before || after);
    if (changes.length === 0) return;
    const resolutions: FileResolution[] = [];
    for await (const resolution of resolveChanges(this, changes)) {
      resolutions.push(resolution);
      // Nothing here waits for a disk, so a server's other requests would stand still until the end.
      await nextTurn();
    }
    for (const [path, file] of changed) {
      if (file) this.files.set(path, file);
      else this.files.delete(path);
    }
    for (const resolution of resolutions) this.put(resolution);
    this.sorted = pathsWith(this.sorted, new Map(changes.map(({ path, after }) => [path, after !== undefined])));
    this.byTarget = this.targetLookup();
  }

  async paths(): Promise<readonly string[]> {
    return this.sorted;
  }

  async declarations(paths: readonly string[]): Promise<Map<string, string>> {
    return this.facts("declarations", paths);
  }

  async references(paths: readonly string[]): Promise<Map<string, string>> {
    return this.facts("references", paths);
  }

  async filesWithKeys(keys: readonly number[]): Promise<Map<number, string[]>> {
    return new Map(
      keys.filter((key) => this.filed.get(key)?.size).map((key) => [key, [...(this.filed.get(key) ?? [])]]),
    );
  }

  async symbolsWithLeaf(leaf: string): Promise<IndexedSymbol[]> {
    return (await this.allSymbols()).filter(({ name }) => leafOf(name) === leaf);
  }

  async symbolsAt(places: readonly Place[]): Promise<IndexedSymbol[]> {
    const wanted = new Set(places.map(addressOf));
    return (await this.symbolsIn(places.map(({ path }) => path))).filter((symbol) => wanted.has(addressOf(symbol)));
  }

  async symbolsIn(paths: readonly string[]): Promise<IndexedSymbol[]> {
    return unique(paths).flatMap((path) => this.files.get(path)?.symbols ?? []);
  }

  allSymbols(): Promise<IndexedSymbol[]> {
    return this.symbolsIn(this.sorted);
  }

  async edgesTo(places: readonly Place[]): Promise<IndexedEdge[]> {
    return unique(places.map(addressOf)).flatMap((address) => this.byTarget().get(address) ?? []);
  }

  async edgesFrom(places: readonly Place[]): Promise<IndexedEdge[]> {
    const wanted = new Set(places.map(addressOf));
    return this.edgesIn(unique(places.map(({ path }) => path))).filter(({ from }) => wanted.has(addressOf(from)));
  }

  async allEdges(): Promise<IndexedEdge[]> {
    return this.edgesIn(this.sorted);
  }

  private edgesIn(paths: readonly string[]): IndexedEdge[] {
    return paths.flatMap((path) => this.resolved.get(path)?.edges ?? []);
  }

  private targetLookup(): () => Map<string, IndexedEdge[]> {
    return once(() => groupBy(this.edgesIn(this.sorted), ({ to }) => addressOf(to)));
  }

  private facts(part: keyof Facts, paths: readonly string[]): Map<string, string> {
    const found = new Map<string, string>();
    for (const path of paths) {
      const file = this.files.get(path);
      if (file) found.set(path, file.facts[part]);
    }
    return found;
  }

  private put({ path, names, edges, keys }: FileResolution): void {
    const old = this.resolved.get(path) ?? { edges: [], keys: [] };
    if (names === "all") for (const key of old.keys) this.filed.get(key)?.delete(path);
    const kept =
      names === "all"
        ? { edges: [], keys: [] }
        : { edges: old.edges.filter(({ from }) => !names.includes(from.name)), keys: old.keys };
    this.resolved.set(path, { edges: kept.edges.concat(edges), keys: unique([...kept.keys, ...keys]) });
    for (const key of keys) this.filed.set(key, (this.filed.get(key) ?? new Set<string>()).add(path));
  }
}
