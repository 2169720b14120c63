import type { Likeness } from "../../graph/search/fusion.ts";
import { unique } from "../../model/collections.ts";
import type { IndexedSymbol } from "../../model/index-tables.ts";
import type { Db } from "../../store/schema.ts";
import { embeddedVersions, nearestVersions, vectorExtension } from "../../store/vectors.ts";
import type { Meaning, MeaningReport } from "./requests.ts";

const NEAREST = 200;

/** How like the query each of `symbols` is. Only a vector of the very version that is searched counts. */
export async function likenessOf(
  db: Db,
  symbols: readonly IndexedSymbol[],
  meaning: Meaning,
): Promise<{ likeness?: Likeness; report: MeaningReport }> {
  const { model, vector } = meaning;
  const stored = await embeddedVersions(db, { model, dimensions: vector.length });
  const all = unique(symbols.map(({ version }) => version));
  const versions = all.filter((version) => stored.has(version));
  const extension = await vectorExtension(db);
  const report = { model, embedded: versions.length, missing: all.length - versions.length, can_rank: !!extension };
  if (!extension || versions.length === 0) return { report };
  const cosines = await nearestVersions(db, extension, meaning, versions, NEAREST);
  // Models differ in what cosine they give to unrelated texts, so the nearest are measured from the last of them.
  const [best, last] = [Math.max(...cosines.values()), Math.min(...cosines.values())];
  const shareOf = (cosine: number): number => (best > last ? (cosine - last) / (best - last) : Number(cosine > 0));
  const likeness = symbols.map((place) => {
    const cosine = cosines.get(place.version);
    return { place, share: cosine !== undefined ? shareOf(cosine) : stored.has(place.version) ? 0 : undefined };
  });
  return { likeness, report };
}
