// Orders what a search found: by name, by words, and by standing in the graph.
import { addressOf, type Place } from "../../model/code.ts";
import { compareText, groupBy, memoised, unique } from "../../model/collections.ts";
import type { CodeIndex } from "../../model/index-tables.ts";
import { isDependency } from "../blast-radius.ts";
import { TestConventions } from "../tests.ts";
import { nameScorer } from "./names.ts";
import { type WordMatch, wordsOf, wordsOfName } from "./words.ts";

export interface Hit<Found extends Place = Place> {
  place: Found;

  score: number;
  /** Which counted for more. */
  match: "name" | "words";
}

// The usual constants of BM25, with a typical function's length standing for the mean.
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;
const USUAL_LENGTH = 80;
/** A word in a place's name or path counts as this many in its text. */
const IN_NAME = 4;
const IN_PATH = 1;
/** Of the whole score, the most that words can give; a name gives up to 1. */
const WORDS_SHARE = 0.6;
/** Only the best by text are looked up in the graph. It cannot lift one from further down past them. */
const CONTENDERS = 200;
const TEST_SHARE = 0.6;

const FILLER = new Set(
  wordsOf(`a an and are as at be by can do does for from how i if in into is it its of on or should so that the their
    then this to was we what when where which who why will with`),
);

/** The words to look for. Those that only hold a sentence together are dropped, unless nothing else is left. */
export function queryWords(query: string): string[] {
  const words = unique(wordsOf(query));
  const telling = words.filter((word) => !FILLER.has(word));
  return telling.length > 0 ? telling : words;
}

/** By path, and then by name. */
export type Scores = Map<string, Map<string, number>>;

/** Scores between 0 and 1. `total` is the number of places that were searched. */
export function wordScores(words: readonly string[], matches: readonly WordMatch[], total: number): Scores {
  const rarity = words.map((_, at) => {
    const holders = matches.filter(({ counts }) => counts[at]).length;
    return holders === 0 ? 0 : Math.log(1 + (Math.max(0, total - holders) + 0.5) / (holders + 0.5));
  });
  const most = rarity.reduce((sum, one) => sum + one, 0);
  const byPath: Scores = new Map();
  for (const [path, inFile] of groupBy(matches, (match) => match.path)) {
    const scores = new Map<string, number>();
    byPath.set(path, scores);
    const inPath = wordsOfName(path.replace(/\.[^./]*$/, ""));
    for (const match of inFile) {
      const inName = wordsOfName(match.name);
      const damping = 1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * match.length) / USUAL_LENGTH;
      let score = 0;
      let covered = 0;
      for (const [at, word] of words.entries()) {
        const extra = (inName.includes(word) ? IN_NAME : 0) + (inPath.includes(word) ? IN_PATH : 0);
        const count = (match.counts[at] ?? 0) / damping + extra;
        score += ((rarity[at] ?? 0) * count) / (count + SATURATION);
        if (count > 0) covered += rarity[at] ?? 0;
      }
      // Having every word once is worth more than having one of them many times.
      scores.set(match.name, (score / most) * Math.sqrt(covered / most));
    }
  }
  return byPath;
}

/** The places that match at all, best first. `name` is undefined where names are not to be matched. */
export async function rank<Found extends Place>(
  index: CodeIndex,
  places: readonly Found[],
  name: string | undefined,
  byWords: Scores,
): Promise<Hit<Found>[]> {
  const scoreName = name === undefined ? undefined : nameScorer(name);
  const hits: Hit<Found>[] = [];
  for (const place of places) {
    const ofName = scoreName?.(place.name) ?? 0;
    const ofWords = WORDS_SHARE * (byWords.get(place.path)?.get(place.name) ?? 0);
    const score = Math.max(ofName, ofWords) + 0.2 * Math.min(ofName, ofWords);
    if (score > 0) hits.push({ place, score, match: ofName >= ofWords ? "name" : "words" });
  }
  const conventions = await TestConventions.of(hits.map(({ place }) => place));
  const isTestFile = memoised((path) => conventions.isTestFile(path), Number.POSITIVE_INFINITY);
  for (const hit of hits) if (isTestFile(hit.place.path)) hit.score *= TEST_SHARE;
  // The graph only lifts, so the rest stay behind the contenders and in their order.
  const contenders = hits.sort(bestFirst).slice(0, CONTENDERS);
  await weighByGraph(index, contenders);
  return contenders.sort(bestFirst).concat(hits.slice(CONTENDERS));
}

const bestFirst = ({ score, place: left }: Hit, { score: other, place: right }: Hit): number =>
  other - score || compareText(left.path, right.path) || compareText(left.name, right.name);

/** Lifts what much code depends on, and what is linked to other good hits. */
async function weighByGraph(index: CodeIndex, hits: readonly Hit[]): Promise<void> {
  const symbols = hits.map(({ place }) => place).filter(({ name }) => name !== "");
  const scores = new Map(hits.map((hit) => [addressOf(hit.place), hit.score]));
  const best = hits[0]?.score ?? 1;
  const users = new Map<string, number>();
  const company = new Map<string, number>();
  for (const edge of (await index.edgesTo(symbols)).filter(isDependency)) {
    const [from, to] = [addressOf(edge.from), addressOf(edge.to)];
    if (from === to) continue;
    users.set(to, (users.get(to) ?? 0) + 1);
    if (!scores.has(from)) continue;
    company.set(to, Math.max(company.get(to) ?? 0, scores.get(from) ?? 0));
    company.set(from, Math.max(company.get(from) ?? 0, scores.get(to) ?? 0));
  }
  for (const hit of hits) {
    const address = addressOf(hit.place);
    const use = Math.min(1, Math.log10(1 + (users.get(address) ?? 0)) / 2);
    hit.score *= 1 + 0.2 * use + (hit.match === "words" ? (0.1 * (company.get(address) ?? 0)) / best : 0);
  }
}
