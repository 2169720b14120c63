import type { View } from "../graph/view.ts";
import { addressOf, type Place } from "../model/code.ts";
import { groupBy, unique } from "../model/collections.ts";
import type { IndexedEdge } from "../model/index-tables.ts";
import { newDeferralOf } from "./result-fit.ts";

/** The files whose uses, as they stand in `before`, may be hurt by what `after` has in `paths`. */
export async function affectedFiles(before: View, after: View, paths: readonly string[]): Promise<string[]> {
  const [olds, news] = [await before.declarations(paths), await after.declarations(paths)];
  const now = new Map((await after.symbolsIn(paths)).map((symbol) => [addressOf(symbol), symbol]));
  const inPaths = await before.symbolsIn(paths);
  const reshaped = inPaths.filter((symbol) => now.get(addressOf(symbol))?.signatureHash !== symbol.signatureHash);
  // A modifier such as `private` is in the signature, and need not be among the declarations.
  const withReshaped = new Set(reshaped.map(({ path }) => path));
  const changed = paths.filter(
    (path) => olds.has(path) && (olds.get(path) !== news.get(path) || withReshaped.has(path)),
  );
  if (changed.length === 0) return [];
  const files = changed.map((path) => ({ path, name: "" }));
  const isChanged = new Set(changed);
  const symbols = inPaths.filter(({ path }) => isChanged.has(path));
  const resigned = new Set(reshaped.map(addressOf));
  // A class is called as its constructor is, and an interface is implemented member by member.
  const known = new Set(symbols.map(addressOf));
  const members = [
    ...symbols.filter((each) => resigned.has(addressOf(each))),
    ...[...now.values()].filter((each) => isChanged.has(each.path) && !known.has(addressOf(each))),
  ];
  for (const { path, parent } of members) if (parent !== "") resigned.add(addressOf({ path, name: parent }));

  // What a file no longer imports, it no longer passes on to its own importers.
  const dropped = lost(await before.edgesFrom(files), await after.edgesFrom(files)).map(({ to }) => to);
  const passedOn = await before.symbolsIn(dropped.filter(({ name }) => name === "").map(({ path }) => path));
  const places: Place[] = [...files, ...symbols, ...dropped, ...passedOn];
  const edges = await before.edgesTo(places);
  const hurt = [...edges.filter(({ to }) => resigned.has(addressOf(to))), ...lost(edges, await after.edgesTo(places))];
  return unique(hurt.map(({ from }) => from.path));
}

/**
 * Those of `files` that call a function which `after` has made a generator. Where a `yield` is enough for that, no
 * declaration shows it, so this reads the edited functions.
 */
export async function callersOfNewGenerators(
  before: View,
  after: View,
  paths: readonly string[],
  files: ReadonlySet<string>,
): Promise<string[]> {
  const versions = new Map((await after.symbolsIn(paths)).map((symbol) => [addressOf(symbol), symbol.version]));
  const edited = (await before.symbolsIn(paths)).filter((symbol) => versions.get(addressOf(symbol)) !== symbol.version);
  const calls = (await before.edgesTo(edited)).filter(({ kind, from }) => kind === "calls" && files.has(from.path));
  const callers: string[] = [];
  for (const edges of groupBy(calls, ({ to }) => addressOf(to)).values()) {
    if (await newDeferralOf(before, after, edges[0]?.to)) callers.push(...edges.map(({ from }) => from.path));
  }
  return callers;
}

function lost(olds: readonly IndexedEdge[], news: readonly IndexedEdge[]): IndexedEdge[] {
  const keyOf = ({ from, to, confidence, lines }: IndexedEdge): string =>
    [addressOf(from), addressOf(to), confidence, lines.length].join("\n");
  const kept = new Set(news.map(keyOf));
  return olds.filter((edge) => !kept.has(keyOf(edge)));
}
