// How a migration describes a table, for any engine.

type Column = "text" | "text?" | "integer" | "bytes" | "bytes?";

export interface Table {
  columns: Record<string, Column>;
  key: string[];
  clustered?: true;
  unique?: string[][];
  indexes?: string[][];
}

export const texts = (...names: string[]): Record<string, Column> =>
  Object.fromEntries(names.map((name) => [name, "text"]));

export type NewTables<Rows> = Partial<Record<keyof Rows, Table>>;
