// Running the landing queue: test the waiting changes together, and halve a batch that fails.
import { CosmError } from "../../model/errors.ts";
import type { Candidate, Settlement } from "../../universe/verification/index.ts";
import { failureOf } from "../failure.ts";
import { inspect } from "../inspection.ts";
import { type Verifier, verifyInspected } from "../verify.ts";

/** A larger batch holds the write lock for longer, and is likelier to hold a culprit. */
const MOST_IN_BATCH = 16;
const CLAIM_SECONDS = 20;

export interface Runner extends Verifier {
  /** How long after this runner dies another may take over. */
  claimSeconds?: number;
}

/** Why a candidate may not land, if it may not. */
async function judge(runner: Runner, { at }: Candidate): Promise<Settlement["refusal"]> {
  const inspection = await inspect(runner.universe, { agent: runner.agent, at });
  if (inspection.unapproved) {
    const hint = "Ask a person who had no part in it to run cosm gates approve BRANCH, and land again.";
    return { message: "It changes the gates, and no person has approved that", hint };
  }
  const run = await verifyInspected(runner, inspection);
  if (run.state === "verified") return undefined;
  const { message, hint } = failureOf(run);
  // This machine has no sandbox, and nobody's change is sent back for it.
  if (run.sandbox === "none" && inspection.hasGates && run.gates.every(({ passed }) => passed))
    throw new CosmError("unverified", message, hint, run);
  return {
    message,
    hint: "The trunk is untouched. Run cosm sync and cosm verify, mend it, commit, and land again.",
    run,
  };
}

/** Files that cannot even be written out must not hold up everyone behind them. */
function asRefusal(error: unknown): Settlement["refusal"] {
  if (!(error instanceof CosmError) || !["unsafe_path", "too_large", "invalid"].includes(error.code)) throw error;
  return { message: `The gates cannot run on it: ${error.message}`, hint: error.hint };
}

async function drain(runner: Runner, token: number, isDone: () => Promise<boolean>): Promise<void> {
  const { universe } = runner;
  // So many at the front are known to hold a culprit.
  let suspects = 0;
  // A search is finished even once `isDone`, since the next runner would have to start it again.
  while (suspects > 0 || !(await isDone())) {
    runner.signal?.throwIfAborted();
    const candidate = await universe.queueCandidate({ token, size: Math.ceil(suspects / 2) || MOST_IN_BATCH });
    if (!candidate) return;
    const { tickets, tree } = candidate;
    const refusal = await judge(runner, candidate).catch(asRefusal);
    if (refusal && tickets.length > 1) suspects = tickets.length;
    else if ((await universe.settleQueue({ token, tickets, tree, refusal })) && !refusal)
      suspects = Math.max(0, suspects - tickets.length);
    else suspects = 0;
  }
}

/**
 * Runs `work` under the claim, if that is free. `work` is given a way to run the queue until it is empty or `isDone`,
 * and a signal that aborts when the claim is lost. Gives false if another runner has the claim, or took it over.
 */
export async function withClaim(
  runner: Runner,
  work: (run: (isDone?: () => Promise<boolean>) => Promise<void>, signal: AbortSignal) => Promise<void>,
): Promise<boolean> {
  const { universe, agent, claimSeconds: ttlSeconds = CLAIM_SECONDS } = runner;
  const token = await universe.claimQueue({ agent, ttlSeconds });
  if (token === undefined) return false;
  const lost = new AbortController();
  const signal = AbortSignal.any([lost.signal, ...(runner.signal ? [runner.signal] : [])]);
  const renew = async (): Promise<void> => {
    // A beat that fails costs at worst the claim, and the next request tells what is wrong.
    const kept = await universe.claimQueue({ agent, token, ttlSeconds }).catch(() => token);
    if (kept === undefined) lost.abort();
  };
  const heartbeat = setInterval(renew, (ttlSeconds * 1000) / 4);
  try {
    await work((isDone = async () => false) => drain({ ...runner, signal }, token, isDone), signal);
    return !lost.signal.aborted;
  } catch (error) {
    if (lost.signal.aborted || (error instanceof CosmError && error.code === "stale")) return false;
    throw error;
  } finally {
    clearInterval(heartbeat);
    // Left alone, it runs out.
    await universe.claimQueue({ agent, token, ttlSeconds: 0 }).catch(() => {});
  }
}
