// A repository's outline within a budget: its folders, then the symbols that matter most, under their files.
import { addressOf } from "../model/code.ts";
import { compareText, groupBy } from "../model/collections.ts";
import type { IndexedSymbol } from "../model/index-tables.ts";
import { plural } from "../model/text.ts";
import { symbolNamed } from "../syntax/document.ts";
import { isDependency } from "./blast-radius.ts";
import { importanceOf } from "./importance.ts";
import { signatureOf } from "./signature.ts";
import { TestConventions } from "./tests.ts";
import { countTokens } from "./tokens.ts";
import type { View } from "./view.ts";

export interface RepositoryMap {
  text: string;
  tokens: number;
  shown: { files: number; symbols: number };
  leftOut: { files: number; symbols: number };
}

const CLOSING_TOKENS = 20;
const FOLDERS_SHARE = 0.15;
/** So many symbols that do not fit mean that the page is full. */
const MOST_MISSES = 10;
const UNUSED = 0.5;
const MINOR_KINDS = ["Constant", "Variable"];

/** `paths` are the files to describe, whether they have symbols or not. */
export async function mapOf(view: View, paths: readonly string[], budget: number): Promise<RepositoryMap> {
  const wanted = new Set(paths);
  const symbols = (await view.allSymbols()).filter(({ path }) => wanted.has(path));
  const byAddress = new Map(symbols.map((symbol) => [addressOf(symbol), symbol]));
  const parentOf = ({ path, parent }: IndexedSymbol): IndexedSymbol | undefined =>
    byAddress.get(addressOf({ path, name: parent }));
  const folders = folderLine(paths, Math.floor(budget * FOLDERS_SHARE));
  const lines = new Map<IndexedSymbol, string>();
  const files = new Set<string>();
  let room = budget - CLOSING_TOKENS - countTokens(folders);
  let misses = 0;
  for (const symbol of await byImportance(view, symbols)) {
    const holders = [symbol];
    for (let parent = parentOf(symbol); parent; parent = parentOf(parent)) holders.unshift(parent);
    const added = new Map<IndexedSymbol, string>();
    for (const [depth, one] of holders.entries()) if (!lines.has(one)) added.set(one, await lineOf(view, one, depth));
    const cost = countTokens((files.has(symbol.path) ? "" : `${symbol.path}\n`) + [...added.values()].join(""));
    if (cost > room && ++misses >= MOST_MISSES) break;
    if (cost > room) continue;
    room -= cost;
    files.add(symbol.path);
    for (const [one, line] of added) lines.set(one, line);
  }

  const inOrder = [...lines].sort(
    ([left], [right]) => compareText(left.path, right.path) || left.startLine - right.startLine,
  );
  const body = [...groupBy(inOrder, ([{ path }]) => path)].map(
    ([path, own]) => `${path}\n${own.map(([, line]) => line).join("")}`,
  );
  const withSymbols = new Set(symbols.map(({ path }) => path));
  const leftOut = { files: withSymbols.size - files.size, symbols: symbols.length - lines.size };
  const closing = `\nLeft out: ${plural(leftOut.symbols, "symbol")}, and ${plural(leftOut.files, "file")} in whole.\n`;
  const text = folders + body.join("") + (leftOut.symbols > 0 ? closing : "");
  return { text, tokens: countTokens(text), shown: { files: files.size, symbols: lines.size }, leftOut };
}

async function lineOf(view: View, { path, name }: IndexedSymbol, depth: number): Promise<string> {
  const document = await view.document(path);
  const symbol = document && symbolNamed(document, name);
  return `${" ".repeat(depth + 1)}${symbol ? signatureOf(document, symbol, "line") : name}\n`;
}

/** Each further symbol of a file counts for less, so that a small map covers many files. Tests come last. */
async function byImportance(view: View, symbols: readonly IndexedSymbol[]): Promise<IndexedSymbol[]> {
  const edges = (await view.allEdges()).filter(
    (edge) => isDependency(edge) && addressOf(edge.from) !== addressOf(edge.to),
  );
  const importance = importanceOf(edges);
  const uses = groupBy(edges, ({ from }) => addressOf(from));
  const conventions = await TestConventions.of(symbols);
  const weightOf = (symbol: IndexedSymbol): number => {
    const address = addressOf(symbol);
    // What ties many things together matters too, though nothing may call it: `main`, a request's handler.
    const reach = 1 + Math.log2(1 + (uses.get(address)?.length ?? 0)) / 2;
    const isTest = conventions.isTestFile(symbol.path) || symbol.kind === "Test";
    return (
      (importance.get(address) ?? UNUSED) * reach * (MINOR_KINDS.includes(symbol.kind) ? 0.5 : 1) * (isTest ? 0.01 : 1)
    );
  };
  const heaviestFirst = (left: [IndexedSymbol, number], right: [IndexedSymbol, number]): number =>
    right[1] - left[1] || compareText(addressOf(left[0]), addressOf(right[0]));
  return [...groupBy(symbols, ({ path }) => path).values()]
    .flatMap((own) =>
      own
        .map((symbol): [IndexedSymbol, number] => [symbol, weightOf(symbol)])
        .sort(heaviestFirst)
        .map(([symbol, weight], at): [IndexedSymbol, number] => [symbol, weight / Math.sqrt(1 + at)]),
    )
    .sort(heaviestFirst)
    .map(([symbol]) => symbol);
}

/** The folders with their numbers of files, as deep as fits in `room` tokens. */
function folderLine(paths: readonly string[], room: number): string {
  let line = `${plural(paths.length, "file")}\n\n`;
  for (let depth = 1, shown = 0; ; depth++) {
    const folders = groupBy(paths, (path) => path.split("/").slice(0, -1).slice(0, depth).join("/"));
    const counts = [...folders].sort(([left], [right]) => compareText(left, right));
    const deeper = `${plural(paths.length, "file")}: ${counts.map(([folder, own]) => `${folder || "."}/ ${own.length}`).join(", ")}\n\n`;
    if (deeper.length === shown || counts.length > room || countTokens(deeper) > room) return line;
    [line, shown] = [deeper, deeper.length];
  }
}
