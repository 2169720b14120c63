import type { Transactions } from "../transactions.ts";
import type { Activity, Cost, GraphLevel, Summary, Surroundings } from "./answers.ts";

export interface LevelRequest {
  path: string;
  /** Keeps to the parts whose names hold this, in any case. */
  match?: string;
  limit: number;
  offset: number;
}

export interface SurroundingsRequest {
  symbol: string;
  depth?: number;
  limit: number;
  /** A file, all of whose symbols in the blast radius are wanted. */
  path?: string;
}

/** A universe seen from above. Each answer is about the trunk, and stays small however large that is. */
export interface OverviewQueries {
  summary(): Promise<Summary>;
  /** The leases, and the newest `events` events. */
  activity(input: { events: number }): Promise<Activity>;
  graphLevel(input: LevelRequest): Promise<GraphLevel>;
  surroundings(input: SurroundingsRequest): Promise<Surroundings>;
  cost(input: { days?: number }): Promise<Cost>;
}

export function overviewQueries(run: Transactions): OverviewQueries {
  const onTrunk = { agent: "" };
  return {
    summary: () => run.query(onTrunk, async (at, now) => (await import("./activity.ts")).summary(at, now)),
    activity: ({ events }) =>
      run.store.read(async (db) => (await import("./activity.ts")).activity(db, events, await run.store.now(db))),
    graphLevel: (input) => run.query(onTrunk, async ({ disk }) => (await import("./level.ts")).graphLevel(disk, input)),
    surroundings: (input) =>
      run.query(onTrunk, async ({ disk }) => (await import("./surroundings.ts")).surroundings(disk, input)),
    cost: ({ days }) =>
      run.store.read(async (db) => (await import("./cost.ts")).cost(db, days, await run.store.now(db))),
  };
}
