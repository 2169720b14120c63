// Who is on the bus, who asks whom, and how fast each answers.
import { keepNewest } from "../../model/collections.ts";
import type { Signal } from "../envelope.ts";
import { isAboutQuestions, nameIn } from "./describe.ts";
import { QUESTIONS, REPLIES, type Seen, TASKS } from "./record.ts";

/** An `outsider` has not said what it is: a program that dispatches, a person, or a universe. */
export type Role = "neuron" | "engram" | "effector" | "receptor" | "outsider";

export interface Participant {
  id: string;
  role: Role;
  capabilities: string[];
  /** It has left, or has missed three heartbeats. */
  is_gone: boolean;
  /** Milliseconds since it last did anything but announce itself. */
  idle_ms?: number;
  requests: number;
  failures: number;
  /** Over its latest replies. */
  median_ms?: number;
  p99_ms?: number;
}

export interface Wire {
  from: string;
  to: string;
  requests: number;
  idle_ms: number;
}

interface Known extends Pick<Participant, "id" | "role" | "capabilities" | "requests" | "failures"> {
  hasLeft: boolean;
  beatAt?: number;
  activeAt?: number;
  latencies: number[];
}

const MOST_PARTICIPANTS = 100;
const MOST_WIRES = 300;
const MOST_LATENCIES = 1000;
const GONE_AFTER_MS = 95_000;
const UNNAMED = "(outside)";
const ROLES: readonly Role[] = ["neuron", "engram", "effector", "receptor"];
const SERVED_BY: Partial<Record<Seen["type"], Role>> = {
  TASK: "neuron",
  TASK_AWARDED: "neuron",
  TOOL_CALL: "effector",
  RECALL: "engram",
  IMPRINT: "engram",
};

export class Traffic {
  private readonly known = new Map<string, Known>();
  private readonly wires = new Map<string, Omit<Wire, "idle_ms"> & { activeAt: number }>();
  private readonly answered = new WeakSet<Seen>();

  private meet(id: string, role: Role = "outsider"): Known {
    const fresh = (): Known => ({
      id,
      role,
      capabilities: [],
      requests: 0,
      failures: 0,
      hasLeft: false,
      latencies: [],
    });
    const one = this.known.get(id) ?? fresh();
    keepNewest(this.known, id, one, MOST_PARTICIPANTS);
    if (one.role === "outsider") one.role = role;
    return one;
  }

  private announce({ type, payload }: Signal, id: string, now: number): void {
    const one = this.meet(id);
    one.hasLeft = type === "DEREGISTER";
    if (type === "HEARTBEAT") one.beatAt = now;
    if (type !== "REGISTER") return;
    one.beatAt &&= now;
    one.role = ROLES.find((role) => role === payload.role) ?? (payload.engram ? "engram" : "neuron");
    const capabilities = Array.isArray(payload.capabilities) ? payload.capabilities.slice(0, 20) : [];
    one.capabilities = capabilities.flatMap((name) => nameIn(name) ?? []);
  }

  private ask({ type, from = UNNAMED }: Seen, to: string, now: number): void {
    this.meet(from).activeAt = now;
    const server = this.meet(to, SERVED_BY[type]);
    server.requests++;
    server.activeAt = now;
    const key = `${from}\n${to}`;
    const wire = this.wires.get(key) ?? { from, to, requests: 0, activeAt: now };
    keepNewest(this.wires, key, wire, MOST_WIRES);
    wire.requests++;
    wire.activeAt = now;
  }

  private answer(reply: Seen, request: Seen, now: number): void {
    if (this.answered.has(request) || reply.from === undefined) return;
    this.answered.add(request);
    const server = this.meet(reply.from, SERVED_BY[request.type]);
    server.activeAt = now;
    server.failures += Number(reply.is_failure);
    if (server.latencies.push(Math.max(0, reply.time - request.time)) > MOST_LATENCIES) server.latencies.shift();
  }

  add(signal: Signal, seen: Seen, cause: Seen | undefined, now: number): void {
    const { type, from, to } = seen;
    if (["REGISTER", "HEARTBEAT", "DEREGISTER"].includes(type)) {
      if (from) this.announce(signal, from, now);
      return;
    }
    if (isAboutQuestions(signal)) return;
    if (from && signal.meta.receptor === from) this.meet(from, "receptor");
    if (type in SERVED_BY && to && !QUESTIONS.includes(cause?.type ?? type)) this.ask(seen, to, now);
    if (!cause || !(cause.type in SERVED_BY)) return;
    const isReply = REPLIES[cause.type]?.includes(type);
    // Who took a request that named nobody is known only once they speak.
    if (cause.to === undefined && from && (isReply || TASKS.includes(cause.type))) {
      cause.to = from;
      this.ask(cause, from, now);
    }
    if (isReply) this.answer(seen, cause, now);
  }

  participants(now: number): Participant[] {
    const all = [...this.known.values()].map(({ hasLeft, beatAt, activeAt, latencies, ...facts }): Participant => {
      const sorted = Float64Array.from(latencies).sort();
      const at = (share: number): number | undefined => sorted[Math.ceil(share * sorted.length) - 1];
      const is_gone = hasLeft || now - Math.max(beatAt ?? now, activeAt ?? 0) > GONE_AFTER_MS;
      return { ...facts, is_gone, idle_ms: activeAt && now - activeAt, median_ms: at(0.5), p99_ms: at(0.99) };
    });
    return all.sort((left, right) => left.id.localeCompare(right.id));
  }

  wiresAt(now: number): Wire[] {
    return [...this.wires]
      .filter(([, { from, to }]) => this.known.has(from) && this.known.has(to))
      .sort(([left], [right]) => left.localeCompare(right))
      .map(([, { activeAt, ...wire }]) => ({ ...wire, idle_ms: now - activeAt }));
  }
}
