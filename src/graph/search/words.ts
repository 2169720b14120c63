// The words of code, as full-text search sees them.
import { stemmer } from "stemmer";
import { leafOf, type Place } from "../../model/code.ts";
import { memoised, remember } from "../../model/collections.ts";
import type { Document } from "../../syntax/document.ts";

/** A run of capitals, a capitalised or plain word, a number, or a character of a script that has no spaces. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{Lu}+s?(?![\p{Ll}\p{M}])|\p{Lu}?[\p{Ll}\p{M}]+|[\p{L}\p{M}]+|\p{N}+/gu;
/** Longer runs are hashes and encoded data. */
const LONGEST_WORD = 40;
export const MOST_REMEMBERED = 200_000;

const stemOf = memoised((word) => stemmer(word.normalize().toLowerCase()), MOST_REMEMBERED);

/** `parseHTTPHeaders` and `parse_http_header` both give the stems of parse, http and header. */
export function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).filter((word) => word.length <= LONGEST_WORD).map(stemOf);
}

/** `Router.parseHTTPHeaders~2` gives "parse HTTP Headers". */
export function spokenName(qualifiedName: string): string {
  return (leafOf(qualifiedName).replace(/~\d+$/, "").match(WORD) ?? []).join(" ");
}

/** The text of each place without that of the symbols inside it. The file's own code has the name "". */
export function ownTexts({ text, outline: { symbols } }: Document): Map<string, string> {
  const texts = new Map<string, string>();
  const resumeAt = new Map<number, number>();
  const take = (holder: number, end: number): void => {
    const name = symbols[holder]?.qualifiedName ?? "";
    const start = resumeAt.get(holder) ?? symbols[holder]?.start ?? 0;
    texts.set(name, `${texts.get(name) ?? ""}${text.slice(start, end)}\n`);
  };
  for (const { parent, start, end } of symbols) {
    take(parent, start);
    resumeAt.set(parent, end);
  }
  for (const [at, { end }] of symbols.entries()) take(at, end);
  take(-1, text.length);
  return texts;
}

/** What stands in a word list for a word. */
const markOf = (word: string): string => ` ${word}:`;

/** A line for each place: its name, how many words it has, and each word with its count. */
export function wordListOf(document: Document): string {
  const lines = [...ownTexts(document)].map(([name, text]) => {
    const words = wordsOf(text);
    const counts = new Map<string, number>();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    const listed = [...counts].map(([word, count]) => markOf(word) + count).join("");
    return `${JSON.stringify(name)}\t${words.length}\t${listed}`;
  });
  return lines.join("\n");
}

export interface WordMatch extends Place {
  /** How many words the place has. */
  length: number;
  /** How often it has each of the wanted words. */
  counts: number[];
}

/** The places in a file's word list that have any of `words`. Only the lines that have one are taken apart. */
export function matchesIn(path: string, list: string, words: readonly string[]): WordMatch[] {
  const byStart = new Map<number, WordMatch>();
  for (const [which, word] of words.entries()) {
    // Without its space, which is the commonest character of a list and would stop the search at every word.
    const mark = markOf(word).slice(1);
    for (let at = list.indexOf(mark); at >= 0; at = list.indexOf(mark, at + 1)) {
      if (list[at - 1] !== " ") continue;

      const start = list.lastIndexOf("\n", at) + 1;
      const afterName = list.indexOf("\t", start);
      if (at < afterName) continue;
      const match = remember(byStart, start, () => ({
        path,
        name: JSON.parse(list.slice(start, afterName)),
        length: numberAt(list, afterName + 1),
        counts: words.map(() => 0),
      }));
      match.counts[which] = numberAt(list, at + mark.length);
    }
  }
  return [...byStart.values()];
}

const numberAt = (text: string, at: number): number => Number.parseInt(text.slice(at, at + 9), 10);

/** The words of a name or a path, which each search asks for again. */
export const wordsOfName = memoised(wordsOf, MOST_REMEMBERED);
