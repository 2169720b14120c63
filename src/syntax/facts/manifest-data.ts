// Reads settings out of a parsed manifest, in which anything may be absent or of the wrong type.

export function entriesOf(data: unknown): [string, unknown][] {
  return typeof data === "object" && data !== null ? Object.entries(data) : [];
}

export function valueAt(data: unknown, key: string): unknown {
  return entriesOf(data).find(([own]) => own === key)?.[1];
}

/** The strings found by following `keys`, through lists too. */
export function stringsAt(data: unknown, keys: readonly string[]): string[] {
  let found = [data].flat();
  for (const key of keys) found = found.flatMap((each) => valueAt(each, key));
  return found.filter((each) => typeof each === "string");
}
