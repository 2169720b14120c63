// How a migration describes a table, for any engine.

/** A `number` may have a fraction. */
export type Column = "text" | "text?" | "integer" | "number" | "bytes" | "bytes?";

export interface Table {
  columns: Record<string, Column>;
  key: string[];
  clustered?: true;
  unique?: string[][];
  indexes?: string[][];
  /** Columns of keys and indexes whose text comes from files, and so may be of any length. */
  unbounded?: string[];
}

export const texts = (...names: string[]): Record<string, Column> =>
  Object.fromEntries(names.map((name) => [name, "text"]));

export type NewTables<Rows> = Partial<Record<keyof Rows, Table>>;
