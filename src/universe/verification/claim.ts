// The claim to run the queue. It only saves work: what lands is decided by evidence, in the transaction that lands it.
import { CosmError } from "../../model/errors.ts";
import { queueEvent } from "../../store/events.ts";
import { insertRows, takeNumbers } from "../../store/rows.ts";
import type { Db, Tables } from "../../store/schema.ts";
import type { Transactions } from "../transactions.ts";
import { keepLeases, waitingRows } from "./entries.ts";

const MOST_SECONDS = 600;

const lastClaim = (db: Db): Promise<Tables["queue_claim"] | undefined> =>
  db.selectFrom("queue_claim").selectAll().executeTakeFirst();

export async function currentClaim(db: Db, now: number): Promise<Tables["queue_claim"] | undefined> {
  const last = await lastClaim(db);
  return last && last.expires_at > now ? last : undefined;
}

/** A claim that has run out is still good until someone else takes one. */
export async function assertClaim(db: Db, token: number): Promise<void> {
  if ((await lastClaim(db))?.token === token) return;
  throw new CosmError("stale", "Another runner has taken the queue over", "See how it goes: cosm queue list");
}

export function claim(
  run: Transactions,
  { agent, token, ttlSeconds }: { agent: string; token?: number; ttlSeconds: number },
): Promise<number | undefined> {
  return run.write(async (snapshot) => {
    const { db, name } = snapshot;
    const now = await run.store.now(db);
    const isAnothers = token === undefined ? await currentClaim(db, now) : (await lastClaim(db))?.token !== token;
    if (isAnothers) return undefined;
    const expires_at = now + Math.round(Math.min(ttlSeconds, MOST_SECONDS) * 1000);
    const row = { token: token ?? (await takeNumbers(db, "claim")), agent_id: agent, expires_at };
    await db.deleteFrom("queue_claim").execute();
    if (ttlSeconds > 0) await insertRows(db, "queue_claim", [row]);
    for (const entry of await waitingRows(db)) await keepLeases(snapshot, entry, now);
    if (token === undefined || ttlSeconds === 0)
      await queueEvent(db, ttlSeconds > 0 ? "queue.claimed" : "queue.released", agent, { universe: name });
    return row.token;
  });
}
