// One reader of a universe's events, shared by all who listen to it.
import { newestEvent } from "../store/events.ts";
import type { Store } from "../store/store.ts";
import { nextEvents } from "../universe/events.ts";
import { until } from "./waits.ts";

const MOST_KEPT = 1000;
const POLL_MS = 15_000;

export interface Batch {
  /** Server-sent events. Empty if nothing has happened for a while. */
  text: string;
  cursor: number;
}

interface Frame {
  cursor: number;
  text: string;
}

/**
 * Listeners pull, each from its own cursor, so a slow one costs no memory: it falls behind the frames that are kept,
 * and reads from the database instead.
 */
class Feed {
  private readonly store: Store;
  private readonly closing = new AbortController();
  /** Every event after `from`, up to `head`. */
  private frames: Frame[] = [];
  private from = 0;
  private head = 0;
  private reading?: Promise<void>;
  listeners = 0;

  constructor(store: Store) {
    this.store = store;
  }

  async next(after: number): Promise<Batch> {
    if (after > this.head && !this.reading) [this.frames, this.from, this.head] = [[], after, after];
    if (after >= this.head) await this.readOn();
    const frames = after < this.from ? await this.read(after, 0) : this.frames.filter(({ cursor }) => cursor > after);
    return {
      text: frames.map(({ text }) => text).join(""),
      cursor: frames.at(-1)?.cursor ?? Math.max(after, this.from),
    };
  }

  close(): void {
    this.closing.abort();
  }

  private readOn(): Promise<void> {
    this.reading ??= this.read(this.head, POLL_MS)
      .then((frames) => {
        this.frames.push(...frames);
        this.head = frames.at(-1)?.cursor ?? this.head;
        this.from = this.frames.splice(0, this.frames.length - MOST_KEPT).at(-1)?.cursor ?? this.from;
      })
      .finally(() => {
        this.reading = undefined;
      });
    return this.reading;
  }

  private async read(after: number, waitMs: number): Promise<Frame[]> {
    const { events } = await nextEvents(this.store, { after, waitMs }, this.closing.signal);
    return events.map(({ cursor, signal }) => ({ cursor, text: `id: ${cursor}\ndata: ${JSON.stringify(signal)}\n\n` }));
  }
}

const feeds = new WeakMap<Store, Feed>();

/** The events after a cursor, or from now on, until the signal aborts. The first batch is empty, and comes at once. */
export async function* listen(store: Store, after: number | undefined, signal: AbortSignal): AsyncGenerator<Batch> {
  // A cursor from the future, as after a restore from a backup, would hide events until the universe caught up.
  let cursor = Math.min(after ?? Number.POSITIVE_INFINITY, await store.read(newestEvent));
  yield { text: "", cursor };
  const feed = feeds.get(store) ?? new Feed(store);
  feeds.set(store, feed);
  feed.listeners++;
  try {
    for (;;) {
      const batch = await until(signal, () => feed.next(cursor));
      cursor = batch.cursor;
      yield batch;
    }
  } finally {
    if (--feed.listeners === 0) {
      feeds.delete(store);
      feed.close();
    }
  }
}
