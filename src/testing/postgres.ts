// Depots on PostgreSQL: PGlite in this process, or the real one that COSM_TEST_POSTGRES names.
import { randomUUID } from "node:crypto";
import pg, { type PoolConfig } from "pg";
import { afterAll, type TestContext } from "vitest";
import type { Depot } from "../store/depot.ts";
import { Connections } from "../store/postgres/connections.ts";
import { depotOver } from "../store/postgres/depot.ts";
import { requireService } from "./programs.ts";

export const newId = () => randomUUID().replaceAll("-", "");

export async function runSql(url: string, statements: string) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(statements).finally(() => client.end());
}

/** Call at the top of a file. Gives a function that makes an empty database, and all go when the file's tests end. */
export function realDatabases() {
  const cluster = process.env.COSM_TEST_POSTGRES || undefined;
  const names: string[] = [];
  afterAll(async () => {
    for (const name of names) await runSql(cluster ?? "", `drop database ${name} with (force)`);
  });
  return async (context: TestContext, options = "") => {
    const what = "PostgreSQL (node scripts/with-postgres.mjs npm test, or set COSM_TEST_POSTGRES)";
    const url = new URL(requireService(context, cluster, what));
    const name = `cosm_test_${newId()}`;
    await runSql(url.href, `create database ${name} ${options}`);
    names.push(name);
    url.pathname = name;
    return url.href;
  };
}

/** PGlite is one session, so everything takes turns on one connection, and there is no other server to tell. */
export async function openPgliteDepot(): Promise<Depot> {
  const [{ PGlite }, { createPgConfig }] = await Promise.all([
    import("@electric-sql/pglite"),
    import("@electric-sql/pglite/node-postgres"),
  ]);
  const { vector } = await import("@electric-sql/pglite-pgvector");
  const pglite = await PGlite.create({ extensions: { vector } });
  await pglite.exec("create extension vector");

  const connections = new Connections(createPgConfig(pglite) as PoolConfig, 1);
  const news = { follow: () => () => {}, tell: () => {}, close: async () => {} };
  const depot = await depotOver({ universes: connections, catalog: connections, news });
  return { ...depot, close: () => depot.close().then(() => pglite.close()) };
}
