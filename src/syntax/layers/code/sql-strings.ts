// The strings of a program that are SQL: queries, and statements that make or change tables.
import type { LayerFacts, SchemaStep, Text } from "../form.ts";
import { definitionsIn } from "../sql/definitions.ts";
import { statementsOf } from "../sql/tokens.ts";
import { callAt, expressionFrom, isMark, literalOf, optionOf } from "./phrases.ts";
import type { Source } from "./source.ts";
import { sketchOf, textOf } from "./texts.ts";
import type { Token } from "./tokens.ts";

const FIRST_WORD = /^(?:\s|\(|--.*\n)*(select|insert|replace|merge|update|delete|with|truncate|create|alter|drop)\s/i;
const QUERY = /\bselect\b[\s\S]+\bfrom\s|\binto\s|\bupdate\s[\s\S]+\bset\s|\bdelete\s+from\s|^\s*truncate\s+table\s/i;
const RUNS_SQL = /exec|query|prepare|sql|^raw|^fetch(?:row|val|one|all)?$/i;
const ONLY_IN_SQL = /\bselect\s+(?:\*|count\()|\bwhere\s+[\w.]+\s*=|\bvalues\s*\(|\bset\s+\w+\s*=/i;
const MAPS_TABLE = /^(?:create_?table|(?:pg|mysql|sqlite)Table|Table)$/i;

export function readSqlStrings(source: Source, facts: LayerFacts): void {
  let readUpTo = 0;
  for (const token of source.tokens) {
    if (token.kind === "word") facts.schema.push(...mappedTable(source, token));
    const [lead] = token.parts ?? [];
    const word = typeof lead === "string" && token.start >= readUpTo ? FIRST_WORD.exec(lead)?.[1] : undefined;
    // A sentence starts with a capital, and a docstring stands alone.
    if (!word || /^[A-Z][a-z]/.test(word) || isDocString(token) || isOfEntities(token)) continue;
    const { tokens, text } = wholeString(source, token);
    readUpTo = tokens.at(-1)?.end ?? token.end;
    const sketch = sketchOf(text);
    const position = source.positionOf(token.start);
    if (/\b(?:create|alter)\s/i.test(sketch)) facts.schema.push(...schemaSteps(sketch, position.place));
    if (!/^(?:create|alter|drop)$/i.test(word) && QUERY.test(sketch)) {
      const isRun = RUNS_SQL.test(callAt(token.parent)?.name.text ?? token.previous?.text ?? "");
      const isSure = isRun || /^[A-Z]/.test(word) || ONLY_IN_SQL.test(sketch);
      facts.uses.push({ ...position, type: "query", sql: text, isSure });
    }
  }
}

/** JPQL and its like read as SQL, and name classes and fields instead of tables and columns. */
function isOfEntities({ parent }: Token): boolean {
  const call = callAt(parent);
  if (!call || optionOf(call.args, /^nativeQuery$/)?.[0]?.text === "true") return false;
  const { text, previous } = call.name;
  const isAnnotation = isMark(previous, "@") && /^(?:Named)?Query$/.test(text);
  return isAnnotation || text === "createQuery";
}

function isDocString({ text, startsLine, previous, parent }: Token): boolean {
  return text.length >= 3 && startsLine && parent?.text === "" && (!previous || isMark(previous, ":"));
}

/** The string with all that is joined to it or formatted into it. */
function wholeString(source: Source, first: Token): { tokens: Token[]; text: Text } {
  const call = first.previous ? undefined : callAt(first.parent);
  const isFormat = call && /printf$|^format$/i.test(call.name.text);
  const tokens = expressionFrom(first);
  const built = textOf(source, isFormat ? [call.name, call.group] : tokens);
  const text = typeof built[0] === "string" ? built : [...textOf(source, [first]), " ", null];
  const holder = isMark(first.previous, "=", ":=") ? first.previous?.previous?.text.replace(/\W/g, "") : undefined;
  const after = source.text.slice(first.end, first.end + 2000);
  const growsLater = holder && new RegExp(`\\b${holder}\\s*(?:[+.]=|=\\s*${holder}\\b)`).test(after);
  return { tokens, text: growsLater ? [...text, " ", null] : text };
}

/** Code also drops tables to start afresh or to go back, so only what adds to a schema is taken from it. */
function schemaSteps(sql: string, place: string): SchemaStep[] {
  if (/(?:^|\.)(?:down|downgrade)$/i.test(place)) return [];
  return statementsOf(sql)
    .flatMap((statement) => definitionsIn(statement, () => place))
    .filter(({ op }) => op !== "drop");
}

/** A table that a mapper or a migration tool makes. Its columns are not known. */
function mappedTable(source: Source, word: Token): SchemaStep[] {
  const isSetting = /^(?:__tablename__|db_table)$/.test(word.text) && isMark(word.next, "=");
  const isCall = MAPS_TABLE.test(word.text) || (word.text === "create" && word.previous?.previous?.text === "Schema");
  const name = isSetting ? word.next?.next : isCall ? callAt(word.next)?.args[0]?.[0] : undefined;
  const table = name && literalOf([name])?.toLowerCase();
  if (!table || !/^\w+$/.test(table)) return [];
  return [{ op: "create", table, place: source.placeAt(word.start), columns: [], isOpen: true }];
}
