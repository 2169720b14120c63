import type { SelectQueryBuilder } from "kysely";
import type { EdgeKind, Place, SymbolKind } from "../model/code.ts";
import { compareText, groupBy, once, unique } from "../model/collections.ts";
import type { CodeIndex, Facts, IndexedEdge, IndexedSymbol } from "../model/index-tables.ts";
import { engineOf } from "./engine.ts";
import { compiledOnce, forLists, padded } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";

type SymbolRow = Tables["index_symbols"] & { path: string };
type EdgeRow = Tables["index_edges"] & { from_path: string; to_path: string };
type SymbolQuery = SelectQueryBuilder<Tables, "index_symbols" | "index_files", SymbolRow>;
type EdgeQuery = SelectQueryBuilder<
  Tables & { source: Tables["index_files"]; target: Tables["index_files"] },
  "index_edges" | "source" | "target",
  EdgeRow
>;

function toSymbol(row: SymbolRow): IndexedSymbol {
  return {
    path: row.path,
    name: row.name,
    kind: row.kind as SymbolKind,
    parent: row.parent,
    startLine: row.start_line,
    endLine: row.end_line,
    version: row.version,
    signatureHash: row.signature_hash,
  };
}

function toEdge(row: EdgeRow): IndexedEdge {
  return {
    from: { path: row.from_path, name: row.from_name },
    to: { path: row.to_path, name: row.to_name },
    kind: row.kind as EdgeKind,
    confidence: row.exact ? "exact" : "likely",
    lines: row.lines.split(",").map(Number),
    dispatches: row.dispatches === 1,
  };
}

function symbolsOf(db: Db): SymbolQuery {
  return db
    .selectFrom("index_symbols")
    .innerJoin("index_files", "id", "file")
    .selectAll("index_symbols")
    .select("path");
}

function edgesOf(db: Db): EdgeQuery {
  return db
    .selectFrom("index_edges")
    .innerJoin("index_files as source", "source.id", "from_file")
    .innerJoin("index_files as target", "target.id", "to_file")
    .selectAll("index_edges")
    .select(["source.path as from_path", "target.path as to_path"]);
}

/** Every query here says its order, or else the same universe would answer differently on each engine. */
function inOrder(edges: EdgeQuery): EdgeQuery {
  return edges.orderBy("from_file").orderBy("from_name").orderBy("to_file").orderBy("to_name").orderBy("kind");
}

type NamesInFile = [path: string, ...names: string[]];

const symbolsWithLeaf = compiledOnce((db, [leaf]: [string]) =>
  symbolsOf(db).where("leaf", "=", leaf).orderBy("file").orderBy("name"),
);
const symbolsAt = compiledOnce((db, [path, ...names]: NamesInFile) =>
  symbolsOf(db).where("path", "=", path).where(engineOf(db).among("name", names)).orderBy("name"),
);
const edgesTo = compiledOnce((db, [path, ...names]: NamesInFile) =>
  inOrder(edgesOf(db).where("target.path", "=", path).where(engineOf(db).among("to_name", names)).orderBy("to_name")),
);
const edgesFrom = compiledOnce((db, [path, ...names]: NamesInFile) =>
  inOrder(edgesOf(db).where("source.path", "=", path).where(engineOf(db).among("from_name", names))),
);
const filesWithKeys = compiledOnce((db, keys: number[]) =>
  db
    .selectFrom("index_keys")
    .innerJoin("index_files", "id", "file")
    .select(["key", "path"])
    .where("key", "in", keys)
    .orderBy("key")
    .orderBy("file"),
);
const flawedFiles = compiledOnce((db, _: []) =>
  db
    .selectFrom("index_files")
    .select("path")
    .where("id", "in", db.selectFrom("index_flaws").select("file"))
    .orderBy("id"),
);

const partOf = (part: keyof Facts): ((db: Db, paths: string[]) => Promise<{ path: string; value: string }[]>) =>
  compiledOnce((db, paths: string[]) =>
    db
      .selectFrom("index_files")
      .innerJoin("analyses", (join) =>
        join.onRef("analyses.content", "=", "index_files.content").onRef("analyses.reader", "=", "index_files.reader"),
      )
      .select((row) => ["path", row.ref(`analyses.${part}`).as("value")])
      .where("path", "in", paths),
  );
const PARTS = { declarations: partOf("declarations"), references: partOf("references") };

