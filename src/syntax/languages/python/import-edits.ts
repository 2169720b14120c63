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
import { countLineBreaks, lineEndAt, lineStartAt, skipSpace, skipSpaceBack, textStart } from "../../parsing/lines.ts";
import { codeOnly } from "../../parsing/scan.ts";
import { spanAt, type TextEdit, textIn } from "../../parsing/spans.ts";
import { headerEndOf } from "./declarations.ts";
import { isDocString, scan } from "./scan.ts";

const STATEMENT = /^(?:from\s*([\p{ID_Continue}.]+)\s+)?import\b/u;
const TYPE_GUARD = /^if\s+(?:\w+\.)?TYPE_CHECKING\s*:$/;
const ITEM = /([\p{ID_Continue}.]+|\*)(?:\s+as\s+(\p{ID_Continue}+))?/gu;

export const imports: ImportRules = {
  example: "from os import path",
  statementsIn,
  entriesOf(spec: string): ImportEntry[] {
    const source = /^(?:from|import)\b/.test(spec) ? spec : `import ${spec}`;
    const { lines, problem } = scan(source);
    const isImport = (code: string): boolean =>
      STATEMENT.test(code) && /^\s*\(?\s*x(?:\s*,\s*x)*[\s,]*\)?$/.test(code.replace(STATEMENT, "").replace(ITEM, "x"));
    if (problem || !lines.every(({ code }) => isImport(code))) return [];
    return lines.flatMap(({ code }) => itemsIn(code, 0));
  },
  provides: (present, wanted) => isSameImport(present, wanted) && (!present.form || present.form === wanted.form),
  add,
  drop: ({ text }, { items }, item) => listDeletion(text, items, item),
};

function statementsIn(doc: Document): ImportStatement[] {
  return [...topLevelStatements(doc), ...typeOnlyStatements(doc.text)];
}

function topLevelStatements({ text, outline }: Document): ImportStatement[] {
  return outline.imports.map((span) => ({ ...span, items: itemsIn(textIn(text, span), span.start) }));
}

/** Every import that has a line to itself, however deep. */
export function everyStatementIn({ text }: Document): ImportStatement[] {
  const typeOnly = new Map(typeOnlyStatements(text).map((statement) => [statement.start, statement]));
  const lines = scan(text).lines.filter(({ code }) => STATEMENT.test(code) && !code.includes(";"));
  return lines.map(({ start, end, code }) => typeOnly.get(start) ?? { start, end, items: itemsIn(code, start) });
}

/** The imports directly under a top-level `if TYPE_CHECKING:`. Their form is "type". */
function typeOnlyStatements(text: string): ImportStatement[] {
  if (!text.includes("TYPE_CHECKING")) return [];
  const statements: ImportStatement[] = [];
  let isGuarded = false;
  for (const { start, end, indent, code } of scan(text).lines) {
    if (indent === "" || code.endsWith(":")) isGuarded = indent === "" && TYPE_GUARD.test(code);
    else if (isGuarded && STATEMENT.test(code)) {
      statements.push({ start, end, items: itemsIn(code, start).map((item) => ({ ...item, form: "type" })) });
    }
  }
  return statements;
}

function addTypeOnly(doc: Document, entry: ImportEntry): TextEdit[] {
  const { text } = doc;
  const guarded = typeOnlyStatements(text);
  if (guarded.length > 0) return [lineInsertion(text, guarded, guarded.length, statementText(entry))];
  const block = `if TYPE_CHECKING:\n    ${statementText(entry)}`;
  const leading = leadingStatements(doc);
  const hasFlag = leading.some(({ items }) => items.some(({ name, alias }) => (alias ?? name) === "TYPE_CHECKING"));
  const addition = hasFlag ? block : `from typing import TYPE_CHECKING\n\n${block}`;
  const last = leading.at(-1);
  if (last) return [insertion(lineEndAt(text, last.end), `\n\n${addition}`)];
  return [firstImportInsertion(text, preambleEnd(text), addition, 2)];
}

