// The seam between participants and a bus.
import type { Signal } from "../envelope.ts";

/** Something that went wrong and stopped nothing. */
export interface Trouble {
  kind:
    | "malformed"
    | "oversized"
    | "unknown_type"
    | "overflow"
    | "handler"
    | "refused"
    | "disconnected"
    | "reconnected";
  message: string;
  subject?: string;
}

export interface SynapseOptions {
  /** By default, each kind is a process warning, once. */
  onTrouble?(trouble: Trouble): void;
  /** How much may wait for one slow handler, and how much for a bus that is away. By default 16 MiB. */
  maxPendingBytes?: number;
  /** How long connecting, `subscribe` and `flush` wait for the bus. By default 10 seconds, and 30 for Kafka. */
  timeoutMs?: number;
}

export interface SubscribeOptions {
  /** Of the subscribers that name one group, only one is given each Signal. */
  queueGroup?: string;
  /** Begin with what the bus has kept. Refused unless it `canReplay`. */
  replay?: boolean;
  /** On Kafka, leaves out what was sent while the queue group had no member. The other buses always do. */
  skipBacklog?: boolean;
}

export interface Subscription {
  unsubscribe(): Promise<void>;
}

/** While a promise that it returns is pending, later Signals wait in a bounded queue. */
export type SignalHandler = (signal: Signal, subject: string) => void | Promise<void>;

export interface Synapse {
  /** With no password in it. */
  readonly url: string;
  readonly canReplay: boolean;
  /** Resolves once the Signal is on its way; it waits only while the connection's buffer is full. */
  publish(subject: string, signal: Signal): Promise<void>;
  /**
   * Resolves once the bus has all that was published before it, and rejects if that is not known in time.
   * What the bus has not confirmed is sent again after a reconnection, so a Signal may arrive twice.
   */
  flush(): Promise<void>;
  /** Resolves once the subscription is live. `*` stands for one token, and `>` for one or more. */
  subscribe(subject: string, handler: SignalHandler, options?: SubscribeOptions): Promise<Subscription>;
  close(): Promise<void>;
}
