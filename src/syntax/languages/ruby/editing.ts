import type { Document } from "../../document.ts";
import type { Anchor, EditRules, Placement } from "../../editing/rules.ts";
import type { OutlineSymbol } from "../../outline.ts";
import { indentAt, isLineEnd, lineEndAt, skipSpace, skipSpaceBack, startsLine } from "../../parsing/lines.ts";
import { codeOnly } from "../../parsing/scan.ts";
import { type TextEdit, textIn } from "../../parsing/spans.ts";
import { imports } from "./import-edits.ts";
import { scan } from "./scan.ts";

export const editing: EditRules = {
  scan,
  meaningOf,
  defaults: { indent: "  ", topLevelGap: 1, memberGap: 1 },
  indentedBlocks: {
    emptyStatement: "nil",
    opener: /^(?:def|class|module|if|unless|while|until|begin)\b|\bdo(?:\s*\|.*\|)?$/,
    hasBlock,
    docStringsIn: () => [],
  },
  imports,
  anchorFor,
  unfolding,
};

/** Line ends end statements, and `f -1`, `f [1]` and `f (1)` differ from the same without the space. */
function meaningOf(source: string): string {
  const found = scan(source);
  const code = codeOnly(source, found)
    .replace(/[ \t]+/g, " ")
    .replace(/ ?\n\s*/g, "\n")
    .replace(/(?<=[([,])\s|\s(?=[)\],])/g, "");
  return JSON.stringify([code.trim(), found.strings.map((span) => textIn(source, span))]);
}

function hasBlock(text: string, { body, kind, end }: OutlineSymbol): boolean {
  if (!body || kind === "Constant") return false;
  const closer = skipSpace(text, body.end);
  return closer < end && startsLine(text, closer) && (startsLine(text, body.start) || isLineEnd(text[body.start]));
}

/** `def f = x` holds one expression, and `class A; end` has no place for a member. */
function unfolding({ text }: Document, symbol: OutlineSymbol, source: string): TextEdit | undefined {
  const { body, kind, codeStart } = symbol;
  if (kind === "Constant" || kind === "Test" || hasBlock(text, symbol)) return undefined;
  const isCallable = kind === "Method" || kind === "Function";
  if (isCallable && body && !/[\n;#]|\b(?:if|unless|while|until|and|or|rescue)\b|^\w+ [\w"':@]/.test(source))
    return undefined;
  const own = text.slice(codeStart, symbol.end);
  const code = codeOnly(own, scan(own)).trimEnd();
  const isClosed = /\bend$/.test(code) && codeStart + code.length > (body?.end ?? 0);
  if (!isClosed && !(isCallable && body)) return undefined;
  const head = code
    .slice(0, body ? body.start - codeStart : -"end".length)
    .replace(isClosed ? /[;\s]*$/ : /\s*=\s*$/, "");
  const indent = indentAt(text, codeStart);
  const content = body ? `\n${indent}  ${textIn(text, body)}` : "";
  return { start: codeStart + head.length, end: codeStart + code.length, text: `${content}\n${indent}end` };
}

function anchorFor(doc: Document, _source: string, placement: Placement | undefined): Anchor | undefined {
  if (placement) return placement.where === "into" ? beforeSections(doc, placement.symbol) : undefined;
  // Nothing below `__END__` is code, and a main guard runs before what follows it is defined.
  const { text } = doc;
  const found = scan(text);
  const guard = /^if\b.*\b__FILE__\b.*/m.exec(codeOnly(text, found));
  const data = found.comments.at(-1);
  const dataStart = data && text.startsWith("__END__", data.start) ? data.start : undefined;
  const start = guard && /\$(?:0|PROGRAM_NAME)/.test(guard[0]) ? guard.index : dataStart;
  return start === undefined ? undefined : { start, end: text.length, where: "before" };
}

/** A new member is public, so it goes above `private`. */
function beforeSections({ text, outline }: Document, holder: OutlineSymbol): Anchor | undefined {
  const { body } = holder;
  if (!body) return undefined;
  const members = outline.symbols.filter(
    ({ parent }) => outline.symbols[parent]?.qualifiedName === holder.qualifiedName,
  );
  const code = codeOnly(text, scan(text));
  const margin = /[ \t]*$/.exec(text.slice(holder.start, body.start))?.[0].length ?? 0;
  const section = [...textIn(code, body).matchAll(/^([ \t]*)(\w+)[ \t]*$/gm)].find(
    ({ 1: indent = "", 2: word = "" }) => /^(?:private|protected)$/.test(word) && indent.length <= margin,
  );
  if (!section) return undefined;
  const start = body.start + section.index + (section[1]?.length ?? 0);
  const previous = members.findLast(({ end }) => end <= start);
  const isDirectlyAbove = previous && skipSpaceBack(code, start) <= previous.end;
  return isDirectlyAbove
    ? { start: previous.start, end: previous.end, where: "after" }
    : { start, end: lineEndAt(text, start), where: "before" };
}
