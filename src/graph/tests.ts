// Which symbols are tests. Each language's runners have their own conventions, which its `TestRules` give.
import type { Place } from "../model/code.ts";
import type { CodeIndex, IndexedSymbol } from "../model/index-tables.ts";
import type { Language } from "../syntax/language.ts";
import { sourceReaderOf } from "../syntax/readers.ts";
import type { TestRules } from "../syntax/test-rules.ts";

/** The conventions of the languages of some files. */
export class TestConventions {
  private readonly byPath: ReadonlyMap<string, TestRules | undefined>;

  private constructor(byPath: ReadonlyMap<string, TestRules | undefined>) {
    this.byPath = byPath;
  }

  /** Knows about the files of `places`, and about no others. */
  static async of(places: Iterable<{ path: string }>): Promise<TestConventions> {
    const byLanguage = new Map<Language, TestRules>();
    const byPath = new Map<string, TestRules | undefined>();
    for (const { path } of places) {
      if (byPath.has(path)) continue;
      const language = sourceReaderOf(path)?.language;
      if (language && !byLanguage.has(language)) byLanguage.set(language, await language.testing());
      byPath.set(path, language && byLanguage.get(language));
    }
    return new TestConventions(byPath);
  }

  isTestFile(path: string): boolean {
    return this.byPath.get(path)?.isTestFile(path) === true;
  }

  isTestCase(symbol: IndexedSymbol): boolean {
    if (symbol.kind === "Test") return true;
    return this.isTestFile(symbol.path) && this.byPath.get(symbol.path)?.isTestCase(symbol) === true;
  }
}

/** Those of `places` that are test cases. */
export async function testsAmong(index: CodeIndex, places: readonly Place[]): Promise<IndexedSymbol[]> {
  const conventions = await TestConventions.of(places);
  return (await index.symbolsAt(places)).filter((symbol) => conventions.isTestCase(symbol));
}
