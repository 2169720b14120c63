import type { IndexedSymbol } from "../model/index-tables.ts";

/** Code that a runner runs for tests that never call it. */
export interface Fixture {
  /** The tests that can have it: those of its file or class, of its folder, or of its folder and all below. */
  scope: "parent" | "folder" | "tree";
  /** Whether the test or fixture with this source asks for it. Without this, all the tests in scope get it. */
  isWantedBy?(source: string): boolean;
}

/** What a command for the cases of one file may depend on, besides those. */
export interface TestSurroundings {
  /** Whether the cases are all that the file has. */
  isWholeFile: boolean;
  /** The text of a file of the tree, such as a manifest. */
  read(path: string): Promise<string | undefined>;
}

/** How a language's usual test runners find tests. A symbol of the kind `Test` is a test case wherever it stands. */
export interface TestRules {
  /** Whether the file holds only tests and their helpers. */
  isTestFile(path: string): boolean;
  /** Whether a runner would run this symbol of a test file by itself. */
  isTestCase(symbol: IndexedSymbol): boolean;
  /** The words of a command, run at the root, for these cases of one file. Undefined where runners differ too much. */
  commandFor(
    path: string,
    cases: readonly IndexedSymbol[],
    surroundings: TestSurroundings,
  ): Promise<string[] | undefined> | string[] | undefined;
  /** Fewer commands that run what these do. */
  joinCommands?(commands: readonly string[][]): string[][];
  /** Asked of the symbols of test files that are not cases. */
  fixtureOf?(symbol: IndexedSymbol, source: string): Fixture | undefined;
  /** Whether the language or its library calls a method of this name on a value, with no call in the source. */
  isCalledImplicitly?(methodName: string): boolean;
}
