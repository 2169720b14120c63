// The client's half of search by meaning: it holds the key, so it makes the vectors.
import { CosmError } from "../model/errors.ts";
import type { Warning } from "../model/shapes.ts";
import { numberText, plural } from "../model/text.ts";
import { choiceFor, idFor } from "../providers/choice.ts";
import { readConfig } from "../providers/config.ts";
import type { Embedder } from "../providers/embedders.ts";
import { type Spend, totalOf } from "../providers/spend.ts";
import type { Query } from "../universe/requests.ts";
import type { Unembedded } from "../universe/retrieval/index.ts";
import type { SearchAnswer, SearchRequest } from "../universe/search/requests.ts";
import type { Universe } from "../universe/universe.ts";
import type { Contexts } from "./operation.ts";

const ROLE = "embedding-small";
/** What a search embeds unasked: the edits of a day, but not a repository. */
const MOST_IN_PASSING = 64;
/** An interrupted run loses no more than this many. */
const PER_ROUND = 128;
const NO_EXTENSION = "The database has no vector extension";
const ADD_EXTENSION = "On PostgreSQL, install pgvector and run CREATE EXTENSION vector. See docs/retrieval.md.";

async function embedderWith(changes: { retries?: number } = {}): Promise<Embedder> {
  const config = { ...readConfig(), ...changes };
  return (await import("../providers/embedders.ts")).embedderFor(idFor(ROLE, config), config);
}

async function embedAndStore(
  universe: Universe,
  embedder: Embedder,
  texts: Unembedded["texts"],
  dimensions: number,
): Promise<Spend> {
  const { vectors: made, spend } = await embedder.embed(texts.map(({ text }) => text));
  const vectors = texts.map(({ version }, at) => ({ version, vector: made[at] ?? [] }));
  if (vectors.some(({ vector }) => vector.length !== dimensions)) {
    const message = `${embedder.id} gave vectors of different lengths`;
    throw new CosmError("provider", message, "Check that one model answers to that name.", { reason: "refused" });
  }
  await universe.storeVectors({ model: embedder.id, vectors });
  return spend;
}

export interface Embedded extends Omit<Spend, "cached"> {
  model: string;
  embedded: number;
  missing: number;
  total: number;
}

export async function embedAll(
  { universe, onProgress }: Contexts["universe"],
  query: Query,
  { paths, dryRun }: { paths: string[]; dryRun?: boolean | undefined },
): Promise<Embedded> {
  const embedder = await embedderWith();
  // Vectors are filed by their length too, since a local server answers to any name with whatever model it has.
  const probe = await embedder.embed(["length"]);
  const dimensions = probe.vectors[0]?.length ?? 0;
  const asking = { ...query, model: embedder.id, dimensions, paths, limit: dryRun ? 0 : PER_ROUND };
  const spends = [probe.spend];
  for (let embedded = 0; ; ) {
    const { texts, missing, total, can_rank } = await universe.unembedded(asking);
    if (!can_rank) throw new CosmError("invalid", `${NO_EXTENSION}, so vectors would be of no use`, ADD_EXTENSION);
    if (texts.length === 0) {
      const { cached: _, ...spent } = totalOf(spends);
      return { model: embedder.id, embedded, missing, total, ...spent };
    }
    onProgress?.("Embedding", total - missing, total, "symbol");
    spends.push(await embedAndStore(universe, embedder, texts, dimensions));
    embedded += texts.length;
  }
}

type Request = Query & SearchRequest;
type Answer = SearchAnswer & { warnings?: Warning[] };

function withWarning(answer: SearchAnswer, code: string, message: string): Answer {
  return { ...answer, warnings: [{ code, message }] };
}

/** A refusal is the caller's to see only if meaning was all that it asked for. */
function asReason(error: unknown, { by }: Request): string {
  if (by === "meaning" || !(error instanceof CosmError)) throw error;
  return `${error.message}. ${error.hint}`;
}

async function searchWith(universe: Universe, request: Request, embedder: Embedder): Promise<Answer> {
  const [vector = []] = (await embedder.embed([request.query])).vectors;
  const search = (): Promise<SearchAnswer> => universe.search({ ...request, meaning: { model: embedder.id, vector } });
  const answer = await search();
  const { embedded = 0, missing = 0, can_rank } = answer.embeddings ?? {};
  if (!can_rank) throw new CosmError("invalid", NO_EXTENSION, ADD_EXTENSION);
  if (missing === 0) return answer;
  let next = "Run: cosm embed";
  if (missing <= MOST_IN_PASSING) {
    const asking = { model: embedder.id, dimensions: vector.length, paths: request.paths ?? [] };
    const lacking = await universe.unembedded({
      agent: request.agent,
      at: request.at,
      ...asking,
      limit: MOST_IN_PASSING,
    });
    try {
      if (lacking.missing <= MOST_IN_PASSING) {
        await embedAndStore(universe, embedder, lacking.texts, vector.length);
        return await search();
      }
    } catch (error) {
      // A token that may only read cannot store vectors, and those that are there still serve.
      next = asReason(error, { ...request, by: undefined });
    }
  }
  if (embedded === 0)
    return withWarning(answer, "words_only", `Searched by words only: nothing is embedded yet. ${next}`);
  const share = `${numberText(missing)} of ${plural(embedded + missing, "symbol")}`;
  return withWarning(answer, "not_embedded", `Not embedded yet, and found by words only: ${share}. ${next}`);
}

/** Adds meaning if the user has chosen a model for it. Whatever goes wrong with that, words still answer. */
export async function searchByAll(universe: Universe, request: Request): Promise<Answer> {
  let reason: string | undefined;
  try {
    // Whoever searches is waiting, and has words to fall back on.
    if (request.by === "meaning" || choiceFor(ROLE, readConfig()))
      return await searchWith(universe, request, await embedderWith({ retries: 0 }));
  } catch (error) {
    reason = asReason(error, request);
  }
  const answer = await universe.search(request);
  return reason ? withWarning(answer, "words_only", `Searched by words only. ${reason}`) : answer;
}
