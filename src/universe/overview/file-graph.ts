// The trunk's graph, summed up by file.
import { Recent } from "../../model/collections.ts";
import type { Db } from "../../store/schema.ts";
import type { Snapshot } from "../snapshot.ts";
import type { GraphLink } from "./answers.ts";

export interface FileGraph {
  files: { path: string; symbols: number }[];
  /** Between paths. */
  links: GraphLink[];
}

// Summing reads every edge, and each step through the folders needs the same sums. The price is a few megabytes each.
const recentGraphs = new Recent<FileGraph>(4);

async function sumByFile(db: Db): Promise<FileGraph> {
  const count = db.fn.countAll().as("count");
  const sizes = await db.selectFrom("index_symbols").select(["file", count]).groupBy("file").execute();
  const all = await db.selectFrom("index_files").select(["id", "path"]).execute();
  const paths = new Map(all.map(({ id, path }) => [id, path]));
  const pairs = await db
    .selectFrom("index_edges")
    .select(["from_file", "to_file", count])
    .where("kind", "!=", "imports")
    .whereRef("from_file", "!=", "to_file")
    .groupBy(["from_file", "to_file"])
    .execute();
  const symbols = new Map(sizes.map((size) => [size.file, Number(size.count)]));
  // A script with no symbol of its own belongs in the picture if it uses any.
  const shown = new Set([...symbols.keys(), ...pairs.flatMap(({ from_file, to_file }) => [from_file, to_file])]);
  const pathOf = (id: number): string => paths.get(id) ?? "";
  return {
    files: [...shown].map((id) => ({ path: pathOf(id), symbols: symbols.get(id) ?? 0 })),
    links: pairs.map((pair) => ({
      from: pathOf(pair.from_file),
      to: pathOf(pair.to_file),
      weight: Number(pair.count),
    })),
  };
}

export function fileGraph({ db, meta, indexTree }: Snapshot): Promise<FileGraph> {
  return recentGraphs.get(`${meta.get("index.layout")} ${indexTree}`, () => sumByFile(db));
}
