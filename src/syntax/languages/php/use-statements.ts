import type { ImportItem } from "../../editing/rules.ts";

const NAME = String.raw`[\p{L}\p{N}_\\]+`;
const STATEMENT = new RegExp(String.raw`^use\s+(?:(function|const)\s+)?(?:\\?(${NAME})\s*\{)?`, "iu");
const CLAUSE = new RegExp(String.raw`(?:\b(function|const)\s+)?(${NAME})(?:\s+as\s+(${NAME}))?`, "giu");

/** What a `use` statement without comments imports, each by its full name. */
export function itemsIn(statement: string): ImportItem[] {
  const [head, form, prefix = ""] = STATEMENT.exec(statement) ?? [];
  const rest = statement.slice(head?.length);
  if (!head || !/^\s*(?:,\s*)*\}?\s*[;?]?$/.test(rest.replace(CLAUSE, "").replace(/,\s*/g, ","))) return [];
  return [...rest.matchAll(CLAUSE)].map(({ 0: clause, 1: own = form, 2: name = "", 3: alias, index }) => ({
    module: (prefix + name).replace(/^\\/, ""),
    alias,
    form: own?.toLowerCase(),
    start: head.length + index,
    end: head.length + index + clause.length,
  }));
}
