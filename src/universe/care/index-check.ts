import { resolveFiles } from "../../graph/resolve/index.ts";
import { indexedSymbols } from "../../graph/view.ts";
import { addressOf } from "../../model/code.ts";
import { batchesBySize } from "../../model/collections.ts";
import type { FactSource, Facts, IndexedEdge, IndexedSymbol } from "../../model/index-tables.ts";
import type { Problem } from "../../model/shapes.ts";
import { StoredIndex } from "../../store/index-reader.ts";
import { forLists } from "../../store/rows.ts";
import { analysisKeyOf } from "../analyses.ts";
import { analyseAll } from "../analysis-pool.ts";
import { allTracked } from "../checkouts/tracked.ts";
import { headOf } from "../refs.ts";
import type { Snapshot } from "../snapshot.ts";

const symbolText = (symbols: IndexedSymbol[]): string =>
  symbols
    .map((one) =>
      [one.name, one.kind, one.parent, one.startLine, one.endLine, one.version, one.signatureHash].join("\0"),
    )
    .sort()
    .join("\n");

const edgeText = (edges: IndexedEdge[]): string =>
  edges
    .map((one) => [one.from.name, addressOf(one.to), one.kind, one.confidence, one.dispatches, one.lines].join("\0"))
    .sort()
    .join("\n");

/** Parses and resolves the trunk from its bytes, and names each file for which the index says something else. */
export async function indexProblems(snapshot: Snapshot): Promise<Problem[]> {
  const { db } = snapshot;
  const index = new StoredIndex(db);
  const problems: Problem[] = [];
  const differs = (message: string): void => void problems.push({ kind: "index", message, repairable: true });
  // Beside git the index may have moved to the branch that is checked out.
  const tree = (await allTracked(db)).length > 0 ? snapshot.indexTree : (await headOf(db, snapshot.trunk)).tree;
  if (snapshot.indexTree !== tree) differs("The index describes another tree than the trunk's");

  const facts = new Map<string, Facts>();
  const files = (await snapshot.trees.list(tree)).filter((entry) => analysisKeyOf({ path: entry.path, entry }));
  const sizes = await snapshot.contents.sizes(files.map(({ hash }) => hash));
  const sizeOf = ({ hash }: { hash: string }): number => sizes.get(hash) ?? 0;
  for (const batch of batchesBySize(
    files.filter((file) => sizeOf(file) <= snapshot.settings["limits.parse_bytes"]),
    sizeOf,
  )) {
    const paths = batch.map(({ path }) => path);
    const analyses = await analyseAll(
      await Promise.all(batch.map(async (file) => ({ path: file.path, bytes: await snapshot.contents.read(file) }))),
    );
    const [declarations, references] = [await index.declarations(paths), await index.references(paths)];
    const cached = await forLists(batch, (some) =>
      db
        .selectFrom("analyses")
        .select("outline")
        .where(
          "content",
          "in",
          some.map(({ hash }) => hash),
        )
        .execute(),
    );
    const outlines = new Set(cached.map(({ outline }) => outline));
    for (const [at, path] of paths.entries()) {
      const analysis = analyses[at];
      if (!analysis) continue;
      facts.set(path, { declarations: analysis.declarations, references: analysis.references });
      const isCached = declarations.get(path) === analysis.declarations && references.get(path) === analysis.references;
      if (!isCached || !outlines.has(analysis.outline)) differs(`The cached parse of ${path} differs from a new one`);
      if (
        symbolText(await index.symbolsIn([path])) !== symbolText(indexedSymbols(path, JSON.parse(analysis.outline)))
      ) {
        differs(`The symbols of ${path} differ from a rebuild's`);
      }
    }
  }

  for await (const { path, edges, keys } of resolveFiles(factSourceOf(facts), [...facts.keys()])) {
    const stored = await index.fileRows(path);
    if (edgeText(stored.edges) !== edgeText(edges)) differs(`The edges from ${path} differ from a rebuild's`);
    // Lookups that a file no longer makes may linger. They cost a needless update, never a missed one.
    else if (keys.some((key) => !stored.keys.has(key))) differs(`The index lacks some of the lookups of ${path}`);
  }
  for (const path of await index.pathsWithRows())
    if (!facts.has(path)) differs(`The index has rows for ${path}, and a rebuild has none`);
  return problems;
}

function factSourceOf(facts: Map<string, Facts>): FactSource {
  const paths = [...facts.keys()];
  const part =
    (name: keyof Facts) =>
    async (wanted: readonly string[]): Promise<Map<string, string>> =>
      new Map(wanted.flatMap((path) => (facts.has(path) ? [[path, facts.get(path)?.[name] ?? ""] as const] : [])));
  return {
    paths: async () => paths,
    declarations: part("declarations"),
    references: part("references"),
    filesWithKeys: async () => new Map(),
  };
}
