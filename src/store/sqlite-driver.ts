import { setTimeout as sleep } from "node:timers/promises";
import type { Database, Statement } from "better-sqlite3";
import {
  type CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  type TransactionSettings,
} from "kysely";
import { beginImmediate } from "../model/sqlite-file.ts";
import { Turns } from "../model/turns.ts";
import { SQLITE_ENGINE } from "./sqlite-tables.ts";

const MOST_STATEMENTS = 300;
const ADAPTER = Object.assign(new SqliteAdapter(), SQLITE_ENGINE);

/** Kysely's own driver prepares every statement anew, and begins transactions that fail when they come to write. */
class SqliteDriver implements Driver {
  private readonly database: Database;
  private readonly statements = new Map<string, Statement>();
  private readonly turns = new Turns();
  private endTurn = (): void => {};
  private turn?: { hasBegun: boolean };
  private isWriting = false;
  private lastCommit = 0;

  constructor(database: Database) {
    this.database = database;
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<DatabaseConnection> {
    this.endTurn = await this.turns.take();
    const turn = { hasBegun: false };
    this.turn = turn;
    const executeQuery = async <Row>(query: CompiledQuery): Promise<QueryResult<Row>> => {
      // When one of several statements that were asked together fails, the rest must not run outside the transaction.
      if (this.turn !== turn || (turn.hasBegun && !this.database.inTransaction))
        throw new Error("The transaction has ended");
      return this.execute(query);
    };
    return {
      executeQuery,
      async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
        yield await executeQuery<Row>(query);
      },
    };
  }

  async releaseConnection(): Promise<void> {
    this.turn = undefined;
    this.endTurn();
  }

  async beginTransaction(_connection: DatabaseConnection, { accessMode }: TransactionSettings): Promise<void> {
    if (this.turn) this.turn.hasBegun = true;
    this.isWriting = accessMode !== "read only";
    if (!this.isWriting) return void this.database.exec("BEGIN");
    // Without this pause a process that writes in a loop takes the lock back before any other has woken.
    if (performance.now() - this.lastCommit < 1) await sleep(1);
    await beginImmediate(this.database, 1);
  }

  async commitTransaction(): Promise<void> {
    this.database.exec("COMMIT");
    if (this.isWriting) this.lastCommit = performance.now();
  }

  async rollbackTransaction(): Promise<void> {
    // On a full disk SQLite has rolled back by itself, and a second try would hide the cause.
    if (this.database.inTransaction) this.database.exec("ROLLBACK");
  }

  async destroy(): Promise<void> {}

  private execute<Row>({ sql, parameters }: CompiledQuery): QueryResult<Row> {
    const statement = this.prepare(sql);
    if (statement.reader) return { rows: statement.all(parameters) as Row[] };
    return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
  }

  private prepare(sql: string): Statement {
    let statement = this.statements.get(sql);
    if (!statement) {
      if (this.statements.size >= MOST_STATEMENTS) this.statements.clear();
      statement = this.database.prepare(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  }
}

export function sqliteDialect(database: Database): Dialect {
  return {
    createDriver: () => new SqliteDriver(database),
    createAdapter: () => ADAPTER,
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (db) => new SqliteIntrospector(db),
  };
}
