import { CosmError } from "../../model/errors.ts";
import { type Document, parseDocument } from "../document.ts";
import type { OutlineSymbol, Span } from "../outline.ts";
import {
  endsLine,
  indentAt,
  lineFinder,
  skipBlanksBack,
  skipSpace,
  startsLine,
  withLineFeeds,
} from "../parsing/lines.ts";
import { bracketPairs, codeOnly } from "../parsing/scan.ts";
import { type TextEdit, textIn } from "../parsing/spans.ts";
import { cleaned, fitted, type Margin, requireText, unitOf } from "./indentation.ts";
import type { EditRules } from "./rules.ts";
import { hasOwnLines } from "./source.ts";
import { splice } from "./splice.ts";

/** Replaces the symbol's whole span, doc comment included. */
export async function replaceSymbol(doc: Document, symbol: OutlineSymbol, source: string): Promise<string> {
  const given = requireText(source, `To delete the symbol: cosm remove ${doc.path}#${symbol.qualifiedName}`);
  if (given.trimStart() === cleaned(textIn(doc.text, symbol)).trimStart()) return doc.text;
  const rules = await doc.reader.language.editing();
  const adapted = rules.adapt?.(doc, symbol, given) ?? given;
  const margin = marginOf(doc, symbol, rules);
  if (hasOwnLines(doc.text, symbol)) return splice(doc.text, [{ ...symbol, text: fitted(adapted, margin, rules) }]);
  return splice(doc.text, [inlineEdit(doc.text, symbol, adapted, margin, rules)]);
}

/** Replaces what is between the braces, or the block or expression where there are none. */
export async function replaceBody(doc: Document, symbol: OutlineSymbol, body: string): Promise<string> {
  const { text } = doc;
  const old = symbol.body;
  const isSame = old && cleaned(body).trim() === cleaned(textIn(text, old)).trim();
  const roomy = isSame ? undefined : await unfolded(doc, symbol, cleaned(body));
  if (roomy) return replaceBody(roomy.doc, roomy.symbol, body);
  if (!old) throw new CosmError("invalid", `${symbol.qualifiedName} has no body`, "Give the whole symbol instead.");
  const rules = await doc.reader.language.editing();
  const given = requireText(body, `For a body that does nothing, give ${rules.indentedBlocks?.emptyStatement ?? "{}"}`);
  const margin = marginOf(doc, symbol, rules);
  const statements = rules.indentedBlocks ? given : withoutBraces(given, rules);
  const isBlock = hasBlock(text, symbol, rules);
  if ((isBlock ? statements : given).trim() === cleaned(textIn(text, old)).trim()) return text;
  if (isBlock) return splice(text, [blockEdit(doc, symbol, old, statements, rules)]);
  const isCallable = symbol.kind === "Function" || symbol.kind === "Method" || symbol.kind === "Test";
  if (!isCallable || !rules.isStatements?.(given)) return splice(text, [inlineEdit(text, old, given, margin, rules)]);
  const block = fitted(statements, { ...margin, indent: margin.indent + margin.unit }, rules);
  return splice(text, [{ ...old, text: statements === "" ? "{}" : `{\n${block}\n${margin.indent}}` }]);
}

/** The file with the symbol as a block, where it is on one line and needs more room for `source`. */
export async function unfolded(
  doc: Document,
  symbol: OutlineSymbol,
  source: string,
): Promise<{ doc: Document; symbol: OutlineSymbol } | undefined> {
  const edit = (await doc.reader.language.editing()).unfolding?.(doc, symbol, source);
  const after = edit && (await parseDocument(doc.path, splice(doc.text, [edit]), doc.reader));
  const same = after?.outline.symbols.find(({ qualifiedName }) => qualifiedName === symbol.qualifiedName);
  return after && same && { doc: after, symbol: same };
}

