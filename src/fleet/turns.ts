// Taking turns among this machine's commands. It saves wasted work; the universe's own checks keep things right.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { systemCode } from "../model/errors.ts";
import { openSqlite } from "../model/sqlite-file.ts";
import type { Fleet } from "./fleet.ts";

const PAUSE_MS = 30;

export interface Patience {
  signal?: AbortSignal;
  onActivity?(text: string): void;
}

/** The lock is a transaction on an empty database, which the system ends when its process dies. */
export async function inTurn<Result>(
  { origin }: Fleet,
  name: string,
  { signal, onActivity }: Patience,
  work: () => Promise<Result>,
): Promise<Result> {
  const folder = join(dirname(origin.universeFile), "fleet");
  mkdirSync(folder, { recursive: true });
  const lock = openSqlite(join(folder, `${name}.lock`));
  const take = (): boolean => {
    try {
      lock.exec("pragma busy_timeout = 0; pragma journal_mode = memory; begin immediate");
      return true;
    } catch (error) {
      if (systemCode(error).startsWith("SQLITE_BUSY")) return false;
      throw error;
    }
  };
  try {
    while (!take()) {
      onActivity?.("Waiting for another landing");
      await sleep(PAUSE_MS * (0.5 + Math.random()), undefined, { signal });
    }
    return await work();
  } finally {
    lock.close();
  }
}

/** Whether some command on this machine has that turn now. */
export function isTaken(fleet: Fleet, name: string): Promise<boolean> {
  const signal = AbortSignal.abort();
  return inTurn(fleet, name, { signal }, async () => false).catch((error) =>
    systemCode(error) === "ABORT_ERR" ? true : Promise.reject(error),
  );
}
