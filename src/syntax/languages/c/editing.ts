import type { Document } from "../../document.ts";
import type { Anchor, EditRules, Placement } from "../../editing/rules.ts";
import type { OutlineSymbol } from "../../outline.ts";
import { lineEndAt, skipSpaceBack, withLineFeeds } from "../../parsing/lines.ts";
import { textIn } from "../../parsing/spans.ts";
import { imports, layoutOf } from "./include-edits.ts";
import { directivesIn } from "./parse/directives.ts";
import { plainCode } from "./parse/draft.ts";
import { scan } from "./scan.ts";
import { isHeader } from "./words.ts";

const TOKEN = /[\w.]+(?:(?<=\d[eEpP])[-+]\d+)?|"[ ]*"|->|::|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|\S/g;

/** What closes a header's `extern "C" {`, which new declarations belong before. */
const END_OF_LINKAGE = /#\s*if[^\n]*__cplusplus[^\n]*\s*\}\s*#\s*endif\s*$|\b\w*END_DECLS\s*$/;

export const editing: EditRules = {
  scan,
  meaningOf,
  defaults: { indent: "    ", topLevelGap: 1, memberGap: 1 },
  imports,
  anchorFor,
  newFileText: (path) => (isHeader(path) ? "#pragma once\n" : ""),
  refactoring: async () => (await import("./refactoring.ts")).refactoring,
};

/** A directive ends with its line, and its spaces may count, so it is taken as it is. */
function meaningOf(source: string): string {
  const found = scan(source);
  const code = plainCode(source, found);
  const directives = directivesIn(code).map((span) => withLineFeeds(textIn(source, span)));
  return JSON.stringify([code.match(TOKEN), found.strings.map((span) => textIn(source, span)), directives]);
}

/** A new member is public, as in every other language, so it follows the last member that is. */
function endOfPublic({ text, outline: { symbols } }: Document, holder: OutlineSymbol): Anchor | undefined {
  const code = plainCode(text, scan(text));
  const members = symbols.filter(({ parent }) => symbols[parent]?.qualifiedName === holder.qualifiedName);
  let isPublic = holder.kind !== "Class";
  let last: OutlineSymbol | undefined;
  for (const [at, member] of [...members, undefined].entries()) {
    const gap = code.slice(members[at - 1]?.end ?? holder.body?.start, member?.start ?? holder.end);
    for (const [, access] of gap.matchAll(/\b(public|protected|private)\s*:/g)) isPublic = access === "public";
    if (isPublic && member) last = member;
  }
  return last && !isPublic ? { start: last.start, end: last.end, where: "after" } : undefined;
}

/** The end of a header is before whatever closes it: its guard, and its `extern "C"`. */
function anchorFor(doc: Document, _source: string, placement: Placement | undefined): Anchor | undefined {
  if (placement) return placement.where === "into" ? endOfPublic(doc, placement.symbol) : undefined;
  const { code, guard } = layoutOf(doc);
  const limit = guard?.[2].start ?? code.length;
  const tailStart = Math.max(0, limit - 400);
  const closing = END_OF_LINKAGE.exec(code.slice(tailStart, limit));
  if (!guard && !closing) return undefined;
  const end = lineEndAt(doc.text, skipSpaceBack(doc.text, closing ? tailStart + closing.index : limit));
  const last = doc.outline.symbols.findLast(({ parent }) => parent < 0);
  // An anchor of several lines is followed by a blank one, as anything but a stack of prototypes should be.
  return { start: last?.end === end ? last.start : 0, end, where: "after" };
}
