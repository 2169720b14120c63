// Who is on the bus, as told by their REGISTER, HEARTBEAT and DEREGISTER.
import { compareText, groupBy, keepNewest } from "../../model/collections.ts";
import type { Signal } from "../envelope.ts";
import { hasAll, numberIn, textIn, textsIn } from "../participants/payloads.ts";
import { HEARTBEAT_MS } from "./presence.ts";

export interface Member {
  id: string;
  role: string;
  kind: string;
  /** An effector's are the names of its tools. */
  capabilities: string[];
  version?: string;
  /** How many Dendrites host it. */
  replicas: number;
  last_seen: string;
}

export interface MemberFilter {
  id?: string;
  role?: string;
  /** Only those that have all of these. */
  capabilities?: readonly string[];
}

interface Replica {
  member: Omit<Member, "replicas" | "last_seen">;
  seenAt: number;
  lastsMs: number;
}

const MISSED_HEARTBEATS = 3;
const MOST_REPLICAS = 10_000;

function replicaOf(id: string, { directed, payload, meta }: Signal, seenAt: number): Replica {
  const role = textIn(payload.role) ?? (payload.engram ? "engram" : "neuron");
  const capabilities = textsIn(payload.capabilities ?? directed?.capabilities);
  const version = textIn(payload.version);
  // Other makes send heartbeats only for neurons.
  const heartbeatMs = numberIn(meta.heartbeat_ms) ?? (role === "neuron" ? HEARTBEAT_MS : 0);
  const member = { id, role, kind: directed?.type ?? role, capabilities, ...(version && { version }) };
  return { member, seenAt, lastsMs: heartbeatMs * MISSED_HEARTBEATS || Number.POSITIVE_INFINITY };
}

export class Registry {
  /** Least lately seen first. */
  readonly #replicas = new Map<string, Replica>();

  /** Takes any Signal, and ignores those that are not about presence. */
  readonly take = (signal: Signal, now = Date.now()): void => {
    const { type, directed, meta } = signal;
    if (!directed?.id || (type !== "REGISTER" && type !== "HEARTBEAT" && type !== "DEREGISTER")) return;
    const key = JSON.stringify([directed.id, textIn(meta.node)]);
    const known = this.#replicas.get(key);
    if (type === "DEREGISTER") this.#replicas.delete(key);
    else if (type === "REGISTER") keepNewest(this.#replicas, key, replicaOf(directed.id, signal, now), MOST_REPLICAS);
    else if (known) keepNewest(this.#replicas, key, { ...known, seenAt: now }, MOST_REPLICAS);
  };

  /** Those that have not missed three heartbeats, by id. */
  list({ id, role, capabilities = [] }: MemberFilter = {}, now = Date.now()): Member[] {
    const alive = [...this.#replicas.values()].filter(({ seenAt, lastsMs }) => now - seenAt <= lastsMs).reverse();
    return [...groupBy(alive, ({ member }) => member.id).values()]
      .flatMap(([latest, ...others]) =>
        latest
          ? { ...latest.member, replicas: others.length + 1, last_seen: new Date(latest.seenAt).toISOString() }
          : [],
      )
      .filter((member) => member.id === (id ?? member.id) && member.role === (role ?? member.role))
      .filter((member) => hasAll(member.capabilities, capabilities))
      .sort((left, right) => compareText(left.id, right.id));
  }
}
