// One transaction on one connection. Statements are sent without waiting for those before them.
import type { CompiledQuery, DatabaseConnection, QueryResult } from "kysely";
import type { QueryResult as Answer, PoolClient, QueryConfig } from "pg";
import { systemCode } from "../../model/errors.ts";
import { isUnanswered } from "../rows.ts";
import { describeFailure, unknownOutcomeError } from "./errors.ts";
import { toParameter } from "./values.ts";

/** Each connection keeps a plan for every statement that has a name, so those of rare shapes get none. */
const MOST_NAMED = { statements: 600, parameters: 128 };
const MOST_UNANSWERED = 32;
const MOST_ANSWERS = 16;
/** A network that drops packets is otherwise noticed only after a quarter of an hour. */
const LONGEST_SILENCE_MS = 300_000;

const names = new Map<string, string>();

function nameOf({ sql, parameters }: CompiledQuery): string | undefined {
  const isWorthNaming = parameters.length <= MOST_NAMED.parameters && /^\s*(select|insert|update|delete)/.test(sql);
  if (isWorthNaming && !names.has(sql) && names.size < MOST_NAMED.statements) names.set(sql, `s${names.size}`);
  return names.get(sql);
}

export class Session implements DatabaseConnection {
  private readonly client: PoolClient;
  /** The first failure. PostgreSQL runs nothing after one, whether or not the caller saw it. */
  private failure?: unknown;
  private opening: Promise<void> = Promise.resolve();
  private clock = { database: 0, own: 0 };
  /** Nobody else changes what a transaction sees, so a short answer holds until it makes a change of its own. */
  private answers = new Map<string, object[]>();
  private inFlight = 0;
  private onIdle?: () => void;
  private isCorked = false;
  private hasEnded = false;
  private readonly watchdog: NodeJS.Timeout;
  private readonly onError = (error: unknown): void => {
    this.failure ??= describeFailure(error);
  };

  constructor(client: PoolClient) {
    this.client = client;
    client.on("error", this.onError);
    this.watchdog = setTimeout(() => {
      if (this.inFlight > 0) client.connection.stream.destroy();
    }, LONGEST_SILENCE_MS).unref();
  }

  /** The last of `statements` gives one row with the database's clock as `now`. What `check` throws ends the transaction. */
  begin<Row>(statements: string, check: (row: Promise<Row | undefined>) => Promise<void>): void {
    const row = this.send({ text: statements }).then((results) => {
      const [last] = [results].flat().at(-1)?.rows ?? [];
      this.clock = { database: last?.now, own: performance.now() };
      return last;
    });
    this.opening = check(row).catch((error) => {
      this.failure = error;
    });
  }

  /** The database's time as the transaction began, and since then this process's. It is never ahead of the truth. */
  async now(): Promise<number> {
    await this.opening;
    this.assertSound();
    return Math.floor(this.clock.database + performance.now() - this.clock.own);
  }

  async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    this.assertSound();
    if (this.hasEnded) throw new Error("The transaction has ended");
    const name = nameOf(query);
    const key = this.keyOf(name, query);
    const known = key && this.answers.get(key);
    if (known) return { rows: known.map((row) => ({ ...row })) as Row[] };
    const { answers } = this;
    const answer = this.send({ name, text: query.sql, values: query.parameters.map(toParameter) });
    const settled = answer.catch(() => undefined);
    if (isUnanswered(query) && this.inFlight < MOST_UNANSWERED) return { rows: [] };
    const result = await settled;
    await this.opening;
    this.assertSound();
    const rows = result?.rows ?? [];
    if (key && rows.length <= 1 && answers.size < MOST_ANSWERS)
      answers.set(
        key,
        rows.map((row) => ({ ...row })),
      );
    return { rows, numAffectedRows: result?.command === "SELECT" ? undefined : BigInt(result?.rowCount ?? 0) };
  }

  /** Names a query whose answer may be kept. Anything else may be a change, and so ends all that has been kept. */
  private keyOf(name: string | undefined, { sql, parameters }: CompiledQuery): string | undefined {
    if (!sql.startsWith("select")) this.answers = new Map();
    else if (name && parameters.every((one) => typeof one === "string")) return JSON.stringify([name, parameters]);
    return undefined;
  }

  async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    yield await this.executeQuery<Row>(query);
  }

  async commit(): Promise<void> {
    await this.opening;
    this.assertSound();
    this.hasEnded = true;
    const result = await this.send({ text: "commit" }).catch((error) => {
      // Only PostgreSQL's own word, on a connection that goes on, proves that nothing was committed.
      const isRefusal = /^(23|40)/.test(systemCode(error));
      throw isRefusal ? this.failure : unknownOutcomeError(error);
    });
    if (result.command !== "COMMIT") throw this.failure;
  }

  /** For a transaction that failed or only read. Nobody need wait for the answer. */
  abandon(): void {
    if (!this.hasEnded) this.send({ text: "rollback" }).catch(() => {});
    this.hasEnded = true;
  }

  /** Gives the connection back, once it has answered everything. After a failure it is closed instead. */
  release(): void {
    const finish = (): void => {
      clearTimeout(this.watchdog);
      this.client.off("error", this.onError);
      this.client.release(this.failure !== undefined);
    };
    if (this.inFlight === 0) finish();
    else this.onIdle = finish;
  }

  private assertSound(): void {
    if (this.failure !== undefined) throw this.failure;
  }

  private send(query: QueryConfig): Promise<Answer> {
    this.cork();
    if (this.inFlight++ === 0) this.watchdog.refresh();
    return new Promise((resolve, reject) => {
      this.client.query(query, (error, result) => {
        if (error) this.onError(error);
        if (--this.inFlight === 0) this.onIdle?.();
        else this.watchdog.refresh();
        if (error) reject(error);
        else resolve(result);
      });
    });
  }

  /** All that is sent before the process next waits leaves in one packet. */
  private cork(): void {
    const { stream } = this.client.connection;
    if (this.isCorked || !stream.cork) return;
    this.isCorked = true;
    stream.cork();
    // A tick that a promise's continuation asks for comes after all the continuations that are ready.
    process.nextTick(() => {
      this.isCorked = false;
      stream.uncork();
    });
  }
}
