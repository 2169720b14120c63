// Tells the bus who is hosted here: on arrival, with each heartbeat, when asked, and on leaving.
import { type Fields, newSignal, type Signal } from "../envelope.ts";
import type { Axon } from "../participants/axon.ts";
import { hasAll, present, textIn, textsIn } from "../participants/payloads.ts";
import type { Wire } from "./wire.ts";

export const HEARTBEAT_MS = 30_000;
/** Replies to a DISCOVER are spread over this, so that they do not all come at once. */
const SPREAD_MS = 100;

export interface Card {
  id: string;
  role: "neuron" | "engram" | "effector";
  kind: string;
  capabilities: readonly string[];
  version?: string;
  meta?: Fields;
}

/** `meta.wires` lets a watcher draw the system before any task has run. */
export function cardOf(axon: Axon): Card {
  const { id, kind = "neuron", capabilities, version, engrams = [], effectors = [], calls = [] } = axon;
  const on = axon.on.map(({ type, event, from }) => present({ type, event, from }));
  const meta = present({ catch_all: axon.catchAll || undefined, wires: { engrams, effectors, calls, on } });
  return { id, role: "neuron", kind, capabilities, version, meta };
}

export class Presence {
  readonly #wire: Wire;
  readonly #heartbeatMs: number;
  readonly #cards: Card[] = [];
  readonly #wanted = new Set<Card>();
  #heartbeat: NodeJS.Timeout | undefined;
  #spread: NodeJS.Timeout | undefined;

  constructor(wire: Wire, heartbeatMs = HEARTBEAT_MS) {
    this.#wire = wire;
    this.#heartbeatMs = heartbeatMs;
  }

  async add(cards: readonly Card[]): Promise<void> {
    if (cards.length === 0) return;
    this.#cards.push(...cards);
    // This also keeps the process alive while it hosts anything.
    if (this.#heartbeatMs > 0) this.#heartbeat ??= setInterval(() => this.#beat(), this.#heartbeatMs);
    await this.#wire.listen(["DISCOVER"], this.#onDiscover);
    await Promise.all(cards.map((card) => this.#wire.send(this.#registration(card))));
  }

  announce(cards: Iterable<Card> = this.#cards): void {
    for (const card of cards) this.#wire.post(this.#registration(card));
  }

  leave(): void {
    clearInterval(this.#heartbeat);
    clearTimeout(this.#spread);
    for (const card of this.#cards.splice(0)) this.#wire.post(this.#about(card, "DEREGISTER", { reason: "closed" }));
  }

  #beat(): void {
    this.announce();
    for (const card of this.#cards) this.#wire.post(this.#about(card, "HEARTBEAT", { status: "ok" }));
  }

  /** `meta.node` tells replicas apart. */
  #about(card: Card, type: Signal["type"], payload: Fields, meta: Fields = {}): Signal {
    const directed = { id: card.id, type: card.kind, capabilities: [...card.capabilities] };
    return newSignal(type, payload, { directed, meta: { node: this.#wire.id, ...meta } });
  }

  #registration(card: Card): Signal {
    const { role, capabilities, version, meta } = card;
    const payload = present({ role, capabilities, version, engram: role === "engram" || undefined });
    return this.#about(card, "REGISTER", payload, { heartbeat_ms: this.#heartbeatMs, ...meta });
  }

  readonly #onDiscover = ({ payload }: Signal): void => {
    const [id, capabilities] = [textIn(payload.neuron), textsIn(payload.capabilities)];
    for (const card of this.#cards) {
      if ((!id || id === card.id) && hasAll(card.capabilities, capabilities)) this.#wanted.add(card);
    }
    if (this.#spread || this.#wanted.size === 0) return;
    this.#spread = setTimeout(() => {
      this.#spread = undefined;
      this.announce(this.#wanted);
      this.#wanted.clear();
    }, Math.random() * SPREAD_MS);
  };
}
