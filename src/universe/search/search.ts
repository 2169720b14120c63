import { fused } from "../../graph/search/fusion.ts";
import { type Hit, queryWords, rank, wordScores } from "../../graph/search/rank.ts";
import { matchesIn, type WordMatch, wordsOf } from "../../graph/search/words.ts";
import { signatureOf } from "../../graph/signature.ts";
import { addressOf, type Place } from "../../model/code.ts";

import { CosmError } from "../../model/errors.ts";
import type { IndexedSymbol } from "../../model/index-tables.ts";
import { useOptimiser } from "../../model/optimiser.ts";
import { clipped, linesOf } from "../../model/text.ts";
import { symbolNamed } from "../../syntax/document.ts";
import type { Code } from "../position.ts";
import type { MeaningReport, SearchAnswer, SearchRequest } from "./requests.ts";
import { scopeOf } from "./scope.ts";
import { addWordLists, searchedFiles } from "./searched-files.ts";

const MOST_WORDS = 64;
const WORTH_OPTIMISING_SYMBOLS = 5000;

interface Hits {
  hits: Hit<IndexedSymbol | Place>[];
  /** The addresses that owe their place mostly to their vectors. */
  byMeaning?: Set<string> | undefined;
  embeddings?: MeaningReport | undefined;
}

async function hitsIn(
  code: Code,
  { query, by, meaning, kinds = [], paths = [] }: Omit<SearchRequest, "limit" | "offset">,
): Promise<Hits> {
  const words = queryWords(query).slice(0, MOST_WORDS);
  const isInScope = await scopeOf(code, paths);
  const view = await code.view();
  const files = await searchedFiles(code);
  const total = files.reduce((sum, { symbols }) => sum + symbols.length, 0);
  if (total > WORTH_OPTIMISING_SYMBOLS) useOptimiser();
  const wanted: IndexedSymbol[] = [];
  for (const { symbols } of files.filter(({ path }) => isInScope(path)))
    for (const symbol of symbols) if (kinds.length === 0 || kinds.includes(symbol.kind)) wanted.push(symbol);

  const inText = by === "name" || by === "meaning" || words.length === 0 ? [] : files;
  await addWordLists(code.snapshot, inText);
  const matches: WordMatch[] = [];
  for (const { path, words: list = "" } of inText)
    for (const match of matchesIn(path, list, words)) matches.push(match);
  const topLevel = kinds.length > 0 ? [] : matches.filter(({ path, name }) => name === "" && isInScope(path));
  const scores = wordScores(words, matches, total + files.filter(({ symbols }) => symbols.length > 0).length);
  const usesMeaning = meaning && (by ?? "meaning") === "meaning";
  const near = usesMeaning
    ? await (await import("./meaning.ts")).likenessOf(code.snapshot.db, wanted, meaning)
    : undefined;
  const joined = near?.likeness && fused(scores, near.likeness);
  const name = (by ?? "name") === "name" ? query : undefined;
  const hits = await rank<IndexedSymbol | Place>(view, [...wanted, ...topLevel], name, joined?.scores ?? scores);
  return { hits, byMeaning: joined?.byMeaning, embeddings: near?.report };
}

/** The symbols that best answer `query`, best first. */
export async function searchSymbols(
  code: Code,
  query: string,
  { limit }: { limit: number },
): Promise<{ symbol: IndexedSymbol; score: number }[]> {
  const { hits } = await hitsIn(code, { query });
  return hits.flatMap(({ place, score }) => ("kind" in place ? { symbol: place, score } : [])).slice(0, limit);
}

export async function search(code: Code, request: SearchRequest): Promise<SearchAnswer> {
  const { query, limit, offset } = request;
  const { hits, byMeaning, embeddings } = await hitsIn(code, request);
  if (hits.length === 0 && wordsOf(query).length === 0) {
    throw new CosmError("usage", `${query} has no word to search for`, "Give letters or digits. For signs, use grep.");
  }
  const results: SearchAnswer["results"] = [];
  for (const { place, score, match } of hits.slice(offset, offset + limit)) {
    results.push({
      address: addressOf(place),
      path: place.path,
      kind: "kind" in place ? place.kind : "File",
      score: Math.round(score * 1000) / 1000,
      match: match === "words" && byMeaning?.has(addressOf(place)) ? "meaning" : match,
      ...(await excerptOf(code, place, match === "words" ? queryWords(query) : [])),
    });
  }
  return { results, total: hits.length, offset, ...(embeddings && { embeddings }) };
}

/** The line of a place's own text that has most of `words`; with none, its signature. */
async function excerptOf(code: Code, place: Place, words: readonly string[]): Promise<{ line: number; text: string }> {
  const document = await code.document(place.path);
  if (!document) return { line: 1, text: "" };
  const { symbols } = document.outline;
  const symbol = symbolNamed(document, place.name);
  const lines = linesOf(document.text);
  const own = symbol ? symbols.indexOf(symbol) : -1;
  const members = symbols.filter(({ parent }) => parent === own);
  let best = { line: 0, found: 0 };
  for (let line = symbol?.startLine ?? 1; words.length > 0 && line <= (symbol?.endLine ?? lines.length); line++) {
    const inLine = wordsOf(lines[line - 1] ?? "");
    const found = words.filter((word) => inLine.includes(word)).length;
    if (found > best.found && !members.some(({ startLine, endLine }) => startLine <= line && line <= endLine))
      best = { line, found };
  }
  if (best.found > 0 || !symbol) return { line: best.line || 1, text: clipped(lines[best.line - 1] ?? "") };
  const line = symbol.startLine + linesOf(`${document.text.slice(symbol.start, symbol.nameStart)}.`).length - 1;
  return { line, text: signatureOf(document, symbol, "line") };
}
