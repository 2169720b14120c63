import type { Use } from "../../facts/builder.ts";
import type { Outline } from "../../outline.ts";
import { type LayerFacts, noLayerFacts } from "../form.ts";
import type { Hints } from "../hints.ts";
import { readEnvironment } from "./environment.ts";
import { readHttp } from "./http.ts";
import { regionsOf } from "./regions.ts";
import { readRpcs } from "./rpcs.ts";
import { Source } from "./source.ts";
import { readSqlStrings } from "./sql-strings.ts";
import { tokenize } from "./tokens.ts";
import { readValues } from "./values.ts";

const READERS = { http: readHttp, sql: readSqlStrings, env: readEnvironment, rpc: readRpcs };

/** Reads code of any language by its tokens. `uses` lends it the language's own view of each name. */
export function readLayers(
  hints: Hints,
  file: { text: string; outline: Outline; uses: readonly Use[]; lineComment?: string },
): LayerFacts {
  const { layers } = hints;
  const { text, outline, uses, lineComment = "//" } = file;
  const source = new Source(text, outline, uses, tokenize(text, lineComment, regionsOf(text, outline.symbols, hints)));
  const facts = noLayerFacts();
  for (const layer of layers) READERS[layer](source, facts);
  const hasSql = facts.uses.some(({ type }) => type === "query");
  if (hasSql || layers.includes("http")) readValues(source, facts, hasSql);
  return facts;
}
