import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "better-sqlite3";
import { CosmError, systemCode } from "./errors.ts";

export const BUSY_TIMEOUT_MS = 60_000;
const PATIENCE_MS = 600_000;

/**
 * Takes SQLite's write lock, which the system frees when a process dies. SQLite's own busy handler backs off further
 * the longer it has waited, which starves writers; short random pauses give every waiter the same chance.
 */
export async function beginImmediate(database: Database, pauseMs: number): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  database.pragma("busy_timeout = 0");
  try {
    while (!tryBegin(database)) {
      if (Date.now() > deadline) {
        const hint = "Another cosm command is stuck or suspended. End it, and try again.";
        throw new CosmError("busy", `${database.name} has been locked for ten minutes`, hint);
      }
      await sleep(pauseMs * (0.5 + 2 * Math.random()));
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

/** Gives turns, in order, within one process. `take` resolves to the function that ends the turn. */
export class Turns {
  private last: Promise<void> = Promise.resolve();

  take(): Promise<() => void> {
    const before = this.last;
    return new Promise((begin) => {
      this.last = new Promise((end) => {
        before.then(() => begin(end));
      });
    });
  }
}
