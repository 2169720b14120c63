// Joins what words say of a place with what its embedding says.
import { addressOf, type Place } from "../../model/code.ts";
import { remember } from "../../model/collections.ts";
import type { Scores } from "./rank.ts";

/** A share is between 0 and 1, and undefined for a place that has no vector yet. */
export type Likeness = readonly { place: Place; share: number | undefined }[];

/** Chosen on other repositories than those that docs/retrieval.md reports. */
const MEANING_WEIGHT = 0.35;
/** What the nearest place scores when no word of the query is anywhere. */
const WITHOUT_WORDS = 0.5;

/**
 * Scores that stand in for those of words, and the addresses that owe theirs mostly to meaning. None is above the best
 * by words, so a name that matches keeps its lead. A place without a vector keeps its score.
 */
export function fused(byWords: Scores, likeness: Likeness): { scores: Scores; byMeaning: Set<string> } {
  const scores: Scores = new Map([...byWords].map(([path, names]) => [path, new Map(names)]));
  const ofWords = ({ path, name }: Place): number => byWords.get(path)?.get(name) ?? 0;
  const best = likeness.reduce((most, { place }) => Math.max(most, ofWords(place)), 0);
  const byMeaning = new Set<string>();
  // A file's own code has no vector, and would otherwise gain on every symbol.
  for (const names of scores.values()) names.set("", (1 - MEANING_WEIGHT) * (names.get("") ?? 0));
  for (const { place, share } of likeness) {
    if (share === undefined) continue;
    const words = (1 - MEANING_WEIGHT) * ofWords(place);
    const meaning = share * (best > 0 ? MEANING_WEIGHT * best : WITHOUT_WORDS);
    remember(scores, place.path, () => new Map()).set(place.name, words + meaning);
    if (meaning > words) byMeaning.add(addressOf(place));
  }
  return { scores, byMeaning };
}
