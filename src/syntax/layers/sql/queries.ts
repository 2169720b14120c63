// Which tables and columns a query names, and in which tables each column may be.
import { RESERVED, SOFT } from "./keywords.ts";
import { isName, isWord, lastPartAt, type SqlToken, splitList, statementsOf } from "./tokens.ts";

export interface TableMention {
  name: string;
  /** The schema or database, where the query gives one. */
  qualifier?: string;
  offset: number;
}

export interface ColumnMention {
  /** `*` for all of them. */
  name: string;
  offset: number;
  /** The tables that it may belong to, by scope, innermost first. */
  scopes: string[][];
  /** It may be something else than a column of those: a keyword, an alias, a column of a subquery. */
  isDoubtful: boolean;
}

export interface Mentions {
  tables: TableMention[];
  columns: ColumnMention[];
}

interface Scope {
  outer?: Scope;
  /** By alias or name. Undefined for rows whose columns are not known. */
  sources: Map<string, string | undefined>;
  aliases: Set<string>;
  hasHole: boolean;
}

interface Pending {
  token: SqlToken;
  qualifier?: string;
  scope: Scope;
}

const STARTS_QUERY = /^(?:select|with|insert|update|delete|values)$/;
const ENDS_SOURCES = /^(?:where|group|order|having|limit|set|returning|select|window|for|values)$/;
const BEFORE_VALUE = /^(?:[=<>]|limit|offset|like|ilike|values|in)$/;

export function mentionsIn(sql: string): Mentions {
  const mentions: Mentions = { tables: [], columns: [] };
  for (const statement of statementsOf(sql)) {
    if (
      statement[0]?.kind !== "group" &&
      !isWord(statement[0], /^(?:select|with|insert|replace|update|delete|truncate)$/)
    )
      continue;
    const reader = new QueryReader(mentions.tables);
    reader.query(statement, undefined);
    for (const pending of reader.pending) mentions.columns.push(columnOf(pending));
  }
  return mentions;
}

function columnOf({ token: { text: name, start: offset, kind }, qualifier, scope }: Pending): ColumnMention {
  const chain: Scope[] = [];
  for (let one: Scope | undefined = scope; one; one = one.outer) chain.push(one);
  if (qualifier !== undefined) {
    const table = chain.find(({ sources }) => sources.has(qualifier))?.sources.get(qualifier);
    return { name, offset, scopes: table ? [[table]] : [], isDoubtful: !table || /^(?:rowid|ctid|oid)$/.test(name) };
  }
  const scopes = chain.map(({ sources }) => [...sources.values()].filter((table) => table !== undefined));
  const isOther = chain.some(
    ({ sources, aliases, hasHole }) =>
      hasHole || aliases.has(name) || sources.has(name) || [...sources.values()].includes(undefined),
  );
  // Some dialects take a name in double quotes for a string.
  const isDoubtful = isOther || SOFT.has(name) || kind === "quoted";
  return { name, offset, scopes: name === "*" ? scopes.slice(0, 1) : scopes, isDoubtful };
}

function isPlainName(token: SqlToken | undefined): token is SqlToken {
  return isName(token) && (token.kind === "quoted" || !RESERVED.has(token.text));
}

function endsOperand(token: SqlToken | undefined): boolean {
  if (token?.kind === "word") return token.text === "end" || (!RESERVED.has(token.text) && !SOFT.has(token.text));
  return token !== undefined && token.kind !== "mark";
}

class QueryReader {
  readonly pending: Pending[] = [];
  private readonly tables: TableMention[];
  private readonly temporary = new Set<string>();

  constructor(tables: TableMention[]) {
    this.tables = tables;
  }

  query(tokens: readonly SqlToken[], outer: Scope | undefined): void {
    const fresh = (): Scope => ({ outer, sources: new Map(), aliases: new Set(), hasHole: false });
    let scope = fresh();
    let isInSources = false;
    for (let at = 0; at < tokens.length; at++) {
      const [token, previous] = [tokens[at] as SqlToken, tokens[at - 1]];
      const word = token.kind === "word" || token.kind === "mark" ? token.text : "";
      if (ENDS_SOURCES.test(word)) isInSources = false;
      if (/^(?:union|intersect|except)$/.test(word)) [scope, isInSources] = [fresh(), false];
      else if (isPlainName(token) && this.declares(tokens, at, scope)) at += tokens[at + 1]?.kind === "group" ? 1 : 0;
      else if (word === "into") at = this.target(tokens, at + 1, scope);
      else if (opensSource(word, previous, tokens[at + 1]) || (isInSources && word === ",")) {
        isInSources = true;
        at = this.source(tokens, at + 1, scope);
      } else at = this.term(tokens, at, scope);
    }
  }