/** Runs `query` once per file, with the names wanted there. */
async function perFile<Row>(
  db: Db,
  places: readonly Place[],
  query: (db: Db, wanted: NamesInFile) => Promise<Row[]>,
): Promise<Row[]> {
  const rows = [...groupBy(places, (place) => place.path)].map(([path, group]) =>
    forLists(unique(group.map(({ name }) => name)), (names) => query(db, [path, ...padded(names)])),
  );
  return (await Promise.all(rows)).flat();
}

/** The trunk's graph, as the tables hold it within one transaction. */
export class StoredIndex implements CodeIndex {
  private readonly db: Db;

  constructor(db: Db) {
    this.db = db;
  }

  readonly paths = once(async (): Promise<readonly string[]> => {
    const rows = await this.db
      .selectFrom("index_files")
      .select("path")
      .where("content", "is not", null)
      .orderBy("id")
      .execute();
    return rows.map(({ path }) => path);
  });

  declarations(paths: readonly string[]): Promise<Map<string, string>> {
    return this.analysisPart("declarations", paths);
  }

  references(paths: readonly string[]): Promise<Map<string, string>> {
    return this.analysisPart("references", paths);
  }

  async filesWithKeys(keys: readonly number[]): Promise<Map<number, string[]>> {
    const rows = await forLists(unique(keys), (some) => filesWithKeys(this.db, padded(some)));
    return new Map([...groupBy(rows, ({ key }) => key)].map(([key, group]) => [key, group.map(({ path }) => path)]));
  }

  async symbolsWithLeaf(leaf: string): Promise<IndexedSymbol[]> {
    return (await symbolsWithLeaf(this.db, [leaf])).map(toSymbol);
  }

  async symbolsAt(places: readonly Place[]): Promise<IndexedSymbol[]> {
    return (await perFile(this.db, places, symbolsAt)).map(toSymbol);
  }

  async symbolsIn(paths: readonly string[]): Promise<IndexedSymbol[]> {
    return (
      await forLists(unique(paths), (some) =>
        symbolsOf(this.db).where("path", "in", some).orderBy("path").orderBy("name").execute(),
      )
    ).map(toSymbol);
  }

  async allSymbols(): Promise<IndexedSymbol[]> {
    return (await symbolsOf(this.db).orderBy("file").orderBy("name").execute()).map(toSymbol);
  }

  async edgesTo(places: readonly Place[]): Promise<IndexedEdge[]> {
    return (await perFile(this.db, places, edgesTo)).map(toEdge);
  }

  async edgesFrom(places: readonly Place[]): Promise<IndexedEdge[]> {
    return (await perFile(this.db, places, edgesFrom)).map(toEdge);
  }

  async allEdges(): Promise<IndexedEdge[]> {
    return (await inOrder(edgesOf(this.db)).execute()).map(toEdge);
  }

  /** The files that a language should read, and could not, or not all through. */
  async flawedPaths(): Promise<string[]> {
    return (await flawedFiles(this.db, [])).map(({ path }) => path);
  }

  /** A file's edges and keys. */
  async fileRows(path: string): Promise<{ edges: IndexedEdge[]; keys: Set<number> }> {
    const edges = await inOrder(edgesOf(this.db).where("source.path", "=", path)).execute();
    const keys = await this.db
      .selectFrom("index_keys")
      .innerJoin("index_files", "id", "file")
      .select("key")
      .where("path", "=", path)
      .execute();
    return { edges: edges.map(toEdge), keys: new Set(keys.map(({ key }) => key)) };
  }

  /** Every file that the tables say anything about. */
  async pathsWithRows(): Promise<string[]> {
    const rows = await this.db
      .selectFrom("index_files")
      .select("path")
      .where((row) =>
        row("content", "is not", null)
          .or("id", "in", this.db.selectFrom("index_symbols").select("file"))
          .or("id", "in", this.db.selectFrom("index_edges").select("from_file")),
      )
      .orderBy("id")
      .execute();
    return rows.map(({ path }) => path);
  }

  private async analysisPart(part: keyof Facts, paths: readonly string[]): Promise<Map<string, string>> {
    const rows = await forLists(paths, (some) => PARTS[part](this.db, padded(some)));
    rows.sort((left, right) => compareText(left.path, right.path));
    return new Map(rows.map(({ path, value }) => [path, value]));
  }
}
