// From a query to the tables and columns that it names.

import type { Query } from "../../syntax/layers/form.ts";
import { type ColumnMention, mentionsIn } from "../../syntax/layers/sql/queries.ts";
import { countLineBreaks } from "../../syntax/parsing/lines.ts";
import { spell } from "./constants.ts";
import { type LayerLink, linksTo } from "./links.ts";
import { nearestTo } from "./nearness.ts";
import { type Schema, type Table, tablesFor } from "./schema.ts";
import type { Keys, TreeFacts } from "./tree-facts.ts";

/** A name that the schema lacks. For a column, `tables` are those that it was looked for in. */
export interface Miss {
  name: string;
  qualifier?: string;
  tables?: string[];
  below: number;
}

export async function linkQuery(
  tree: TreeFacts,
  schema: Schema,
  path: string,
  { sql: text, isSure }: Query,
  keys: Keys,
): Promise<{ links: LayerLink[]; misses: Miss[] }> {
  const [links, misses]: [LayerLink[], Miss[]] = [[], []];
  if (schema.size === 0) return { links, misses };
  const sql = await spell(tree, path, text, keys);
  // A constant of several lines moves what follows it, so only the query's own lines are counted.
  const lastLine = countLineBreaks(text.filter((piece) => typeof piece === "string").join(""));
  const below = (offset: number): number => Math.min(lastLine, countLineBreaks(sql.slice(0, offset)));
  const mentions = mentionsIn(sql);
  const tables = new Map<string, Table[]>();
  const link = (places: Parameters<typeof linksTo>[0], offset: number): void =>
    void links.push(...linksTo(places, "uses_table", isSure).map((one) => ({ ...one, below: below(offset) })));

  for (const { name, qualifier, offset } of mentions.tables) {
    const found = await tablesFor(schema, name, path);
    tables.set(name, found);
    if (found.length === 0) misses.push({ name, qualifier, below: below(offset) });
    link(nearestTo(path, found), offset);
  }
  for (const column of mentions.columns) {
    const { name, offset, scopes } = column;
    const nearest = scopes.map((names) => names.flatMap((table) => nearestTo(path, tables.get(table) ?? [])));
    if (name === "*")
      for (const place of nearest.flat().flatMap(({ columns }) => [...columns.values()])) link([place], offset);
    else
      link(
        nearest
          .map((scope) => scope.flatMap(({ columns }) => columns.get(name) ?? []))
          .find((found) => found.length > 0) ?? [],
        offset,
      );
    if (isMissing(column, tables)) misses.push({ name, tables: [...new Set(scopes.flat())], below: below(offset) });
  }
  // What might be prose counts as a query only if the schema bears out every word of it.
  return isSure ? { links, misses } : { links: misses.length > 0 ? [] : links, misses: [] };
}

function isMissing({ name, scopes, isDoubtful }: ColumnMention, tables: ReadonlyMap<string, Table[]>): boolean {
  const candidates = scopes.flat().map((table) => tables.get(table) ?? []);
  if (isDoubtful || name === "*" || candidates.length === 0) return false;
  return candidates.every((all) => all.length > 0 && all.every(({ columns, isOpen }) => !isOpen && !columns.has(name)));
}
