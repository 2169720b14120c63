/** Counts with OpenAI's o200k_base. It takes a quarter of a second to load, so only commands that count import this. */
import { countTokens as count } from "gpt-tokenizer/encoding/o200k_base";

// Code may mention a special token such as <|endoftext|>; it is text like any other.
const AS_TEXT = { disallowedSpecial: new Set<string>() };
// Merging byte pairs is quadratic in the length of a word, and generated files have very long ones.
const LONG_RUN = /(?<=\S{2000})/y;

export function countTokens(text: string): number {
  let total = 0;
  let start = 0;
  for (let at = 2000; at < text.length; at += 2000) {
    LONG_RUN.lastIndex = at;
    if (!LONG_RUN.test(text)) continue;
    total += count(text.slice(start, at), AS_TEXT);
    start = at;
  }
  return total + count(text.slice(start), AS_TEXT);
}
