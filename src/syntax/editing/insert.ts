import { CosmError } from "../../model/errors.ts";
import type { Document } from "../document.ts";
import type { OutlineSymbol, Span } from "../outline.ts";
import {
  closesBlock,
  countLineBreaks,
  endsLine,
  indentAt,
  lineEndAt,
  lineStartAt,
  opensBlock,
  skipBlanks,
  skipBlanksBack,
  skipSpace,
  skipSpaceBack,
  startsLine,
  textStart,
  withLineFeeds,
} from "../parsing/lines.ts";
import { type TextEdit, textIn } from "../parsing/spans.ts";
import { commonest, fitted, requireText, unitOf } from "./indentation.ts";
import { blockEdit, hasBlock, innerMargin, unfolded } from "./replace.ts";
import type { Anchor, EditRules, Placement } from "./rules.ts";
import { splice } from "./splice.ts";

const CONTAINERS = new Set(["Class", "Interface", "Struct", "Enum", "Namespace", "Test"]);

/** Adds source beside or inside a symbol; with no placement, at the end of the file. */
export async function insertSource(doc: Document, source: string, placement?: Placement): Promise<string> {
  const given = requireText(source, "Give the text of the symbol to add.");
  const rules = await doc.reader.language.editing();
  const roomy = placement?.where === "into" && (await unfolded(doc, placement.symbol, given));
  if (roomy) return insertSource(roomy.doc, source, { where: "into", symbol: roomy.symbol });
  const anchor = rules.anchorFor?.(doc, given, placement);
  if (anchor) return splice(doc.text, [beside(doc, anchor, -1, given, rules)]);
  if (!placement) return splice(doc.text, [atEnd(doc, given, rules)]);
  const { where, symbol } = placement;
  if (where === "into") return splice(doc.text, [inside(doc, symbol, given, rules)]);
  return splice(doc.text, [beside(doc, { ...symbol, where }, symbol.parent, given, rules)]);
}

function isOneLine(source: string): boolean {
  return !/[\r\n]/.test(source);
}

/** A one-line declaration without a block, of the sort that is stacked with no blank lines. */
function isTerse(source: string): boolean {
  return isOneLine(source) && !/(?:\)[^=]*[{:]\s.*|\{\s*\})$/.test(source.replace(/\)\s*:[^{]*;$/, ""));
}

/** How many blank lines go between new source and its neighbour: as many as between like members of `parent`. */
function gapFor(doc: Document, parent: number, source: string, neighbour: string, rules: EditRules): number {
  const { text, outline } = doc;
  const isStacked = isTerse(source) && isTerse(neighbour);
  const siblings = outline.symbols.filter((symbol) => symbol.parent === parent);
  const gaps = siblings.slice(1).flatMap((next, index) => {
    const previous = siblings[index] ?? next;
    const between = text.slice(previous.end, next.start);
    const isAlike = (isTerse(textIn(text, previous)) && isTerse(textIn(text, next))) === isStacked;
    const isLevel = isStacked || indentAt(text, next.codeStart) === "" || parent >= 0;
    return isAlike && isLevel && between.trim() === "" && !isOneLine(between) ? [countLineBreaks(between) - 1] : [];
  });
  const usual = parent < 0 ? rules.defaults.topLevelGap : rules.defaults.memberGap;
  return commonest(gaps) ?? (isStacked || outline.symbols[parent]?.kind === "Interface" ? 0 : usual);
}

function atEnd(doc: Document, source: string, rules: EditRules): TextEdit {
  const { text } = doc;
  const block = fitted(source, { indent: "", unit: unitOf(doc, rules) }, rules);
  const codeEnd = skipSpaceBack(text, text.length);
  if (codeEnd <= textStart(text)) return { start: textStart(text), end: text.length, text: `${block}\n` };
  const start = lineEndAt(text, codeEnd);
  const last = doc.outline.symbols.findLast(({ parent }) => parent < 0);
  const gap = gapFor(doc, -1, source, last?.end === start ? textIn(text, last) : "\n", rules);
  const present = countLineBreaks(text.slice(start));
  const end = present > 0 ? skipBlanksBack(text, text.length) : text.length;
  return { start: end, end: text.length, text: `${"\n".repeat(Math.max(0, gap + 1 - present))}${block}\n` };
}

function beside(doc: Document, anchor: Anchor, parent: number, source: string, rules: EditRules): TextEdit {
  const { text } = doc;
  const indent = indentAt(text, anchor.start);
  const block = fitted(source, { indent, unit: unitOf(doc, rules) }, rules);
  const gap = gapFor(doc, parent, source, textIn(text, anchor), rules);
  const near = "\n".repeat(gap + 1);
  // The code on the far side may have been stacked against the anchor, and needs the same room.
  const far = (between: string): string => "\n".repeat(Math.max(0, gap + 1 - countLineBreaks(between)));
  if (anchor.where === "before") {
    const start = skipBlanksBack(text, anchor.start);
    if (!startsLine(text, start)) return { start, end: anchor.start, text: `\n${block}${near}${indent}` };
    const previous = skipSpaceBack(text, start);
    const isFirst = previous <= textStart(text) || opensBlock(text, previous, start);
    return { start, end: start, text: (isFirst ? "" : far(text.slice(previous, start))) + block + near };
  }
  const start = text[anchor.end] === ";" ? anchor.end + 1 : anchor.end;
  const end = skipBlanks(text, start);
  if (!endsLine(text, end)) return { start, end, text: `${near}${block}\n${indent}` };
  const next = skipSpace(text, end);
  const isLast = next === text.length || closesBlock(text, next);
  return { start: end, end, text: near + block + (isLast ? "" : far(text.slice(end, next))) };
}

function inside(doc: Document, symbol: OutlineSymbol, source: string, rules: EditRules): TextEdit {
  const { text, outline } = doc;
  const { body } = symbol;
  if (!body || !CONTAINERS.has(symbol.kind) || !hasBlock(text, symbol, rules)) {
    const hint = "Add it before or after the symbol, or edit the symbol itself.";
    throw new CosmError("invalid", `${symbol.qualifiedName} is a ${symbol.kind} and cannot hold members`, hint);
  }
  const present = textIn(text, body).trim();
  if (present === "" || present === rules.indentedBlocks?.emptyStatement || present === "...") {
    return blockEdit(doc, symbol, body, source, rules);
  }
  const parent = outline.symbols.findIndex(({ qualifiedName }) => qualifiedName === symbol.qualifiedName);
  const margin = innerMargin(doc, symbol, body, rules);
  const content: Span = { start: skipSpace(text, body.start), end: skipSpaceBack(text, body.end) };
  const lastLine = text.slice(Math.max(content.start, lineStartAt(text, content.end)), content.end);
  const last = outline.symbols.findLast((member) => member.parent === parent && member.end >= content.end);
  const gap = gapFor(doc, parent, source, last ? textIn(text, last) : lastLine, rules);
  const addition = "\n".repeat(gap + 1) + fitted(source, margin, rules);
  const closing = rules.indentedBlocks ? "" : `\n${indentAt(text, symbol.codeStart)}`;
  if (!startsLine(text, content.start) && isOneLine(textIn(text, body))) {
    const start = skipBlanksBack(text, content.start);
    return { start, end: body.end, text: `\n${margin.indent}${withLineFeeds(present)}${addition}${closing}` };
  }
  if (!endsLine(text, content.end)) return { start: content.end, end: body.end, text: addition + closing };
  const end = lineEndAt(text, content.end);
  return { start: end, end, text: addition };
}
