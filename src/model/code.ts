export const SYMBOL_KINDS = [
  "Function",
  "Method",
  "Class",
  "Struct",
  "Interface",
  "Type",
  "Enum",
  "Namespace",
  "Constant",
  "Variable",
  "Test",
  "Table",
  "Column",
] as const;
export type SymbolKind = (typeof SYMBOL_KINDS)[number];

export const EDGE_KINDS = [
  "calls",
  "imports",
  "extends",
  "implements",
  "uses_type",
  "references",
  "renders",
  "contains",
  "tests",
  "uses_api",
  "uses_table",
  "uses_env",
] as const;
export type EdgeKind = (typeof EDGE_KINDS)[number];

/** `exact` when the language's rules fix the target. */
export type Confidence = "exact" | "likely";

/** A symbol, or with an empty name the code of a file that is outside any symbol. */
export interface Place {
  path: string;
  /** The qualified name within the file, such as `Router.Dispatch` or `init~2`. */
  name: string;
}

export function addressOf({ path, name }: Place): string {
  return name === "" ? path : `${path}#${name}`;
}

/** What follows the last dot of a qualified name. Lookups by suffix start from it. */
export function leafOf(qualifiedName: string): string {
  return qualifiedName.slice(qualifiedName.lastIndexOf(".") + 1);
}
