// Questions about the code. Each answers for the files as they are on disk.

import { isUtf8 } from "node:buffer";
import { blastRadius, type Dependant, dependenciesOf } from "../graph/blast-radius.ts";
import { depthAcrossLayers } from "../graph/layers/depth.ts";
import { moduleOf } from "../graph/modules.ts";
import { indexedSymbols } from "../graph/view.ts";
import { addressOf, type Place } from "../model/code.ts";
import { compareText, unique } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import { isRegular } from "../model/files.ts";
import type { IndexedSymbol } from "../model/index-tables.ts";
import { useOptimiser } from "../model/optimiser.ts";
import type { CodeSymbol, Edge, Impacted } from "../model/shapes.ts";
import { sourceOf } from "../syntax/editing/source.ts";
import { sourceReaderOf } from "../syntax/readers.ts";
import { fileId } from "./identity.ts";
import { activeLeases, describeLease, overlapping } from "./leases/table.ts";
import type { Code, Position } from "./position.ts";
import { type Sighting, sightingsOf } from "./sightings.ts";
import type { ContextAnswer, ImpactAnswer, OutlineAnswer, ShowAnswer } from "./universe.ts";

export const DEFAULT_DEPTH = 2;
const DEFAULT_BUDGET_TOKENS = 8000;

/** An answer, with the symbols whose source it shows to the agent. */
export interface Seen<Answer> {
  answer: Answer;
  sightings: Sighting[];
}

export async function outline({ disk }: Position, query: string): Promise<OutlineAnswer> {
  const path = await disk.findPath(query);
  const document = await disk.document(path);
  if (!document) return { path, symbols: [], errors: [], unparsed: await whyUnparsed(disk, path) };
  const symbols = await Promise.all(indexedSymbols(path, document.outline).map((symbol) => disk.describe(symbol)));
  return { path, symbols, errors: document.outline.errors.map(({ line, message }) => ({ line, message })) };
}

export async function whyUnparsed({ snapshot, tree }: Code, path: string): Promise<string> {
  const entry = await snapshot.trees.entry(tree, path);
  if (!isRegular(entry)) return "it is a link";
  if (!sourceReaderOf(path)) return "cosm has no parser for this kind of file";
  const limit = snapshot.settings["limits.parse_bytes"];
  const size = (await snapshot.contents.sizes([entry.hash])).get(entry.hash) ?? Number.POSITIVE_INFINITY;
  if (size > limit) return `it is over limits.parse_bytes (${limit})`;
  return isUtf8(await snapshot.contents.read(entry))
    ? "its parser failed on it, which is a fault in cosm"
    : "it is not UTF-8";
}

export async function show({ disk }: Position, query: string): Promise<Seen<ShowAnswer>> {
  const symbol = await disk.find(query);
  const located = await disk.locate(addressOf(symbol));
  const dependencies = (await dependenciesOf(await disk.view(), symbol)).map(addressOf);
  const answer = { ...(await disk.describe(symbol)), source: sourceOf(located.document, located.symbol), dependencies };
  return { answer, sightings: await sightingsOf(disk, located) };
}

export function allowedDepth(code: Code, depth = DEFAULT_DEPTH): number {
  const limit = code.snapshot.settings["limits.depth"];
  if (depth > limit) {
    throw new CosmError(
      "too_large",
      `A depth of ${depth} is over the limit of ${limit}`,
      "Ask for less, or raise it: cosm config limits.depth N",
    );
  }
  return depth;
}

export async function radiusOf(code: Code, origins: readonly Place[], depth?: number): Promise<Dependant[]> {
  return blastRadius(await code.view(), origins, allowedDepth(code, depth ?? depthAcrossLayers(origins)));
}

/** The radius as symbols, the modules that hold them, and the leases on it or on `origins`. */
export async function describeRadius(
  { snapshot, disk, revision }: Position,
  origins: readonly Place[],
  radius: readonly Dependant[],
  now: number,
): Promise<Omit<ImpactAnswer, "symbol">> {
  const symbols = new Map((await (await disk.view()).symbolsAt(radius)).map((symbol) => [addressOf(symbol), symbol]));
  const impact: Impacted[] = [];
  for (const dependant of radius) {
    const symbol = symbols.get(addressOf(dependant));
    const described = symbol ? await disk.describe(symbol) : topLevelCode(dependant);
    impact.push({ ...described, depth: dependant.depth, confidence: dependant.confidence });
  }
  const leases = await overlapping(disk, await activeLeases(snapshot.db, now), [...origins, ...radius]);
  return {
    universe: snapshot.name,
    revision: revision.hash,
    leases: leases.map((lease) => describeLease(snapshot.name, lease)),
    impact,
    modules: unique(radius.map(({ path }) => moduleOf(path))).length,
  };
}

