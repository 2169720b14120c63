import type { Document } from "../../document.ts";
import { isSameImport } from "../../editing/imports.ts";
import { firstImportInsertion, insertion, lineInsertion, placeAmong } from "../../editing/lists.ts";
import { lineDeletion } from "../../editing/remove.ts";
import type { ImportEntry, ImportItem, ImportRules, ImportStatement } from "../../editing/rules.ts";
import { countLineBreaks, lineEndAt, lineStartAt, startsLine, textStart } from "../../parsing/lines.ts";
import { codeOnly } from "../../parsing/scan.ts";
import { type TextEdit, textIn } from "../../parsing/spans.ts";
import { packageClauseOf } from "./package-clause.ts";
import { scan } from "./scan.ts";

export const imports: ImportRules = {
  example: 'import "fmt"',
  statementsIn,
  entriesOf(spec: string): ImportEntry[] {
    if (/^[\w.~/-]+$/.test(spec) && spec !== "import") return [{ module: spec }];
    const isImport = /^(?:import\b)?[\s(]*(?:(?:\w+|\.)?\s*"+[\s;]*)+\)?;?$/.test(codeOnly(spec, scan(spec)));
    return isImport ? itemsIn(spec, 0) : [];
  },
  provides: isSameImport,
  add,
  drop({ text }: Document, _statement: ImportStatement, item: ImportItem): TextEdit[] {
    const rest = text.slice(item.end, lineEndAt(text, item.end));
    if (startsLine(text, item.start) && /^\s*(?:$|\/\/)/.test(rest)) return [lineDeletion(text, item)];
    return [{ start: item.start, end: item.end + (/^\s*;\s*/.exec(rest)?.[0].length ?? 0), text: "" }];
  },
};

function statementsIn({ text, outline }: Document): ImportStatement[] {
  return outline.imports.map((span) => ({ ...span, items: itemsIn(textIn(text, span), span.start) }));
}

function itemsIn(source: string, offset: number): ImportItem[] {
  const code = codeOnly(source, scan(source)).replace(/^import\b/, "      ");
  return [...code.matchAll(/(?:(\p{ID_Continue}+|\.)[ \t]*)?("+)/gu)].map((match) => {
    const end = match.index + match[0].length;
    const module = source.slice(end - (match[2]?.length ?? 0) + 1, end - 1);
    return { start: offset + match.index, end: offset + end, module, alias: match[1] };
  });
}

function written({ module, alias }: ImportEntry): string {
  return alias ? `${alias} "${module}"` : `"${module}"`;
}

function isStandard({ module }: ImportEntry): boolean {
  return !/^[^/]*\./.test(module);
}

function add(doc: Document, entry: ImportEntry): TextEdit[] {
  const { text } = doc;
  const all = statementsIn(doc);
  // The comment above `import "C"` is C code, and the statement must stay alone under it.
  const statements = all.filter(({ items }) => items.every(({ module }) => module !== "C"));
  const group = statements.find(
    ({ items, end }) =>
      items.length > 0 && startsLine(text, end - 1) && items.every(({ start }) => startsLine(text, start)),
  );
  if (group) return [intoGroup(text, group.items, entry)];
  const [only] = statements;
  if (only && statements.length === 1 && !/\/[/*]/.test(text.slice(only.start, lineEndAt(text, only.end)))) {
    const entries = [...only.items, entry].sort((left, right) => (left.module < right.module ? -1 : 1));
    const runs = [entries.filter(isStandard), entries.filter((each) => !isStandard(each))];
    const lines = runs.filter((run) => run.length > 0).map((run) => run.map((each) => `\t${written(each)}\n`).join(""));
    return [{ start: only.start, end: only.end, text: `import (\n${lines.join("\n")})` }];
  }
  const statement = `import ${written(entry)}`;
  const last = all.at(-1);
  const end = last?.end ?? packageClauseOf(text)?.end;
  if (end === undefined) return [firstImportInsertion(text, textStart(text), statement, 1)];
  if (!/^\s*(?:$|\/\/)/.test(text.slice(end, lineEndAt(text, end)))) return [insertion(end, `; ${statement}`)];
  if (last) return [insertion(lineEndAt(text, end), `\n${statement}`)];
  return [firstImportInsertion(text, lineEndAt(text, end), statement, 1)];
}

/** Joins the run of lines whose paths are most like the new one's, or starts a run as goimports would. */
function intoGroup(text: string, items: readonly ImportItem[], entry: ImportEntry): TextEdit {
  const runs: ImportItem[][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    const between = text.slice(run?.at(-1)?.end ?? item.start, item.start);
    if (run && countLineBreaks(between.replace(/^[ \t]*\/\/.*\r?\n/gm, "")) < 2) run.push(item);
    else runs.push([item]);
  }
  const likeness = (run: ImportItem[]): number => Math.max(...run.map((item) => likenessOf(item, entry)));
  const [best] = runs.filter((run) => likeness(run) > 0).sort((left, right) => likeness(right) - likeness(left));
  if (best) {
    const modules = best.map(({ module }) => module);
    return lineInsertion(text, best, placeAmong(modules, entry.module), written(entry));
  }
  if (isStandard(entry)) return insertion(lineStartAt(text, items[0]?.start ?? 0), `\t${written(entry)}\n\n`);
  return insertion(lineEndAt(text, items.at(-1)?.end ?? 0), `\n\n\t${written(entry)}`);
}

function likenessOf(item: ImportEntry, entry: ImportEntry): number {
  if (isStandard(item) !== isStandard(entry)) return 0;
  const [left, right] = [item.module.split("/"), entry.module.split("/")];
  const differing = left.findIndex((part, index) => part !== right[index]);
  return 1 + (differing < 0 ? left.length : differing);
}
