// SQL as nested tokens. No grammar is applied, so every dialect and every half-built statement can be read.
import type { Span } from "../../outline.ts";

export interface SqlToken extends Span {
  /** A `hole` is a part that the program fills in, and a `group` a pair of round brackets. */
  kind: "word" | "quoted" | "value" | "hole" | "mark" | "group";
  /** In lower case, without quotes. */
  text: string;
  items: SqlToken[];
}

const TOKEN = new RegExp(
  [
    String.raw`(?<comment>--[^\r\n]*|/\*[\s\S]*?(?:\*/|$)|^[ \t]*(?:#(?![{>])|\\)[^\r\n]*)`,
    String.raw`(?<hole>[\w.]*(?:\0|%[a-z_]{2,}%|%[vd]|[#$]?\{+[\w. ]*\}+)[\w\0]*)`,
    String.raw`(?<value>[eEnNxXbB]?'(?:[^']|'')*'|\$(?<tag>[A-Za-z_]*)\$[\s\S]*?\$\k<tag>\$|%(?:\(\w+\))?s|(?<!:):\w+|[@$?]+\w*|\d[\w.]*)`,
    '(?<quoted>"[^"\\r\\n]*"|`[^`\\r\\n]*`|(?<![\\w\\])])\\[[A-Za-z_][\\w ]*\\])',
    String.raw`(?<word>[\p{L}_][\p{L}\p{M}\p{N}_$]*)`,
    String.raw`(?<mark>::|[^\s\uFEFF])`,
  ].join("|"),
  "gmu",
);
const KINDS = ["hole", "value", "quoted", "word", "mark"] as const;
/** Brackets below this are kept flat, which spares the stack of whatever reads them. */
const DEEPEST = 100;

/** Each statement ends with its semicolon, if it has one. `comments` is filled on the way. */
export function statementsOf(sql: string, comments: Span[] = []): SqlToken[][] {
  const statements: SqlToken[][] = [[]];
  const open: SqlToken[] = [];
  for (const { 0: found, index: start, groups } of sql.matchAll(TOKEN)) {
    const end = start + found.length;
    const kind = KINDS.find((one) => groups?.[one] !== undefined);
    if (!kind) {
      comments.push({ start: end - found.trimStart().length, end });
      continue;
    }
    if (found === ";") open.length = 0;
    for (const group of open) group.end = end;
    if (found === ")" && open.pop()) continue;
    const text = (kind === "quoted" ? found.slice(1, -1) : found).toLowerCase();
    const isGroup = found === "(" && open.length < DEEPEST;
    const token: SqlToken = {
      kind: isGroup ? "group" : text.includes("\0") && kind === "quoted" ? "hole" : kind,
      text,
      start,
      end,
      items: [],
    };
    // Some dialects part statements by a line of `GO`, or by nothing at all.
    const isNew =
      open.length === 0 &&
      kind === "word" &&
      (text === "create" || text === "go") &&
      /[\r\n]/.test(sql.charAt(start - 1));
    if (isNew) statements.push([]);
    (open.at(-1)?.items ?? statements.at(-1))?.push(token);
    if (isGroup) open.push(token);
    if (found === ";") statements.push([]);
  }
  return statements.filter((statement) => statement.length > 0);
}

export function isName(token: SqlToken | undefined): token is SqlToken & { kind: "word" | "quoted" } {
  return token?.kind === "word" || token?.kind === "quoted";
}

export function isWord(token: SqlToken | undefined, pattern: RegExp): boolean {
  return token?.kind === "word" && pattern.test(token.text);
}

/** Where a name such as `public.users` that starts at `at` has its last part. */
export function lastPartAt(tokens: readonly SqlToken[], at: number): number {
  let last = at;
  while (tokens[last + 1]?.text === "." && isName(tokens[last + 2])) last += 2;
  return last;
}

export function splitList(tokens: readonly SqlToken[]): SqlToken[][] {
  const items: SqlToken[][] = [[]];
  for (const token of tokens) {
    if (token.kind === "mark" && (token.text === "," || token.text === ";")) items.push([]);
    else items.at(-1)?.push(token);
  }
  return items.filter((item) => item.length > 0);
}
