import type { Document } from "../../document.ts";
import { firstImportInsertion, insertion, lineInsertion } from "../../editing/lists.ts";
import type { ImportEntry, ImportRules, ImportStatement } from "../../editing/rules.ts";
import { lineEndAt, textStart } from "../../parsing/lines.ts";
import { codeOnly } from "../../parsing/scan.ts";
import { type TextEdit, textIn } from "../../parsing/spans.ts";
import { scan } from "./scan.ts";

export const imports: ImportRules = {
  example: 'require "json"',
  statementsIn,
  entriesOf,
  provides: (present, wanted) => present.module === wanted.module && present.form === wanted.form,
  add,
  // A statement requires one file, so it goes whole.
  drop: () => [],
};

function entriesOf(spec: string): ImportEntry[] {
  if (/^[\w./-]+$/.test(spec) && !/^require(?:_relative)?$/.test(spec)) {
    return [{ module: spec.replace(/^\.\//, ""), form: spec.startsWith(".") ? "require_relative" : "require" }];
  }
  const [, form, module] = /^(require(?:_relative)?)[ (]\s*["']([^"'#]+)["']\s*\)?$/.exec(spec) ?? [];
  return module ? [{ module: form === "require" ? module : module.replace(/^\.\//, ""), form }] : [];
}

function statementsIn({ text, outline }: Document): ImportStatement[] {
  return outline.imports.map((span) => ({
    ...span,
    items: entriesOf(textIn(text, span)).map((entry) => ({ ...entry, ...span })),
  }));
}

/** Files load in the order of these lines, so a new one goes after those of its form that open the file. */
function add(doc: Document, { module, form }: ImportEntry, model: Document): TextEdit[] {
  const { text, outline } = doc;
  const quote = /["']/.exec(textIn(model.text, model.outline.imports[0] ?? { start: 0, end: 0 }))?.[0] ?? '"';
  const line = `${form} ${quote}${module}${quote}`;
  const leading = statementsIn(doc).filter(({ start }) => start < (outline.symbols[0]?.start ?? text.length));
  const last = leading.findLast(({ items }) => form === "require_relative" || items[0]?.form === form);
  if (last) return [insertion(lineEndAt(text, last.end), `\n${line}`)];
  return [
    leading.length > 0 ? lineInsertion(text, leading, 0, line) : firstImportInsertion(text, headerEnd(doc), line, 1),
  ];
}

/** The end of the comments that open the file and belong to no symbol. */
function headerEnd({ text, outline }: Document): number {
  const found = scan(text);
  const codeStart = `${codeOnly(text, found)}.`.search(/\S/);
  const limit = Math.min(codeStart, outline.symbols[0]?.start ?? codeStart);
  const last = found.comments.findLast(({ start, end }) => end <= limit && !text.startsWith("__END__", start));
  return last?.end ?? textStart(text);
}
