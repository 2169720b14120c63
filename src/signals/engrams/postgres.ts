// An engram in PostgreSQL, which replicas may share.
import type { PoolClient } from "pg";
import { Connections, clientConfig } from "../../store/postgres/connections.ts";
import { describeFailure } from "../../store/postgres/errors.ts";
import { openSqlStore, type SqlSession } from "./sql-store.ts";
import type { EngramStore } from "./store.ts";

function numbered(statement: string): string {
  let count = 0;
  return statement.replaceAll("?", () => `$${++count}`);
}

export function openPostgresStore(url: string, engram: string): Promise<EngramStore> {
  const connections = new Connections({ ...clientConfig(url), fallback_application_name: "cosm engram" }, 1);
  /** The connection of the transaction that is open. */
  let held: PoolClient | undefined;

  const run: SqlSession["run"] = async (statement, ...parameters) => {
    const client = held ?? (await connections.take());
    try {
      return (await client.query(numbered(statement), parameters)).rows;
    } catch (error) {
      throw describeFailure(error);
    } finally {
      if (client !== held) client.release();
    }
  };

  const transaction: SqlSession["transaction"] = async (work) => {
    const client = await connections.take();
    held = client;
    let isBroken = false;
    try {
      await run("begin isolation level read committed");
      // One lock for all the engrams of a database, as they also share the making of its tables.
      await run("select pg_advisory_xact_lock(hashtext('cosm engrams'))");
      const result = await work();
      await run("commit");
      return result;
    } catch (error) {
      await client.query("rollback").catch(() => {
        isBroken = true;
      });
      throw error;
    } finally {
      held = undefined;
      client.release(isBroken);
    }
  };

  return openSqlStore({ serial: "bigserial primary key", run, transaction, close: () => connections.close() }, engram);
}
