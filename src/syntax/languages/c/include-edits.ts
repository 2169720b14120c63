import type { Document } from "../../document.ts";
import { firstImportInsertion, lineInsertion, placeAmong } from "../../editing/lists.ts";
import type { ImportEntry, ImportRules, ImportStatement } from "../../editing/rules.ts";
import { countLineBreaks, lineEndAt, textStart } from "../../parsing/lines.ts";
import type { TextEdit } from "../../parsing/spans.ts";
import { type Directive, directivesIn, guardOf, includedBy, opensGroup } from "./parse/directives.ts";
import { plainCode } from "./parse/draft.ts";
import { scan } from "./scan.ts";

interface Layout {
  code: string;
  guard: ReturnType<typeof guardOf>;
  /** The directives under no condition but the guard. */
  unconditional: Directive[];
}

const SYSTEM = "system";

export function layoutOf({ text }: Document): Layout {
  const code = plainCode(text, scan(text));
  const directives = directivesIn(code);
  const guard = guardOf(code, directives);
  let depth = 0;
  const unconditional = directives.filter((each) => {
    if (!guard?.includes(each)) depth += Number(opensGroup(each)) - Number(each.name === "endif");
    return depth === 0;
  });
  return { code, guard, unconditional };
}

function entryOf(written: string): ImportEntry {
  return { module: written.slice(1, -1), ...(written.startsWith("<") && { form: SYSTEM }) };
}

/** An include under a condition is not listed: it neither provides a header for certain, nor is safe to remove. */
function statementsIn(doc: Document): ImportStatement[] {
  return layoutOf(doc).unconditional.flatMap((directive) => {
    const written = includedBy(doc.text, directive);
    const { start, end } = directive;
    return written ? { start, end, items: [{ start, end, ...entryOf(written) }] } : [];
  });
}

function add(doc: Document, { module, form }: ImportEntry): TextEdit[] {
  const { text, outline } = doc;
  const line = form === SYSTEM ? `#include <${module}>` : `#include "${module}"`;
  const firstCode = outline.symbols.find(({ body }) => body)?.start ?? text.length;
  const leading = statementsIn(doc).flatMap(({ start, items }) => (start < firstCode ? items : []));
  const last = leading.findLast((item) => item.form === form) ?? leading.at(-1);
  if (!last) return [firstImportInsertion(text, topOf(doc), line, 1)];
  const group = [last];
  for (const item of leading.slice(0, leading.indexOf(last)).reverse()) {
    if (item.form !== form || countLineBreaks(text.slice(item.end, group[0]?.start)) > 1) break;
    group.unshift(item);
  }
  // The first include is often there to be first: a configuration, or the file's own header.
  const place = Math.max(
    placeAmong(
      group.map((item) => item.module),
      module,
    ),
    Number(group[0] === leading[0]),
  );
  return [lineInsertion(text, group, last.form === form ? place : group.length, line)];
}

/** After the guard or `#pragma once`, or else after the comment that opens the file. */
function topOf(doc: Document): number {
  const { text, outline } = doc;
  const { code, guard, unconditional } = layoutOf(doc);
  const once = unconditional.find(({ start, end }) => /^#\s*pragma\s+once/.test(code.slice(start, end)));
  const limit = Math.min(code.search(/\S|$/), outline.symbols[0]?.start ?? text.length);
  const lead = guard?.[1] ?? once ?? scan(text).comments.findLast(({ end }) => end <= limit);
  return lead ? lineEndAt(text, lead.end) : textStart(text);
}

export const imports: ImportRules = {
  statementsIn,
  entriesOf(spec: string): ImportEntry[] {
    const written = spec.replace(/^#\s*include\s*/, "");
    if (/^(?:"[^"\n]+"|<[^>\n]+>)$/.test(written)) return [entryOf(written)];
    return /^[\w./+-]+$/.test(spec) ? [entryOf(spec.includes(".") ? `"${spec}"` : `<${spec}>`)] : [];
  },
  provides: (present, wanted) => present.module === wanted.module,
  add,
  drop: () => [],
  example: '#include <stdio.h> or #include "parser.h"',
};
