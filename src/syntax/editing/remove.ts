import { CosmError } from "../../model/errors.ts";
import type { Document } from "../document.ts";
import type { OutlineSymbol, Span } from "../outline.ts";
import {
  closesBlock,
  countLineBreaks,
  endsLine,
  indentAt,
  lineBreakAt,
  lineEndAt,
  lineStartAt,
  opensBlock,
  skipBlanks,
  skipBlanksBack,
  skipSpace,
  skipSpaceBack,
  startsLine,
  textStart,
} from "../parsing/lines.ts";
import { codeOnly } from "../parsing/scan.ts";
import { spanAt, type TextEdit } from "../parsing/spans.ts";
import type { EditRules } from "./rules.ts";
import { splice } from "./splice.ts";

export async function removeSymbol(doc: Document, symbol: OutlineSymbol): Promise<string> {
  const twin = doc.outline.symbols.find(
    (other) => other.start === symbol.start && other.nameStart !== symbol.nameStart,
  );
  if (twin) {
    const message = `${symbol.qualifiedName} is declared together with ${twin.name}`;
    throw new CosmError("invalid", message, `Rewrite the declaration: cosm edit ${doc.path}#${symbol.qualifiedName}`);
  }
  const rules = await doc.reader.language.editing();
  return splice(doc.text, [rules.removalOf?.(doc, symbol) ?? deletion(doc.text, symbol, rules)]);
}

/** Deletes a statement or a member, with the blank lines or the separator that only it needed. */
export function deletion(text: string, span: Span, rules: EditRules): TextEdit {
  const found = rules.scan(text);
  const comment = spanAt(found.comments, skipBlanks(text, span.end));
  const start = skipBlanks(text, span.start);
  const end = comment && startsLine(text, start) && endsLine(text, comment.end) ? comment.end : span.end;
  if (rules.indentedBlocks && isAloneInBlock(codeOnly(text, found), { start, end })) {
    return { start, end, text: rules.indentedBlocks.emptyStatement };
  }
  const next = skipBlanks(text, end);
  const after = text[next] === ";" ? skipBlanks(text, next + 1) : next;
  if (startsLine(text, start) && endsLine(text, after)) return lineDeletion(text, { start, end: after });
  return endsLine(text, after)
    ? { start: skipBlanksBack(text, start), end: after, text: "" }
    : { start, end: after, text: "" };
}

function isAloneInBlock(code: string, { start, end }: Span): boolean {
  const first = skipSpace(code, start);
  if (code[skipSpaceBack(code, first) - 1] !== ":" || !endsLine(code, end)) return false;
  const next = skipSpace(code, end);
  return !startsLine(code, first) || next === code.length || indentAt(code, next).length < indentAt(code, first).length;
}

/** Deletes whole lines, and of the blank lines on their two sides those that would be left over. */
export function lineDeletion(text: string, span: Span): TextEdit {
  const [start, end] = [lineStartAt(text, span.start), lineEndAt(text, span.end)];
  const [previous, next] = [skipSpaceBack(text, start), skipSpace(text, end)];
  const nextLine = next === text.length ? next : lineStartAt(text, next);
  if (previous <= textStart(text)) return { start: textStart(text), end: nextLine, text: "" };
  const previousEnd = lineEndAt(text, previous);
  const afterLine = (at: number): number => at + lineBreakAt(text, at).length;
  if (end === text.length) return { start: previousEnd, end, text: "" };
  const isLast = next === text.length || closesBlock(text, next);
  const isFirst = opensBlock(text, previous, start);
  const hasMoreAbove = countLineBreaks(text.slice(previous, start)) >= countLineBreaks(text.slice(end, next));
  if (!isLast && (isFirst || hasMoreAbove)) return { start, end: nextLine, text: "" };
  return { start: afterLine(previousEnd), end: afterLine(end), text: "" };
}
