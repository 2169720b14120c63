// Kafka orders nothing across topics, yet a FINAL or an ERROR closes its trace, and whatever it overtakes is lost.
// So these are written after the rest of their batch, fetched before it, and handed over last.
import { setTimeout as sleep } from "node:timers/promises";
import type * as Kafka from "@platformatic/kafka";

/** Another subscription of the same connection, to one subject and in no queue group. */
export interface Sibling {
  readonly subject: string;
  /** Whether it has handed over all before these offsets, or is held up by its own handler. */
  hasReached(ends: readonly bigint[]): boolean;
}

const PATIENCE_MS = 1000;

export const isClosing = (subject: string): boolean => /\.(?:FINAL|ERROR)$/.test(subject);

const namespaceOf = (subject: string): string => subject.slice(0, subject.lastIndexOf("."));

/** Waits until the siblings have what was on the bus before `subject`'s Signals. It costs one request. */
export async function yieldTo(siblings: Iterable<Sibling>, subject: string, consumer: Kafka.Consumer): Promise<void> {
  const others = [...siblings].filter(
    (one) => !isClosing(one.subject) && namespaceOf(one.subject) === namespaceOf(subject),
  );
  if (others.length === 0) return;
  const topics = [...new Set(others.map((one) => one.subject))];
  const ends = await consumer.listOffsets({ topics, isolationLevel: 0 }).catch(() => undefined);
  const until = Date.now() + PATIENCE_MS;
  while (Date.now() < until && !others.every((one) => one.hasReached(ends?.get(one.subject) ?? []))) await sleep(1);
}
