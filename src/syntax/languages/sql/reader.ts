import type { DataTree } from "../../layers/data-language.ts";
import type { LayerFacts, LayerUse } from "../../layers/form.ts";
import type { Places } from "../../layers/places.ts";
import { type Defined, definitionsIn } from "../../layers/sql/definitions.ts";
import { isWord, type SqlToken, statementsOf } from "../../layers/sql/tokens.ts";
import type { Span } from "../../outline.ts";
import type { Declaration } from "../../parsing/build-outline.ts";

/** Where goose, dbmate and sql-migrate keep the way back. */
const WAY_BACK = /^--\s*(?:\+goose\s+down|migrate:down|\+migrate\s+down)\b/im;
const LONGEST_QUERY = 20_000;

export function read(text: string): DataTree {
  const comments: Span[] = [];
  const statements = statementsOf(text.slice(0, WAY_BACK.exec(text)?.index), comments);
  const declarations: Declaration[] = [];
  const declare = (defined: Defined): string => {
    const [last, declaration] = [declarations.at(-1), declarationOf(text, defined)];
    if (last && declaration.start < last.end) last.members?.push(declaration);
    else declarations.push({ ...declaration, owner: defined.table && nameOf(text, defined.table) });
    return "";
  };
  for (const statement of statements) definitionsIn(statement, declare);
  return { declarations, comments, facts: (places) => factsOf(statements, places) };
}

function nameOf(text: string, { kind, start, end }: SqlToken): string {
  return kind === "quoted" ? text.slice(start + 1, end - 1) : text.slice(start, end);
}

function declarationOf(text: string, { name, tokens, table }: Defined): Declaration {
  const span = { start: tokens[0]?.start ?? 0, end: tokens.at(-1)?.end ?? 0 };
  const kind = table ? "Column" : "Table";
  const nameStart = name.start + Number(name.kind === "quoted");
  return { ...span, name: nameOf(text, name), nameStart, kind, signature: [span], members: [] };
}

function factsOf(statements: readonly SqlToken[][], places: Places): Partial<LayerFacts> {
  const schema = statements.flatMap((statement) => definitionsIn(statement, ({ name }) => places.placeAt(name.start)));
  // A file of seed data would otherwise repeat itself in its facts.
  const seeds = new Set<string>();
  const uses = statements.flatMap((statement): LayerUse[] => {
    const isView = statement.slice(0, 5).some((token) => isWord(token, /^view$/));
    const from = isView ? statement.findIndex((token) => isWord(token, /^as$/)) + 1 : 0;
    const first = statement[from];
    if (!first || !isWord(first, /^(?:select|with|insert|update|delete)$/)) return [];
    const rows = first.text === "insert" ? statement.findIndex((token) => isWord(token, /^values$/)) : -1;
    const isSeed = rows > 0 && statement.slice(rows + 1).every(holdsOnlyValues);
    const end = (isSeed ? statement[rows]?.start : statement.at(-1)?.end) ?? 0;
    const sql = places.text.slice(first.start, end).replace(/\r\n?/g, "\n");
    if (sql.length > LONGEST_QUERY || (isSeed && seeds.has(sql))) return [];
    if (isSeed) seeds.add(sql);
    return [{ ...places.positionOf(first.start), type: "query", sql: [sql], isSure: true }];
  });
  return { schema, uses };
}

function holdsOnlyValues({ kind, items }: SqlToken): boolean {
  return kind !== "word" && !items.some((item) => isWord(item.items[0], /^select$/));
}
