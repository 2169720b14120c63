import { setTimeout as sleep } from "node:timers/promises";
import type { CosmError } from "../model/errors.ts";
import type { FailureReason } from "./failures.ts";

export interface Retrying {
  retries: number;
  explain(error: unknown): CosmError;
  onRetry?: ((failure: CosmError, waitSeconds: number) => void) | undefined;
}

const PASSING: readonly FailureReason[] = ["rate_limit", "unavailable", "unreachable"];
const FIRST_WAIT_SECONDS = 0.5;
/** A provider that asks for longer is not waited for: the caller can stop, and resume later. */
const LONGEST_WAIT_SECONDS = 90;

export async function withRetries<Result>(
  attempt: () => PromiseLike<Result>,
  { retries, explain, onRetry }: Retrying,
  signal: AbortSignal | undefined,
): Promise<Result> {
  for (let tried = 0; ; tried++) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      const failure = explain(error);
      const { reason, retry_after_seconds: asked } = failure.details;
      const backoff = Math.min(LONGEST_WAIT_SECONDS, FIRST_WAIT_SECONDS * 2 ** tried * (1 + Math.random()));
      const seconds = typeof asked === "number" ? asked : backoff;
      if (tried >= retries || seconds > LONGEST_WAIT_SECONDS || !PASSING.some((one) => one === reason)) throw failure;
      onRetry?.(failure, seconds);
      await sleep(seconds * 1000, undefined, signal ? { signal } : {});
    }
  }
}
