import { addressOf, type Confidence, type EdgeKind, type Place } from "../model/code.ts";
import { compareText } from "../model/collections.ts";
import type { CodeIndex, IndexedEdge, IndexedSymbol } from "../model/index-tables.ts";

export interface Dependant extends Place {
  depth: number;
  /** `exact` when some chain of exact edges of this length leads to it. */
  confidence: Confidence;
  /** The edges by which it was reached. */
  edges: IndexedEdge[];
}

const INHERITING: readonly EdgeKind[] = ["extends", "implements"];

/** Whether `from` could break when `to` changes. An import alone uses nothing. */
export function isDependency({ kind }: IndexedEdge): boolean {
  return kind !== "imports" && kind !== "contains";
}

/** What depends on `origins`, up to `depth` steps out; nearest first, then by address. */
export async function blastRadius(index: CodeIndex, origins: readonly Place[], depth: number): Promise<Dependant[]> {
  const seen = new Set(origins.map(addressOf));
  const radius: Dependant[][] = [];
  let frontier: (Place & { confidence: Confidence })[] = origins.map((place) => ({ ...place, confidence: "exact" }));
  for (let step = 1; step <= depth && frontier.length > 0; step++) {
    const certain = new Set(frontier.filter(({ confidence }) => confidence === "exact").map(addressOf));
    const reached = new Map<string, Dependant>();
    const reach = (edge: IndexedEdge, isExact: boolean): void => {
      const address = addressOf(edge.from);
      if (seen.has(address)) return;
      const dependant = reached.get(address) ?? { ...edge.from, depth: step, confidence: "likely", edges: [] };
      if (isExact) dependant.confidence = "exact";
      dependant.edges.push(edge);
      reached.set(address, dependant);
    };
    for (const edge of (await index.edgesTo(frontier)).filter(isDependency)) {
      reach(edge, edge.confidence === "exact" && certain.has(addressOf(edge.to)));
    }
    for (const edge of await index.edgesTo(await overriddenBy(index, frontier))) {
      if (edge.dispatches && isDependency(edge) && !INHERITING.includes(edge.kind)) reach(edge, false);
    }
    for (const address of reached.keys()) seen.add(address);
    const level = [...reached].sort(([left], [right]) => compareText(left, right)).map(([, dependant]) => dependant);
    radius.push(level);
    frontier = level;
  }
  return radius.flat();
}

/** The methods that these methods override or implement, at any distance: a call to one may end up here. */
async function overriddenBy(index: CodeIndex, places: readonly Place[]): Promise<Place[]> {
  const found = new Map<string, Place>();
  const members = places.filter(({ name }) => name.includes("."));
  let methods: Place[] = (await index.symbolsAt(members)).filter(({ kind }) => kind === "Method");
  while (methods.length > 0) {
    const above = (await index.edgesFrom(methods)).filter(({ kind }) => INHERITING.includes(kind)).map(({ to }) => to);
    const unseen = above.filter((place) => !found.has(addressOf(place)));
    methods = (await index.symbolsAt(unseen)).filter(({ kind }) => kind === "Method");
    for (const method of methods) found.set(addressOf(method), method);
  }
  return [...found.values()];
}

/** What a symbol and its members depend on outside themselves, by address. */
export async function dependenciesOf(index: CodeIndex, symbol: IndexedSymbol): Promise<Place[]> {
  const inFile = await index.symbolsIn([symbol.path]);
  const own = new Set([symbol.name]);
  for (const one of inFile.sort((left, right) => left.name.length - right.name.length)) {
    if (own.has(one.parent)) own.add(one.name);
  }
  const edges = (await index.edgesFrom([...own].map((name) => ({ path: symbol.path, name })))).filter(isDependency);
  const outside = edges.map(({ to }) => to).filter(({ path, name }) => path !== symbol.path || !own.has(name));
  const byAddress = new Map(outside.map((place) => [addressOf(place), place]));
  return [...byAddress].sort(([left], [right]) => compareText(left, right)).map(([, place]) => place);
}
