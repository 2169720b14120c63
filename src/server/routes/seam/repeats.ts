// Requests that come twice, or too late.
import type { Store } from "../../../store/store.ts";
import { findRequest, logOperation } from "../../../universe/operation-log.ts";
import type { Receipt } from "../../../universe/requests.ts";
import type { UniverseCall } from "../../route.ts";

const MOST_ANSWERS = 5000;
const answers = new Map<string, Promise<unknown>>();

/**
 * Gives a repeated request the answer of the first. What must not happen twice is prevented in the database; this is
 * so that a repeated release still lists its leases, and a repeated wait takes no second place in the queue.
 */
export function answerOnce(call: UniverseCall, id: string | undefined, work: () => Promise<unknown>): Promise<unknown> {
  if (id === undefined) return work();
  const key = JSON.stringify([call.name, call.caller.label, id]);
  const known = answers.get(key);
  if (known) return known;
  const answer = work();
  answers.set(key, answer);
  answer.catch(() => answers.delete(key));
  for (const oldest of answers.keys()) {
    if (answers.size <= MOST_ANSWERS) break;
    answers.delete(oldest);
  }
  return answer;
}

const WITHDRAWAL = { operation: "withdraw", agent: "cosm", description: "Withdraw a request that was cut short" };

/** Gives a write's receipt. If it has none, its id is used up, so that it does nothing should it still arrive. */
export function withdraw(store: Store, requestId: string): Promise<Receipt | undefined> {
  return store.write(async (db) => {
    const done = await findRequest(db, requestId);
    if (done)
      return done.agent_id === WITHDRAWAL.agent && done.operation === WITHDRAWAL.operation ? undefined : done.receipt;
    const warnings = [{ code: "withdrawn", message: "A later command withdrew this request, so it did nothing" }];
    const receipt = { revision: "", changed: false, changes: [], warnings, symbols: [], files: [] };
    await logOperation(db, { ...WITHDRAWAL, requestId }, { moves: [] }, receipt);
    return undefined;
  });
}
