import { isDeepStrictEqual } from "node:util";
import { leafOf } from "../model/code.ts";
import { unique } from "../model/collections.ts";
import type { FileResolution, IndexedSymbol } from "../model/index-tables.ts";
import { engineOf } from "./engine.ts";
import { changeOnce, compiledOnce, forLists, insertRows, padded, takeNumbers } from "./rows.ts";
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

type NamesInFile = [file: number, ...names: string[]];

const fileRows = compiledOnce((db, paths: string[]) =>
  db.selectFrom("index_files").select(["id", "path", "content"]).where("path", "in", paths),
);
const symbolRows = compiledOnce((db, [file]: [number]) =>
  db.selectFrom("index_symbols").selectAll().where("file", "=", file),
);
const updateFile = changeOnce((db, [content, reader, id]: [string | null, string, number]) =>
  db.updateTable("index_files").set({ content, reader }).where("id", "=", id),
);
const deleteFlaw = changeOnce((db, [file]: [number]) => db.deleteFrom("index_flaws").where("file", "=", file));
const deleteKeys = changeOnce((db, [file]: [number]) => db.deleteFrom("index_keys").where("file", "=", file));
const deleteAllEdges = changeOnce((db, [file]: [number]) => db.deleteFrom("index_edges").where("from_file", "=", file));
const deleteEdges = changeOnce((db, [file, ...names]: NamesInFile) =>
  db.deleteFrom("index_edges").where("from_file", "=", file).where(engineOf(db).among("from_name", names)),
);
const deleteSymbols = changeOnce((db, [file, ...names]: NamesInFile) =>
  db.deleteFrom("index_symbols").where("file", "=", file).where(engineOf(db).among("name", names)),
);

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
      await updateFile(this.db, [content, reader, id]);
      if (!this.isFresh) await deleteFlaw(this.db, [id]);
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
    const stored = this.isFresh ? [] : await symbolRows(this.db, [file]);
    const outdated = new Map(stored.map((row) => [row.name, row]));
    const fresh = rows.filter((row) => !(isDeepStrictEqual(outdated.get(row.name), row) && outdated.delete(row.name)));
    await forLists([...outdated.keys()], (some) => deleteSymbols(this.db, [file, ...padded(some)]));
    await insertRows(this.db, "index_symbols", fresh);
  }

  private async removeEdges(file: number, names: FileResolution["names"]): Promise<void> {
    if (names !== "all") return void (await forLists(names, (some) => deleteEdges(this.db, [file, ...padded(some)])));
    await deleteAllEdges(this.db, [file]);
    await deleteKeys(this.db, [file]);
  }

  private idOf(path: string): number {
    return this.ids.get(path) ?? 0;
  }

  private async number(paths: readonly string[]): Promise<void> {
    const unknown = unique(paths).filter((path) => !this.ids.has(path));
    const rows = await forLists(unknown, (some) => fileRows(this.db, padded(some)));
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
