// Waiting for a queued landing, and running the queue meanwhile if nobody else does.
import { CosmError, type ErrorCode } from "../../model/errors.ts";
import type { Receipt } from "../../universe/requests.ts";
import type { QueueEntry } from "../../universe/verification/answers.ts";
import { type Runner, withClaim } from "./runner.ts";

/** A claim that runs out makes no event. */
const LOOK_AGAIN_MS = 1000;
const PATIENCE_SECONDS = 30;

export interface Waiter extends Runner {
  /** How long to wait while no verifier is running. */
  patienceSeconds?: number;
}

function noVerifierError(entry: QueueEntry): CosmError {
  const message = `No verifier is running, so ${entry.branch} has not landed. It stays in the queue, with ticket ${entry.ticket}`;
  const hint = `It lands once someone with a verifier's token runs cosm queue run --watch. To take it out: cosm queue cancel ${entry.ticket}`;
  return new CosmError("unverified", message, hint, { queued: entry });
}

/** Gives the entry once it has landed, and throws why if it is sent back. */
export async function awaitLanding(waiter: Waiter, ticket: number): Promise<{ entry: QueueEntry; receipt: Receipt }> {
  const { universe, onActivity, patienceSeconds = PATIENCE_SECONDS } = waiter;
  const hasEnded = async (): Promise<boolean> =>
    (await universe.landingQueue({ ticket })).entries[0]?.state !== "waiting";
  for (let attendedAt = performance.now(); ; ) {
    waiter.signal?.throwIfAborted();
    const { cursor } = await universe.events({});
    const { entries, runner, isVerifier, receipt } = await universe.landingQueue({ ticket });
    const [entry] = entries;
    if (entry && receipt) return { entry, receipt };
    if (entry?.refusal) {
      const { code, message, hint, details } = entry.refusal;
      throw new CosmError(code as ErrorCode, message, hint, { ...details, ticket });
    }
    if (!runner && isVerifier && (await withClaim(waiter, (run) => run(hasEnded)))) continue;
    if (runner || isVerifier) attendedAt = performance.now();
    else if (entry && performance.now() - attendedAt >= patienceSeconds * 1000) throw noVerifierError(entry);
    onActivity?.(
      `In the queue with ticket ${ticket}: ${runner ? `${runner} is running it` : "no verifier is running"}`,
    );
    await universe.events({ after: cursor, waitMs: LOOK_AGAIN_MS });
  }
}

/** A verifier. It keeps the claim while it is idle, which is how waiters know that one is running. */
export async function watchQueue(runner: Runner & { signal: AbortSignal }): Promise<void> {
  const { universe, signal } = runner;
  const until = async (isOver: AbortSignal, look: () => Promise<unknown>): Promise<void> => {
    while (!isOver.aborted) {
      const { cursor } = await universe.events({});
      await look();
      if (!isOver.aborted) await universe.events({ after: cursor, waitMs: LOOK_AGAIN_MS });
    }
  };
  const runIfWaited = async (run: () => Promise<void>): Promise<void> => {
    if ((await universe.landingQueue({})).entries.length > 0) await run();
  };
  await until(signal, () =>
    withClaim(runner, (run, isOver) => until(isOver, () => runIfWaited(run))).catch((error) => {
      // A server that restarts must not end its verifier.
      const isPassing = error instanceof CosmError && ["unreachable", "busy", "rate_limited"].includes(error.code);
      if (!signal.aborted && !isPassing) throw error;
    }),
  );
}
