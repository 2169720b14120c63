import type { Document } from "./document.ts";
import type { OutlineSymbol, SyntaxProblem } from "./outline.ts";
import { lineEndAt, lineStartAt } from "./parsing/lines.ts";
import { countBefore } from "./parsing/spans.ts";

/** Enough of a line to know it again, and little enough for a minified file with many errors. */
const EXCERPT_LENGTH = 200;

/**
 * The errors that a change added. An error is old when the same symbol had the same complaint about the same line of
 * text, wherever that line has moved. Each old error excuses one new one, so it cannot hide a second.
 */
export function newSyntaxErrors(before: Document | undefined, after: Document): SyntaxProblem[] {
  if (!before || after.outline.errors.length === 0) return after.outline.errors;
  const known = new Map<string, number>();
  for (const error of before.outline.errors) {
    const key = identityOf(before, error);
    known.set(key, (known.get(key) ?? 0) + 1);
  }
  return after.outline.errors.filter((error) => {
    const key = identityOf(after, error);
    const count = known.get(key) ?? 0;
    known.set(key, count - 1);
    return count <= 0;
  });
}

function identityOf({ text, outline }: Document, { offset, message }: SyntaxProblem): string {
  const from = Math.max(0, offset - EXCERPT_LENGTH);
  const near = text.slice(from, offset + EXCERPT_LENGTH);
  const line = near.slice(lineStartAt(near, offset - from), lineEndAt(near, offset - from)).trim();
  return JSON.stringify([symbolAt(outline.symbols, offset)?.qualifiedName, message, line]);
}

function symbolAt(symbols: readonly OutlineSymbol[], offset: number): OutlineSymbol | undefined {
  let symbol = symbols[countBefore(symbols, ({ start }) => start <= offset) - 1];
  while (symbol && symbol.end <= offset) symbol = symbols[symbol.parent];
  return symbol;
}
