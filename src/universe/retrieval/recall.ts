// Finds the notes that bear on some symbols, on their neighbours in the graph, or on some words.
import { isDependency } from "../../graph/blast-radius.ts";
import { queryWords, wordScores } from "../../graph/search/rank.ts";
import { wordsOf } from "../../graph/search/words.ts";
import { fileId } from "../identity.ts";
import type { Code } from "../position.ts";
import type { RecallRequest, Recollection } from "./index.ts";
import { describeMemory, type MemoryRow, subjectsOf } from "./memories.ts";

/** Words give less than 1, so they order the notes within each of these. */
const NEARNESS = { symbol: 2, neighbour: 1 } as const;
type Near = keyof typeof NEARNESS;

/** By id. A file or class stands for all that is in it, and what holds a symbol is among its neighbours. */
async function surroundings(code: Code, queries: readonly string[]): Promise<Map<string, Near>> {
  const view = await code.view();
  const [own, near] = [new Set<string>(), new Set<string>()];
  for (const query of queries) {
    const { path, name } = await code.findPlace(query);
    const inFile = await view.symbolsIn([path]);
    const inside = inFile.filter((one) => name === "" || one.name === name || one.name.startsWith(`${name}.`));
    const users = (await view.edgesTo(inside)).filter(isDependency).map(({ from }) => from);
    const used = (await view.edgesFrom(inside)).filter(isDependency).map(({ to }) => to);
    const holders = inFile.filter((one) => name.startsWith(`${one.name}.`));
    (name === "" ? own : near).add(fileId(path));
    for (const symbol of inside) own.add(await code.identities.idOf(symbol));
    for (const symbol of [...holders, ...(await view.symbolsAt([...users, ...used]))])
      near.add(await code.identities.idOf(symbol));
  }
  return new Map([...near, ...own].map((id) => [id, own.has(id) ? "symbol" : "neighbour"]));
}

/** In the order of `rows`. The names of a note's symbols count among its words. */
function scoresByWords(rows: readonly MemoryRow[], query: string): number[] {
  const words = queryWords(query);
  if (words.length === 0) return [];
  const matches = rows.flatMap((row, at) => {
    const held = wordsOf([row.text, ...subjectsOf(row).map(({ name }) => name)].join(" "));
    const counts = words.map((word) => held.filter((one) => one === word).length);
    // Scores are kept by path, and this one has no word in it that could match.
    return counts.some(Boolean) ? { path: `.${at}`, name: "", length: held.length, counts } : [];
  });
  const scores = wordScores(words, matches, rows.length);
  return rows.map((_, at) => scores.get(`.${at}`)?.get("") ?? 0);
}

export async function recall(code: Code, { symbols, query = "", kind, limit }: RecallRequest): Promise<Recollection> {
  const all = await code.snapshot.db.selectFrom("memories").selectAll().orderBy("time", "desc").orderBy("id").execute();
  const rows = all.filter((row) => kind === undefined || row.kind === kind);
  const nearness = await surroundings(code, symbols);
  const byWords = scoresByWords(rows, query);
  const isListing = symbols.length === 0 && query === "";
  const found = rows.flatMap((row, at) => {
    const ties = subjectsOf(row).map(({ id }) => nearness.get(id));
    const tie = ties.includes("symbol") ? "symbol" : ties.find(Boolean);
    const score = (tie ? NEARNESS[tie] : 0) + (byWords[at] ?? 0);
    return score > 0 || isListing ? ({ row, score, match: tie ?? (isListing ? "recent" : "words") } as const) : [];
  });
  const memories: Recollection["memories"] = [];
  for (const { row, match } of found.sort((left, right) => right.score - left.score).slice(0, limit))
    memories.push({ ...(await describeMemory(code, row)), match });
  return { memories, total: found.length };
}
