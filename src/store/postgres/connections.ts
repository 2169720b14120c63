// The connections of one server to one database.
import pg, { type PoolClient, type PoolConfig } from "pg";
import { CosmError } from "../../model/errors.ts";
import { describeFailure } from "./errors.ts";
import { TYPES } from "./values.ts";

const CONNECT_TIMEOUT_MS = 30_000;

/**
 * Every query is written for an index, and tables grow from nothing faster than their statistics are taken, so each
 * statement is planned once and never as a scan. An acknowledged write must be durable, whatever the default is.
 */
const SETTINGS = `
  set jit = off; set enable_seqscan = off; set random_page_cost = 1.1; set plan_cache_mode = force_generic_plan;
  set client_encoding = 'UTF8'; set bytea_output = hex; set extra_float_digits = 1; set tcp_user_timeout = '30s';
  select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'`;

export function clientConfig(url: string): PoolConfig {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    const hint = "Give one such as postgres://USER:PASSWORD@HOST:5432/DATABASE";
    throw new CosmError("usage", "The database's URL does not start with postgres://", hint);
  }
  return {
    connectionString: url,
    fallback_application_name: "topocosm",
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  };
}

export class Connections {
  private readonly pool: pg.Pool;
  private readonly configured = new WeakSet<PoolClient>();

  constructor(config: PoolConfig, most: number) {
    this.pool = new pg.Pool({ ...config, max: most, idleTimeoutMillis: 300_000, pipeline: true, types: TYPES });
    // The pool drops an idle connection that fails. One that is in use also fails its next statement.
    this.pool.on("error", () => {});
    this.pool.on("connect", (client) => client.on("error", () => {}));
  }

  /** The caller releases it. */
  async take(): Promise<PoolClient> {
    let client: PoolClient | undefined;
    try {
      client = await this.pool.connect();
      if (!this.configured.has(client)) await client.query(SETTINGS);
      this.configured.add(client);
      return client;
    } catch (error) {
      client?.release(true);
      throw describeFailure(error);
    }
  }

  /** Runs statements outside any store's transaction, and gives the rows of the last. */
  async run<Row>(statements: string): Promise<Row[]> {
    const client = await this.take();
    try {
      const results = await client.query(statements);
      client.release();
      return [results].flat().at(-1)?.rows ?? [];
    } catch (error) {
      client.release(true);
      throw describeFailure(error);
    }
  }

  async close(): Promise<void> {
    if (!this.pool.ending) await this.pool.end();
  }
}
