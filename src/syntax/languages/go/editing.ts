import { CosmError } from "../../../model/errors.ts";
import type { Document } from "../../document.ts";
import { deletion } from "../../editing/remove.ts";
import type { Anchor, EditRules, Placement } from "../../editing/rules.ts";
import type { OutlineSymbol } from "../../outline.ts";
import { codeOnly } from "../../parsing/scan.ts";
import type { TextEdit } from "../../parsing/spans.ts";
import { groupOf } from "./groups.ts";
import { imports } from "./import-edits.ts";
import { meaningOf } from "./meaning.ts";
import { newFileText } from "./package-clause.ts";
import { scan } from "./scan.ts";

export const editing: EditRules = {
  scan,
  meaningOf,
  defaults: { indent: "\t", topLevelGap: 1, memberGap: 0 },
  imports,
  adapt,
  anchorFor,
  removalOf,
  newFileText,
  refactoring: async () => (await import("./refactoring.ts")).refactoring,
};

function leadingKeyword(source: string): RegExpExecArray | null {
  return /^(\s*)(const|var|type|func)\b[ \t]*/.exec(codeOnly(source, scan(source)));
}

/** Inside a group a spec has no keyword of its own. */
function adapt(doc: Document, symbol: OutlineSymbol, source: string): string {
  const lead = leadingKeyword(source);
  if (!lead || lead[2] !== groupOf(doc, symbol)?.keyword || source[lead[0].length] === "(") return source;
  return source.slice(0, lead[1]?.length) + source.slice(lead[0].length);
}

function anchorFor(doc: Document, source: string, placement: Placement | undefined): Anchor | undefined {
  if (!placement || !leadingKeyword(source)) return undefined;
  const { where, symbol } = placement;
  const { symbols } = doc.outline;
  // A whole declaration cannot stand in a type or a group. A method that is added into a type follows its others.
  const lastMethod = symbols.findLast(({ qualifiedName }) => qualifiedName.startsWith(`${symbol.name}.`));
  const near = where === "into" ? (lastMethod ?? symbol) : symbol;
  const outer = symbols[near.parent] ?? near;
  const { start, end } = groupOf(doc, outer) ?? outer;
  return { start, end, where: where === "before" ? "before" : "after" };
}

function removalOf(doc: Document, symbol: OutlineSymbol): TextEdit | undefined {
  const group = groupOf(doc, symbol);
  if (group?.specs.length === 1) return deletion(doc.text, group, editing);
  const shifted = group?.specs.find((spec) => spec.start > symbol.start && group.isPositional(spec));
  if (!shifted) return undefined;
  const message = `Removing ${symbol.name} would change the value of ${shifted.name}, which depends on its place`;
  throw new CosmError(
    "invalid",
    message,
    `Keep the place by naming it _ : cosm edit ${doc.path}#${symbol.qualifiedName}`,
  );
}
