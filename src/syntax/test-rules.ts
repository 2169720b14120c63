import type { IndexedSymbol } from "../model/index-tables.ts";

/** How a language's usual test runners find tests. A symbol of the kind `Test` is a test case wherever it stands. */
export interface TestRules {
  /** Whether the file holds only tests and their helpers. */
  isTestFile(path: string): boolean;
  /** Whether a runner would run this symbol of a test file by itself. */
  isTestCase(symbol: IndexedSymbol): boolean;
  /** The words of a command, run at the root, for these cases of one file. Undefined where runners differ too much. */
  commandFor(path: string, cases: readonly IndexedSymbol[]): string[] | undefined;
}
