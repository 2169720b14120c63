// What the universe's SQLite file and a workspace's have in common.
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite, { type Database } from "better-sqlite3";
import { CosmError, systemCode } from "./errors.ts";

const BUSY_TIMEOUT_MS = 60_000;
const PATIENCE_MS = 600_000;

export function openSqlite(file: string, { mustExist = false } = {}): Database {
  // The command line bundles the library's script, which then cannot find its addon by itself.
  const nativeBinding = createRequire(import.meta.url).resolve("better-sqlite3/build/Release/better_sqlite3.node");
  return new Sqlite(file, { fileMustExist: mustExist, timeout: BUSY_TIMEOUT_MS, nativeBinding });
}

/**
 * Takes SQLite's write lock, which the system frees when a process dies. SQLite's own busy handler backs off further
 * the longer it has waited, which starves writers; short random pauses give every waiter the same chance.
 * For a lock that is held long, pauses may grow to `longestPauseMs`, so that many waiters leave its holder the processor.
 */
export async function beginImmediate(database: Database, pauseMs: number, longestPauseMs = pauseMs): Promise<void> {
  const start = Date.now();
  database.pragma("busy_timeout = 0");
  try {
    while (!tryBegin(database)) {
      const waitedMs = Date.now() - start;
      if (waitedMs > PATIENCE_MS) {
        const hint = "Another cosm command is stuck or suspended. End it, and try again.";
        throw new CosmError("busy", `${database.name} has been locked for ten minutes`, hint);
      }
      await sleep(Math.min(longestPauseMs, pauseMs + waitedMs / 10) * (0.5 + 2 * Math.random()));
    }
  } finally {
    database.pragma(`busy_timeout = ${BUSY_TIMEOUT_MS}`);
  }
}

function tryBegin(database: Database): boolean {
  try {
    database.exec("BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    if (systemCode(error).startsWith("SQLITE_BUSY")) return false;
    throw error;
  }
}
