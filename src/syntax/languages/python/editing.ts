import type { Document } from "../../document.ts";
import type { Anchor, EditRules, Placement } from "../../editing/rules.ts";
import { countLineBreaks, lineEndAt, skipSpaceBack, startsLine } from "../../parsing/lines.ts";
import { spanAt, textIn } from "../../parsing/spans.ts";
import { imports } from "./import-edits.ts";
import { meaningOf } from "./meaning.ts";
import { isDocString, scan } from "./scan.ts";

const MAIN_GUARD = /^if\s*\(?\s*(?:__name__\s*==\s*["']__main__["']|["']__main__["']\s*==\s*__name__)/;

export const editing: EditRules = {
  scan,
  meaningOf,
  defaults: { indent: "    ", topLevelGap: 2, memberGap: 1 },
  indentedBlocks: {
    emptyStatement: "pass",
    hasBlock: (text, { codeStart }) => /^(?:@|(?:async|def|class)\s)/.test(text.slice(codeStart, codeStart + 6)),
    docStringsIn: (text) => scan(text).lines.filter(isDocString),
  },
  imports,
  anchorFor,
  refactoring: async () => (await import("./refactoring.ts")).refactoring,
};

function anchorFor({ text }: Document, _source: string, placement: Placement | undefined): Anchor | undefined {
  const { lines, comments } = scan(text);
  if (placement) {
    // Statements that share a line by semicolons stay together.
    const { where, symbol } = placement;
    const line = spanAt(lines, symbol.codeStart);
    if (where === "into" || !line || line.end < symbol.end || !line.code.includes(";")) return undefined;
    return { start: line.start, end: lineEndAt(text, line.end), where };
  }
  const guard = lines.findLast((line) => line.indent === "" && MAIN_GUARD.test(textIn(text, line)));
  if (!guard) return undefined;
  for (let { start } = guard; ; ) {
    const comment = spanAt(comments, skipSpaceBack(text, start) - 1);
    const isAbove = comment && startsLine(text, comment.start) && countLineBreaks(text.slice(comment.end, start)) === 1;
    if (!isAbove || /[ \t]/.test(text.charAt(comment.start - 1))) {
      return { start, end: text.length, where: "before" };
    }
    start = comment.start;
  }
}
