// Single uses, with their lines: who makes them of a symbol, which it makes, and a chain of them.
import {
  isDeclarative,
  isDependency,
  type Reliance,
  relianceOf,
  usersOf,
  withMembersOf,
} from "../../graph/blast-radius.ts";
import { pathBetween } from "../../graph/path.ts";
import { unresolvedUsesIn, unresolvedUsesOf } from "../../graph/unresolved.ts";
import { addressOf, type Place, type SymbolKind } from "../../model/code.ts";
import { compareText, groupBy, unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import type { IndexedEdge } from "../../model/index-tables.ts";
import { cut, type Paging, pageOf } from "../../model/paging.ts";
import type { Code, Position } from "../position.ts";
import type { CalleesAnswer, CallersAnswer, PathAnswer, Use } from "./answers.ts";
import { blindSpotsOf } from "./blind-spots.ts";
import { lineReader } from "./source-lines.ts";
import { namedAmong, placesOf } from "./subjects.ts";

export interface UsesRequest extends Paging {
  symbol: string;
  /** With the uses as a type or a base too. */
  all?: boolean;
}

const MOST_SITES = 10;
const WITH_FIELDS: readonly SymbolKind[] = ["Class", "Struct", "Interface", "Type"];

/** One for each group, whose reliances are of one kind and from one file. `side` is the end that gives the address. */
async function describeUses(code: Code, groups: readonly Reliance[][], side: "from" | "to"): Promise<Use[]> {
  const sources = await (await code.view()).symbolsAt(groups.flat().map(({ from }) => from));
  const starts = new Map(sources.map((symbol) => [addressOf(symbol), symbol.startLine]));
  const lineAt = lineReader(code);
  const uses: Use[] = [];
  for (const group of groups) {
    const [first] = group;
    if (!first?.edge) continue;
    const { path } = first.from;
    const lines = unique(
      group.flatMap(({ from, edge }) => edge?.lines.map((line) => line + (starts.get(addressOf(from)) ?? 1)) ?? []),
    ).sort((left, right) => left - right);
    const sites = lines.slice(0, MOST_SITES).map(async (line) => ({ line, text: await lineAt(path, line) }));
    uses.push({
      address: addressOf(first[side]),
      kind: first.edge.kind,
      confidence: group.some(({ confidence }) => confidence === "exact") ? "exact" : "likely",
      ...(namedInstead(first) !== "" && { via: namedInstead(first) }),
      path,
      lines,
      sites: await Promise.all(sites),
    });
  }
  return uses;
}

/** The method that a dispatching call names, or "". */
function namedInstead({ to, edge }: Reliance): string {
  return edge && addressOf(edge.to) !== addressOf(to) ? addressOf(edge.to) : "";
}

/** Calls first, then by address. `left` counts those that are set aside. */
function grouped(
  uses: readonly Reliance[],
  side: "from" | "to",
  isAside: (edge: IndexedEdge) => boolean,
): { groups: Reliance[][]; left: number } {
  const keyOf = (use: Reliance): string =>
    [Number(use.edge?.kind !== "calls"), addressOf(use[side]), use.edge?.kind, namedInstead(use)].join("\0");
  const sorted = [...groupBy(uses, keyOf)].sort(([left], [right]) => compareText(left, right));
  const groups = sorted.map(([, group]) => group).filter(([one]) => one?.edge && !isAside(one.edge));
  return { groups, left: sorted.length - groups.length };
}

export async function callers({ disk }: Position, input: UsesRequest): Promise<CallersAnswer> {
  const view = await disk.view();
  const symbol = await disk.find(input.symbol);
  const { groups, left } = grouped(
    await usersOf(view, [symbol]),
    "from",
    ({ kind }) => !input.all && isDeclarative(kind),
  );
  const sought = namedAmong({ symbols: [symbol], removed: [] });
  return {
    symbol: await disk.describe(symbol),
    callers: await describeUses(disk, cut(groups, input), "from"),
    type_uses: left,
    ...(await blindSpotsOf(disk, { sought, unresolved: await unresolvedUsesOf(view, sought) }, input, groups.length)),
  };
}

/** A class's are those of its members too, apart from their uses of each other. */
export async function callees({ disk }: Position, input: UsesRequest): Promise<CalleesAnswer> {
  const view = await disk.view();
  const symbol = await disk.find(input.symbol);
  const members = await withMembersOf(view, [symbol]);
  const own = new Set(members.map(addressOf));
  const isOutside = (place: Place): boolean => members.length === 1 || !own.has(addressOf(place));
  const edges = (await view.edgesFrom(members)).filter((edge) => isDependency(edge) && isOutside(edge.to));
  // Reading a field refers to the type that declares it, which is no callee.
  const targets = await view.symbolsAt(edges.map(({ to }) => to));
  const types = new Set(targets.filter(({ kind }) => WITH_FIELDS.includes(kind)).map(addressOf));
  const isOfType = ({ kind, to }: IndexedEdge): boolean =>
    isDeclarative(kind) || (kind === "references" && types.has(addressOf(to)));
  const { groups, left } = grouped(edges.map(relianceOf), "to", (edge) => !input.all && isOfType(edge));
  const unresolved = (await unresolvedUsesIn(view, [symbol.path])).filter(({ from }) => own.has(addressOf(from)));
  return {
    symbol: await disk.describe(symbol),
    callees: await describeUses(disk, cut(groups, input), "to"),
    type_uses: left,
    ...(await blindSpotsOf(disk, { sought: [], unresolved }, input, groups.length)),
  };
}

export async function path({ disk }: Position, input: Paging & { from: string; to: string }): Promise<PathAnswer> {
  const view = await disk.view();
  const [from, to] = [await placesOf(disk, input.from), await placesOf(disk, input.to)];
  if (from.address === to.address)
    throw new CosmError("usage", `Both ends are ${from.address}`, "Name two different symbols or files.");
  // Where one end holds the other, the shared places belong to the smaller.
  const without = (places: Place[], others: Place[]): Place[] => {
    const taken = new Set(others.length < places.length ? others.map(addressOf) : []);
    return places.filter((place) => !taken.has(addressOf(place)));
  };
  const [starts, ends] = [without(from.places, to.places), without(to.places, from.places)];
  const forward = await pathBetween(view, starts, ends);
  const backward = forward ? undefined : await pathBetween(view, ends, starts);
  const chain = forward ?? backward ?? [];
  const shown = cut(chain, input);
  const uses = await describeUses(
    disk,
    shown.map((hop) => [hop]),
    "to",
  );
  return {
    from: from.address,
    to: to.address,
    found: forward !== undefined,
    reversed: backward !== undefined,
    hops: shown.flatMap((hop, at) => {
      const use = uses[at];
      return use ? { from: addressOf(hop.from), ...use } : [];
    }),
    page: pageOf(input, chain.length),
  };
}
