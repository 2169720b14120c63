import { setTimeout as sleep } from "node:timers/promises";

/** It stays short, since what is sent while a subscriber is away is lost to it. */
export const retryDelayMs = (failures: number): number => Math.min(25 * 2 ** failures, 500);

/** Ends early, and quietly, on an abort. */
export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => undefined);
