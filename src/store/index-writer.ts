import { isDeepStrictEqual } from "node:util";
import { leafOf } from "../model/code.ts";
import { unique } from "../model/collections.ts";
import type { FileResolution, IndexedSymbol } from "../model/index-tables.ts";
import { forLists, insertRows, takeNumbers } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";

/** A file of the index; with no `content` it has left the index. */
export interface IndexedFile {
  path: string;
  reader: string;
  content?: string;
  symbols: IndexedSymbol[];
  /** A language should read it, and could not, or not all through. */
  isFlawed: boolean;
}

function symbolRow(file: number, symbol: IndexedSymbol): Tables["index_symbols"] {
  return {
    file,
    name: symbol.name,
    leaf: leafOf(symbol.name),
    kind: symbol.kind,
    parent: symbol.parent,
    version: symbol.version,
    signature_hash: symbol.signatureHash,
    start_line: symbol.startLine,
    end_line: symbol.endLine,
  };
}

/** Writes the trunk's graph within one transaction. Rows name a file by a number, which its path keeps for good. */
export class IndexWriter {
  private readonly db: Db;
  private readonly ids = new Map<string, number>();
  /** Of the paths in `ids`, those that were in the index when this writer came. */
  private readonly present = new Set<string>();
  /** After `clear` there is nothing to replace. */
  private isFresh = false;

  constructor(db: Db) {
    this.db = db;
  }

  async clear(): Promise<void> {
    for (const table of ["index_edges", "index_keys", "index_flaws", "index_symbols", "index_files"] as const) {
      await this.db.deleteFrom(table).execute();
    }
    this.isFresh = true;
  }

  /** Gives whether the index has gained or lost a file. */
  async putFiles(files: readonly IndexedFile[]): Promise<boolean> {
    await this.number(files.map(({ path }) => path));
    for (const { path, reader, content = null, symbols, isFlawed } of files) {
      const id = this.idOf(path);
      await this.db.updateTable("index_files").set({ content, reader }).where("id", "=", id).execute();
      if (!this.isFresh) await this.db.deleteFrom("index_flaws").where("file", "=", id).execute();
      if (isFlawed) await insertRows(this.db, "index_flaws", [{ file: id }]);
      await this.putSymbols(
        id,
        symbols.map((symbol) => symbolRow(id, symbol)),
      );
    }
    return files.some(({ path, content }) => this.present.has(path) !== (content !== undefined));
  }

  async putResolutions(resolutions: readonly FileResolution[]): Promise<void> {
    await this.number(resolutions.flatMap(({ path, edges }) => [path, ...unique(edges.map(({ to }) => to.path))]));
    const edgeRows: Tables["index_edges"][] = [];
    const keyRows: Tables["index_keys"][] = [];
    for (const { path, names, edges, keys } of resolutions) {
      const file = this.idOf(path);
      if (!this.isFresh) await this.removeEdges(file, names);
      for (const key of keys) keyRows.push({ file, key });
      for (const { from, to, kind, confidence, dispatches, lines } of edges) {
        edgeRows.push({
          from_file: file,
          from_name: from.name,
          to_file: this.idOf(to.path),
          to_name: to.name,
          kind,
          exact: Number(confidence === "exact"),
          dispatches: Number(dispatches),
          lines: lines.join(","),
        });
      }
    }
    await insertRows(this.db, "index_edges", edgeRows);
    await insertRows(this.db, "index_keys", keyRows, "skip");
  }

  /** Leaves the rows that are right as they are: most of a file's, after one edit. */
  private async putSymbols(file: number, rows: Tables["index_symbols"][]): Promise<void> {
    const stored = this.isFresh
      ? []
      : await this.db.selectFrom("index_symbols").selectAll().where("file", "=", file).execute();
    const outdated = new Map(stored.map((row) => [row.name, row]));
    const fresh = rows.filter((row) => !(isDeepStrictEqual(outdated.get(row.name), row) && outdated.delete(row.name)));
    await forLists([...outdated.keys()], (some) =>
      this.db.deleteFrom("index_symbols").where("file", "=", file).where("name", "in", some).execute(),
    );
    await insertRows(this.db, "index_symbols", fresh);
  }

  private async removeEdges(file: number, names: FileResolution["names"]): Promise<void> {
    const edges = this.db.deleteFrom("index_edges").where("from_file", "=", file);
    if (names !== "all") return void (await forLists(names, (some) => edges.where("from_name", "in", some).execute()));
    await edges.execute();
    await this.db.deleteFrom("index_keys").where("file", "=", file).execute();
  }

  private idOf(path: string): number {
    return this.ids.get(path) ?? 0;
  }

  private async number(paths: readonly string[]): Promise<void> {
    const unknown = unique(paths).filter((path) => !this.ids.has(path));
    const rows = await forLists(unknown, (some) =>
      this.db.selectFrom("index_files").select(["id", "path", "content"]).where("path", "in", some).execute(),
    );
    for (const { id, path, content } of rows) {
      this.ids.set(path, id);
      if (content !== null) this.present.add(path);
    }
    const fresh = unknown.filter((path) => !this.ids.has(path));
    if (fresh.length === 0) return;
    const first = await takeNumbers(this.db, "file", fresh.length);
    const added = fresh.map((path, at) => ({ id: first + at, path, content: null, reader: "" }));
    for (const { id, path } of added) this.ids.set(path, id);
    await insertRows(this.db, "index_files", added);
  }
}
