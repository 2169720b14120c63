// Renews the leases that a server's agents took and are still using. A model cannot be relied on to do either.
import { statSync } from "node:fs";
import { join } from "node:path";
import { namesAddress } from "../graph/lookup.ts";
import type { Lease } from "../model/shapes.ts";
import { RENEWED_TTL_SECONDS } from "../operations/tools/writing-tools.ts";
import type { Workspace } from "../workspace/workspace.ts";

const RENEW_EVERY_MS = (RENEWED_TTL_SECONDS * 1000) / 3;
/** A lease that no call has named for this long, and whose file has not changed, is left to expire. */
const IDLE_MS = 10 * 60_000;

const keyOf = ({ agent_id, symbol_id }: Lease): string => `${symbol_id} ${agent_id}`;

const isInside = (inner: string, outer: string): boolean =>
  inner.startsWith(`${outer}.`) || inner.startsWith(`${outer}#`);

export class KeptLeases {
  private readonly workspace: () => Promise<Workspace>;
  private readonly kept = new Map<string, { lease: Lease; usedAt: number }>();
  private readonly lost = new Map<string, string[]>();
  private readonly timer = setInterval(() => this.renew().catch(() => {}), RENEW_EVERY_MS).unref();

  constructor(workspace: () => Promise<Workspace>) {
    this.workspace = workspace;
  }

  keep(leases: readonly Lease[]): void {
    for (const lease of leases) this.kept.set(keyOf(lease), { lease, usedAt: Date.now() });
  }

  use(agent: string, targets: readonly string[]): void {
    for (const one of this.kept.values()) {
      const { address, agent_id } = one.lease;
      const isUsed = (target: string): boolean =>
        namesAddress(target, address) || isInside(target, address) || isInside(address, target);
      if (agent_id === agent && targets.some(isUsed)) one.usedAt = Date.now();
    }
  }

  /** The addresses whose leases this agent has lost to idleness since it was last told. */
  takeLapsed(agent: string): string[] {
    const addresses = this.lost.get(agent) ?? [];
    this.lost.delete(agent);
    return addresses;
  }

  async renew(): Promise<void> {
    for (const lease of await this.stillHeld()) {
      const { universe, location } = await this.workspace();
      const { agent_id: agent, address } = lease;
      const [path = ""] = address.split(/#(?=[^#]*$)/);
      const savedAt = statSync(join(location.root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Date.now() - Math.max(savedAt, this.kept.get(keyOf(lease))?.usedAt ?? 0) > IDLE_MS) {
        this.kept.delete(keyOf(lease));
        this.lost.set(agent, [...(this.lost.get(agent) ?? []), address]);
        // A hook may have given the same agent's lease a longer term, which must not be cut short.
      } else if (Date.parse(lease.expires_at) - Date.now() < RENEWED_TTL_SECONDS * 1000) {
        await universe.renewLeases({ agent, targets: [address], ttlSeconds: RENEWED_TTL_SECONDS }).catch(() => {});
      }
    }
  }

  async releaseAll(): Promise<void> {
    clearInterval(this.timer);
    for (const { agent_id: agent, address } of await this.stillHeld())
      await (await this.workspace()).universe.releaseLeases({ agent, targets: [address] }).catch(() => {});
  }

  /** As they are now: a rename changes a lease's address, and others may have ended it. */
  private async stillHeld(): Promise<Lease[]> {
    const asked = [...this.kept];
    if (asked.length === 0) return [];
    const active = new Map((await (await this.workspace()).universe.listLeases()).map((one) => [keyOf(one), one]));
    return asked.flatMap(([key, one]) => {
      const lease = active.get(key);
      if (lease) one.lease = lease;
      else if (this.kept.get(key) === one) this.kept.delete(key);
      return lease ?? [];
    });
  }
}