/** Replaces the one occurrence of `oldText` in the symbol. Both texts are taken as they are, line ends aside. */
export async function replaceWithin(
  doc: Document,
  symbol: OutlineSymbol,
  oldText: string,
  newText: string,
): Promise<string> {
  const name = symbol.qualifiedName;
  const [wanted, replacement] = [withLineFeeds(oldText), withLineFeeds(newText)];
  if (wanted === "")
    throw new CosmError("invalid", "The text to replace is empty", `Give some of the text of ${name}.`);
  // What is shown of a symbol includes its last line end, so text copied from there may too.
  const ending = hasOwnLines(doc.text, symbol)
    ? /^(?:\r\n?|\n)?/.exec(doc.text.slice(symbol.end, symbol.end + 2))
    : null;
  const source = textIn(doc.text, symbol) + (ending?.[0] ?? "");
  const matches = occurrences(source, wanted).map(({ start, end }) => ({
    start: symbol.start + start,
    end: symbol.start + end,
  }));
  const [match] = matches;
  if (!match) {
    const hint = `White space counts. See the text as it is now: cosm show ${doc.path}#${name}`;
    throw new CosmError("not_found", `The text to replace is not in ${name}`, hint);
  }
  if (matches.length > 1) {
    const lineAt = lineFinder(doc.text);
    const message = `The text to replace occurs ${matches.length} times in ${name}`;
    const lines = matches.map(({ start }) => lineAt(start));
    throw new CosmError("ambiguous", message, "Give more of the text around it.", { lines });
  }
  return splice(doc.text, [{ ...match, text: replacement }]);
}

/** Overlapping ones too. `wanted` has LF line ends; the spans are offsets into `source` as it is. */
function occurrences(source: string, wanted: string): Span[] {
  const offsets = [...source.matchAll(/\r\n|[\s\S]|$/g)].map(({ index }) => index);
  const plain = withLineFeeds(source);
  const found: Span[] = [];
  for (let at = plain.indexOf(wanted); at >= 0; at = plain.indexOf(wanted, at + 1)) {
    found.push({ start: offsets[at] ?? 0, end: offsets[at + wanted.length] ?? 0 });
  }
  return found;
}

function marginOf(doc: Document, symbol: OutlineSymbol, rules: EditRules): Margin {
  return { indent: indentAt(doc.text, symbol.codeStart), unit: unitOf(doc, rules, symbol) };
}

export function hasBlock(text: string, symbol: OutlineSymbol, rules: EditRules): boolean {
  const { body } = symbol;
  if (!body) return false;
  return rules.indentedBlocks?.hasBlock(text, symbol) ?? (text[body.start - 1] === "{" && text[body.end] === "}");
}

/** The margin of the statements or members in a symbol's block. */
export function innerMargin(doc: Document, symbol: OutlineSymbol, body: Span, rules: EditRules): Margin {
  const { indent, unit } = marginOf(doc, symbol, rules);
  const source = textIn(doc.text, symbol);
  const code = codeOnly(source, rules.scan(source));
  const first = symbol.start + skipSpace(code, body.start - symbol.start);
  const own = first < body.end && startsLine(doc.text, first) ? indentAt(doc.text, first) : "";
  return { indent: own.length > indent.length ? own : indent + unit, unit };
}

/** Makes `statements` all that a block holds, on lines of their own. */
export function blockEdit(
  doc: Document,
  symbol: OutlineSymbol,
  body: Span,
  statements: string,
  rules: EditRules,
): TextEdit {
  const { text } = doc;
  const block = statements && fitted(statements, innerMargin(doc, symbol, body, rules), rules);
  if (!rules.indentedBlocks) return { ...body, text: block && `\n${block}\n${indentAt(text, symbol.codeStart)}` };
  const start = skipBlanksBack(text, body.start);
  return { start, end: body.end, text: startsLine(text, start) ? block : `\n${block}` };
}

/** Puts text in the middle of a line. */
function inlineEdit(text: string, span: Span, source: string, margin: Margin, rules: EditRules): TextEdit {
  // Such text is shown without its first line's indentation, but with that of the others.
  const [, ...rest] = source.split("\n").filter((line) => line.trim() !== "");
  const isAsShown = !/^\s/.test(source) && rest.every((line) => line.startsWith(margin.indent));
  const isFlush = rules.indentedBlocks !== undefined || !isAsShown;
  const code = fitted(isFlush ? source : margin.indent + source, margin, rules).trimStart();
  // A comment at the end would swallow the rest of the line.
  const endsInComment = rules.scan(code).comments.at(-1)?.end === code.length && !code.endsWith("*/");
  const ending = endsInComment && !endsLine(text, span.end) ? `\n${margin.indent}` : "";
  return { start: span.start, end: span.end, text: code + ending };
}

function withoutBraces(body: string, rules: EditRules): string {
  const code = codeOnly(body, rules.scan(body));
  const open = skipSpace(body, 0);
  if (code[open] !== "{" || bracketPairs(code).get(open) !== body.length - 1) return body;
  return cleaned(body.slice(open + 1, -1));
}
