// A Synapse on Kafka: the topic is the subject, the value is the envelope, and there is no key.
import { encodeSignal } from "../../codec.ts";
import { checkSubject, checkSubscription } from "../../subjects.ts";
import type { Address } from "../address.ts";
import { Inbox } from "../inbox.ts";
import { closedError, inTime, type Settings, unreachableError } from "../settings.ts";
import type { Subscription, Synapse } from "../synapse.ts";
import { checkTopic, openCluster, rootReasonOf } from "./cluster.ts";
import { Reader } from "./reader.ts";
import { Writer } from "./writer.ts";

export async function connectKafka(address: Address, settings: Settings): Promise<Synapse> {
  const { url } = settings;
  const cluster = await openCluster(address, settings);
  const writer = new Writer(cluster);
  const readers = new Set<Reader>();
  let closed: Promise<void> | undefined;

  const stop = async (reader: Reader): Promise<void> => {
    if (readers.delete(reader)) await reader.stop();
  };

  return {
    url,
    canReplay: true,
    async publish(subject, signal): Promise<void> {
      if (closed) throw closedError(url);
      checkSubject(subject);
      checkTopic(subject);
      writer.add(subject, encodeSignal(signal));
      if (writer.outbox.isFull && !cluster.isOut) await writer.outbox.patience();
    },
    async flush(): Promise<void> {
      if (closed) throw closedError(url);
      await writer.outbox.confirmation();
    },
    async subscribe(pattern, handler, options = {}): Promise<Subscription> {
      if (closed) throw closedError(url);
      checkSubscription(pattern, options.queueGroup);
      checkTopic(pattern);
      const reader = new Reader(cluster, pattern, new Inbox(handler, settings), options);
      readers.add(reader);
      try {
        await inTime(reader.live, settings);
      } catch (error) {
        void stop(reader);
        throw reader.failure === undefined ? error : unreachableError(url, rootReasonOf(reader.failure));
      }
      if (closed) throw closedError(url);
      return { unsubscribe: () => stop(reader) };
    },
    close(): Promise<void> {
      closed ??= Promise.all([writer.close(), ...[...readers].map(stop)]).then(() => cluster.close());
      return closed;
    },
  };
}
