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
import type { Span } from "../../outline.ts";
import { endsLine, lineEndAt, skipSpaceBack, startsLine, textStart } from "../../parsing/lines.ts";
import { bracketPairs, codeOnly } from "../../parsing/scan.ts";
import { type TextEdit, textIn } from "../../parsing/spans.ts";
import { scan } from "./scan.ts";

/** A part of a `use` tree: a list in braces, or else one import. */
interface Branch extends Span {
  path: string[];
  alias?: string;
  parent?: Branch;
  branches?: Branch[];
}

interface Statement extends ImportStatement {
  /** Its attributes and visibility; "" for a plain import. */
  form: string;
  tree: Branch[];
}

const LEAD = /^((?:#\[[\s\S]*?\]\s*)*(?:pub\b\s*(?:\([^)]*\))?\s*)?)use\b/;
const SPEC = /^[\p{ID_Continue}#]*(?:\s*(?:::|[{},*]|\bas\s)\s*[\p{ID_Continue}#]*)*\s*;?$/u;

export const imports: ImportRules = {
  example: "use std::fmt::Display;",
  statementsIn,
  entriesOf(spec: string): ImportEntry[] {
    const source = LEAD.test(spec) ? spec : `use ${spec}`;
    const isSound = SPEC.test(source.replace(LEAD, "").trim());
    return isSound ? statementOf(source, 0).items : [];
  },
  provides: (present, wanted) => isSameImport(present, wanted) && (!wanted.form || present.form === wanted.form),
  add,
  drop({ text }: Document, statement: ImportStatement, item: ImportItem): TextEdit[] {
    const { tree } = statementOf(textIn(text, statement), statement.start);
    let doomed = tree.find(({ start, branches }) => start === item.start && !branches);
    while (doomed?.parent?.branches?.length === 1) doomed = doomed.parent;
    return doomed ? listDeletion(text, doomed.parent?.branches ?? [], doomed) : [];
  },
};

function statementsIn({ text, outline }: Document): Statement[] {
  return outline.imports.map((span) => statementOf(textIn(text, span), span.start));
}

function statementOf(source: string, offset: number): Statement {
  const code = codeOnly(source, scan(source));
  const [lead = "", prefix = ""] = LEAD.exec(code) ?? [];
  const form = source.slice(0, prefix.length).replace(/\r\n?/g, "\n");
  const tree = treeOf(code.slice(lead.length), offset + lead.length);
  const items = tree.flatMap(({ start, end, path, alias, branches }) => {
    const names = path.length > 1 && path.at(-1) === "self" ? path.slice(0, -1) : path;
    const name = names.length > 1 ? names.at(-1) : undefined;
    return branches ? [] : { start, end, module: (name ? names.slice(0, -1) : names).join("::"), name, alias, form };
  });
  return { start: offset, end: offset + source.length, items, form, tree };
}

/** Every branch, a list before what it holds. */
function treeOf(code: string, offset: number): Branch[] {
  const tree: Branch[] = [];
  let parent: Branch | undefined;
  for (const { 0: found, index } of code.matchAll(/\}|[^\s,;{}][^,;{}]*\{?|\{/g)) {
    const start = offset + index;
    if (found === "}") {
      if (parent) parent.end = start + 1;
      parent = parent?.parent;
      continue;
    }
    const [written = "", alias] = found.trim().split(/\s+as\s+/);
    const own = written.replace(/\s|(?:::\s*)?\{/g, "");
    const path = [...(parent?.path ?? []), ...(own === "" ? [] : own.split("::"))];
    const branch: Branch = { start, end: start + found.trimEnd().length, path, alias, parent };
    parent?.branches?.push(branch);
    tree.push(branch);
    if (found.endsWith("{")) parent = Object.assign(branch, { branches: [] });
  }
  return tree;
}

/** The standard library, other crates and the crate's own modules are usually kept apart, in this order. */
function groupOf({ module }: ImportEntry): number {
  return /^(?:std|core|alloc)\b/.test(module) ? 0 : /^(?:crate|self|super)\b/.test(module) ? 2 : 1;
}

function add(doc: Document, entry: ImportEntry): TextEdit[] {
  const { text } = doc;
  const { module, name, alias, form = "" } = entry;
  const renaming = alias ? ` as ${alias}` : "";
  const all = statementsIn(doc);
  const alike = all.filter((statement) => statement.form === form);
  const list = alike
    .flatMap(({ tree }) => tree)
    .find(({ path, branches }) => branches?.length && path.join("::") === module)?.branches;
  if (list && name) return listInsertion(text, list, name + renaming);

  const line = `${form}use ${module}${name ? `::${name}` : ""}${renaming};`;
  const isAlone = ({ start, end }: Span): boolean => startsLine(text, start) && endsLine(text, end);
  const group = alike.filter((each) => isAlone(each) && each.items[0] && groupOf(each.items[0]) === groupOf(entry));
  if (group.length > 0) {
    const lines = group.map((each) => textIn(text, each));
    const index = placeAmong(lines, line);
    // A doc comment belongs to the line below it.
    const isDocumented = /^\s*\/\/\//m.test(text.slice(0, group[0]?.start));
    return [lineInsertion(text, group, isDocumented ? Math.max(1, index) : index, line)];
  }
  const last = all.at(-1);
  if (!last) return [firstImportInsertion(text, headerEnd(text), line, 1)];
  const isLineFree = /^\s*(?:$|\/\/)/.test(text.slice(last.end, lineEndAt(text, last.end)));
  return [isLineFree ? insertion(lineEndAt(text, last.end), `\n${line}`) : insertion(last.end, ` ${line}`)];
}

/** The end of what must open the file: its own documentation and attributes, and comments set apart from the code. */
function headerEnd(text: string): number {
  const found = scan(text);
  const code = codeOnly(text, found);
  const pairs = bracketPairs(code);
  let end = textStart(text);
  const inner = /\s*#!(?:\[|\/.*)/y;
  for (inner.lastIndex = end; inner.test(code); inner.lastIndex = end) {
    end = (pairs.get(inner.lastIndex - 1) ?? inner.lastIndex - 1) + 1;
  }
  const codeStart = end + Math.max(0, `${code.slice(end)}.`.search(/\S/));
  const last = found.comments.findLast((comment) => {
    const isApart = /^[ \t]*(?:\r\n|\r(?!\n)|\n)[ \t]*[\r\n]/.test(text.slice(comment.end, codeStart));
    const mark = textIn(text, comment).charAt(2);
    return comment.start < codeStart && (mark === "!" || (isApart && mark !== "/"));
  });
  return Math.max(end, skipSpaceBack(text, last?.end ?? 0));
}
