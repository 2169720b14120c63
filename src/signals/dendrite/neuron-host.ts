// Decides which of a Dendrite's axons runs a task, bids for them, and wakes them.
import { unique } from "../../model/collections.ts";
import type { Signal } from "../envelope.ts";
import type { Axon } from "../participants/axon.ts";
import { fieldsIn, hasAll, textsIn } from "../participants/payloads.ts";
import type { Hub } from "./actions.ts";
import { NeuronTask } from "./neuron-task.ts";
import { Slots } from "./slots.ts";
import { openingOf } from "./tasks.ts";
import { type Channel, replyTo, WORK } from "./wire.ts";

interface Hosted {
  axon: Axon;
  slots: Slots;
}

/** The order of UTF-8 is that of code points, which the protocol asks for. */
export function groupName(prefix: string, names: Iterable<string>): string {
  const sorted = unique(names).sort((left, right) => Buffer.compare(Buffer.from(left), Buffer.from(right)));
  return `${prefix}:${sorted.join(",")}`;
}

function wakes({ id, on }: Axon, signal: Signal): boolean {
  const { type, directed, payload, meta } = signal;
  // What it sent itself would wake it for ever.
  if ((meta.from ?? directed?.id) === id || (meta.woken === true && directed?.id === id)) return false;
  return on.some(
    (trigger) =>
      trigger.type === type &&
      (trigger.event === undefined || trigger.event === fieldsIn(payload.snapshot).event) &&
      (trigger.from === undefined || trigger.from === directed?.id) &&
      (trigger.when?.(signal) ?? true),
  );
}

export class NeuronHost {
  readonly #hub: Hub;
  readonly #hosted = new Map<string, Hosted>();

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  /** Dendrites that host the same neurons are replicas: they share a queue group, and so the work. */
  async add(axons: readonly Axon[]): Promise<void> {
    if (axons.length === 0) return;
    const { wire } = this.#hub;
    const added = axons.map((axon) => ({ axon, slots: new Slots(axon) }));
    for (const hosted of added) this.#hosted.set(hosted.axon.id, hosted);
    const replicas = groupName("neurons", this.#hosted.keys());
    const capabilities = [...this.#hosted.values()].flatMap(({ axon }) => axon.capabilities);
    await Promise.all([
      wire.share(WORK, "TASK", replicas, this.#onTask),
      wire.share(WORK, "TASK_AWARDED", replicas, this.#onAward),
      wire.share(WORK, "TASK_OFFER", replicas, this.#onOffer),
      capabilities.length > 0 && wire.share(WORK, "routed", groupName("caps", capabilities), this.#onTask),
      ...added.flatMap((hosted) => this.#arm(hosted)),
    ]);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#hosted.values()].map(({ axon }) => axon.neuron.close?.()));
  }

  #arm(hosted: Hosted): Promise<void>[] {
    const { id, on } = hosted.axon;
    const channels = unique(on.flatMap(({ type }): Channel[] => (type === "TASK" ? [type, "routed"] : [type])));
    const group = `wake:${id}`;
    return channels.map((channel) =>
      this.#hub.wire.share(group, channel, group, (signal) => this.#wake(hosted, signal)),
    );
  }

  /**
   * The reaction has a trace of its own, or its FINAL would close the trace of whatever it reacted to.
   * Its TASK is published for those who watch, and is marked so that no host runs it a second time.
   */
  #wake({ axon, slots }: Hosted, signal: Signal): void {
    if (!wakes(axon, signal)) return;
    const input = signal.type === "CONTEXT_SYNC" ? fieldsIn(signal.payload.snapshot) : signal.payload;
    const from = signal.directed?.id ?? this.#hub.wire.id;
    const task = openingOf({ neuron: axon.id, input, parent: signal, meta: { woken: true } }, from);
    this.#hub.wire.post(task);
    new NeuronTask(this.#hub, axon, task, signal).start(slots);
  }

  #ableTo({ payload }: Signal): Hosted[] {
    const wanted = textsIn(payload.capabilities);
    return [...this.#hosted.values()].filter(({ axon }) => hasAll(axon.capabilities, wanted));
  }

  #takerOf(task: Signal): Hosted | undefined {
    if (task.directed?.id) return this.#hosted.get(task.directed.id);
    const isOpen = textsIn(task.payload.capabilities).length === 0;
    return this.#ableTo(task).find(({ axon }) => !isOpen || axon.catchAll);
  }

  readonly #onTask = (task: Signal): void => {
    const taker = this.#takerOf(task);
    if (!taker || task.meta.woken === true || this.#hub.stops?.hasOvertaken(task)) return;
    if (this.#hub.questions.absorbs(task)) return;
    new NeuronTask(this.#hub, taker.axon, task).start(taker.slots);
  };

  readonly #onAward = (award: Signal): void => {
    if (award.directed?.id) this.#onTask(award);
  };

  readonly #onOffer = (offer: Signal): void => {
    for (const { axon } of this.#ableTo(offer)) {
      this.#bid(axon, offer).catch((error) => this.#hub.wire.blame(`The bid of ${axon.id}`, error));
    }
  };

  async #bid(axon: Axon, offer: Signal): Promise<void> {
    const bid = axon.bid ? await axon.bid(fieldsIn(offer.payload.input)) : { cost: 0, confidence: 1 };
    if (bid) await this.#hub.wire.send(replyTo(offer, axon.id, "BID", bid, axon.bid ? {} : { auto_bid: true }));
  }
}
