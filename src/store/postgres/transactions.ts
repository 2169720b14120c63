// Reads and writes in one schema. Its table `store` has one row: the format, and the lock that writers take.
import { randomUUID } from "node:crypto";
import {
  type DatabaseConnection,
  type Driver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
} from "kysely";
import { CosmError, systemCode } from "../../model/errors.ts";
import { withOrigin } from "../memory.ts";
import { newerFormatError } from "../migrations.ts";
import type { Connections } from "./connections.ts";
import { describeFailure } from "./errors.ts";
import { Gate } from "./gate.ts";
import { Session } from "./session.ts";
import { POSTGRES_ENGINE } from "./tables.ts";

export interface Patience {
  /** PostgreSQL ends a write that has sent nothing for this long, so that a hung server cannot keep the lock. */
  idleWriterMs: number;
  /** How long a statement waits for a lock. */
  lockMs: number;
}

/** With its one writer, the most connections that a schema takes. The rest wait in the process. */
const MOST_READERS = 4;
const IDLE_READER_MS = 600_000;
const CLOCK = "date_part('epoch', clock_timestamp()) * 1000 as now";
const ADAPTER = Object.assign(new PostgresAdapter(), POSTGRES_ENGINE);

const nothing = async (): Promise<void> => {};

function kyselyOver<Rows>(connection: DatabaseConnection): Kysely<Rows> {
  const driver: Driver = {
    acquireConnection: async () => connection,
    init: nothing,
    beginTransaction: nothing,
    commitTransaction: nothing,
    rollbackTransaction: nothing,
    releaseConnection: nothing,
    destroy: nothing,
  };
  return new Kysely({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => ADAPTER,
      createQueryCompiler: () => new PostgresQueryCompiler(),
      createIntrospector: (db) => new PostgresIntrospector(db),
    },
  });
}

export class SchemaTransactions<Rows> {
  readonly schema: string;
  private readonly connections: Connections;
  private readonly newest: number;
  private readonly patience: Patience;
  private readonly origin = { name: randomUUID(), isFar: true };
  private readonly readers = new Gate(MOST_READERS);
  private readonly writers = new Gate(1);
  private readonly sessions = new WeakMap<object, Session>();

  constructor(connections: Connections, schema: string, newestFormat: number, patience: Patience) {
    this.connections = connections;
    this.schema = schema;
    this.newest = newestFormat;
    this.patience = patience;
  }

  read<Result>(work: (db: Kysely<Rows>) => Promise<Result>): Promise<Result> {
    const opening = `begin isolation level repeatable read read only; ${this.settings(IDLE_READER_MS)};
      select format, ${CLOCK} from store`;
    return this.readers.pass(() => this.run(opening, work));
  }

  /**
   * Each statement after the lock sees all that was committed before it. `first` is run before the lock is taken, and
   * may make the schema.
   */
  write<Result>(work: (db: Kysely<Rows>) => Promise<Result>, first = ""): Promise<Result> {
    // The clock is read outside the subquery, and so after the wait for the lock.
    const opening = `begin isolation level read committed; ${this.settings(this.patience.idleWriterMs)}; ${first};
      select format, ${CLOCK} from (select format from store for update) as locked`;
    return this.writers.pass(() =>
      this.run(opening, async (db, session) => {
        const result = await work(db);
        await session.commit();
        return result;
      }),
    );
  }

  async now(db: object): Promise<number> {
    const session = this.sessions.get(db);
    if (!session) throw new Error("That is not a transaction of this store");
    return session.now();
  }

  private settings(idleMs: number): string {
    return `set local search_path = ${this.schema}; set local lock_timeout = ${this.patience.lockMs};
      set local idle_in_transaction_session_timeout = ${idleMs}`;
  }

  private async run<Result>(
    opening: string,
    work: (db: Kysely<Rows>, session: Session) => Promise<Result>,
  ): Promise<Result> {
    const session = new Session(await this.connections.take());
    try {
      session.begin<{ format: number }>(opening, (row) => this.checkFormat(row));
      const db = withOrigin(kyselyOver<Rows>(session), this.origin);
      this.sessions.set(db, session);
      return await work(db, session);
    } finally {
      session.abandon();
      session.release();
    }
  }

  /** In every transaction, since a newer server may migrate the schema while this one runs. */
  private async checkFormat(row: Promise<{ format: number } | undefined>): Promise<void> {
    const found = await row.catch((error) => {
      if (systemCode(error) !== "42P01") throw describeFailure(error);
    });
    if (!found)
      throw new CosmError("not_found", `The database has no ${this.schema}`, "The universe may have been deleted.");
    if (found.format > this.newest) throw newerFormatError(this.schema, found.format, this.newest);
  }
}
