// Works out which files' edges across layers a change may alter.
import { groupBy, unique } from "../../model/collections.ts";
import { type LayerFacts, layerFactsIn, noLayerFacts } from "../../syntax/layers/form.ts";
import type { FactChange } from "../resolve/changes.ts";
import { readerKey, valuesKey } from "./keys.ts";
import { offersOf } from "./offers.ts";
import type { TreeFacts } from "./tree-facts.ts";

export interface LayerChange {
  /** The places of the file itself to resolve again. */
  names: readonly string[] | "all";
  staleKeys: number[];
}

/** `own` are the places that the file's language resolves again. */
export function layerChange({ path, before, after }: FactChange, own: LayerChange["names"]): LayerChange {
  const [was, is] = [before, after].map((facts) => layerFactsIn(facts?.declarations) ?? noLayerFacts()) as [
    LayerFacts,
    LayerFacts,
  ];
  const differs = (left: unknown, right: unknown): boolean => JSON.stringify(left) !== JSON.stringify(right);
  const isStale = own === "all" || differs([was.values, was.wrappers], [is.values, is.wrappers]);
  const staleKeys = isStale ? [valuesKey(path)] : [];
  if (own === "all" || differs({ ...was, uses: [] }, { ...is, uses: [] })) return { names: "all", staleKeys };
  const [old, fresh] = [was, is].map(({ uses }) => groupBy(uses, ({ place }) => place));
  const places = unique([...was.uses, ...is.uses].map(({ place }) => place));
  const changed = places.filter((place) => differs(old?.get(place), fresh?.get(place)));
  return { names: unique([...own, ...changed]), staleKeys };
}

/** The keys of those who asked about what these files now offer differently. */
export async function staleTopicKeys(before: TreeFacts, after: TreeFacts, paths: readonly string[]): Promise<number[]> {
  await before.load(paths);
  await after.load(paths);
  const topics = new Set<string>();
  for (const path of paths) {
    const [was, is] = [await offersOf(before, path, new Set()), await offersOf(after, path, new Set())];
    for (const topic of [...was.keys(), ...is.keys()]) if (was.get(topic) !== is.get(topic)) topics.add(topic);
  }
  return [...topics].map(readerKey);
}
