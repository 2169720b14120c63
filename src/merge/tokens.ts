// Cuts code into what it says and how that is laid out, so that the two can merge apart.
import type { Lexicon } from "../syntax/merge-rules.ts";
import type { Span } from "../syntax/outline.ts";

export interface Token {
  /** The blank space before it, with any comma or semicolon that a formatter may add or drop. */
  space: string;
  text: string;
  /** The same for two tokens that differ in style alone. */
  key: string;
  /** Counts lines that hold tokens, from 0. */
  line: number;
  /** A line of a comment or of a docstring. */
  isProse: boolean;
}

type Piece = Pick<Token, "space" | "text" | "isProse">;

const CODE = /[\p{ID_Continue}$]+|[-+*/%&|^<>=!]+|\S/gu;

export function breaksLine(space: string): boolean {
  return /[\r\n]/.test(space);
}

/** Undefined for space that stays on one line. */
export function indentOf(space: string): string | undefined {
  return /[\r\n]([ \t]*)$/.exec(space)?.[1];
}

/** The last token is empty, and holds the space that ends the text. */
export function tokensOf(text: string, lexicon: Lexicon): Token[] {
  const pieces = piecesOf(text, lexicon);
  const tokens: Token[] = [];
  const open: Bracket[] = [];
  let [carried, line] = ["", 0];
  for (const [at, piece] of pieces.entries()) {
    const space = carried + piece.space;
    carried = isOptional(piece, pieces[at + 1], open.at(-1)) ? space + piece.text : "";
    if (carried) continue;
    if (at > 0 && breaksLine(space)) line++;
    const isStatement = lexicon.indents && open.length === 0 && piece.text !== "";
    const depth = isStatement && breaksLine(space) ? `\n${indentOf(space)}` : "";
    const key = depth + (lexicon.hasTwoQuotes ? withDoubleQuotes(piece.text) : piece.text);
    tokens.push({ ...piece, space, key, line });
    track(open, piece, pieces[at - 1]);
  }
  return tokens;
}

/** The text in one style of quotes and of optional punctuation, with its blank space as it was. */
export function withoutStyle(text: string, lexicon: Lexicon): string {
  return tokensOf(text, lexicon)
    .map(({ space, key }) => space.replace(/[,;]/g, "") + key.replace(/^\n[ \t]*/, ""))
    .join("");
}

function withDoubleQuotes(text: string): string {
  return text.replace(/^(\w*)'([^'"\\]*)'$/, '$1"$2"');
}

interface Bracket {
  /** Whether one comma at its end would make a tuple of it. */
  needsComma: boolean;
}

function track(open: Bracket[], { text, space }: Piece, previous: Piece | undefined): void {
  const isApplied = space === "" && /[\p{ID_Continue})\]]$/u.test(previous?.text ?? "");
  if (/^[([{]$/.test(text)) open.push({ needsComma: text === (isApplied ? "[" : "(") });
  else if (/^[)\]}]$/.test(text)) open.pop();
  else if (text === ",") open.splice(-1, 1, ...open.slice(-1).map(() => ({ needsComma: false })));
}

function isOptional({ text }: Piece, next: Piece | undefined, bracket: Bracket | undefined): boolean {
  if (!next) return false;
  if (text === ",") return /^[)\]}]$/.test(next.text) && bracket?.needsComma === false;
  // Without its semicolon, a line may run on into one that starts with a bracket or a sign.
  const endsLine = next.text === "" || breaksLine(next.space);
  return text === ";" && endsLine && (next.isProse || /^(?:$|[\p{ID_Continue}$}@])/u.test(next.text));
}

/** A string is one piece, so no merge ever blends two values. Prose has a piece for each line. */
function piecesOf(text: string, lexicon: Lexicon): Piece[] {
  const { strings, prose } = lexicon.literals(text);
  const pieces: Piece[] = [];
  let done = 0;
  const add = (pattern: RegExp, { start, end }: Span, isProse = false): void => {
    for (const { 0: found, index } of text.slice(start, end).matchAll(pattern)) {
      pieces.push({ space: text.slice(done, start + index), text: found, isProse });
      done = start + index + found.length;
    }
  };
  const isProse = new Set(prose);
  for (const span of [...strings, ...prose].sort((left, right) => left.start - right.start)) {
    if (span.start < done) continue;
    add(CODE, { start: done, end: span.start });
    add(isProse.has(span) ? /\S(?:.*\S)?/g : /.+/gs, span, isProse.has(span));
  }
  add(CODE, { start: done, end: text.length });
  return [...pieces, { space: text.slice(done), text: "", isProse: false }];
}