/** What one import statement brings in. */
function itemsIn(source: string, offset: number): ImportItem[] {
  const code = codeOnly(source, scan(source)).replaceAll("\\", " ");
  const [head = "", from] = STATEMENT.exec(code) ?? [];
  return [...code.slice(head.length).matchAll(ITEM)].map(({ 0: item, 1: name = "", 2: alias, index }) => {
    const start = offset + head.length + index;
    return { start, end: start + item.length, alias, ...(from ? { module: from, name } : { module: name }) };
  });
}

function itemText({ module, name, alias }: ImportEntry): string {
  return (name ?? module) + (alias ? ` as ${alias}` : "");
}

export function statementText(entry: ImportEntry): string {
  return `${entry.name ? `from ${entry.module} ` : ""}import ${itemText(entry)}`;
}

function add(doc: Document, entry: ImportEntry): TextEdit[] {
  if (entry.form === "type") return addTypeOnly(doc, entry);
  const { text } = doc;
  const statements = leadingStatements(doc);
  const joinable = (item: ImportEntry): boolean => item.name !== undefined && item.name !== "*";
  const list = statements.find(({ items }) => items.every((item) => item.module === entry.module && joinable(item)));
  if (list && joinable(entry)) return listInsertion(text, list.items, itemText(entry));
  const line = statementText(entry);
  const [first, last] = [statements[0], statements.at(-1)];
  if (!first || !last) {
    const offset = preambleEnd(text);
    const next = skipSpace(text, offset);
    const isDefinitionNext = doc.outline.symbols.some(
      ({ start, kind }) => start === next && /Function|Class/.test(kind),
    );
    return [firstImportInsertion(text, offset, line, isDefinitionNext ? 2 : 1)];
  }
  const run = runFor(text, statements, entry);
  if (run) {
    const keys = run.map(({ items }) => sortKey(items[0] ?? entry));
    return [lineInsertion(text, run, placeAmong(keys, sortKey(entry)), line)];
  }
  const later = statements.find(({ items }) => sectionOf(items[0] ?? entry) > sectionOf(entry));
  if (later) return [insertion(lineStartAt(text, later.start), `${line}\n\n`)];
  return [insertion(lineEndAt(text, last.end), `\n\n${line}`)];
}

/** The imports above the first definition. One further down may come too late for the code that needs it. */
function leadingStatements(doc: Document): ImportStatement[] {
  const limit = doc.outline.symbols.find(({ name }) => !name.startsWith("__"))?.start ?? doc.text.length;
  return topLevelStatements(doc).filter(({ start }) => start < limit);
}

/** `__future__`, then absolute, then relative. */
function sectionOf({ module }: ImportEntry): number {
  return module === "__future__" ? 0 : 1 + Number(module.startsWith("."));
}

function sortKey({ module, name }: ImportEntry): string {
  return `${name === undefined ? 0 : 1}${module}`;
}

/** Of the runs of lines in the entry's section: one that imports the same package, else the likeliest. */
function runFor(
  text: string,
  statements: readonly ImportStatement[],
  entry: ImportEntry,
): ImportStatement[] | undefined {
  const runs: ImportStatement[][] = [];
  for (const statement of statements) {
    if (sectionOf(statement.items[0] ?? entry) !== sectionOf(entry)) continue;
    const run = runs.at(-1);
    if (run && countLineBreaks(text.slice(run.at(-1)?.end, statement.start)) < 2) run.push(statement);
    else runs.push([statement]);
  }
  const packageOf = ({ module }: ImportEntry): string | undefined => module.split(".")[0];
  const related = runs.find((run) =>
    run.some(({ items }) => items.some((item) => packageOf(item) === packageOf(entry))),
  );
  return related ?? runs[0];
}

/** The end of the shebang, the comments that head the file, and its docstring. */
function preambleEnd(text: string): number {
  const { lines, comments } = scan(text);
  const [first] = lines;
  if (first && isDocString(first)) return lineEndAt(text, first.end);
  // Comments directly above the first statement are about that statement.
  let start = first?.start ?? text.length;
  for (;;) {
    const end = skipSpaceBack(text, start);
    const comment = spanAt(comments, end - 1);
    if (!comment) return textStart(text);
    if (!first || end <= headerEndOf(text) || countLineBreaks(text.slice(end, start)) > 1) return comment.end;
    start = comment.start;
  }
}
