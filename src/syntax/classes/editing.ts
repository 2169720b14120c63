// The editing rules that languages with braces, semicolons and one-line imports have in common.
import type { Document } from "../document.ts";
import { firstImportInsertion, lineInsertion, listDeletion, placeAmong } from "../editing/lists.ts";
import type { Anchor, EditRules, ImportEntry, ImportItem, ImportRules, ImportStatement } from "../editing/rules.ts";
import type { Span } from "../outline.ts";
import { codeOnly, type Scan } from "../parsing/scan.ts";
import { type TextEdit, textIn } from "../parsing/spans.ts";

export interface ImportSyntax {
  /** What a statement without comments imports, with offsets into it. Nothing if it is no import. */
  itemsIn(statement: string): ImportItem[];
  /** The keyword that a bare module lacks. */
  keyword: RegExp;
  write(entry: ImportEntry): string;
  /** Where the first import of a file goes, given its code without comments. */
  firstPlace(doc: Document, code: string): number;
  example: string;
}

const TOKEN = /[\p{ID_Continue}$]+|"+|[-+*/%&|^<>=!?:.]+|\S/gu;

function importRulesOf(syntax: ImportSyntax, scan: (text: string) => Scan): ImportRules {
  const code = (text: string): string => codeOnly(text, scan(text));

  function statementsIn({ text, outline }: Document): ImportStatement[] {
    return outline.imports.map((span) => {
      const moved = (item: ImportItem): ImportItem => ({
        ...item,
        start: span.start + item.start,
        end: span.start + item.end,
      });
      return { ...span, items: syntax.itemsIn(code(textIn(text, span))).map(moved) };
    });
  }

  function add(doc: Document, entry: ImportEntry): TextEdit[] {
    const all = statementsIn(doc);
    const line = syntax.write(entry);
    if (all.length === 0) return [firstImportInsertion(doc.text, syntax.firstPlace(doc, code(doc.text)), line, 1)];
    const alike = all.filter(({ items }) => items[0]?.form === entry.form);
    if (alike.length === 0) return [lineInsertion(doc.text, all, all.length, line)];
    const modules = alike.map(({ items }) => items[0]?.module ?? "");
    return [lineInsertion(doc.text, alike, placeAmong(modules, entry.module), line)];
  }

  return {
    statementsIn,
    entriesOf: (spec) => {
      const statement = syntax.keyword.test(spec) ? spec : syntax.write({ module: spec.replace(/;$/, "") });
      return syntax.itemsIn(code(statement).trim()).map(({ module, alias, form }) => ({ module, alias, form }));
    },
    provides: (present, wanted) =>
      present.module === wanted.module && present.alias === wanted.alias && present.form === wanted.form,
    add,
    drop: ({ text }, { items }, item) => listDeletion(text, items, item),
    example: syntax.example,
  };
}

export function editRulesOf(scan: (text: string) => Scan, imports: ImportSyntax): EditRules {
  return {
    scan,
    meaningOf: (source) => {
      const found = scan(source);
      return JSON.stringify([codeOnly(source, found).match(TOKEN), found.strings.map((span) => textIn(source, span))]);
    },
    defaults: { indent: "    ", topLevelGap: 1, memberGap: 1 },
    imports: importRulesOf(imports, scan),
  };
}

/** The place after a file's last symbol, for a file whose very end is outside its namespace or its code. */
export function afterLastSymbol({ outline }: Document): Anchor | undefined {
  const last: Span | undefined = outline.symbols.findLast(({ parent }) => parent < 0);
  return last && { start: last.start, end: last.end, where: "after" };
}
