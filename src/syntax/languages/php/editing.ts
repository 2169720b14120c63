import { CosmError } from "../../../model/errors.ts";
import { afterLastSymbol, editRulesOf, type ImportSyntax } from "../../classes/editing.ts";
import type { Document } from "../../document.ts";
import type { Anchor, EditRules, Placement } from "../../editing/rules.ts";
import { lineEndAt, skipSpaceBack } from "../../parsing/lines.ts";
import { codeOnly } from "../../parsing/scan.ts";
import { markupIn, scan } from "./scan.ts";
import { itemsIn } from "./use-statements.ts";

export const NAMESPACE = /(?<![$>:\\])\bnamespace\s+([^\s;{]+)\s*[;{]/g;

function noCode({ path }: Document): CosmError {
  return new CosmError(
    "invalid",
    `${path} has no place for PHP code`,
    "Edit the file, then record it with cosm commit.",
  );
}

const imports: ImportSyntax = {
  itemsIn,
  keyword: /^use\s/,
  write: ({ module, alias, form }) => `use ${form ? `${form} ` : ""}${module}${alias ? ` as ${alias}` : ""};`,
  firstPlace: (doc, code) => {
    const [head] = markupIn(doc.text, scan(doc.text));
    if (head?.start !== 0 || !/<\?php$/i.test(doc.text.slice(0, head.end))) throw noCode(doc);
    const header = /^(?:\s*(?:declare\s*\([^)]*\)\s*;|namespace\b[^;{]*[;{]))*/.exec(code.slice(head.end));
    const end = head.end + (header?.[0].length ?? 0);
    const lineEnd = lineEndAt(code, end);
    return code.slice(end, lineEnd).trim() === "" ? lineEnd : end;
  },
  example: String.raw`use App\Models\User;`,
};

/** The end of a file may be outside its tags, or outside its namespace's braces. */
function anchorFor(doc: Document, _source: string, placement: Placement | undefined): Anchor | undefined {
  if (placement) return undefined;
  const { text } = doc;
  const scanned = scan(text);
  const markup = markupIn(text, scanned);
  const last = markup.at(-1);
  if (!last && text.trim() === "") throw noCode(doc);
  const endsInMarkup = last?.end === text.length && !/<\?php$/i.test(text);
  const isInBraces = /\bnamespace\b[^;{()]*\{/.test(codeOnly(text, scanned));
  if (!endsInMarkup && !isInBraces) return undefined;
  const anchor = afterLastSymbol(doc);
  if (anchor && (isInBraces || /^\s*/.exec(text.slice(anchor.start))?.[0] === "")) return anchor;
  const end = skipSpaceBack(text, last?.start ?? 0);
  if (isInBraces || !/[;}]/.test(text.charAt(end - 1))) throw noCode(doc);
  return { start: end, end, where: "after" };
}

export const editing: EditRules = {
  ...editRulesOf(scan, imports),
  anchorFor,
  newFileText: (_path, sibling) => {
    const [declared] = sibling ? codeOnly(sibling.text, scan(sibling.text)).matchAll(NAMESPACE) : [];
    return declared ? `<?php\n\nnamespace ${declared[1]};\n` : "<?php\n";
  },
  refactoring: async () => (await import("./refactoring.ts")).refactoring,
};
