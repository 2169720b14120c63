// A bus inside one process. Signals cross it as text, so that what works here works on the others.
import { setImmediate as nextTurn } from "node:timers/promises";
import { encodeSignal } from "../codec.ts";
import { checkSubject, checkSubscription } from "../subjects.ts";
import { Inbox } from "./inbox.ts";
import { type Message, MessageQueue } from "./queue.ts";
import { Router, type Subscriber } from "./router.ts";
import { closedError, noReplayError, type Settings } from "./settings.ts";
import type { Subscription, Synapse } from "./synapse.ts";

interface Member extends Subscriber {
  inbox: Inbox;
}

interface Delivery extends Message {
  receivers: readonly Member[];
}

/** Participants that answer each other at once would otherwise never let a timer or a socket be heard. */
const DELIVERIES_PER_TURN = 512;
const FULL_BYTES = 1024 * 1024;

class MemoryBus {
  readonly router = new Router<Member>();
  connections = 0;
  readonly #deliveries = new MessageQueue<Delivery>();
  #isDelivering = false;
  #sent = 0;
  #delivered = 0;

  get isFull(): boolean {
    return this.#deliveries.bytes > FULL_BYTES;
  }

  send(subject: string, frame: string): void {
    const receivers = this.router.receiversOf(subject);
    if (receivers.length === 0) return;
    this.#deliveries.push({ subject, frame, receivers });
    this.#sent++;
    if (!this.#isDelivering) void this.#deliver();
  }

  async flush(): Promise<void> {
    const sent = this.#sent;
    while (this.#delivered < sent) await nextTurn();
  }

  async #deliver(): Promise<void> {
    this.#isDelivering = true;
    // No handler runs inside a call of `publish`.
    await undefined;
    for (let next = this.#deliveries.shift(); next; next = this.#deliveries.shift()) {
      for (const { inbox } of next.receivers) inbox.receive(next.subject, next.frame);
      if (++this.#delivered % DELIVERIES_PER_TURN === 0) await nextTurn();
    }
    this.#isDelivering = false;
  }
}

// A process may hold two copies of this module, as when the command runs a project that imports the library.
const NAMED_BUSES = Symbol.for("cosm.signals.memory-buses");

function namedBuses(): Map<string, MemoryBus> {
  const holder = globalThis as { [NAMED_BUSES]?: Map<string, MemoryBus> };
  holder[NAMED_BUSES] ??= new Map();
  return holder[NAMED_BUSES];
}

/** Connections that give the same name, or none, share a bus. */
export function connectMemory(name: string, settings: Settings): Synapse {
  const { url } = settings;
  const bus = namedBuses().get(name) ?? new MemoryBus();
  namedBuses().set(name, bus);
  bus.connections++;
  const members = new Set<Member>();
  let isClosed = false;

  const leave = (member: Member): void => {
    members.delete(member);
    bus.router.remove(member);
    member.inbox.close();
  };

  return {
    url,
    canReplay: false,
    async publish(subject, signal): Promise<void> {
      if (isClosed) throw closedError(url);
      checkSubject(subject);
      bus.send(subject, encodeSignal(signal));
      if (bus.isFull) await bus.flush();
    },
    async flush(): Promise<void> {
      if (isClosed) throw closedError(url);
      await bus.flush();
    },
    async subscribe(pattern, handler, { queueGroup, replay } = {}): Promise<Subscription> {
      if (isClosed) throw closedError(url);
      if (replay) throw noReplayError(url);
      checkSubscription(pattern, queueGroup);
      const inbox = new Inbox(handler, settings);
      const member = { pattern, queueGroup, inbox, isFull: () => inbox.isFull };
      members.add(member);
      bus.router.add(member);
      const unsubscribe = async (): Promise<void> => {
        bus.router.remove(member);
        // What a member of a queue group has been given, no other will get.
        if (queueGroup !== undefined) await bus.flush();
        leave(member);
      };
      return { unsubscribe };
    },
    async close(): Promise<void> {
      if (isClosed) return;
      isClosed = true;
      members.forEach(leave);
      if (--bus.connections === 0) namedBuses().delete(name);
      await bus.flush();
    },
  };
}
