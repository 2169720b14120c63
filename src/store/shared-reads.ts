import { setImmediate } from "node:timers/promises";
import { remember } from "../model/collections.ts";
import type { Db } from "./schema.ts";
import type { Store } from "./store.ts";

interface Flight {
  running: Promise<unknown>;
  next?: Promise<unknown>;
}

const flights = new WeakMap<Store, Map<string, Flight>>();

/**
 * One read for all who ask the same `question` at about the same time, as hundreds do when an event wakes them. Nobody
 * gets an answer from a read that began before they asked. The answer is shared, and must not be changed.
 */
export function sharedRead<Result>(store: Store, question: string, work: (db: Db) => Promise<Result>): Promise<Result> {
  const ofStore = flights.get(store) ?? new Map<string, Flight>();
  flights.set(store, ofStore);
  const flight = remember(ofStore, question, (): Flight => ({ running: Promise.resolve() }));
  const start = async (): Promise<Result> => {
    // Those who were woken together ask within the same turn of the event loop.
    await setImmediate();
    flight.next = undefined;
    const reading = store.read(work);
    flight.running = reading;
    return reading.finally(() => {
      if (!flight.next) ofStore.delete(question);
    });
  };
  flight.next ??= flight.running.then(start, start);
  return flight.next as Promise<Result>;
}
