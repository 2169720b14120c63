import { systemCode } from "../model/errors.ts";
import type { Store } from "../store/store.ts";
import { storeWordLists } from "../store/word-lists.ts";
import { storeAnalyses } from "./analyses.ts";
import { type Effects, findRequest, logOperation } from "./operation-log.ts";
import { type Position, positionOf } from "./position.ts";
import type * as queries from "./queries.ts";
import type { Query } from "./requests.ts";
import { newSightings, recordSightings } from "./sightings.ts";
import { Draft, Snapshot } from "./snapshot.ts";
import type { Acting } from "./universe.ts";

type Administration = typeof import("./administration.ts");
type Work<Result> = (position: Position, now: number) => Promise<Result>;

/** Runs requests as transactions. */
export class Transactions {
  readonly store: Store;

  constructor(store: Store) {
    this.store = store;
  }

  read<Result>(work: (snapshot: Snapshot) => Promise<Result>): Promise<Result> {
    return this.store.read(async (db) => work(await Snapshot.open(db)));
  }

  write<Result>(work: (snapshot: Snapshot) => Promise<Result>): Promise<Result> {
    return this.store.write(async (db) => work(await Snapshot.open(db)));
  }

  /** Answers from one consistent state, then caches what had to be parsed so that the next query need not. */
  async query<Result>({ at }: Query, work: Work<Result>): Promise<Result> {
    const draft = new Draft();
    const result = await this.store.read(async (db) =>
      work(await positionOf(await Snapshot.open(db, draft), at), await this.store.now(db)),
    );
    if (draft.analyses.size + draft.wordLists.length === 0) return result;
    await this.store
      .write(async (db) => {
        await storeAnalyses(db, draft.analyses.values());
        await storeWordLists(db, draft.wordLists);
      })
      .catch((error) => {
        if (!/^SQLITE_(FULL|IOERR|READONLY)/.test(systemCode(error))) throw error;
      });
    return result;
  }

  /** A query that shows the agent source, and so moves on what its next edit is based on. */
  async reading<Answer>(input: Query, work: Work<queries.Seen<Answer>>): Promise<Answer> {
    const { answer, sightings } = await this.query(input, async (position, now) => {
      const seen = await work(position, now);
      return { ...seen, sightings: await newSightings(position.snapshot.db, input.agent, seen.sightings) };
    });
    if (sightings.length > 0) await this.store.write((db) => recordSightings(db, input.agent, sightings));
    return answer;
  }

  /** For work that is quick enough to do wholly under the write lock. */
  change<Result>({ at }: Query, work: Work<Result>): Promise<Result> {
    return this.write(async (snapshot) => work(await positionOf(snapshot, at), await this.store.now(snapshot.db)));
  }

  async administer(
    acting: Acting,
    operation: string,
    description: string,
    plan: (administration: Administration, snapshot: Snapshot) => Promise<Effects> | Effects,
  ): Promise<void> {
    const administration = await import("./administration.ts");
    await this.write(async (snapshot) => {
      if (await findRequest(snapshot.db, acting.requestId)) return;
      const effects = await administration.applyEffects(snapshot, await plan(administration, snapshot));
      await logOperation(snapshot.db, { ...acting, operation, description }, effects);
    });
  }
}
