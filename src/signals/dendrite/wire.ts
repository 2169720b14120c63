// A Dendrite's use of its Synapse: one subscription for each thing it listens to, with duplicates dropped.
import { inspect } from "node:util";
import { remember } from "../../model/collections.ts";
import { type Fields, newSignal, type Signal, type SignalType } from "../envelope.ts";
import { textsIn } from "../participants/payloads.ts";
import { allSubjectsOf, routedSubjectOf, subjectOf } from "../subjects.ts";
import type { Report } from "../synapse/settings.ts";
import type { Subscription, Synapse } from "../synapse/synapse.ts";
import { Seen } from "./seen.ts";

export type Channel = SignalType | "routed" | "all";
export type Listener = (signal: Signal) => void;

interface Lane {
  channel: Channel;
  seen: Seen;
  listeners: readonly Listener[];
  group?: string;
  skipBacklog?: boolean;
  subscription?: Promise<Subscription>;
}

/**
 * The purpose of the queue groups that take tasks and tool calls. Their names change with what is hosted, so one that
 * resumed where it had stopped would do again all that its successor has done since.
 */
export const WORK = "work";

/** What an ERROR or a failed call says is cut to this, so that it always fits on the bus. */
const LONGEST_REASON = 4000;

/** Anything can be thrown, even what `String` refuses. */
export function briefReason(error: unknown): string {
  const reason = error instanceof Error ? error.message : error;
  return (typeof reason === "string" ? reason : inspect(reason)).slice(0, LONGEST_REASON) || "It failed";
}

export function replyTo(cause: Signal, id: string, type: SignalType, payload: Fields, meta?: Fields): Signal {
  return newSignal(type, payload, { parent: cause, directed: { id }, meta });
}

export class Wire {
  readonly id: string;
  readonly report: Report;
  readonly #synapse: Synapse;
  readonly #namespace: string;
  readonly #lanes = new Map<string, Lane>();
  readonly #subjects = new Map<Channel, string>();

  constructor(synapse: Synapse, namespace: string, id: string, report: Report) {
    this.#synapse = synapse;
    this.#namespace = namespace;
    this.id = id;
    this.report = report;
    this.#subjects.set("routed", routedSubjectOf(namespace)).set("all", allSubjectsOf(namespace));
  }

  send(signal: Signal): Promise<void> {
    const isRouted = signal.type === "TASK" && !signal.directed?.id && textsIn(signal.payload.capabilities).length > 0;
    return this.#synapse.publish(this.#subjectOf(isRouted ? "routed" : signal.type), signal);
  }

  /** Sends where there is no caller to tell of a failure. */
  post(signal: Signal): void {
    this.send(signal).catch((error) => this.blame(`Sending ${signal.type}`, error));
  }

  blame(what: string, error: unknown): void {
    this.report({ kind: "handler", message: `${what} failed: ${briefReason(error)}` });
  }

  /** Resolves once live. A listener that is already there is not added again. */
  async listen(channels: readonly Channel[], listener: Listener): Promise<void> {
    await Promise.all(
      channels.map((channel) => {
        const lane = this.#lane(channel, channel);
        if (!lane.listeners.includes(listener)) lane.listeners = [...lane.listeners, listener];
        return lane.subscription ?? this.#subscribe(lane);
      }),
    );
  }

  /** The subscription stays, as making another is slow on some buses. */
  unlisten(channels: readonly Channel[], listener: Listener): void {
    for (const channel of channels) {
      const lane = this.#lane(channel, channel);
      lane.listeners = lane.listeners.filter((other) => other !== listener);
    }
  }

  /** Listens as one of a queue group. Called again for the same purpose, it moves to the new group with no gap. */
  async share(purpose: string, channel: Channel, group: string, listener: Listener): Promise<void> {
    const lane = this.#lane(`${purpose} ${channel}`, channel);
    const old = lane.subscription;
    lane.listeners = [listener];
    if (old && lane.group === group) return;
    lane.group = group;
    lane.skipBacklog = purpose === WORK;
    await this.#subscribe(lane);
    await (await old)?.unsubscribe();
  }

  /** Leaves the queue groups, so that their other members are given the work. */
  stopSharing(except: readonly Channel[]): Promise<void> {
    const lanes = [...this.#lanes.values()];
    return this.#unsubscribe(lanes.filter(({ group, channel }) => group && !except.includes(channel)));
  }

  close(): Promise<void> {
    return this.#unsubscribe([...this.#lanes.values()]);
  }

  async #unsubscribe(lanes: Lane[]): Promise<void> {
    await Promise.allSettled(lanes.map(async ({ subscription }) => (await subscription)?.unsubscribe()));
  }

  #subjectOf(channel: Channel): string {
    return remember(this.#subjects, channel, () => subjectOf(this.#namespace, channel as SignalType));
  }

  #lane(name: string, channel: Channel): Lane {
    return remember(this.#lanes, name, () => ({ channel, seen: new Seen(), listeners: [] }));
  }

  #subscribe(lane: Lane): Promise<Subscription> {
    const type = lane.channel === "routed" ? "TASK" : lane.channel;
    const deliver = (signal: Signal): void => {
      if (type !== "all" && signal.type !== type) {
        this.report({ kind: "malformed", message: `Dropped a ${signal.type} that was sent as a ${type}` });
      } else if (lane.seen.add(signal.id)) {
        for (const listener of lane.listeners) this.#tell(listener, signal);
      }
    };
    const subject = this.#subjectOf(lane.channel);
    const { group: queueGroup, skipBacklog } = lane;
    lane.subscription = this.#synapse.subscribe(subject, deliver, { queueGroup, skipBacklog }).catch((error) => {
      lane.subscription = undefined;
      throw error;
    });
    return lane.subscription;
  }

  #tell(listener: Listener, signal: Signal): void {
    try {
      listener(signal);
    } catch (error) {
      this.blame(`Handling ${signal.type}`, error);
    }
  }
}
