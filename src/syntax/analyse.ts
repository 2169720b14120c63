import type { Facts } from "../model/index-tables.ts";
import { withLayerFacts } from "./layers/form.ts";
import { hintsIn } from "./layers/hints.ts";
import type { Outline } from "./outline.ts";
import type { Reader } from "./readers.ts";

/** Everything that is derived from one file's content. */
export interface Analysis {
  outline: Outline;
  facts: Facts;
}

/** Parses once, for both the outline and the facts. */
export async function analyse(reader: Reader, text: string): Promise<Analysis> {
  if (reader.type === "manifest") {
    const factReader = await reader.language.factReader();
    return { outline: { symbols: [], imports: [], errors: [] }, facts: factReader.readManifest(reader.kind, text) };
  }
  const [parser, factReader] = await Promise.all([reader.language.parser(), reader.language.factReader()]);
  const { isData, lineComment } = reader.language;
  const hints = isData ? undefined : hintsIn(text);
  const code = hints && (await import("./layers/code/index.ts"));
  return parser.parse(text, reader.extension, (tree, outline) => {
    if (!hints || !code) return { outline, facts: factReader.readSource(tree, text, outline) };
    const read = factReader.readUses(tree, text, outline);
    const found = code.readLayers(hints, { text, outline, uses: read.uses, lineComment });
    return { outline, facts: withLayerFacts(read.facts(), found) };
  });
}
