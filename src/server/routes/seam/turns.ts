import { CosmError } from "../../../model/errors.ts";
import { MOST_WAIT_MS } from "../../../remote/protocol.ts";
import type { InputOf } from "../../../remote/wire.ts";
import { keepPlace, readQueue } from "../../../universe/leases/queue.ts";
import type { UniverseCall } from "../../route.ts";

/**
 * Waits for a lease, but not long, so that an agent that has died soon stops holding up those behind it. One that has
 * time left is refused all the same, and keeps its place for when it asks again.
 */
export async function awaitPartOfTurn(call: UniverseCall, { ticket, timeoutMs }: InputOf<"awaitTurn">): Promise<void> {
  const { store, caller, universe } = call;
  const { waiters } = await store.read(async (db) => readQueue(db, await store.now(db)));
  const waiter = waiters.find((one) => one.ticket === ticket);
  if (!waiter) return;
  if (!caller.mayActAs(waiter.agent))
    throw new CosmError("forbidden", `Ticket ${ticket} is another agent's`, "Ask for the lease again.");
  await universe.awaitTurn({ ticket, timeoutMs: Math.min(timeoutMs, MOST_WAIT_MS) }).catch(async (error) => {
    if (error instanceof CosmError && error.code === "leased" && timeoutMs > MOST_WAIT_MS)
      await store.write(async (db) => keepPlace(db, waiter, await store.now(db)));
    throw error;
  });
}
