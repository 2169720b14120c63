// What the writer and the readers of one Kafka connection share: the client, the topics, and the news of an outage.
import type * as Kafka from "@platformatic/kafka";
import { CosmError } from "../../../model/errors.ts";
import { isRoutedSubject } from "../../subjects.ts";
import { type Address, badUrlError, checkOptions, hostAndPort } from "../address.ts";
import { inTime, reasonOf, type Settings, unreachableError } from "../settings.ts";
import { loadClient, TLS_OPTIONS, tlsOf, unauthenticatedError } from "../third-party.ts";
import type { Sibling } from "./closing.ts";

const KAFKA_PORT = 9092;
const MECHANISMS = ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] as const;
/** A partition has one reader in each group, so this many workers can share routed tasks. */
const ROUTED_PARTITIONS = 8;
const TOPICS_FRESH_MS = 1000;
/** A new topic, or a change of leader, fails requests for a moment, and is no news. */
const OUTAGE_AFTER_MS = 3000;

/** The client wraps what went wrong in several layers. */
export function causesOf(error: unknown): Record<string, unknown>[] {
  if (!(error instanceof Error)) return [];
  const inner = error instanceof AggregateError ? error.errors : [error.cause];
  return [error as unknown as Record<string, unknown>, ...inner.flatMap(causesOf)];
}

export const rootReasonOf = (error: unknown): string => reasonOf(causesOf(error).at(-1) ?? error);

export function checkTopic(subject: string): void {
  if (/^[\w.*>-]+$/.test(subject)) return;
  const hint = "Use only ASCII letters, digits, - and _ in a namespace.";
  throw new CosmError("invalid", `${JSON.stringify(subject)} cannot be a topic of Kafka`, hint);
}

function saslOf({ username, password, query }: Address): Kafka.SASLOptions | undefined {
  const wanted = query.get("sasl")?.toUpperCase() ?? "PLAIN";
  const mechanism = MECHANISMS.find((name) => name === wanted);
  if (!mechanism) throw badUrlError(`must have as its sasl one of ${MECHANISMS.join(", ").toLowerCase()}`);
  return username === undefined ? undefined : { mechanism, username, password: password ?? "" };
}

export class Cluster {
  readonly kafka: typeof Kafka;
  readonly options: Kafka.BaseOptions;
  readonly settings: Settings;
  readonly siblings = new Set<Sibling>();
  readonly #admin: Kafka.Admin;
  /** Since when each part of the connection has been failing. */
  readonly #failing = new Map<object, number>();
  #topics: { names: Promise<string[]>; at: number } | undefined;
  #isOut = false;

  constructor(kafka: typeof Kafka, address: Address, settings: Settings) {
    const [tls, sasl] = [tlsOf(address), saslOf(address)];
    this.kafka = kafka;
    this.settings = settings;
    this.options = {
      clientId: "cosm",
      bootstrapBrokers: address.servers.map((server) => hostAndPort(server, KAFKA_PORT)),
      // The loops that call the client try again themselves, and know what is safe to repeat.
      retries: 0,
      timeout: 20_000,
      ...(tls && { tls, tlsServerName: address.servers.every(({ host }) => /^[^:]*[a-z][^:]*$/i.test(host)) }),
      ...(sasl && { sasl }),
    };
    this.#admin = new kafka.Admin(this.options);
  }

  get isOut(): boolean {
    return this.#isOut;
  }

  /** Asks the cluster at most once a second, however many wildcards there are. */
  topics(): Promise<string[]> {
    if (this.#topics && Date.now() - this.#topics.at < TOPICS_FRESH_MS) return this.#topics.names;
    return this.freshTopics();
  }

  freshTopics(): Promise<string[]> {
    this.#topics = { names: this.#admin.listTopics(), at: Date.now() };
    return this.#topics.names;
  }

  /** Any subject but the routed one gets one partition, which keeps its Signals in order. */
  async create(subjects: readonly string[]): Promise<void> {
    const known = new Set(await this.topics());
    const missing = subjects.filter((subject) => !known.has(subject));
    if (missing.length === 0) return;
    const plain = missing.filter((subject) => !isRoutedSubject(subject));
    await Promise.all([this.#create(plain, 1), this.#create(missing.filter(isRoutedSubject), ROUTED_PARTITIONS)]);
    this.#topics = undefined;
  }

  /** Whether a member of the group has been given any of these topics. If that cannot be learnt, none has. */
  async isBeingRead(group: string, topics: readonly string[]): Promise<boolean> {
    const groups = await this.#admin.describeGroups({ groups: [group] }).catch(() => undefined);
    const members = [...(groups?.get(group)?.members.values() ?? [])];
    return members.some(({ assignments }) => topics.some((topic) => assignments?.has(topic)));
  }

  failed(part: object, error: unknown): void {
    const since = this.#failing.get(part) ?? Date.now();
    this.#failing.set(part, since);
    const isCutOff = causesOf(error).some(({ code }) => code === "PLT_KFK_NETWORK");
    if (this.#isOut || !(isCutOff || Date.now() - since > OUTAGE_AFTER_MS)) return;
    this.#isOut = true;
    const message = `Lost ${this.settings.url} (${rootReasonOf(error)}), and trying again`;
    this.settings.report({ kind: "disconnected", message });
  }

  worked(part: object): void {
    this.forget(part);
    if (!this.#isOut || this.#failing.size > 0) return;
    this.#isOut = false;
    this.settings.report({ kind: "reconnected", message: `Connected to ${this.settings.url} again` });
  }

  forget(part: object): void {
    this.#failing.delete(part);
  }

  async close(): Promise<void> {
    await this.#admin.close().catch(() => undefined);
  }

  async #create(topics: string[], partitions: number): Promise<void> {
    if (topics.length === 0) return;
    await this.#admin.createTopics({ topics, partitions }).catch((error) => {
      const faults = causesOf(error).flatMap(({ apiId }) => apiId ?? []);
      if (faults.length === 0 || faults.some((fault) => fault !== "TOPIC_ALREADY_EXISTS")) throw error;
    });
  }
}

export async function openCluster(address: Address, settings: Settings): Promise<Cluster> {
  checkOptions(address, [...TLS_OPTIONS, "sasl"]);
  const kafka = await loadClient("@platformatic/kafka", () => import("@platformatic/kafka"));
  const cluster = new Cluster(kafka, address, settings);
  try {
    await inTime(cluster.freshTopics(), settings);
    return cluster;
  } catch (error) {
    void cluster.close();
    if (error instanceof CosmError) throw error;
    if (causesOf(error).some(({ code }) => code === "PLT_KFK_AUTHENTICATION")) throw unauthenticatedError(settings.url);
    throw unreachableError(settings.url, rootReasonOf(error));
  }
}
