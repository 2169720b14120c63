// The words of code, as full-text search sees them.
import { stemmer } from "stemmer";
import type { Document } from "../../syntax/document.ts";

/** A run of capitals, a capitalised or plain word, a number, or a character of a script that has no spaces. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{Lu}+s?(?![\p{Ll}\p{M}])|\p{Lu}?[\p{Ll}\p{M}]+|[\p{L}\p{M}]+|\p{N}+/gu;
/** Longer runs are hashes and encoded data. */
const LONGEST_WORD = 40;
const MOST_REMEMBERED = 100_000;

const stems = new Map<string, string>();

function stemOf(word: string): string {
  let stem = stems.get(word);
  if (stem === undefined) {
    if (stems.size >= MOST_REMEMBERED) stems.clear();
    stem = stemmer(word.normalize().toLowerCase());
    stems.set(word, stem);
  }
  return stem;
}

/** `parseHTTPHeaders` and `parse_http_header` both give the stems of parse, http and header. */
export function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).filter((word) => word.length <= LONGEST_WORD).map(stemOf);
}

/** The text of each place without that of the symbols inside it. The file's own code has the name "". */
function ownTexts({ text, outline: { symbols } }: Document): Map<string, string> {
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

/** What stands in a word list for a word. Stems are letters and digits, so it needs no escaping in a pattern. */
export const markOf = (word: string): string => ` ${word}:`;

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

export interface WordMatch {
  name: string;
  /** How many words the place has. */
  length: number;
  /** How often it has each of the wanted words. */
  counts: number[];
}

/** The places in a word list that have any of `words`. */
export function matchesIn(list: string, words: readonly string[]): WordMatch[] {
  const marks = words.map(markOf);
  return list.split("\n").flatMap((line) => {
    const [name = "", length, listed = ""] = line.split("\t");
    const counts = marks.map((mark) => {
      const at = listed.indexOf(mark);
      return at < 0 ? 0 : Number.parseInt(listed.slice(at + mark.length, at + mark.length + 9), 10);
    });
    return counts.some((count) => count > 0) ? { name: JSON.parse(name), length: Number(length), counts } : [];
  });
}
