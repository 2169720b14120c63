// The tables of a tree, as they are once its migrations have run.
import type { Place } from "../../model/code.ts";
import { compareText } from "../../model/collections.ts";
import { folderOf } from "../../model/files.ts";
import type { SchemaStep } from "../../syntax/layers/form.ts";
import { TOPICS } from "./keys.ts";
import { isInTests, nearestTo } from "./nearness.ts";
import type { TreeFacts } from "./tree-facts.ts";

export interface Table extends Place {
  columns: Map<string, Place>;
  /** It may have other columns than these. */
  isOpen: boolean;
}

/** A name may have several tables: one for each service or dialect, or a dump beside the migrations. */
export type Schema = ReadonlyMap<string, readonly Table[]>;

const WAY_BACK = /(?:^|[/._-])(?:down|rollback|undo)\.\w+$|(?:^|\/)(?:U\d+__[^/]*$|revert\/)/;

/** The folder of a run of migrations, also where each has a numbered folder of its own. */
const seriesOf = (path: string): string => folderOf(path).replace(/(?:^|\/)[vV]?\d[^/]*$/, "");

/** Numbers count by value, and a file with none is the base that the numbered ones change. */
function orderOf(path: string): string {
  const numbered = path.replace(/\d+/g, (digits) => digits.padStart(24, "0"));
  return `${Number(/\d/.test(path.slice(seriesOf(path).length)))}${numbered}`;
}

export async function schemaOf(tree: TreeFacts): Promise<Schema> {
  const files = (await tree.offering(TOPICS.schema, new Set())).filter(([path]) => !WAY_BACK.test(path));
  const tables = new Map<string, Table[]>();
  for (const [path, { schema }] of files.sort(([left], [right]) => compareText(orderOf(left), orderOf(right)))) {
    const isTest = await isInTests(path);
    for (const step of schema) apply(tables, path, step, isTest);
  }
  return tables;
}

function apply(tables: Map<string, Table[]>, path: string, step: SchemaStep, isTest: boolean): void {
  const all = tables.get(step.table) ?? [];
  const inSeries = all.filter((table) => (isTest ? table.path === path : seriesOf(table.path) === seriesOf(path)));
  const changed = inSeries.length > 0 || isTest ? inSeries : nearestTo(path, all);
  const remove = (gone: readonly Table[]): void => {
    const kept = all.filter((table) => !gone.includes(table));
    if (kept.length > 0) tables.set(step.table, kept);
    else tables.delete(step.table);
  };
  const add = (name: string, table: Table): void => void tables.set(name, [...(tables.get(name) ?? []), table]);
  if (step.op === "create") {
    const columns = new Map(step.columns.map(([column, name]) => [column, { path, name }]));
    add(step.table, { path, name: step.place, columns, isOpen: step.isOpen });
  } else if (step.op === "drop") remove(inSeries);
  else if (step.op === "rename") {
    remove(changed);
    for (const table of changed) add(step.to, { ...table, path, name: step.place });
  } else {
    for (const { columns } of changed) {
      if (step.op !== "add-column") columns.delete(step.column);
      if (step.op !== "drop-column") columns.set("to" in step ? step.to : step.column, { path, name: step.place });
    }
  }
}

/** The tables of this name that code at `path` may mean. What tests make serves only their own folder. */
export async function tablesFor(schema: Schema, name: string, path: string): Promise<Table[]> {
  const visible: Table[] = [];
  const isTest = await isInTests(path);
  for (const table of schema.get(name) ?? []) {
    const isBeside = isTest && folderOf(table.path) === folderOf(path);
    if (isBeside || !(await isInTests(table.path))) visible.push(table);
  }
  return visible;
}
