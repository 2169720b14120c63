import type { Kysely } from "kysely";
import type { Db, Tables } from "./schema.ts";

/** One universe's database, whichever engine holds it. */
export interface Store<Rows = Tables> {
  /** Runs `work` on one consistent state, without blocking writers. */
  read<Result>(work: (db: Kysely<Rows>) => Promise<Result>): Promise<Result>;
  /** Runs `work` as the only writer. When it resolves, all that it wrote is durable; when it throws, none is. */
  write<Result>(work: (db: Kysely<Rows>) => Promise<Result>): Promise<Result>;
  /** The time that leases go by, in milliseconds. */
  now(db: Db): Promise<number>;
  /** Calls `listener` soon after any process may have queued an event, until the function that it gives is called. */
  onEvents(listener: () => void): () => void;
  /** What the engine itself finds wrong with its files. */
  integrityProblems(): Promise<string[]>;
  /** Gives freed space back, and leaves no deleted bytes behind. */
  compact(): Promise<void>;
  /** Writes one consistent state to a new file while others go on writing. */
  backup(file: string): Promise<void>;
  close(): Promise<void>;
}
