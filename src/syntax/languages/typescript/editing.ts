import type { Document } from "../../document.ts";
import { deletion } from "../../editing/remove.ts";
import type { Anchor, EditRules, Placement } from "../../editing/rules.ts";
import type { OutlineSymbol, Span } from "../../outline.ts";
import { skipBlanks, skipSpace, withLineFeeds } from "../../parsing/lines.ts";
import { codeOnly } from "../../parsing/scan.ts";
import { applyEdits, holds, type TextEdit } from "../../parsing/spans.ts";
import { imports } from "./import-edits.ts";
import { meaningOf } from "./meaning.ts";
import { attemptParse } from "./oxc.ts";
import { scan } from "./scan.ts";

export const editing: EditRules = {
  scan,
  meaningOf,
  defaults: { indent: "  ", topLevelGap: 1, memberGap: 1 },
  imports,
  isStatements,
  adapt,
  anchorFor,
  removalOf,
  refactoring: async () => (await import("./refactoring.ts")).refactoring,
};

function isStatements(body: string): boolean {
  return body.trimStart().startsWith("{") || attemptParse(`(${body}\n)`, ".tsx").problems.length > 0;
}

/** The statement that declares a symbol among others, as in `const a = 1, b = 2`. */
export function declaratorListOf(doc: Document, symbol: OutlineSymbol): (Span & { declarators: Span[] }) | undefined {
  // Such a symbol starts with no keyword, which spares nearly every edit a parse of the whole file.
  const startsBare = symbol.codeStart === symbol.nameStart || "{[".includes(doc.text.charAt(symbol.codeStart));
  if (!startsBare || symbol.kind === "Method") return undefined;
  let statements = attemptParse(doc.text, doc.reader.extension).result?.program.body ?? [];
  for (;;) {
    const statement = statements.find(({ start, end }) => start <= symbol.nameStart && symbol.nameStart < end);
    const node = statement?.type === "ExportNamedDeclaration" ? statement.declaration : statement;
    if (node?.type === "TSModuleDeclaration" && node.body) statements = node.body.body;
    else if (!statement || node?.type !== "VariableDeclaration" || node.declarations.length < 2) return undefined;
    else if (!node.declarations.some(({ start }) => start === symbol.codeStart)) return undefined;
    else return { start: statement.start, end: statement.end, declarators: node.declarations };
  }
}

/** One declarator of several has no keyword or semicolon of its own. */
function adapt(doc: Document, symbol: OutlineSymbol, source: string): string {
  if (!declaratorListOf(doc, symbol)) return source;
  return source.replace(/^(\s*)(?:export\s+)?(?:const|let|var)\s+/, "$1").replace(/;$/, "");
}

function anchorFor(doc: Document, _source: string, placement: Placement | undefined): Anchor | undefined {
  if (!placement || placement.where === "into") return undefined;
  const list = declaratorListOf(doc, placement.symbol);
  return list && { start: list.start, end: list.end, where: placement.where };
}

/** Where a line end stands for a semicolon, the code on the two sides of a deletion could become one expression. */
function keepingApart({ text, reader }: Document, edit: TextEdit): TextEdit {
  const next = skipSpace(codeOnly(text, scan(text)), edit.end);
  if (!/[([`+\-/*<]/.test(text.charAt(next))) return edit;
  const apart = { start: edit.start, end: next, text: `${text.slice(edit.end, next)};` };
  const [without, withIt] = [edit, apart].map((one) =>
    meaningOf(applyEdits(text, [one]), reader.extension)?.replaceAll('{"type":"EmptyStatement"},', ""),
  );
  return withIt === undefined || withIt === without ? edit : { ...apart, text: withLineFeeds(apart.text) };
}

function removalOf(doc: Document, symbol: OutlineSymbol): TextEdit {
  const declarators = declaratorListOf(doc, symbol)?.declarators ?? [];
  const index = declarators.findIndex((declarator) => holds(symbol, declarator));
  const [previous, own, next] = [declarators[index - 1], declarators[index], declarators[index + 1]];
  if (!own) return keepingApart(doc, deletion(doc.text, symbol, editing));
  if (!next) return { start: previous?.end ?? own.start, end: own.end, text: "" };
  const afterComma = skipSpace(doc.text, doc.text.indexOf(",", symbol.end) + 1);
  return { start: skipBlanks(doc.text, symbol.start), end: Math.min(afterComma, next.start), text: "" };
}
