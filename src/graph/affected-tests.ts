// Which tests a change can reach. Beside the edges, it follows the ways in which runners run code that no test names.
import { addressOf, leafOf, type Place } from "../model/code.ts";
import { groupBy, remember } from "../model/collections.ts";
import { folderOf, isWithin } from "../model/files.ts";
import type { IndexedSymbol } from "../model/index-tables.ts";
import { symbolNamed } from "../syntax/document.ts";
import { sourceReaderOf } from "../syntax/readers.ts";
import type { Fixture } from "../syntax/test-rules.ts";
import { type Dependant, type Reliance, reach, type Step } from "./blast-radius.ts";
import { TestConventions } from "./tests.ts";
import type { View } from "./view.ts";

export interface AffectedTest extends Pick<Dependant, "depth" | "confidence"> {
  symbol: IndexedSymbol;
  /** What it uses that leads to the change; none for a test that is itself changed. */
  via?: Place;
}

const likely = (from: Place, to: Place): Reliance => ({ from, to, confidence: "likely" });

/** The dependences of tests that are no edges. */
class UnwrittenUses {
  private readonly view: View;
  private readonly conventions: TestConventions;
  private readonly files = new Map<string, Promise<Map<string, IndexedSymbol[]>>>();

  constructor(view: View, conventions: TestConventions) {
    this.view = view;
    this.conventions = conventions;
  }

  /** `users` are the written uses of the same places. */
  async of(places: readonly Place[], users: readonly Reliance[]): Promise<Reliance[]> {
    const used = new Set(users.map(({ to }) => addressOf(to)));
    const found: Reliance[][] = [];
    for (const place of places) if (place.name === "") found.push(await this.ofTopLevel(place));
    for (const symbol of await this.view.symbolsAt(places)) {
      const isTestCode = symbol.kind === "Test" || this.conventions.isTestFile(symbol.path);
      if (isTestCode) found.push(await this.casesIn(symbol));
      if (this.conventions.isTestCase(symbol)) continue;
      const rules = this.conventions.rulesFor(symbol.path);
      const fixture = isTestCode ? rules?.fixtureOf?.(symbol, await this.sourceOf(symbol)) : undefined;
      // A method of test code that nothing calls is a set-up step, or a stand-in's answer to some library.
      const runsUnnamed =
        (isTestCode && !used.has(addressOf(symbol))) || rules?.isCalledImplicitly?.(leafOf(symbol.name));
      if (fixture) found.push(await this.takersOf(symbol, fixture));
      else if (symbol.kind === "Method" && runsUnnamed) found.push(await this.ownerOf(symbol));
    }
    return found.flat();
  }

  /** Code outside any symbol runs for all the cases of its file, and of the test files that import it. */
  private async ofTopLevel(place: Place): Promise<Reliance[]> {
    const declared = [...(await this.membersByParent(place.path)).values()].flat();
    const importers = (await this.view.edgesTo([place, ...declared])).filter(
      ({ kind, from }) => kind === "imports" && this.conventions.isTestFile(from.path),
    );
    return (await this.casesIn(place)).concat(importers.map(({ from }) => likely(from, place)));
  }

  /** The cases directly in a file, class or block, and what there holds further cases. */
  private async casesIn(place: Place): Promise<Reliance[]> {
    const members = await this.membersByParent(place.path);
    const isCase = (symbol: IndexedSymbol): boolean => this.conventions.isTestCase(symbol);
    return (members.get(place.name) ?? [])
      .filter((member) => isCase(member) || members.get(member.name)?.some(isCase))
      .map((member) => likely(member, place));
  }

  private async ownerOf(method: IndexedSymbol): Promise<Reliance[]> {
    if (method.parent !== "") return [likely({ path: method.path, name: method.parent }, method)];
    const owner = method.name.slice(0, method.name.lastIndexOf("."));
    const edges = await this.view.edgesFrom([method]);
    return edges.filter(({ to }) => to.name === owner).map(({ to }) => likely(to, method));
  }

  private async takersOf(symbol: IndexedSymbol, { scope, isWantedBy }: Fixture): Promise<Reliance[]> {
    if (scope === "parent" && !isWantedBy) return [likely({ path: symbol.path, name: symbol.parent }, symbol)];
    const folder = folderOf(symbol.path);
    const language = sourceReaderOf(symbol.path)?.language;
    const isInScope = (path: string): boolean =>
      (scope === "tree" ? isWithin(path, folder) : folderOf(path) === folder) &&
      this.conventions.isTestFile(path) &&
      sourceReaderOf(path)?.language === language;
    const paths = scope === "parent" ? [symbol.path] : (await this.view.paths()).filter(isInScope);
    if (!isWantedBy) return paths.map((path) => likely({ path, name: "" }, symbol));
    const takers: Reliance[] = [];
    for (const path of paths) {
      for (const one of [...(await this.membersByParent(path)).values()].flat())
        if (isWantedBy(await this.sourceOf(one))) takers.push(likely(one, symbol));
    }
    return takers;
  }

  private membersByParent(path: string): Promise<Map<string, IndexedSymbol[]>> {
    return remember(this.files, path, async () => groupBy(await this.view.symbolsIn([path]), ({ parent }) => parent));
  }

  /** Up to its body, where it has one. */
  private async sourceOf({ path, name }: Place): Promise<string> {
    const document = await this.view.document(path);
    const symbol = document && symbolNamed(document, name);
    return symbol ? document.text.slice(symbol.start, symbol.body?.start ?? symbol.end) : "";
  }
}

/**
 * The test cases among `origins` or at any distance from them, nearest first. A block stands aside for its cases.
 * `reached` has every symbol on the way.
 */
export async function affectedTests(
  view: View,
  origins: readonly Place[],
  written: Step,
): Promise<{ tests: AffectedTest[]; reached: IndexedSymbol[] }> {
  const conventions = await TestConventions.of((await view.paths()).map((path) => ({ path })));
  const unwritten = new UnwrittenUses(view, conventions);
  const step: Step = async (places) => {
    const users = await written(places);
    return users.concat(await unwritten.of(places, users));
  };
  const reached = await reach(origins, step, Number.POSITIVE_INFINITY);
  const symbols = await view.symbolsAt([...origins, ...reached]);
  const cases = new Map(symbols.filter((one) => conventions.isTestCase(one)).map((one) => [addressOf(one), one]));
  const inFiles = await view.symbolsIn([...cases.values()].map(({ path }) => path));
  for (const one of inFiles) if (one.kind === "Test") cases.delete(addressOf({ path: one.path, name: one.parent }));
  const changed = origins.map(({ path, name }) => ({ path, name, depth: 0, confidence: "exact" as const }));
  const tests = [...changed, ...reached].flatMap((place): AffectedTest[] => {
    const symbol = cases.get(addressOf(place));
    const { depth, confidence } = place;
    return symbol ? [{ symbol, depth, confidence, ...("via" in place && { via: place.via }) }] : [];
  });
  return { tests, reached: symbols };
}
