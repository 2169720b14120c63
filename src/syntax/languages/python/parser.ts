import type { Node } from "web-tree-sitter";
import type { Parser } from "../../language.ts";
import type { Span } from "../../outline.ts";
import { codeOnly, type Scan } from "../../parsing/scan.ts";
import { applyEdits, blanked, type TextEdit, textIn } from "../../parsing/spans.ts";
import { loadTreeSitter } from "../../parsing/tree-sitter.ts";
import { findDeclarations } from "./declarations.ts";
import { scan } from "./scan.ts";

const LONG_COMMENT_RUN = 32;

export function loadParser(): Promise<Parser<Node>> {
  return loadTreeSitter({ grammar: "tree-sitter-python", scan, lighten, respell, standIn, find: findDeclarations });
}

/**
 * At each comment the grammar reads on to the next line of code, which is quadratic in a run of them. A long run keeps
 * its first and last comments, which decide where the blocks around it end.
 */
function lighten(text: string, { comments }: Scan): string {
  const runs: Span[][] = [];
  for (const comment of comments) {
    const run = runs.at(-1);
    if (run && text.slice(run.at(-1)?.end, comment.start).trim() === "") run.push(comment);
    else runs.push([comment]);
  }
  const inner = runs.filter(({ length }) => length > LONG_COMMENT_RUN).flatMap((run) => run.slice(1, -1));
  return applyEdits(
    text,
    inner.map((span) => ({ ...span, text: blanked(textIn(text, span)) })),
  );
}

/** A block cannot be empty, so a broken statement becomes an empty list that starts and ends where it did. */
function standIn(statement: string): string {
  return statement.length < 2 ? "0" : `[${blanked(statement.slice(1, -1))}]`;
}

function respell(text: string, scanned: Scan): string {
  const code = codeOnly(text, scanned);
  const edits: TextEdit[] = [];
  for (const line of scan(text).lines) {
    // The grammar closes a block at a line that is indented less, even inside brackets.
    for (const { 0: gap, index } of line.code.matchAll(/(?<!\s)\\?\s*[\r\n]\s*/g)) {
      const indent = gap.length - Math.max(gap.lastIndexOf("\n"), gap.lastIndexOf("\r")) - 1;
      const start = line.start + index;
      if (indent < line.indent.length) edits.push({ start, end: start + gap.length, text: " ".repeat(gap.length) });
    }
  }
  // It lacks defaults of type parameters (Python 3.13), which read as bounds just as well.
  for (const { 0: header, index } of code.matchAll(/\b(?:def|class|type)\s+\w+\[(?:[^[\]]|\[[^[\]]*\])*\]/g)) {
    for (const equals of header.matchAll(/=\s*\*?/g)) {
      const start = index + equals.index;
      edits.push({ start, end: start + equals[0].length, text: ",".padEnd(equals[0].length) });
    }
  }
  return applyEdits(text, edits);
}
