import type { Place } from "../../model/code.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";

/** From a column to its query, a service, the handler and the client that calls it. */
const ACROSS_LAYERS = 4;

/** How far to look from a schema or a configuration, whose users lie a layer or two away. Undefined for code. */
export function depthAcrossLayers(origins: readonly Place[]): number | undefined {
  return origins.some(({ path }) => sourceReaderOf(path)?.language.isData) ? ACROSS_LAYERS : undefined;
}
