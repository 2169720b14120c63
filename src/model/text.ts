import { isUtf8 } from "node:buffer";

/** The text of a UTF-8 file, BOM included so that it encodes back to the same bytes. Undefined for any other file. */
export function textOf(bytes: Uint8Array): string | undefined {
  return isUtf8(bytes) ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString() : undefined;
}

/** With commas between the thousands. `toLocaleString` would load locale data, a tenth of a whole command's time. */
export function numberText(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function plural(count: number, noun: string): string {
  return `${numberText(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first few items, and how many more there are. */
export function someOf(items: readonly string[], most = 5): string {
  const rest = items.length - most;
  return items.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** Each line with its line end. */
export function linesOf(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

/** The start of a hash, as people see it. */
export function brief(hash: string): string {
  return hash.slice(0, 8);
}

/** Quotes a name for a command that a hint suggests, so that it stays one argument when pasted into a shell. */
export function shellWord(word: string): string {
  return /^[\w./][\w./#~@:+-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** One line of code as it is quoted: without its margin, and cut if it is very long. */
export function clipped(line: string, longest = 200): string {
  const text = line.trim();
  return text.length > longest ? `${text.slice(0, longest).replace(/[\uD800-\uDBFF]$/, "")}…` : text;
}

/** Names and intents come from other people and programs, and must not be able to drive the terminal. */
export function plain(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`);
}
