// Showing what a molecule would run to someone who must judge it, so that nothing reads otherwise than it runs.

const spell = (char: string): string => `\\u{${char.codePointAt(0)?.toString(16)}}`;

/** Spells out the characters that are unseen, or that move others: all but a line's end and a tab. */
export const spelt = (text: string): string =>
  text.replaceAll("\r\n", "\n").replace(/(?![\n\t])[\p{C}\p{Zl}\p{Zp}]/gu, spell);

/** On one line, with any word that is not plain in JSON's quotes. */
export const commandLine = (words: readonly string[]): string =>
  spelt(words.map((word) => (/^[\w./=:@,+-]+$/.test(word) ? word : JSON.stringify(word))).join(" "));

export const assignmentLines = (values: Record<string, string> = {}): string[] =>
  Object.entries(values).map(([name, value]) => `${commandLine([name])}=${commandLine([value])}`);
