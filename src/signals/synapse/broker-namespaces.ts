// The broker's list of namespaces, which `cosm synapse` and `cosmo synapse` read and stop. Participants need none of it.
import type { Fields } from "../envelope.ts";

export interface NamespaceOwner {
  answer(message: Fields): void;
}

export interface NamespaceInfo {
  namespace: string;
  transport: string;
  started_at: string;
  signal_count: number;
}

const MAX_NAMESPACES = 1024;

const refusal = (message: string): Fields => ({ op: "err", message });

export class Namespaces {
  readonly #entries = new Map<unknown, { info: NamespaceInfo; owner: NamespaceOwner }>();

  register(namespace: unknown, transport: unknown, owner: NamespaceOwner): Fields {
    if (typeof namespace !== "string" || namespace === "") return refusal("ns_register needs a namespace");
    if (this.#entries.size >= MAX_NAMESPACES) return refusal("too many namespaces are registered");
    const info = {
      namespace,
      transport: typeof transport === "string" ? transport : "memory",
      started_at: new Date().toISOString(),
      signal_count: 0,
    };
    this.#entries.set(namespace, { info, owner });
    return { op: "ns_registered", namespace };
  }

  count(subject: string): void {
    if (this.#entries.size === 0 || !subject.startsWith("cosmonapse.")) return;
    const start = "cosmonapse.".length;
    const entry = this.#entries.get(subject.slice(start, subject.indexOf(".", start)));
    if (entry) entry.info.signal_count++;
  }

  list(): Fields {
    return { op: "mgmt_ns_list", namespaces: [...this.#entries.values()].map(({ info }) => info) };
  }

  describe(namespace: unknown, clients: number): Fields {
    const entry = this.#entries.get(namespace);
    return entry ? { op: "mgmt_ns_info", ...entry.info, client_count: clients } : this.#unknown(namespace);
  }

  stop(namespace: unknown): Fields {
    const entry = this.#entries.get(namespace);
    if (!entry) return this.#unknown(namespace);
    this.#entries.delete(namespace);
    entry.owner.answer({ op: "ns_stopping", namespace });
    return { op: "mgmt_stop_ack", namespace };
  }

  release(owner: NamespaceOwner): void {
    for (const [namespace, entry] of this.#entries) if (entry.owner === owner) this.#entries.delete(namespace);
  }

  #unknown(namespace: unknown): Fields {
    return refusal(`namespace ${typeof namespace === "string" ? `'${namespace.slice(0, 200)}' ` : ""}not found`);
  }
}
