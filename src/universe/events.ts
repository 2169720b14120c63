// Reading the queue of events from a cursor.
import { newestEvent, type QueuedEvent, readEvents } from "../store/events.ts";
import { sharedRead } from "../store/shared-reads.ts";
import type { Store } from "../store/store.ts";

export interface EventsRequest {
  /** A cursor from an earlier answer, or 0 for the first event. Without one, only what happens from now on. */
  after?: number;
  limit?: number;
  waitMs?: number;
}

export interface EventsAnswer {
  events: QueuedEvent[];
  /** Where the next request goes on from. */
  cursor: number;
}

const MOST_EVENTS = 500;

export async function nextEvents(store: Store, request: EventsRequest, closing: AbortSignal): Promise<EventsAnswer> {
  const { limit = MOST_EVENTS, waitMs = 0 } = request;
  const after = request.after ?? (await store.read(newestEvent));
  const deadline = performance.now() + waitMs;
  let wake = (): void => {};
  const rouse = (): void => wake();
  const stopListening = store.onEvents(rouse);
  const timer = setTimeout(rouse, waitMs + 1);
  closing.addEventListener("abort", rouse);
  try {
    while (!closing.aborted) {
      // Made before the read, so that an event which is queued during it is not slept through.
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const count = Math.min(limit, MOST_EVENTS);
      const events = await sharedRead(store, `events ${after} ${count}`, (db) => readEvents(db, after, count)).catch(
        (error) => (closing.aborted ? [] : Promise.reject(error)),
      );
      if (events.length > 0 || performance.now() >= deadline - 1)
        return { events, cursor: events.at(-1)?.cursor ?? after };
      await woken;
    }
    return { events: [], cursor: after };
  } finally {
    clearTimeout(timer);
    stopListening();
    closing.removeEventListener("abort", rouse);
  }
}
