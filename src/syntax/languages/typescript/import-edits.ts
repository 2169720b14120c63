import type { Document } from "../../document.ts";
import { isSameImport } from "../../editing/imports.ts";
import {
  firstImportInsertion,
  insertion,
  lineInsertion,
  listDeletion,
  listInsertion,
  placeAmong,
} from "../../editing/lists.ts";
import type { ImportEntry, ImportItem, ImportRules, ImportStatement } from "../../editing/rules.ts";
import { countLineBreaks, lineEndAt, skipSpace, skipSpaceBack, textStart } from "../../parsing/lines.ts";
import { codeOnly } from "../../parsing/scan.ts";
import { type TextEdit, textIn } from "../../parsing/spans.ts";
import { headerEndOf } from "./declarations.ts";
import { entriesOf, statementsIn } from "./import-reading.ts";
import { scan } from "./scan.ts";

export const imports: ImportRules = {
  example: 'import { readFile } from "node:fs/promises"',
  statementsIn,
  entriesOf,
  provides(present: ImportEntry, wanted: ImportEntry): boolean {
    if (present.form === "type" && wanted.form !== "type") return false;
    return wanted.name === undefined ? present.module === wanted.module : isSameImport(present, wanted);
  },
  add,
  drop,
};

function isListed({ name }: ImportEntry): boolean {
  return name !== undefined && name !== "default" && name !== "*";
}

function itemText({ name, alias, form }: ImportEntry): string {
  return alias ? `${name}${form === "require" ? ":" : " as"} ${alias}` : `${name}`;
}