/** Code outside any symbol depends on things too. Its lines are those of its uses. */
function topLevelCode({ path, edges }: Dependant): CodeSymbol {
  const lines = edges
    .flatMap((edge) => [edge.lines[0] ?? 0, edge.lines.at(-1) ?? 0])
    .sort((left, right) => left - right);
  return {
    symbol_id: fileId(path),
    address: path,
    path,
    qualified_name: path,
    kind: "File",
    language: sourceReaderOf(path)?.displayName ?? "",
    start_line: (lines[0] ?? 0) + 1,
    end_line: (lines.at(-1) ?? 0) + 1,
    signature_hash: "",
    version: "",
  };
}

export async function impact(
  position: Position,
  { symbol: query, depth, withTokens }: { symbol: string; depth?: number; withTokens?: boolean },
  now: number,
): Promise<ImpactAnswer> {
  const { disk } = position;
  const symbol = await disk.find(query);
  const radius = await radiusOf(disk, [symbol], depth);
  const answer = { symbol: await disk.describe(symbol), ...(await describeRadius(position, [symbol], radius, now)) };
  return withTokens ? { ...answer, tokens: await tokenSaving(position, symbol, radius) } : answer;
}

async function tokenSaving(
  position: Position,
  symbol: IndexedSymbol,
  radius: Dependant[],
): Promise<ImpactAnswer["tokens"]> {
  const { countTokens } = await import("../graph/tokens.ts");
  const { tokens } = (await context(position, addressOf(symbol))).answer;
  const exact = radius.filter(({ confidence }) => confidence === "exact");
  let files = 0;
  for (const path of unique([symbol, ...exact].map((place) => place.path))) {
    files += countTokens((await position.disk.document(path))?.text ?? "");
  }
  return { context: tokens, files, saved_percent: Math.round(1000 * (1 - tokens / files)) / 10 };
}

export async function context(
  { disk }: Position,
  query: string,
  budget = DEFAULT_BUDGET_TOKENS,
): Promise<Seen<ContextAnswer>> {
  const { contextOf } = await import("../graph/context.ts");
  const symbol = await disk.find(query);
  const radius = await blastRadius(await disk.view(), [symbol], DEFAULT_DEPTH);
  const { text, tokens, whole, leftOut } = await contextOf(await disk.view(), symbol, radius, budget);
  const sightings = whole ? await sightingsOf(disk, await disk.locate(addressOf(symbol))) : [];
  return { answer: { text, tokens, left_out: leftOut }, sightings };
}

export async function exportGraph({ disk }: Position): Promise<{ symbols: CodeSymbol[]; edges: Edge[] }> {
  useOptimiser();
  const view = await disk.view();
  const indexed = (await view.allSymbols()).sort(
    (left, right) =>
      compareText(left.path, right.path) || left.startLine - right.startLine || compareText(left.name, right.name),
  );
  const symbols: CodeSymbol[] = [];
  for (const symbol of indexed) symbols.push(await disk.describe(symbol));
  const starts = new Map(symbols.map(({ address, start_line }) => [address, start_line]));
  const containing = indexed.map((symbol): Edge => {
    const from = addressOf({ path: symbol.path, name: symbol.parent });
    return { from, to: addressOf(symbol), kind: "contains", confidence: "exact", line: symbol.startLine };
  });
  const stored = await view.allEdges();
  const { testEdges } = await import("../graph/tests.ts");
  const resolved = stored
    .concat(await testEdges(indexed, stored))
    .map(({ from, to, kind, confidence, lines }): Edge => {
      const line = (starts.get(addressOf(from)) ?? 1) + (lines[0] ?? 0);
      return { from: addressOf(from), to: addressOf(to), kind, confidence, line };
    });
  const edges = [...containing, ...resolved].sort(
    (left, right) =>
      compareText(left.from, right.from) || compareText(left.to, right.to) || compareText(left.kind, right.kind),
  );
  return { symbols, edges };
}
