// One file's place in the graph.
import { affectedTests } from "../../graph/affected-tests.ts";
import { usersOf } from "../../graph/blast-radius.ts";
import { TestConventions } from "../../graph/tests.ts";
import { unresolvedUsesIn } from "../../graph/unresolved.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { compareText, groupBy, unique } from "../../model/collections.ts";
import { cut, type Paging, pageOf } from "../../model/paging.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import type { Position } from "../position.ts";
import { outline } from "../queries.ts";
import type { AnalysisAnswer } from "./answers.ts";
import { describeUnresolved } from "./blind-spots.ts";
import { topLevelOf } from "./subjects.ts";

/** By the file at one end, with the names that are used; the closest ties first. */
function neighbours(uses: readonly { from: Place; to: Place }[], side: "from" | "to"): AnalysisAnswer["uses"] {
  const crossing = uses.filter(({ from, to }) => from.path !== to.path);
  return [...groupBy(crossing, (use) => use[side].path)]
    .map(([path, own]) => ({
      path,
      symbols: unique(own.map(({ to }) => to.name))
        .filter(Boolean)
        .sort(compareText),
    }))
    .sort((left, right) => right.symbols.length - left.symbols.length || compareText(left.path, right.path));
}

export interface AnalysisRequest extends Paging {
  path: string;
  /** Leaves the other lists empty. Finding the tests of a much used file walks most of the graph. */
  symbolsOnly?: boolean;
}

export async function analyze(position: Position, input: AnalysisRequest): Promise<AnalysisAnswer> {
  const { disk } = position;
  const view = await disk.view();
  const { path, symbols, errors, unparsed } = await outline(position, input.path);
  const places = [topLevelOf(path), ...symbols.map(({ qualified_name: name }) => ({ path, name }))];
  const users = await usersOf(view, places);
  const explored = input.symbolsOnly ? [] : places;
  const edgesIn = await view.edgesTo(explored);
  const incoming = input.symbolsOnly ? [] : [...users, ...edgesIn];
  const byTarget = groupBy(users, ({ to }) => addressOf(to));
  const conventions = await TestConventions.of(incoming.map(({ from }) => from));
  const { tests: cases } = await affectedTests(view, explored, (some) => usersOf(view, some));
  const lists = {
    symbols: symbols.map((symbol) => {
      const from = (byTarget.get(symbol.address) ?? [])
        .map((use) => use.from)
        .filter((user) => addressOf(user) !== symbol.address);
      const count = (some: Place[]): number => new Set(some.map(addressOf)).size;
      return { ...symbol, users: count(from), outside_users: count(from.filter((user) => user.path !== path)) };
    }),
    uses: neighbours(await view.edgesFrom(explored), "to"),
    used_by: neighbours(
      incoming.filter(({ from }) => !conventions.isTestFile(from.path)),
      "from",
    ),
    tests: [...groupBy(cases, ({ symbol }) => symbol.path)].map(([file, own]) => ({
      path: file,
      cases: own.length,
      depth: own[0]?.depth ?? 0,
    })),
    unresolved: await unresolvedUsesIn(view, input.symbolsOnly ? [] : [path]),
  };
  const totals = {
    symbols: lists.symbols.length,
    uses: lists.uses.length,
    used_by: lists.used_by.length,
    tests: lists.tests.length,
    unresolved: lists.unresolved.length,
  };
  return {
    path,
    language: sourceReaderOf(path)?.displayName ?? "",
    unparsed,
    errors,
    symbols: cut(lists.symbols, input),
    uses: cut(lists.uses, input),
    used_by: cut(lists.used_by, input),
    tests: cut(lists.tests, input),
    unresolved: await describeUnresolved(disk, cut(lists.unresolved, input)),
    totals,
    page: pageOf(input, Math.max(...Object.values(totals))),
  };
}
