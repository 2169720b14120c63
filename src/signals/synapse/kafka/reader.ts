// One subscription on Kafka. It fetches only when its handler has caught up, so it drops nothing and holds little.
import type * as Kafka from "@platformatic/kafka";
import { expectedSubjects, matchesSubject } from "../../subjects.ts";
import type { Inbox } from "../inbox.ts";
import { pause, retryDelayMs } from "../retry.ts";
import type { SubscribeOptions } from "../synapse.ts";
import { isClosing, type Sibling, yieldTo } from "./closing.ts";
import { type Cluster, causesOf } from "./cluster.ts";
import { GROUP_OPTIONS, Membership } from "./membership.ts";
import { type Cursor, FETCH_WAIT_MS, fetchFrom, keyOf, partitionsOf } from "./partitions.ts";

/** How often to look for partitions that were added to a topic. */
const ROUND_MS = 60_000;

export class Reader implements Sibling {
  /** Resolves once nothing that is published from then on can be missed, or when it is stopped. */
  readonly live: Promise<void>;
  /** It may have wildcards. */
  readonly subject: string;
  /** Why it is not live yet. */
  failure: unknown;
  readonly #cluster: Cluster;
  readonly #inbox: Inbox;
  readonly #options: SubscribeOptions;
  readonly #stopping = new AbortController();
  readonly #running: Promise<void>;
  #offsets: Map<string, bigint> | undefined;
  /** Its offsets by the number of the partition, which means something only for a single subject. */
  readonly #reached: bigint[] = [];
  #consumer: Kafka.Consumer;
  #membership: Membership | undefined;
  /** Decided once, before it first joins: what a working group has yet to read is no backlog. */
  #skips: boolean | undefined;
  #failures = 0;
  #goLive = (): void => undefined;

  constructor(cluster: Cluster, pattern: string, inbox: Inbox, options: SubscribeOptions) {
    this.#cluster = cluster;
    this.subject = pattern;
    this.#inbox = inbox;
    this.#options = options;
    this.live = new Promise((resolve) => {
      this.#goLive = resolve;
    });
    this.#consumer = this.#newConsumer();
    this.#running = this.#run();
  }

  hasReached(ends: readonly bigint[]): boolean {
    return (
      this.#inbox.working !== undefined || ends.every((end, partition) => end <= (this.#reached[partition] ?? end))
    );
  }

  async stop(): Promise<void> {
    this.#cluster.siblings.delete(this);
    const isMember = this.#options.queueGroup !== undefined;
    // What a member has claimed is handed over first, since no other will get it.
    if (!isMember) this.#inbox.close();
    this.#stopping.abort();
    this.#goLive();
    await this.#running;
    this.#inbox.close();
    this.#cluster.forget(this);
    const failure = await new Promise((ended) => this.#consumer.close(true, ended));
    if (failure) await this.#dropConsumer();
  }

  /** A subscriber that is in no queue group joins no consumer group either, and so leaves nothing behind. */
  #newConsumer(): Kafka.Consumer {
    const { queueGroup } = this.#options;
    const { kafka, options } = this.#cluster;
    const consumer = new kafka.Consumer({ ...options, ...GROUP_OPTIONS, groupId: queueGroup ?? "cosm" });
    this.#membership = queueGroup === undefined ? undefined : new Membership(consumer);
    return consumer;
  }

  /** Closes it without leaving the group, which cannot be reached. */
  async #dropConsumer(): Promise<void> {
    const consumer = this.#consumer;
    consumer.memberId = null;
    await new Promise((ended) => consumer.leaveGroup(true, ended));
    await new Promise((ended) => consumer.close(true, ended));
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      try {
        await this.#round();
      } catch (error) {
        if (signal.aborted) return;
        await this.#recover(error);
        await pause(retryDelayMs(this.#failures++), signal);
      }
    }
  }

  async #recover(error: unknown): Promise<void> {
    this.failure = error;
    this.#cluster.failed(this, error);
    // In a rebalance the client joins again by itself.
    if (causesOf(error).some(({ needsRejoin }) => needsRejoin) && this.#consumer.isActive()) return;
    // The client never looks for a group's coordinator twice. Under a new name, it would wait for its old self.
    const { memberId } = this.#consumer;
    await this.#dropConsumer();
    this.#consumer = this.#newConsumer();
    this.#consumer.memberId = memberId;
  }

