import { clipped, linesOf } from "../model/text.ts";
import type { Document } from "../syntax/document.ts";
import type { OutlineSymbol } from "../syntax/outline.ts";

const LONGEST_DECLARATION_LINES = 12;
const LONGEST_SUMMARY = 120;
const HAVE_CODE = ["Function", "Method", "Class", "Namespace", "Test"];
const IS_COMMENT = /^(\/[/*]|\*( |\/|$)|# |$)/;

/**
 * A function's or class's header. Of any other declaration: its start if `detail` is "shape", since that is what its
 * users need, and its header or first line if it is "line".
 */
export function signatureOf({ text }: Document, symbol: OutlineSymbol, detail: "shape" | "line"): string {
  const hasCode = HAVE_CODE.includes(symbol.kind);
  const end = hasCode || detail === "line" ? (symbol.body?.start ?? symbol.end) : symbol.end;
  // From the line of the name, which leaves decorators out.
  const nameLine = symbol.codeStart + text.slice(symbol.codeStart, symbol.nameStart).search(/[^\r\n]*$/);
  const lines = linesOf(text.slice(detail === "line" && nameLine < end ? nameLine : symbol.codeStart, end).trimEnd())
    .map((line) => clipped(line))
    .filter((line) => !IS_COMMENT.test(line));
  const shown = lines.slice(0, detail === "line" && !hasCode ? 1 : LONGEST_DECLARATION_LINES);
  const isFlat = hasCode || detail === "line";
  const joined = shown.join(isFlat ? " " : "\n  ").replace(/ ?[{=]$/, "");
  const signature = isFlat ? joined.replaceAll("( ", "(").replace(/,? \)/g, ")") : joined;
  return detail === "line"
    ? clipped(signature, LONGEST_SUMMARY)
    : signature + (shown.length < lines.length ? " …" : "");
}
