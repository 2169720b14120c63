// A queue group, which is a consumer group of the same name, as it is for Cosmonapse.
import type * as Kafka from "@platformatic/kafka";
import type { Cursor } from "./partitions.ts";

/**
 * Workers with the same capabilities are in one group whatever their namespace, so members want different topics.
 * The client's own assigner gives all of them the leader's.
 */
const assignByTopic: Kafka.GroupPartitionsAssigner = (_leader, members, _topics, metadata) => {
  const shares = [...members.values()].map(({ memberId, topics = [] }) => ({
    memberId,
    topics,
    assignments: new Map<string, Kafka.GroupAssignment>(),
  }));
  for (const [topic, { partitionsCount }] of metadata.topics) {
    const takers = shares.filter(({ topics }) => topics.includes(topic));
    const all = Array.from({ length: partitionsCount }, (_, partition) => partition);
    for (const [turn, { assignments }] of takers.entries()) {
      assignments.set(topic, { topic, partitions: all.filter((partition) => partition % takers.length === turn) });
    }
  }
  return shares;
};

export const GROUP_OPTIONS = {
  sessionTimeout: 10_000,
  rebalanceTimeout: 20_000,
  heartbeatInterval: 500,
  partitionAssigner: assignByTopic,
};

export class Membership {
  readonly #consumer: Kafka.Consumer;
  /** The last generation of the group whose shares were handed out. */
  #settled = -1;
  #taken = -1;
  #failure: unknown;

  constructor(consumer: Kafka.Consumer) {
    this.#consumer = consumer;
    consumer.on("consumer:group:join", () => {
      this.#settled = consumer.generationId;
    });
    const fail = (error: unknown): void => {
      this.#failure = error;
    };
    consumer.on("error", fail).on("consumer:heartbeat:error", ({ error }) => fail(error));
  }

  /** Whether what `take` gave is still this member's. */
  get isCurrent(): boolean {
    return this.#failure === undefined && this.#taken === this.#consumer.generationId;
  }

  /** This member's share of the cursors, each where the group has got to or, if it `skips`, no earlier than it is. */
  async take(cursors: readonly Cursor[], skips: boolean): Promise<Cursor[]> {
    if (this.#failure !== undefined) throw this.#failure;
    const consumer = this.#consumer;
    const topics = [...new Set(cursors.map(({ topic }) => topic))];
    if (this.#settled === -1 || topics.join() !== consumer.topics.current.join()) {
      consumer.topics.clear();
      consumer.topics.trackAll(...topics);
      await consumer.joinGroup({ ...GROUP_OPTIONS });
    }
    this.#taken = this.#settled;
    const share = (consumer.assignments ?? []).filter(({ partitions }) => partitions.length > 0);
    if (share.length === 0) return [];
    const committed = await consumer.listCommittedOffsets({ topics: share });
    const mine = cursors.flatMap((cursor) => {
      const offset = committed.get(cursor.topic)?.[cursor.partition];
      if (offset === undefined) return [];
      return offset < (skips ? cursor.offset : 0n) ? cursor : { ...cursor, offset };
    });
    // Marks the start, for whoever is given these next.
    await this.claim(mine);
    return mine;
  }

  /**
   * Commits before anything is handled. Kafka refuses a member whose share has been handed on, so no two get one
   * Signal. The price is that of the other buses: a member that dies takes with it what it was given.
   */
  async claim(cursors: readonly Cursor[]): Promise<boolean> {
    if (!this.isCurrent) return false;
    const offsets = cursors.map(({ topic, partition, offset, leaderEpoch }) => ({
      topic,
      partition,
      offset,
      leaderEpoch,
    }));
    if (offsets.length > 0) await this.#consumer.commit({ offsets });
    return true;
  }
}
