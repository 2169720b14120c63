import type { Document } from "../../document.ts";
import type { OutlineSymbol, Span } from "../../outline.ts";
import { lineStartAt, skipSpaceBack, startsLine } from "../../parsing/lines.ts";
import { bracketPairs, codeOnly } from "../../parsing/scan.ts";
import { holds, spanAt } from "../../parsing/spans.ts";
import { scan } from "./scan.ts";

/** A `const (…)`, `var (…)` or `type (…)`, with the comment above it. */
export interface Group extends Span {
  keyword: string;
  specs: OutlineSymbol[];
  /** Whether a spec's value depends on its place, or on the spec above. */
  isPositional(spec: OutlineSymbol): boolean;
}

export function groupOf({ text, outline }: Document, symbol: OutlineSymbol): Group | undefined {
  const found = scan(text);
  const code = codeOnly(text, found);
  const pair = [...bracketPairs(code)].find(([open, close]) => open < symbol.codeStart && symbol.codeStart < close);
  if (!pair || code[pair[0]] !== "(") return undefined;
  const keywordEnd = skipSpaceBack(code, pair[0]);
  const keyword = /(?:const|var|type)$/.exec(code.slice(Math.max(0, keywordEnd - 5), keywordEnd))?.[0];
  if (!keyword) return undefined;
  const span = { start: keywordEnd - keyword.length, end: pair[1] + 1 };
  for (;;) {
    const above = spanAt(found.comments, lineStartAt(text, span.start) - 3);
    if (!above || !startsLine(text, above.start) || !/^\r?\n$/.test(text.slice(above.end, span.start))) break;
    span.start = above.start;
  }
  return {
    ...span,
    keyword,
    specs: outline.symbols.filter((spec) => spec.parent < 0 && holds(span, spec)),
    isPositional: ({ body }) => keyword === "const" && (!body || /\biota\b/.test(code.slice(body.start, body.end))),
  };
}
