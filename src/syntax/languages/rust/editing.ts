import { CosmError } from "../../../model/errors.ts";
import type { Document } from "../../document.ts";
import type { Anchor, EditRules, Placement } from "../../editing/rules.ts";
import type { OutlineSymbol } from "../../outline.ts";
import { codeOnly } from "../../parsing/scan.ts";
import { imports } from "./import-edits.ts";
import { meaningOf } from "./meaning.ts";
import { scan } from "./scan.ts";

export const editing: EditRules = {
  scan,
  meaningOf,
  defaults: { indent: "    ", topLevelGap: 1, memberGap: 1 },
  imports,
  anchorFor,
  refactoring: async () => (await import("./refactoring.ts")).refactoring,
};

function anchorFor(doc: Document, source: string, placement: Placement | undefined): Anchor | undefined {
  const keyword = /\b(?:fn|const(?!\s+(?:fn|unsafe))|impl)\b/.exec(codeOnly(source, scan(source)))?.[0];
  if (!placement) return undefined;
  const { where, symbol } = placement;
  const holder = doc.outline.symbols[symbol.parent];
  if (keyword === "impl" && holder?.name.startsWith("impl ")) {
    return { start: holder.start, end: holder.end, where: where === "before" ? "before" : "after" };
  }
  if (where !== "into" || !keyword || (symbol.kind !== "Struct" && symbol.kind !== "Enum")) return undefined;
  const { start, end } = keyword === "impl" ? symbol : lastMemberOf(doc, symbol);
  return { start, end, where: "after" };
}

/** A method that is added into a type follows the others of its first `impl` block. */
function lastMemberOf({ path, outline: { symbols } }: Document, type: OutlineSymbol): OutlineSymbol {
  const name = `impl ${type.name}`;
  const block = symbols.findIndex((symbol) => symbol.name === name && symbol.parent === type.parent);
  const last = symbols.findLast(({ parent }) => block >= 0 && parent === block);
  if (last) return last;
  const hint =
    block < 0
      ? `Give the whole block: ${name} { … }`
      : `Add it into the block itself: cosm add --into "${path}#${symbols[block]?.qualifiedName}"`;
  throw new CosmError("invalid", `${type.qualifiedName} has no \`impl\` block with members in ${path}`, hint);
}
