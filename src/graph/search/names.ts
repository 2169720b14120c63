// How well a name answers what was typed.
import { distance } from "fastest-levenshtein";
import { leafOf } from "../../model/code.ts";
import { memoised } from "../../model/collections.ts";
import { MOST_REMEMBERED, wordsOf, wordsOfName } from "./words.ts";

const SHORTEST_PART = 3;
const WORD_START = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|[^\p{L}\p{N}]+/u;

/** Without letter case or separators, so that `get_user`, `getUser` and "get user" are one. */
const squeezed = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}\p{M}]+/gu, "");

/** Whether `typed` is the starts of words in their order, as `hReq` is of `handleRequest`. */
function abbreviates(typed: string, words: readonly string[]): boolean {
  let ends = new Set([0]);
  for (const [position, word] of words.entries()) {
    const next = new Set(position === 0 ? [] : ends);
    for (const end of ends) {
      for (let at = 0; at < word.length && word[at] === typed[end + at]; at++) next.add(end + at + 1);
    }
    ends = next;
  }
  return ends.has(typed.length);
}

/** Counts two swapped neighbours as one slip, where edit distance counts two. */
function slipsBetween(typed: string, name: string): number {
  const edits = distance(typed, name);
  return edits === 2 && [...typed].sort().join() === [...name].sort().join() ? 1 : edits;
}

interface Spelling {
  name: string;
  plain: string;
  words: string[];
}

const spellingOf = (name: string): Spelling => ({ name, plain: squeezed(name), words: wordsOfName(name) });

/** All that does not depend on the query. */
const partsOf = memoised((qualifiedName) => {
  const name = qualifiedName.replace(/~\d+/g, "");
  const leaf = leafOf(name);
  const member =
    leaf === name ? undefined : { whole: spellingOf(name), owner: spellingOf(name.slice(0, -leaf.length - 1)) };
  return { leaf: spellingOf(leaf), member };
}, MOST_REMEMBERED);

/** Gives a function from a qualified name to a score between 0 and 1. */
export function nameScorer(query: string): (qualifiedName: string) => number {
  const typed = squeezed(query);
  const words = wordsOf(query);
  const distinctWords = new Set(words).size;
  const allowedSlips = Math.min(2, Math.floor(typed.length / 4));

  function scoreOf({ name, plain, words: own }: Spelling): number {
    if (name === query) return 1;
    if (typed === "" || plain === "") return 0;
    if (own.length < distinctWords && plain.length < typed.length - allowedSlips) return 0;
    if (plain === typed) return 0.95;

    const share = Math.min(1, typed.length / plain.length);

    if (words.every((word) => own.includes(word))) return 0.55 + 0.3 * Math.min(1, words.length / own.length);
    if (plain.startsWith(typed)) return 0.45 + 0.25 * share;
    if (Math.abs(plain.length - typed.length) <= allowedSlips) {
      const slips = slipsBetween(typed, plain);
      if (slips <= allowedSlips) return 0.65 - 0.1 * slips;
    }
    if (typed.length >= SHORTEST_PART && plain.includes(typed)) return 0.3 + 0.25 * share;
    if (plain[0] !== typed[0] || plain.length < typed.length) return 0;
    const parts = name.split(WORD_START).flatMap((part) => part.toLowerCase() || []);
    return abbreviates(typed, parts) ? 0.3 + 0.25 * share : 0;
  }

  return (qualifiedName) => {
    const { leaf, member } = partsOf(qualifiedName);
    // A member is not found by its owner's name alone, or a class would bring all its methods with it.
    const ofWhole = member && words.length > 1 ? scoreOf(member.whole) : 0;
    const spansOwner = member && ofWhole > 0 && (member.whole.plain === typed || scoreOf(member.owner) < 0.55);
    return Math.max(scoreOf(leaf), spansOwner ? ofWhole : 0);
  };
}
