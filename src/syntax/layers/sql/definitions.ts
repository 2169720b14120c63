// What a statement does to a schema.
import type { SchemaStep } from "../form.ts";
import { isName, isWord, lastPartAt, type SqlToken, splitList } from "./tokens.ts";

/** Something that a statement makes, with the tokens that spell it out. */
export interface Defined {
  name: SqlToken;
  tokens: readonly SqlToken[];
  /** For a column. */
  table?: SqlToken;
}

/** Gives the place that stands for it. A table is asked about before its columns. */
type PlaceOf = (defined: Defined) => string;

const MODIFIER = /^(?:or|replace|alter|temp|temporary|global|local|unlogged|virtual|materialized|foreign|external)$/;
const CONSTRAINT = /^(?:constraint|primary|foreign|unique|check|exclude|fulltext|spatial|like|partition)$/;
const NOISE = /^(?:if|not|exists|only|column)$/;

function skip(tokens: readonly SqlToken[], from: number, pattern: RegExp): number {
  let at = from;
  while (isWord(tokens[at], pattern)) at++;
  return at;
}

export function definitionsIn(statement: readonly SqlToken[], placeOf: PlaceOf): SchemaStep[] {
  const verb = statement[0]?.text;
  const noun = skip(statement, 1, MODIFIER);
  if (!isWord(statement[noun], /^(?:table|view)$/)) return [];
  const first = skip(statement, noun + 1, NOISE);
  const at = lastPartAt(statement, first);
  const name = statement[at];
  if (!isName(name)) return [];
  const rest = statement.slice(at + 1);
  if (verb === "create") return [created(statement, name, rest, placeOf)];
  if (verb === "alter") return splitList(rest).flatMap((clause) => altered(name, clause, placeOf));
  if (verb === "rename") return altered(name, [...statement.slice(0, 1), ...rest], placeOf);
  if (verb !== "drop") return [];
  return splitList(statement.slice(first)).map((item) => ({
    op: "drop",
    table: item[lastPartAt(item, 0)]?.text ?? "",
  }));
}

/** `KEY by_name (name)` is an index, and `key varchar(20)` a column. */
function isColumn([first, second, third]: readonly SqlToken[]): boolean {
  if (!isName(first) || isWord(first, CONSTRAINT)) return false;
  const list = second?.kind === "group" ? second : third;
  return !isWord(first, /^(?:key|index)$/) || !isName(list?.items[0]);
}

function created(tokens: readonly SqlToken[], table: SqlToken, rest: SqlToken[], placeOf: PlaceOf): SchemaStep {
  const place = placeOf({ name: table, tokens });
  const items = rest[0]?.kind === "group" ? splitList(rest[0].items) : [];
  const columns = items.filter(isColumn).map((item): [string, string] => {
    const name = item[0] as SqlToken;
    return [name.text, placeOf({ name, tokens: item, table })];
  });
  const borrows = [...rest, ...items.map(([first]) => first)].some(
    (token) => token?.kind === "hole" || isWord(token, /^(?:like|inherits)$/),
  );
  return { op: "create", table: table.text, place, columns, isOpen: borrows || columns.length === 0 };
}

function altered(table: SqlToken, clause: SqlToken[], placeOf: PlaceOf): SchemaStep[] {
  const verb = clause[0]?.text;
  const rest = clause.slice(skip(clause, 1, NOISE));
  const [first, second] = rest;
  const placeFor = (name: SqlToken, tokens = clause): string => placeOf({ name, tokens, table });
  const added = (item: SqlToken[], tokens: SqlToken[]): SchemaStep[] =>
    item[0] && isColumn(item)
      ? [{ op: "add-column", table: table.text, column: item[0].text, place: placeFor(item[0], tokens) }]
      : [];
  if (verb === "add")
    return first?.kind === "group" ? splitList(first.items).flatMap((item) => added(item, item)) : added(rest, clause);
  if (!first || !isColumn(rest)) return [];
  if (verb === "drop") {
    const isIndex = isWord(first, /^(?:key|index)$/) && isName(second);
    return isIndex ? [] : [{ op: "drop-column", table: table.text, column: first.text }];
  }
  if (verb === "rename" && isWord(first, /^(?:to|as)$/)) {
    const name = rest[lastPartAt(rest, 1)];
    return name ? [{ op: "rename", table: table.text, to: name.text, place: placeOf({ name, tokens: clause }) }] : [];
  }
  const to = verb === "change" ? second : verb === "rename" && second?.text === "to" ? rest[2] : undefined;
  return to ? [{ op: "rename-column", table: table.text, column: first.text, to: to.text, place: placeFor(to) }] : [];
}
