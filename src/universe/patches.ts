import { diffArrays } from "diff";
import { linesOf, textOf } from "../model/text.ts";
import type { Document } from "../syntax/document.ts";
import type { Span } from "../syntax/outline.ts";
import { type Difference, type FileDifference, isBySymbol, type SymbolDifference } from "./difference.ts";
import type { Located } from "./position.ts";

const CONTEXT_LINES = 3;
/** Past this many differing lines, finding the shortest diff takes longer than reading the two versions. */
const MOST_EDITS = 5000;

interface Line {
  number: number;
  text: string;
}

interface Row {
  sign: " " | "-" | "+";
  before?: Line;
  after?: Line;
}

/** The lines of a symbol's own text; its members have patches of their own. */
export function symbolPatch({ before, after }: SymbolDifference): string {
  const own = (located: Located | undefined): Line[] => {
    if (!located) return [];
    const { document, symbol } = located;
    return ownLines(document, symbol, symbol.startLine, document.outline.symbols.indexOf(symbol));
  };
  return unified(own(before), own(after));
}

/** The lines outside any symbol, or all of them for a file that is not parsed. */
export async function filePatch({ before: { snapshot } }: Difference, file: FileDifference): Promise<string> {
  const mode =
    file.before && file.after && file.before.kind !== file.after.kind
      ? `${file.before.kind} → ${file.after.kind}\n`
      : "";
  if (isBySymbol(file)) {
    const own = (document: Document | undefined): Line[] =>
      document ? ownLines(document, { start: 0, end: document.text.length }, 1, -1) : [];
    return mode + unified(own(file.documents.before), own(file.documents.after));
  }
  const [before, after] = [await snapshot.contents.read(file.before), await snapshot.contents.read(file.after)];
  const [old, fresh] = [before, after].map((bytes) => (bytes.includes(0) ? undefined : textOf(bytes)));
  if (old === undefined || fresh === undefined)
    return `${mode}Not UTF-8 text: ${before.length} bytes → ${after.length} bytes\n`;
  return mode + unified(numbered(old, 1), numbered(fresh, 1));
}

function numbered(text: string, first: number): Line[] {
  return linesOf(text).map((line, at) => ({ number: first + at, text: line }));
}

function ownLines({ text, outline }: Document, span: Span, firstLine: number, parent: number): Line[] {
  const members = outline.symbols.filter((symbol) => symbol.parent === parent);
  if (members.length === 0) return numbered(parent === -1 ? text : `${text.slice(span.start, span.end)}\n`, firstLine);
  const gaps = [...members, { start: span.end }].flatMap(({ start }, at) => {
    const previous = members[at - 1];
    return numbered(text.slice(previous?.end ?? span.start, start), previous?.endLine ?? firstLine);
  });
  return gaps.filter((line) => /\S/.test(line.text));
}

function unified(before: Line[], after: Line[]): string {
  const rows = rowsOf(before, after);
  const isShown = (at: number): boolean =>
    rows.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1).some(({ sign }) => sign !== " ");
  const hunks: Row[][] = [];
  let last: { before?: number; after?: number } | undefined;
  for (const [at, row] of rows.entries()) {
    if (!isShown(at)) {
      last = undefined;
      continue;
    }
    const skips = (side: "before" | "after"): boolean => {
      const [previous, line] = [last?.[side], row[side]];
      return previous !== undefined && line !== undefined && line.number !== previous + 1;
    };
    if (!last || skips("before") || skips("after")) {
      hunks.push([]);
      last = {};
    }
    hunks.at(-1)?.push(row);
    last = { before: row.before?.number ?? last.before, after: row.after?.number ?? last.after };
  }
  return hunks
    .filter((hunk) => hunk.some(({ sign }) => sign !== " "))
    .map(hunkText)
    .join("");
}

function rowsOf(before: Line[], after: Line[]): Row[] {
  const texts = (lines: Line[]): string[] => lines.map(({ text }) => text);
  const parts = diffArrays(texts(before), texts(after), { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, added: false, count: before.length },
    { removed: false, added: true, count: after.length },
  ];
  const [olds, news] = [before.values(), after.values()];
  return parts.flatMap(({ added, removed, count }) =>
    Array.from(
      { length: count },
      (): Row => ({
        sign: added ? "+" : removed ? "-" : " ",
        before: added ? undefined : olds.next().value,
        after: removed ? undefined : news.next().value,
      }),
    ),
  );
}

function hunkText(rows: Row[]): string {
  const range = (side: "before" | "after"): string => {
    const lines = rows.flatMap((row) => row[side] ?? []);
    return `${lines[0]?.number ?? 0},${lines.length}`;
  };
  const body = rows.map(({ sign, before, after }) => `${sign}${(after ?? before)?.text.replace(/\r?\n$/, "")}\n`);
  return `@@ -${range("before")} +${range("after")} @@\n${body.join("")}`;
}
