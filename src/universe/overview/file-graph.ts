// The trunk's graph, summed up by file.
import { isDependency } from "../../graph/blast-radius.ts";
import type { View } from "../../graph/view.ts";
import { groupBy, Recent, unique } from "../../model/collections.ts";
import type { Db } from "../../store/schema.ts";
import type { Code } from "../position.ts";
import type { GraphLink } from "./answers.ts";
import { summed } from "./drawing.ts";

export interface FileGraph {
  files: { path: string; symbols: number }[];
  /** Between paths. */
  links: GraphLink[];
}

// Summing reads every edge, and each step through the folders needs the same sums. The price is a few megabytes each.
const recentGraphs = new Recent<FileGraph>(4);

/** A script with no symbol of its own belongs in the picture if it uses any. */
function graphOf(symbols: ReadonlyMap<string, number>, links: GraphLink[]): FileGraph {
  const paths = unique([...symbols.keys(), ...links.flatMap(({ from, to }) => [from, to])]);
  return { files: paths.map((path) => ({ path, symbols: symbols.get(path) ?? 0 })), links };
}

async function sumInDatabase(db: Db): Promise<FileGraph> {
  const count = db.fn.countAll().as("count");
  const files = await db.selectFrom("index_files").select(["id", "path"]).execute();
  const sizes = await db.selectFrom("index_symbols").select(["file", count]).groupBy("file").execute();
  const pairs = await db
    .selectFrom("index_edges")
    .select(["from_file", "to_file", count])
    .where("kind", "!=", "imports")
    .whereRef("from_file", "!=", "to_file")
    .groupBy(["from_file", "to_file"])
    .execute();
  const paths = new Map(files.map(({ id, path }) => [id, path]));
  const pathOf = (id: number): string => paths.get(id) ?? "";
  return graphOf(
    new Map(sizes.map((size) => [pathOf(size.file), Number(size.count)])),
    pairs.map((pair) => ({ from: pathOf(pair.from_file), to: pathOf(pair.to_file), weight: Number(pair.count) })),
  );
}

async function sumInMemory(view: View): Promise<FileGraph> {
  const byFile = groupBy(await view.allSymbols(), ({ path }) => path);
  const edges = (await view.allEdges()).filter(isDependency);
  return graphOf(
    new Map([...byFile].map(([path, symbols]) => [path, symbols.length])),
    summed(edges.map(({ from, to }) => ({ from: from.path, to: to.path, weight: 1 }))),
  );
}

/** The index is the trunk's unless it has moved to a git checkout far from it. Only then is each edge loaded. */
export function fileGraph(code: Code): Promise<FileGraph> {
  const { db, scope } = code.snapshot;
  return recentGraphs.get(`${scope} ${code.tree}`, async () => {
    const view = await code.snapshot.view(code.tree);
    return view.files.size === 0 ? sumInDatabase(db) : sumInMemory(view);
  });
}