/** How the file writes its strings and ends its statements. */
function styleOf({ text, outline }: Document): { quote: string; end: string } {
  const [first] = outline.imports;
  const found = scan(text);
  const literal = found.strings.find(({ start }) => start >= (first?.start ?? 0) && /["']/.test(text.charAt(start)));
  const code = codeOnly(text, found);
  const hasSemicolons = first ? text[first.end - 1] === ";" : /;\s*$/m.test(code) || !/[\w)"]\s*$/m.test(code);
  return { quote: literal ? text.charAt(literal.start) : '"', end: hasSemicolons ? ";" : "" };
}

export function statementText(doc: Document, entry: ImportEntry): string {
  const { quote, end } = styleOf(doc);
  const { name, alias, form, attributes = "" } = entry;
  const module = quote + entry.module + quote;
  if (name === undefined) return `import ${module}${attributes}${end}`;
  if (form === "equals") return `import ${alias} = require(${module})${end}`;
  if (form === "require") return `const ${name === "*" ? alias : `{ ${itemText(entry)} }`} = require(${module})${end}`;
  const whole = name === "*" ? `* as ${alias}` : alias;
  const clause = isListed(entry) ? `{ ${itemText(entry)} }` : whole;
  return `import ${form === "type" ? "type " : ""}${clause} from ${module}${attributes}${end}`;
}

function listOf(text: string, { start, items }: ImportStatement): ImportItem[] {
  return items.filter((item) => /\{[^}]*$/.test(text.slice(start, item.start)));
}

function add(doc: Document, entry: ImportEntry, model: Document): TextEdit[] {
  const { text } = doc;
  const statements = statementsIn(doc);
  const related = statements.filter(({ items }) => items[0]?.module === entry.module);
  for (const statement of related) {
    const asType = statement.items.find((item) => isSameImport(item, entry));
    if (asType) return madeValue(text, statement, asType);
  }
  const isOfTypes = (statement: ImportStatement): boolean => /^import\s+type\b/.test(textIn(text, statement));
  const isOfForm = ({ items }: ImportStatement): boolean =>
    (items[0]?.form === "require") === (entry.form === "require");
  const fitting = related.filter(
    (statement) => isOfForm(statement) && isOfTypes(statement) === (entry.form === "type"),
  );
  for (const statement of fitting) {
    const edits = joined(text, statement, entry);
    if (edits) return edits;
  }
  const line = statementText(model, entry);
  // One that is further down may be a `require`, which runs only when it is reached.
  const run = statements.filter(({ start }) => start < (doc.outline.symbols[0]?.start ?? text.length));
  if (run.length === 0) return [firstImportInsertion(text, preambleEnd(doc), line, 1)];
  const index = placeOf(run, entry);
  const previous = run[index - 1];
  const isCrowded = previous && !/^\s*(?:$|\/\/)/.test(text.slice(previous.end, lineEndAt(text, previous.end)));
  return [isCrowded ? insertion(previous.end, `\n${line}\n`) : lineInsertion(text, run, index, line)];
}

function joined(text: string, statement: ImportStatement, entry: ImportEntry): TextEdit[] | undefined {
  const list = listOf(text, statement);
  if (isListed(entry) && list.length > 0) return listInsertion(text, list, itemText(entry));
  const [first] = statement.items;
  if (!first || entry.form !== undefined || first.form === "equals") return undefined;
  if (isListed(entry) && first.name === "default" && statement.items.length === 1) {
    return [insertion(first.end, `, { ${itemText(entry)} }`)];
  }
  if (entry.name !== "default" || list.length !== statement.items.length) return undefined;
  return [insertion(text.indexOf("{", statement.start), `${entry.alias}, `)];
}

/** Turns the import of a type into that of a value, and keeps the statement's other names as types. */
function madeValue(text: string, statement: ImportStatement, item: ImportItem): TextEdit[] {
  const inline = /^type\s+/.exec(textIn(text, item));
  if (inline) return [{ start: item.start, end: item.start + inline[0].length, text: "" }];
  const head = /^import\s+type\s*/.exec(textIn(text, statement))?.[0] ?? "";
  const others = statement.items.filter((other) => other !== item).map(({ start }) => insertion(start, "type "));
  return [{ start: statement.start, end: statement.start + head.length, text: "import " }, ...others];
}

function drop({ text }: Document, statement: ImportStatement, item: ImportItem): TextEdit[] {
  const list = listOf(text, statement);
  const [first] = statement.items;
  if (!list.includes(item)) {
    if (item !== first) return listDeletion(text, statement.items, item);
    return [{ start: item.start, end: skipSpace(text, text.indexOf(",", item.end) + 1), text: "" }];
  }
  if (list.length > 1) return listDeletion(text, list, item);
  return [{ start: first?.end ?? item.start, end: text.indexOf("}", item.end) + 1, text: "" }];
}

/** Built-in modules, then packages, then relative paths; but last for an import that is there for its effects. */
function placeOf(statements: readonly ImportStatement[], entry: ImportEntry): number {
  if (entry.name === undefined) return statements.length;
  const rank = (module: string): number => (module.startsWith(".") ? 2 : Number(!module.startsWith("node:")));
  const modules = statements.map(({ items }) => items[0]?.module ?? "");
  const alike = modules.flatMap((module, index) => (rank(module) === rank(entry.module) ? [{ module, index }] : []));
  const last = alike.at(-1);
  if (!last)
    return (
      modules.findLastIndex(
        (module, index) => rank(module) < rank(entry.module) || !statements[index]?.items[0]?.name,
      ) + 1
    );
  const place = placeAmong(
    alike.map(({ module }) => module),
    entry.module,
  );
  return alike[place]?.index ?? last.index + 1;
}

/** The end of the shebang, the comments that head the file, and directives such as "use client". */
function preambleEnd({ text, outline }: Document): number {
  const code = codeOnly(text, scan(text)).replace(/^\uFEFF?#!.*/, (line) => " ".repeat(line.length));
  const directives = /^(?:\s*"+[ \t]*(?:;|$))+/m.exec(code);
  if (directives?.index === 0) return lineEndAt(text, directives[0].length);
  const firstCode = code.search(/\S|$/);
  const first = Math.min(firstCode, outline.symbols[0]?.start ?? firstCode);
  const end = skipSpaceBack(text, first);
  const isApart = first === text.length || countLineBreaks(text.slice(end, first)) > 1;
  return Math.max(textStart(text), isApart ? end : headerEndOf(text));
}
