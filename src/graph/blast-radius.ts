import { addressOf, type Confidence, type EdgeKind, type Place } from "../model/code.ts";
import { compareText } from "../model/collections.ts";
import type { CodeIndex, IndexedEdge, IndexedSymbol } from "../model/index-tables.ts";
import { optimiseIfLong } from "../model/optimiser.ts";

export interface Dependant extends Place {
  depth: number;
  /** `exact` when some chain of exact edges of this length leads to it. */
  confidence: Confidence;
  /** The edges by which it was reached. */
  edges: IndexedEdge[];
  /** A place one step nearer to the origins that it depends on, by an exact chain if it has one. */
  via: Place;
}

/** One place's dependence on another. `to` is not the edge's own target when the edge is a call that dispatches. */
export interface Reliance {
  from: Place;
  to: Place;
  confidence: Confidence;
  edge?: IndexedEdge;
}

/** Gives what depends directly on some places. */
export type Step = (places: readonly Place[]) => Promise<Reliance[]>;

const INHERITING: readonly EdgeKind[] = ["extends", "implements"];

/** Whether `from` could break when `to` changes. An import alone uses nothing. */
export function isDependency({ kind }: IndexedEdge): boolean {
  return kind !== "imports" && kind !== "contains";
}

/** Whether an edge of this kind says what something is, as opposed to what it does when it runs. */
export function isDeclarative(kind: EdgeKind): boolean {
  return kind === "uses_type" || INHERITING.includes(kind);
}

export function relianceOf(edge: IndexedEdge): Reliance {
  return { from: edge.from, to: edge.to, confidence: edge.confidence, edge };
}

/** The direct users of `places`, and those whose calls through a base or an interface may end up there. */
export async function usersOf(index: CodeIndex, places: readonly Place[]): Promise<Reliance[]> {
  const users = (await index.edgesTo(places)).filter(isDependency).map(relianceOf);
  const above = await overriddenBy(index, places);
  if (above.size === 0) return users;
  for (const edge of await index.edgesTo([...above.values()].map(({ method }) => method))) {
    const to = above.get(addressOf(edge.to))?.below;
    if (to && edge.dispatches && isDependency(edge) && !INHERITING.includes(edge.kind))
      users.push({ from: edge.from, to, confidence: "likely", edge });
  }
  return users;
}

/** What depends on `origins`, one level for each step out, each by address. It ends when nothing new is reached. */
export async function* levelsOf(origins: readonly Place[], step: Step): AsyncGenerator<Dependant[]> {
  const seen = new Set(origins.map(addressOf));
  let frontier = origins;
  let certain = new Set(seen);
  for (let depth = 1; frontier.length > 0; depth++) {
    const reached = new Map<string, Dependant>();
    const users = await step(frontier);
    optimiseIfLong();
    for (const { from, to, confidence, edge } of users) {
      const address = addressOf(from);
      if (seen.has(address)) continue;
      const { path, name } = from;
      const dependant = reached.get(address) ?? { path, name, depth, confidence: "likely", edges: [], via: to };
      if (dependant.confidence !== "exact" && confidence === "exact" && certain.has(addressOf(to))) {
        dependant.confidence = "exact";
        dependant.via = to;
      }
      if (edge) dependant.edges.push(edge);
      reached.set(address, dependant);
    }
    for (const address of reached.keys()) seen.add(address);
    const level = [...reached].sort(([left], [right]) => compareText(left, right)).map(([, dependant]) => dependant);
    yield level;
    frontier = level;
    certain = new Set(level.filter(({ confidence }) => confidence === "exact").map(addressOf));
  }
}

/** The first `depth` levels as one list. */
export async function reach(origins: readonly Place[], step: Step, depth: number): Promise<Dependant[]> {
  const levels: Dependant[][] = [];
  if (depth < 1) return [];
  for await (const level of levelsOf(origins, step)) if (levels.push(level) >= depth) break;
  return levels.flat();
}

/** What depends on `origins`, up to `depth` steps out; nearest first, then by address. */
export function blastRadius(index: CodeIndex, origins: readonly Place[], depth: number): Promise<Dependant[]> {
  return reach(origins, (places) => usersOf(index, places), depth);
}

/**
 * The methods that these methods override or implement, at any distance: a call to one may end up here. Each has one
 * of the methods `below` it, since listing all would make a wide interface cost its callers times its implementations.
 */
async function overriddenBy(
  index: CodeIndex,
  places: readonly Place[],
): Promise<Map<string, { method: Place; below: Place }>> {
  const found = new Map<string, { method: Place; below: Place }>();
  const methodsAt = async (some: Place[]): Promise<Place[]> =>
    some.length === 0 ? [] : (await index.symbolsAt(some)).filter(({ kind }) => kind === "Method");
  let methods = await methodsAt(places.filter(({ name }) => name.includes(".")));
  while (methods.length > 0) {
    const rising = (await index.edgesFrom(methods)).filter(
      ({ kind, to }) => INHERITING.includes(kind) && !found.has(addressOf(to)),
    );
    const belowOf = new Map(rising.map(({ from, to }) => [addressOf(to), found.get(addressOf(from))?.below ?? from]));
    methods = await methodsAt(rising.map(({ to }) => to));
    for (const method of methods)
      found.set(addressOf(method), { method, below: belowOf.get(addressOf(method)) ?? method });
  }
  return found;
}

/** The symbols in `places` and all that their text holds. A file holds all its symbols. */
export async function withMembersOf(index: CodeIndex, places: readonly Place[]): Promise<IndexedSymbol[]> {
  const held = new Set(places.map(addressOf));
  const inFiles = await index.symbolsIn(places.map(({ path }) => path));
  // A member's name is longer than its parent's, so each parent is settled first.
  for (const one of inFiles.sort((left, right) => left.name.length - right.name.length)) {
    if (held.has(addressOf({ path: one.path, name: one.parent }))) held.add(addressOf(one));
  }
  return inFiles.filter((one) => held.has(addressOf(one)));
}

/** What a symbol and its members depend on outside themselves, by address. */
export async function dependenciesOf(index: CodeIndex, symbol: IndexedSymbol): Promise<Place[]> {
  const members = await withMembersOf(index, [symbol]);
  const own = new Set(members.map(addressOf));
  const edges = (await index.edgesFrom(members)).filter(isDependency);
  const byAddress = new Map(edges.map(({ to }) => [addressOf(to), to]));
  return [...byAddress]
    .filter(([address]) => !own.has(address))
    .sort(([left], [right]) => compareText(left, right))
    .map(([, place]) => place);
}