  /** `name AS (…)` or `name (columns) AS (…)`: a common table expression or a window. */
  private declares(tokens: readonly SqlToken[], at: number, scope: Scope): boolean {
    const as = at + (tokens[at + 1]?.kind === "group" ? 2 : 1);
    const body = tokens[as + 1];
    if (tokens[as]?.text !== "as" || (body?.kind !== "group" && !isWord(body, /^(?:not|materialized)$/))) return false;
    this.temporary.add(tokens[at]?.text ?? "");
    scope.aliases.add(tokens[at]?.text ?? "");
    return true;
  }

  /** What follows `INTO`. Like the others below, it gives the last index that it read. */
  private target(tokens: readonly SqlToken[], from: number, scope: Scope): number {
    const at = lastPartAt(tokens, from);
    const isInsert = tokens.slice(Math.max(0, from - 4), from).some((one) => isWord(one, /^(?:insert|replace)$/));
    const name = tokens[at];
    const table = isInsert && isPlainName(name) ? this.mention(tokens, from, at) : undefined;
    scope.sources.set(name?.text ?? "", table).set("excluded", table);
    const list = tokens[at + 1];
    if (!isInsert || list?.kind !== "group" || isWord(list.items[0], STARTS_QUERY)) return at;
    for (const [token] of splitList(list.items))
      if (isName(token)) this.pending.push({ token, qualifier: "excluded", scope });
    return at + 1;
  }

  private source(tokens: readonly SqlToken[], start: number, scope: Scope): number {
    let from = start;
    while (isWord(tokens[from], /^(?:only|lateral|table|or|ignore|replace)$/)) from++;
    let at = lastPartAt(tokens, from);
    const name = tokens[at];
    const isFunction = isName(name) && tokens[at + 1]?.kind === "group";
    const table = isPlainName(name) && !isFunction ? this.mention(tokens, from, at) : undefined;
    if (isFunction) at++;
    if (tokens[at]?.kind === "group") this.term(tokens, at, scope);
    const aliasAt = at + (tokens[at + 1]?.text === "as" ? 2 : 1);
    const alias = isPlainName(tokens[aliasAt]) ? tokens[aliasAt] : undefined;
    scope.sources.set(alias?.text ?? name?.text ?? "", table);
    return alias ? aliasAt + Number(tokens[aliasAt + 1]?.kind === "group") : at;
  }

  private mention(tokens: readonly SqlToken[], first: number, last: number): string | undefined {
    const { text: name, start: offset } = tokens[last] as SqlToken;
    if (this.temporary.has(name)) return undefined;
    this.tables.push({ name, offset, qualifier: last > first ? tokens[last - 2]?.text : undefined });
    return name;
  }

  private term(tokens: readonly SqlToken[], at: number, scope: Scope): number {
    const [token, previous] = [tokens[at] as SqlToken, tokens[at - 1]];
    if (token.kind === "group") {
      if (isWord(token.items[0], STARTS_QUERY)) this.query(token.items, scope);
      else for (let inner = 0; inner < token.items.length; inner++) inner = this.term(token.items, inner, scope);
    } else if (token.kind === "hole") scope.hasHole ||= previous !== undefined && !BEFORE_VALUE.test(previous.text);
    else if (token.text === "*" && /^(?:select|distinct|returning|,)$/.test(previous?.text ?? ""))
      this.pending.push({ token, scope });
    else if (isPlainName(token)) return this.name(tokens, at, scope);
    return at;
  }

  private name(tokens: readonly SqlToken[], first: number, scope: Scope): number {
    let at = lastPartAt(tokens, first);
    if (tokens[at + 1]?.text === "." && tokens[at + 2]?.text === "*") at += 2;
    const [token, previous, next] = [tokens[at] as SqlToken, tokens[first - 1], tokens[at + 1]];
    const isOther = /^(?:::|collate|over|constraint|of|index)$/.test(previous?.text ?? "");
    const isTypedLiteral = next?.text.startsWith("'") === true;
    const isKeywordArgument = next?.text === "=" && tokens[at + 2]?.text === ">";
    if (isOther || isTypedLiteral || isKeywordArgument || next?.kind === "group") return at;
    const followsDistinctOn = previous?.kind === "group" && tokens[first - 2]?.text === "on";
    const isAlias = previous?.text === "as" || (endsOperand(previous) && !followsDistinctOn);
    if (at > first) this.pending.push({ token, qualifier: tokens[at - 2]?.text, scope });
    else if (isAlias && tokens[first - 2]?.text !== "top") scope.aliases.add(token.text);
    else this.pending.push({ token, scope });
    return at;
  }
}

function opensSource(word: string, previous: SqlToken | undefined, next: SqlToken | undefined): boolean {
  if (word === "from") return previous?.text !== "distinct";
  if (word === "update") return !previous || previous.kind === "group";
  if (word === "using") return next?.kind !== "group" || isWord(next.items[0], STARTS_QUERY);
  return word === "join" || word === "straight_join" || (word === "truncate" && !previous);
}
