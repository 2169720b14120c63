// Reading partitions by their offsets. The client's own stream can neither add a topic nor say when it is live.
import type * as Kafka from "@platformatic/kafka";
import type { Message } from "../queue.ts";
import { isClosing } from "./closing.ts";

export interface Partition {
  topic: string;
  topicId: string;
  partition: number;
  leader: number;
  leaderEpoch: number;
  first: bigint;
  end: bigint;
}

export interface Cursor extends Partition {
  /** The next to be read. */
  offset: bigint;
}

export interface Fetched {
  messages: Message[];
  /** The cursors that moved, as they are after these messages. */
  moved: Cursor[];
}

/** How long Kafka holds a fetch that has nothing to give, and so how soon a reader can stop. */
export const FETCH_WAIT_MS = 400;
const PARTITION_BYTES = 1024 * 1024;
const FETCH_BYTES = 8 * PARTITION_BYTES;
const CONTROL_BATCH = 0x20;
const [LATEST, EARLIEST] = [-1n, -2n];

export const keyOf = ({ topicId, partition }: Partition): string => `${topicId}:${partition}`;

export async function partitionsOf(consumer: Kafka.Consumer, topics: string[]): Promise<Partition[]> {
  if (topics.length === 0) return [];
  const metadata = await consumer.metadata({ topics: [...topics], forceUpdate: true });
  const firsts = await consumer.listOffsets({ topics, timestamp: EARLIEST, isolationLevel: 0 });
  const ends = await consumer.listOffsets({ topics, timestamp: LATEST, isolationLevel: 0 });
  return topics.flatMap((topic) => {
    const { id = "", partitions = [] } = metadata.topics.get(topic) ?? {};
    return partitions.map(({ leader, leaderEpoch }, partition) => {
      const [first = 0n, end = 0n] = [firsts.get(topic)?.[partition], ends.get(topic)?.[partition]];
      return { topic, topicId: id, partition, leader, leaderEpoch, first, end };
    });
  });
}

/** Nothing orders topics, so they are merged by time. In a tie, what closes a trace comes last. */
function timed(cursor: Cursor, batches: Kafka.RecordsBatch[]): (Message & { rank: number })[] {
  const lateness = isClosing(cursor.topic) ? 0.5 : 0;
  let rank = 0;
  return batches.flatMap(({ attributes, firstOffset, firstTimestamp, records }) =>
    (attributes & CONTROL_BATCH ? [] : records)
      .filter(({ offsetDelta }) => firstOffset + BigInt(offsetDelta) >= cursor.offset)
      .map(({ timestampDelta, value }) => {
        // Senders' clocks differ, and must not reorder a partition.
        rank = Math.max(rank, Number(firstTimestamp + timestampDelta) + lateness);
        return { subject: cursor.topic, frame: value?.toString() ?? "", rank };
      }),
  );
}

function requestOf(cursors: readonly Cursor[]): Kafka.fetchV17.FetchRequestTopic[] {
  const closingFirst = [...cursors.filter(({ topic }) => isClosing(topic)), ...cursors];
  return [...new Set(closingFirst.map(({ topicId }) => topicId))].map((topicId) => ({
    topicId,
    partitions: cursors
      .filter((cursor) => cursor.topicId === topicId)
      .map(({ partition, offset }) => ({
        partition,
        fetchOffset: offset,
        partitionMaxBytes: PARTITION_BYTES,
        currentLeaderEpoch: -1,
        lastFetchedEpoch: -1,
      })),
  }));
}

export async function fetchFrom(consumer: Kafka.Consumer, node: number, cursors: readonly Cursor[]): Promise<Fetched> {
  const limits = { maxWaitTime: FETCH_WAIT_MS, maxBytes: FETCH_BYTES, isolationLevel: 0 };
  const { responses } = await consumer.fetch({ node, topics: requestOf(cursors), ...limits });
  const found = cursors.flatMap((cursor) => {
    const { partitions = [] } = responses.find(({ topicId }) => topicId === cursor.topicId) ?? {};
    const batches = partitions.find(({ partitionIndex }) => partitionIndex === cursor.partition)?.records ?? [];
    const last = batches.at(-1);
    if (!last) return [];
    return {
      messages: timed(cursor, batches),
      to: { ...cursor, offset: last.firstOffset + BigInt(last.lastOffsetDelta + 1) },
    };
  });
  return {
    messages: found.flatMap(({ messages }) => messages).sort((left, right) => left.rank - right.rank),
    moved: found.map(({ to }) => to),
  };
}
