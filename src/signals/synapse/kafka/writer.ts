import { setImmediate as nextTurn } from "node:timers/promises";
import type * as Kafka from "@platformatic/kafka";
import { MAX_SIGNAL_BYTES } from "../../codec.ts";
import { isRoutedSubject } from "../../subjects.ts";
import { Outbox } from "../outbox.ts";
import type { Message } from "../queue.ts";
import { pause, retryDelayMs } from "../retry.ts";
import { isClosing } from "./closing.ts";
import { type Cluster, causesOf, rootReasonOf } from "./cluster.ts";

/** Kafka's limit is on a batch, and a character may take three bytes. */
const BATCH_LENGTH = MAX_SIGNAL_BYTES / 4;
const FINAL_REFUSAL = /TOO_LARGE|AUTHORIZATION_FAILED|INVALID_(TOPIC|RECORD)|POLICY_VIOLATION/;

/** Sends the outbox one batch at a time, which keeps each topic in order whatever has to be repeated. */
export class Writer {
  readonly outbox: Outbox;
  readonly #cluster: Cluster;
  readonly #producer: Kafka.Producer;
  readonly #closing = new AbortController();
  readonly #created = new Set<string>();
  #isWriting = false;
  #written = 0;
  /** Until this many are written, they go one by one, to find the one that Kafka refuses. */
  #singlyUntil = 0;
  #turn = Math.floor(Math.random() * 1024);

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.outbox = new Outbox(cluster.settings);
    this.#producer = new cluster.kafka.Producer({ ...cluster.options, acks: cluster.kafka.ProduceAcks.ALL });
  }

  add(subject: string, frame: string): void {
    this.outbox.add(subject, frame);
    if (!this.#isWriting) void this.#write();
  }

  async close(): Promise<void> {
    if (!this.#cluster.isOut) await this.outbox.patience();
    this.#closing.abort();
    this.outbox.abandon();
    await this.#producer.close().catch(() => undefined);
  }

  async #write(): Promise<void> {
    this.#isWriting = true;
    await nextTurn();
    const { signal } = this.#closing;
    for (let failures = 0; this.outbox.unconfirmed.length > 0 && !signal.aborted; ) {
      if (await this.#attempt(this.#nextBatch())) failures = 0;
      else await pause(retryDelayMs(failures++), signal);
    }
    this.#isWriting = false;
  }

  #nextBatch(): Message[] {
    const batch: Message[] = [];
    let room = this.#written < this.#singlyUntil ? 0 : BATCH_LENGTH;
    for (const message of this.outbox.unconfirmed) {
      room -= message.frame.length;
      if (room < 0 && batch.length > 0) break;
      batch.push(message);
    }
    return batch;
  }

  async #attempt(batch: Message[]): Promise<boolean> {
    try {
      await this.#send(batch);
    } catch (error) {
      if (!causesOf(error).some(({ apiId }) => FINAL_REFUSAL.test(String(apiId)))) {
        this.#created.clear();
        this.#producer.clearMetadata();
        if (!this.#closing.signal.aborted) this.#cluster.failed(this, error);
        return false;
      }
      this.#singlyUntil = Math.max(this.#singlyUntil, this.#written + batch.length);
      if (batch.length > 1) return true;
      this.outbox.refuse(rootReasonOf(error));
    }
    this.#written += batch.length;
    this.outbox.confirm(this.#written);
    this.#cluster.worked(this);
    return true;
  }

  async #send(batch: Message[]): Promise<void> {
    const topics = [...new Set(batch.map(({ subject }) => subject))];
    const unknown = topics.filter((topic) => !this.#created.has(topic));
    if (unknown.length > 0) await this.#cluster.create(unknown);
    for (const topic of unknown) this.#created.add(topic);
    // The client takes the remainder by the number of partitions.
    const messages = batch.map(({ subject, frame }) => ({
      topic: subject,
      partition: isRoutedSubject(subject) ? this.#turn++ : 0,
      value: Buffer.from(frame),
    }));
    for (const closing of [false, true]) {
      const part = messages.filter(({ topic }) => isClosing(topic) === closing);
      if (part.length > 0) await this.#producer.send({ messages: part });
    }
  }
}
