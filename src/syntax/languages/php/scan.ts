import type { Span } from "../../outline.ts";
import { MAX_BRACKET_DEPTH, type Scan, TOO_DEEP } from "../../parsing/scan.ts";
import { applyEdits, blanked, textIn } from "../../parsing/spans.ts";

const OPEN_TAG = String.raw`<\?(?:php\b|=|(?=\s))`;
const SINGLE = String.raw`'[^'\\]*(?:\\[\s\S][^'\\]*)*'`;

const TOKEN = new RegExp(
  [
    String.raw`[()[\]{}]`,
    String.raw`(?://|#(?!\[))(?:[^\r\n?]+|\?(?!>))*|/\*[\s\S]*?(?:\*/|$)`,
    String.raw`\?>[\s\S]*?(?:${OPEN_TAG}|$)`,
    String.raw`<<<[ \t]*["']?(\w+)["']?(?=[\r\n])[\s\S]*?[\r\n][ \t]*\1\b`,
    SINGLE,
    String.raw`"(?:[^"\\{]|\\[\s\S]|\{\$(?:[^"{}\r\n]|"[^"{}\r\n]*")*\}|\{(?!\$))*"|"[^"]*"`,
    "`[^`]*`",
  ].join("|"),
  "gi",
);

const LOOKS_LIKE_CODE = /\?>|\$\w|\b(?:function|class|const|return|echo)\b.*[({=;"']|\/\*|^\s*(?:\/\/|#(?!!))/m;

/** Where the code starts. A piece of a file has no opening tag, and is code from its first character. */
function codeStart(text: string): number {
  const tag = new RegExp(OPEN_TAG, "i").exec(text);
  const isMarkup = /^\s*(?:<[!?a-z]|\{\{|@(?:extends|section|props|php|component|include|foreach|if)\b)/i.test(text);
  if (!tag) return isMarkup ? text.length : 0;
  return isMarkup || !LOOKS_LIKE_CODE.test(text.slice(0, tag.index)) ? tag.index + tag[0].length : 0;
}

/** What lies outside the tags counts as a string, tags included: it is output, and must be kept as it is. */
export function scan(text: string): Scan {
  const start = codeStart(text);
  const found: Scan = { comments: [], strings: start > 0 ? [{ start: 0, end: start }] : [] };
  const tokens = new RegExp(TOKEN);
  tokens.lastIndex = start;
  let open = 0;
  for (const { 0: token, index } of text.matchAll(tokens)) {
    if (token.length > 1 || token === "#")
      (/^[/#]/.test(token) ? found.comments : found.strings).push({ start: index, end: index + token.length });
    else open = Math.max(0, open + ("([{".includes(token) ? 1 : -1));
    if (open > MAX_BRACKET_DEPTH) found.problem ??= { offset: index, message: TOO_DEEP };
  }
  return found;
}

export function markupIn(text: string, { strings }: Scan): Span[] {
  return strings.filter(({ start }) => (start === 0 && codeStart(text) > 0) || text.startsWith("?>", start));
}

/** The code alone. A closing tag ends a statement, as a semicolon does. */
export function withoutMarkup(text: string, scanned: Scan): string {
  const markup = markupIn(text, scanned);
  const blanking = (spans: readonly Span[]): string =>
    applyEdits(
      text,
      spans.map((span) => ({ ...span, text: blanked(textIn(text, span)) })),
    );
  if (markup.every(({ start }) => start === 0)) return blanking(markup);
  const code = blanking(scanned.comments);
  const edits = markup.map((span, at) => {
    const blanks = blanked(textIn(text, span));
    const before = code.slice(markup[at - 1]?.end ?? 0, span.start).trimEnd();
    // The grammar wants a statement after `if (…):`, and none before a switch's first case.
    const needsEnd = /[^;{]$/.test(before) && !/\bswitch\s*\(.*\)\s*:$/.test(before.slice(-200));
    return { ...span, text: needsEnd ? `;${blanks.slice(1)}` : blanks };
  });
  // A closing tag also ends a line comment, which would otherwise swallow the semicolon.
  return applyEdits(blanking(scanned.comments.filter(({ end }) => text.startsWith("?>", end))), edits);
}
