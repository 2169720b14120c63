// Serves a Dendrite's engrams, and settles their writes when a trace ends.
import { CosmError } from "../../model/errors.ts";
import { Turns } from "../../model/turns.ts";
import { isFields } from "../codec.ts";
import type { EngramStore } from "../engrams/store.ts";
import type { Signal } from "../envelope.ts";
import type { Engram } from "../participants/engram.ts";
import { fieldsIn, type Hit, type ImprintOp, numberIn, textIn } from "../participants/payloads.ts";
import { Seen } from "./seen.ts";
import { addressed, responder } from "./serving.ts";
import type { Wire } from "./wire.ts";

const OPS: readonly ImprintOp[] = ["add", "append", "merge", "upsert", "delete"];
const MOST_WAITING = 10_000;

interface Hosted {
  id: string;
  kind: string;
  store: EngramStore;
  turns: Turns;
  waiting: number;
}

/** In the order of arrival, so that a rollback comes after the writes that it undoes. */
async function inTurn<Result>(hosted: Hosted, work: (store: EngramStore) => Promise<Result>): Promise<Result> {
  hosted.waiting++;
  const endTurn = await hosted.turns.take();
  try {
    return await work(hosted.store);
  } finally {
    hosted.waiting--;
    endTurn();
  }
}

async function ifRoom<Result>(hosted: Hosted, work: (store: EngramStore) => Promise<Result>): Promise<Result> {
  if (hosted.waiting < MOST_WAITING) return inTurn(hosted, work);
  throw new CosmError("busy", `${hosted.id} has too much work`, "Try again later.");
}

export class EngramHost {
  readonly #wire: Wire;
  readonly #hosted = new Map<string, Hosted>();
  readonly #rolledBack = new Seen();

  constructor(wire: Wire) {
    this.#wire = wire;
  }

  /** There is no queue group: replicas each apply every write, to stores of their own or once to a shared one. */
  async add(engram: Engram): Promise<{ kind: string; capabilities: string[] }> {
    const { id, kind = "keyvalue" } = engram;
    this.#hosted.set(id, { id, kind, store: await engram.open(), turns: new Turns(), waiting: 0 });
    await Promise.all([
      this.#wire.listen(["RECALL"], this.#onRecall),
      this.#wire.listen(["IMPRINT"], this.#onImprint),
      this.#wire.listen(["FINAL"], this.#commit),
    ]);
    return { kind, capabilities: typeof engram.store === "object" ? [] : ["substring", "tags", "merge_key"] };
  }

  /** Gives how many writes were undone. A STOP without rollback keeps them for good. */
  async stop(stop: Signal): Promise<number> {
    if (stop.payload.rollback !== true) {
      this.#commit(stop);
      return 0;
    }
    this.#rolledBack.add(stop.trace_id);
    const counts = await this.#each("A rollback", (store) => store.rollback(stop.trace_id));
    return counts.reduce((sum: number, count) => sum + (count ?? 0), 0);
  }

  async close(): Promise<void> {
    const closing = this.#each("Closing", (store) => store.close());
    this.#hosted.clear();
    await closing;
  }

  #each<Result>(what: string, work: (store: EngramStore) => Promise<Result>): Promise<(Result | undefined)[]> {
    const attempt = (hosted: Hosted): Promise<Result | undefined> =>
      inTurn(hosted, work).catch((error) => void this.#wire.blame(`${what} of ${hosted.id}`, error));
    return Promise.all([...this.#hosted.values()].map(attempt));
  }

  readonly #commit = ({ trace_id }: Signal): void => void this.#each("A commit", (store) => store.commit(trace_id));

  readonly #onRecall = (request: Signal): void => {
    const { query, filters, min_confidence } = request.payload;
    const recall = { query: fieldsIn(query), filters: fieldsIn(filters), minConfidence: numberIn(min_confidence) ?? 0 };
    for (const hosted of addressed(this.#hosted, request)) {
      const always = { engram_id: hosted.id, hits: [], truncated: false };
      const { send, fail } = responder(this.#wire, request, hosted.id, "RECALLED", always);
      // Buses differ in what they carry, so the hits are halved until they fit.
      const sendBest = (hits: Hit[], truncated = false): Promise<void> =>
        send({ hits, truncated }).catch((error) => {
          if (fieldsIn(error).code !== "too_large" || hits.length < 2) throw error;
          return sendBest(hits.slice(0, Math.ceil(hits.length / 2)), true);
        });
      ifRoom(hosted, (store) => store.recall(recall))
        .then(sendBest)
        .catch(fail);
    }
  };

  readonly #onImprint = (request: Signal): void => {
    const { id, trace_id: traceId, payload } = request;
    const op = OPS.find((known) => known === payload.op);
    const { entry = {} } = payload;
    // It was on its way when the trace was stopped, and nothing would undo it.
    const isLate = this.#rolledBack.has(traceId);
    for (const hosted of addressed(this.#hosted, request)) {
      const always = { engram_id: hosted.id, op: op ?? "add" };
      const { send, fail } = responder(this.#wire, request, hosted.id, "IMPRINTED", always);
      if (isLate) fail("Its trace has been rolled back");
      else if (!op || !isFields(entry)) fail(`An IMPRINT needs an object as its entry, and one of ${OPS.join(", ")}`);
      else {
        ifRoom(hosted, (store) => store.imprint({ id, traceId, op, entry, mergeKey: textIn(payload.merge_key) }))
          .then(send)
          .catch(fail);
      }
    }
  };
}
