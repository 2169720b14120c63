// Which symbols are tests. Each language's runners have their own conventions, which its `TestRules` give.
import { addressOf, type Place } from "../model/code.ts";
import { unique } from "../model/collections.ts";
import type { CodeIndex, IndexedEdge, IndexedSymbol } from "../model/index-tables.ts";
import type { Language } from "../syntax/language.ts";
import { sourceReaderOf } from "../syntax/readers.ts";
import type { TestRules } from "../syntax/test-rules.ts";
import { isDependency } from "./blast-radius.ts";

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

  rulesFor(path: string): TestRules | undefined {
    return this.byPath.get(path);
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

/** An edge from each test case to each symbol outside the tests that it uses. They follow from `edges`, so none is stored. */
export async function testEdges(
  symbols: readonly IndexedSymbol[],
  edges: readonly IndexedEdge[],
): Promise<IndexedEdge[]> {
  const conventions = await TestConventions.of(symbols);
  const cases = new Set(symbols.filter((symbol) => conventions.isTestCase(symbol)).map(addressOf));
  const found = new Map<string, IndexedEdge>();
  for (const edge of edges) {
    const [from, to] = [addressOf(edge.from), addressOf(edge.to)];
    const isTested = edge.to.name !== "" && !cases.has(to) && !conventions.isTestFile(edge.to.path);
    if (!cases.has(from) || !isTested || !isDependency(edge)) continue;
    const earlier = found.get(`${from}\0${to}`);
    found.set(`${from}\0${to}`, {
      ...edge,
      kind: "tests",
      confidence: earlier?.confidence === "exact" ? "exact" : edge.confidence,
      lines: unique(edge.lines.concat(earlier?.lines ?? [])).sort((left, right) => left - right),
    });
  }
  return [...found.values()];
}