  #matching(topics: string[]): string[] {
    return topics.filter((topic) => matchesSubject(this.subject, topic));
  }

  /** Reads until the topics, or this member's share of them, change. */
  async #round(): Promise<void> {
    const isWild = /[*>]/.test(this.subject);
    // Made now, so that the first Signal of each type is not a second late. A wildcard can do without.
    await this.#cluster.create(expectedSubjects(this.subject)).catch((error) => {
      if (!isWild) throw error;
    });
    const topics = isWild ? this.#matching(await this.#cluster.freshTopics()) : [this.subject];
    const cursors = await this.#cursorsOf(topics);
    for (const { partition, offset } of cursors) this.#reached[partition] = offset;
    if (!isWild && !this.#membership && !this.#stopping.signal.aborted) this.#cluster.siblings.add(this);
    this.#goLive();
    const until = Date.now() + ROUND_MS;
    let isOver = false;
    const goesOn = async (): Promise<boolean> => {
      if (this.#stopping.signal.aborted || isOver || Date.now() > until) return false;
      if (this.#membership && !this.#membership.isCurrent) return false;
      return !isWild || this.#matching(await this.#cluster.topics()).join() === topics.join();
    };
    const leaders = [...new Set(cursors.map(({ leader }) => leader))];
    const follow = (leader: number): Promise<void> =>
      this.#follow(leader, cursors, goesOn).finally(() => {
        isOver = true;
      });
    const ends = await Promise.allSettled(leaders.length > 0 ? leaders.map(follow) : [this.#idle(goesOn)]);
    for (const end of ends) if (end.status === "rejected") throw end.reason;
  }

  /** A partition that appears after the start is read from its beginning. So is one whose offset is gone. */
  async #cursorsOf(topics: string[]): Promise<Cursor[]> {
    const partitions = await partitionsOf(this.#consumer, topics);
    this.#offsets ??= new Map(this.#options.replay ? [] : partitions.map((one) => [keyOf(one), one.end]));
    const all = partitions.map((one) => ({ ...one, offset: this.#offsets?.get(keyOf(one)) ?? one.first }));
    const { queueGroup, skipBacklog = false } = this.#options;
    this.#skips ??= skipBacklog && queueGroup !== undefined && !(await this.#cluster.isBeingRead(queueGroup, topics));
    const mine = this.#membership ? await this.#membership.take(all, this.#skips) : all;
    // A group's offset is read after the ends were, and may be past them.
    const isGone = ({ offset, first, end }: Cursor): boolean => offset < first || (!this.#membership && offset > end);
    return mine.map((cursor) => (isGone(cursor) ? { ...cursor, offset: cursor.first } : cursor));
  }

  async #idle(goesOn: () => Promise<boolean>): Promise<void> {
    do {
      this.#worked();
      await pause(FETCH_WAIT_MS / 4, this.#stopping.signal);
    } while (await goesOn());
  }

  async #follow(leader: number, all: readonly Cursor[], goesOn: () => Promise<boolean>): Promise<void> {
    const cursors = new Map(all.filter((cursor) => cursor.leader === leader).map((cursor) => [keyOf(cursor), cursor]));
    do {
      const { messages, moved } = await fetchFrom(this.#consumer, leader, [...cursors.values()]);
      this.#worked();
      if (this.#stopping.signal.aborted || (await this.#membership?.claim(moved)) === false) return;
      if (moved.length > 0 && isClosing(this.subject))
        await yieldTo(this.#cluster.siblings, this.subject, this.#consumer);
      for (const cursor of moved) {
        this.#reached[cursor.partition] = cursor.offset;
        cursors.set(keyOf(cursor), cursor);
        this.#offsets?.set(keyOf(cursor), cursor.offset);
      }
      for (const { subject, frame } of messages) {
        while (this.#inbox.isFull && !this.#stopping.signal.aborted) await this.#caughtUp();
        this.#inbox.receive(subject, frame);
      }
      await this.#caughtUp();
    } while (await goesOn());
  }

  /** Ends early on a stop, which the handler itself may be waiting for. */
  async #caughtUp(): Promise<void> {
    const { working } = this.#inbox;
    const { signal } = this.#stopping;
    if (!working || signal.aborted) return;
    await new Promise<void>((resolve) => {
      const done = (): void => resolve(signal.removeEventListener("abort", done));
      signal.addEventListener("abort", done);
      void working.then(done);
    });
  }

  #worked(): void {
    this.#failures = 0;
    this.#cluster.worked(this);
  }
}
