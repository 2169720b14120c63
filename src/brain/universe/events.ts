// Reading a universe's queue of events, for as long as it takes.
import { setTimeout as sleep } from "node:timers/promises";
import { asCosmError, type CosmError } from "../../model/errors.ts";
import type { Signal } from "../../signals/envelope.ts";
import type { Universe } from "../../universe/universe.ts";

/** Short enough that stopping does not wait long for it. */
const WAIT_MS = 1000;
const RETRY_MS = 1000;

interface Following {
  after: number;
  signal: AbortSignal;
  /** If it throws, the same events are given again. */
  take(signals: Signal[], cursor: number): void | Promise<void>;
  /** Told of the first of each series of failures. */
  onFailure(error: CosmError): void;
}

export async function followEvents(universe: Universe, { after, signal, take, onFailure }: Following): Promise<void> {
  let [cursor, isFailing] = [after, false];
  while (!signal.aborted) {
    try {
      const { events, cursor: next } = await universe.events({ after: cursor, waitMs: WAIT_MS });
      if (events.length > 0 && !signal.aborted)
        await take(
          events.map((event) => event.signal),
          next,
        );
      [cursor, isFailing] = [next, false];
    } catch (error) {
      if (!isFailing && !signal.aborted) onFailure(asCosmError(error));
      isFailing = true;
      await sleep(RETRY_MS, undefined, { signal }).catch(() => {});
    }
  }
}

export async function newestCursor(universe: Universe): Promise<number> {
  return (await universe.events({})).cursor;
}
